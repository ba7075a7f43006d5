// Runs spotter-hook. No function here throws, so OpenCode behaves the same if spotter is broken or missing.
import { execFile } from "node:child_process";
import { hookPath } from "./binaries.ts";

/** A session that is not a subagent's. */
export interface RootSession {
  session_id: string;
  cwd: string;
  headless: boolean;
}

/** One event. `parts` and `part` have the shapes that OpenCode stores in its database. */
export type Payload = RootSession &
  (
    | { hook_event_name: "prompt"; message_id: string; text?: string; parts?: unknown[] }
    | { hook_event_name: "call"; message_id: string; part: unknown }
    | { hook_event_name: "stop" | "idle" }
  );

const hookTimeoutMilliseconds = 5_000;

/** The options of the toast that shows a suggestion. */
export const toastOptions = { variant: "info", duration: 20_000 } as const;

/** Sends `payload`, and resolves to the message for the user, if the hook replied with one. */
export async function runHook(payload: Payload): Promise<string | undefined> {
  try {
    const stdout = await new Promise<string>((resolve) => {
      const options = { timeout: hookTimeoutMilliseconds, windowsHide: true };
      const child = execFile(hookPath, ["opencode"], options, (_error, output) => resolve(output));
      child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
    });
    return stdout ? (JSON.parse(stdout) as { systemMessage?: string }).systemMessage : undefined;
  } catch {
    return undefined;
  }
}

/** Returns a function that runs tasks in order and ignores their errors. Its result resolves when the task has ended. */
export function createQueue(): (task: () => Promise<unknown>) => Promise<void> {
  let tail = Promise.resolve();
  return (task) =>
    (tail = tail.then(task).then(
      () => {},
      () => {},
    ));
}
