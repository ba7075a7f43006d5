import type { On } from "claude-code";
import { cli } from "./binaries";

// The width of Claude Code's margin to the left of a command's output.
const gutterColumns = 6;

/** Puts all but the first line of `output` in a code fence: it quotes prompts, and Claude Code renders it as Markdown. */
function fenceOutput(output: string) {
  const [heading, ...lines] = output.split("\n");
  return lines.length ? `${heading}\n~~~\n${lines.join("\n").trimStart()}\n~~~` : output;
}

/** Handles the slash commands that need no model. Their output is displayed but not sent to the model. */
export function registerCommands(on: On) {
  on("command.run", { command: ["spotter:status", "spotter:on", "spotter:off"] }, async ($, e) => {
    const argv = [cli, e.command.slice("spotter:".length), ...e.args.split(/\s+/).filter(Boolean)];
    const env = { COLUMNS: String(e.presentation.columns - gutterColumns) };
    const text = await $.process.run(argv, { env }).then(
      ({ stdout, stderr }) => fenceOutput((stdout + stderr).trimEnd()),
      () => `${cli} did not run. \`spotter doctor\` says why.`,
    );
    return { text, isTextDisplayOnly: true };
  });
}
