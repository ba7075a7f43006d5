// The plugin for OpenCode 1, which runs in the process of the terminal UI or of `opencode run`.
import type { Plugin } from "@opencode-ai/plugin";
import { createQueue, type RootSession, runHook, toastOptions } from "./hook.ts";
import { listManualSkills, resolveClaudeSyntax } from "./skills.ts";

export const server: Plugin = async ({ client, directory }) => {
  const hasTerminalUI = /[\\/]tui[\\/]worker\./.test(process.argv[1] ?? "");
  const isRunCommand = !hasTerminalUI && process.argv.includes("run");
  const manualSkills = listManualSkills(directory);
  const enqueue = createQueue();
  // The root session of each session with a running turn. The user's own !commands start no turn.
  const runningTurns = new Map<string, RootSession>();

  return {
    // Version 1 ignores disable-model-invocation. A denied skill is hidden from the model, and /NAME still starts it.
    async config(config) {
      if (manualSkills.size === 0) return;
      // The last matching rule applies. The wildcard key is appended without replacing the user's own "skill" rules.
      const rules = { "skill*": Object.fromEntries([...manualSkills].map((name) => [name, "deny"])) };
      config.permission = Object.assign(config.permission ?? {}, rules);
    },

    // An agent's own permission rules take precedence over those above.
    async "tool.execute.before"({ tool }, { args }) {
      if (tool === "skill" && manualSkills.has(args?.name)) throw new Error(`Only the user may start the skill ${args.name}.`);
    },

    async "tool.execute.after"({ tool }, result) {
      if (tool === "skill") result.output = resolveClaudeSyntax(result.output, result.metadata?.dir);
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const textParts = parts.filter((part) => part.type !== "file");
      void enqueue(async () => {
        const { data: session } = await client.session.get({ path: { id: sessionID } });
        if (!session) return;
        if (session.parentID) {
          const root = runningTurns.get(session.parentID);
          if (root) runningTurns.set(sessionID, root);
          return;
        }
        // `opencode run --attach` creates its session in another process's server.
        const { permission = [] } = session as { permission?: { permission: string; action: string }[] };
        const headless = isRunCommand || permission.some((rule) => rule.permission === "question" && rule.action === "deny");
        const root = { session_id: sessionID, cwd: session.directory, headless };
        runningTurns.set(sessionID, root);
        await runHook({ ...root, hook_event_name: "prompt", message_id: message.id, parts: textParts });
      });
    },

    async event({ event }) {
      if (event.type === "message.part.updated") {
        const { part } = event.properties;
        if (part.type !== "tool" || (part.state.status !== "completed" && part.state.status !== "error")) return;
        void enqueue(async () => {
          const root = runningTurns.get(part.sessionID);
          if (root) await runHook({ ...root, hook_event_name: "call", message_id: part.messageID, part });
        });
      } else if (event.type === "session.idle") {
        const { sessionID } = event.properties;
        void enqueue(async () => {
          const root = runningTurns.get(sessionID);
          runningTurns.delete(sessionID);
          if (root?.session_id !== sessionID) return;
          const message = await runHook({ ...root, hook_event_name: hasTerminalUI && !root.headless ? "stop" : "idle" });
          if (message) await client.tui.showToast({ body: { message, ...toastOptions } });
        });
      }
    },

    dispose: () => enqueue(async () => {}),
  };
};
