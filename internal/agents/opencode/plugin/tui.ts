// The terminal UI plugin for OpenCode 2. A toast is not part of the session, so the model never sees it.
import type { Plugin } from "@opencode/plugin/tui";
import { runHook, toastOptions } from "./hook.ts";

export default {
  id: "spotter.tui",
  setup: (context) =>
    context.data.on("session.execution.succeeded", async ({ data: { sessionID } }) => {
      // Every client of the background service receives the event. Only one that displays the session may claim its suggestion.
      const route = context.ui.router.current();
      const session = context.data.session.get(sessionID);
      if (route.type !== "session" || route.sessionID !== sessionID || !session || session.parentID) return;
      const message = await runHook({ hook_event_name: "stop", session_id: sessionID, cwd: session.location.directory, headless: false });
      if (message) context.ui.toast.show({ message, ...toastOptions });
    }),
} satisfies Plugin.Definition;
