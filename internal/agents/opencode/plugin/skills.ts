// Makes OpenCode treat the skills that it shares with Claude Code as Claude Code does.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";

/** Returns the names of the skills with `disable-model-invocation: true` that OpenCode finds from `directory`. */
export function listManualSkills(directory: string): Set<string> {
  const configDirectory = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
  const bases = [homedir(), directory];
  for (let base = directory; base !== dirname(base); base = dirname(base)) bases.push(dirname(base));
  const roots = bases.flatMap((base) => [".opencode", ".claude", ".agents"].map((name) => join(base, name)));
  const names = new Set<string>();
  const visited = new Set<string>();
  for (const root of [configDirectory, process.env.OPENCODE_CONFIG_DIR || configDirectory, ...roots]) {
    for (const name of ["skills", "skill"]) collectManualSkills(join(root, name), names, visited);
  }
  return names;
}

function collectManualSkills(directory: string, names: Set<string>, visited: Set<string>): void {
  try {
    const resolved = realpathSync(directory);
    if (visited.has(resolved) || !statSync(resolved).isDirectory()) return;
    visited.add(resolved);
    if (existsSync(join(directory, "SKILL.md"))) {
      const name = readManualSkillName(directory);
      if (name) names.add(name);
      return;
    }
    for (const entry of readdirSync(directory)) collectManualSkills(join(directory, entry), names, visited);
  } catch {
    // OpenCode loads nothing from a missing or unreadable directory either.
  }
}

function readManualSkillName(directory: string): string | undefined {
  const frontmatter = /^\uFEFF?---\r?\n(.*?)\n---/s.exec(readFileSync(join(directory, "SKILL.md"), "utf8"))?.[1] ?? "";
  if (!/^["']?disable-model-invocation["']?\s*:\s*["']?(true|yes|on)\b/im.test(frontmatter)) return undefined;
  return /^["']?name["']?\s*:\s*["']?([^"'#\r\n]+)/m.exec(frontmatter)?.[1]?.trim() ?? basename(directory);
}

/** Resolves Claude Code's `\$1` escapes and directory variable in `text`, if `directory` is one of its skills. */
export function resolveClaudeSyntax(text: string, directory: unknown): string {
  if (typeof directory !== "string" || !/[\\/]\.claude[\\/]skills[\\/]/.test(directory)) return text;
  return text.replace(/(?<!\\)\\(?=\$(\d|ARGUMENTS))/g, "").replaceAll("${CLAUDE_SKILL_DIR}", () => directory);
}
