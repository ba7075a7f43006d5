// The server plugin for OpenCode 2. It may run in a background service, so tui.ts shows the suggestions.
import type { Plugin } from "@opencode/plugin";
import { createQueue, type RootSession, runHook } from "./hook.ts";
import { resolveClaudeSyntax } from "./skills.ts";

export const setup: Plugin.Plugin["setup"] = async (context) => {
  // Its hooks are awaited, so that a turn's events are spooled before the terminal UI's process reports the end of the turn.
  const enqueue = createQueue();
  // The root session of each session with a running turn. A scheduled turn has no prompt, and so no entry.
  const runningTurns = new Map<string, RootSession>();

  await context.session.hook("prompt", ({ sessionID, messageID, prompt }) =>
    enqueue(async () => {
      const session = await context.session.get({ sessionID });
      if (session.parentID) {
        const root = runningTurns.get(session.parentID);
        if (root) runningTurns.set(sessionID, root);
        return;
      }
      // `opencode run` sends `files` but not `agents`.
      const root = { session_id: sessionID, cwd: session.location.directory, headless: !!prompt.files && !prompt.agents };
      runningTurns.set(sessionID, root);
      await runHook({ ...root, hook_event_name: "prompt", message_id: messageID, text: prompt.text });
    }),
  );

  await context.tool.hook("execute.after", (call) =>
    enqueue(async () => {
      let state: object;
      if (call.status === "completed") {
        const { content, metadata } = call.result;
        if (call.tool === "skill" && Array.isArray(content)) {
          const resolved = content.map((item) => (item.type === "text" ? { ...item, text: resolveClaudeSyntax(item.text, metadata?.directory) } : item));
          call.result = { ...call.result, content: resolved };
        }
        state = { content, metadata };
      } else {
        const isRejected = (call.error.error as { _tag?: string } | undefined)?._tag?.startsWith("Permission.");
        state = { error: { type: isRejected ? "permission.rejected" : "tool.execution", message: call.error.message } };
      }
      const root = runningTurns.get(call.sessionID);
      // The database has only the enclosing `execute` call of a call that a script made.
      if (!root || call.codemode) return;
      const part = { id: call.id, name: call.tool, state: { status: call.status, input: call.input, ...state } };
      await runHook({ ...root, hook_event_name: "call", message_id: call.messageID, part });
    }),
  );

  const controller = new AbortController();
  const watchTurnEnds = async () => {
    for await (const event of context.event.subscribe({ signal: controller.signal })) {
      if (event.type !== "session.execution.succeeded" && event.type !== "session.execution.failed" && event.type !== "session.execution.interrupted") continue;
      const { sessionID } = event.data;
      void enqueue(async () => {
        const root = runningTurns.get(sessionID);
        runningTurns.delete(sessionID);
        if (root?.session_id === sessionID) await runHook({ ...root, hook_event_name: "idle" });
      });
    }
  };
  watchTurnEnds().catch(() => {});
  return () => controller.abort();
};
