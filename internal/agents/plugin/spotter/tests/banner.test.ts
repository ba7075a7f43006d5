import type { On, RenderPropsOf } from "claude-code";
import { type Engine, expect, test } from "claude-code/testing";
import type { Suggestion } from "../hooks/band";
import { cli, hook } from "../hooks/binaries";

const suggestion: Suggestion = {
  id: "p1",
  evidence: '3 times in 3 sessions: "tag the release"',
  label: "Create /tag-release",
  command: "spotter:draft",
};

const idleProps: RenderPropsOf["AbovePrompt"] = {
  hasSurvey: false,
  isCollapsed: false,
  isWorking: false,
  maxRows: 10,
  bodyColumns: 80,
  scroll: { offset: 0, bodyRows: 10 },
  view: {},
};

/** Mocks the handlers that run after the plugin's, and returns the ordered list of their calls. */
function mockEngine(on: On, stdout: string | Error = JSON.stringify(suggestion)) {
  const calls: string[][] = [];
  on("process.run", (_, e) => {
    calls.push([...e.argv]);
    if (stdout instanceof Error) return { deny: stdout.message };
    return { value: { exitCode: 0, stdout, stderr: "", isStdoutTruncated: false, isStderrTruncated: false } };
  });
  on("classic.Stop", () => (calls.push(["Stop hook"]), {}));
  on("command.run", (_, e) => (calls.push([`/${e.command}`, e.args]), {}));
  on("session.end", (_, e) => ({ sessionId: e.sessionId }));
  on("ui.render", ($, e) => $.ui.resolve(e).Box({}));
  return calls;
}

const mountBanner = ($: Engine, props: Partial<typeof idleProps> = {}) =>
  $.ui.mount({ plugin: "spotter", surface: "terminal", component: "AbovePrompt", props: { ...idleProps, ...props } });
const emitStop = ($: Engine) => $.classic.Stop({ stop_hook_active: false });
const runCommand = ($: Engine, command: string, args = "") =>
  $.command.run({ command, args, origin: { kind: "composer" }, presentation: { isFullscreen: false, columns: 80 } });

test("claims the suggestion before the Stop hook can, and shows it", async ($, on) => {
  const calls = mockEngine(on);
  const banner = await mountBanner($);
  expect(await banner.find({ key: "accept" })).toBeUndefined();
  await emitStop($);
  expect(calls).toEqual([[hook, "claude", "band"], ["Stop hook"]]);
  expect(await banner.find({ type: "Text", text: /3 times in 3 sessions/ })).toBeDefined();
  expect((await banner.find({ key: "accept" }))?.text).toBe(suggestion.label);
});

test("leaves the suggestion to the Stop hook when the banner is unmounted or collapsed", async ($, on) => {
  const calls = mockEngine(on);
  await emitStop($);
  await mountBanner($, { isCollapsed: true });
  await emitStop($);
  expect(calls).toEqual([["Stop hook"], ["Stop hook"]]);
});

for (const [name, stdout] of [
  ["has no suggestion", ""],
  ["prints invalid JSON", "{"],
  ["is missing", new Error("no such file")],
] as const) {
  test(`renders nothing and forwards Stop when the hook ${name}`, async ($, on) => {
    const calls = mockEngine(on, stdout);
    const banner = await mountBanner($);
    await emitStop($);
    expect(calls.at(-1)).toEqual(["Stop hook"]);
    expect(await banner.find({ key: "accept" })).toBeUndefined();
  });
}

for (const [key, effect] of [
  ["accept", ["/spotter:draft", "p1"]],
  ["decline", [cli, "snooze", "p1"]],
] as const) {
  test(`${key} does ${effect.slice(-2).join(" ")} and nothing else`, async ($, on) => {
    const calls = mockEngine(on);
    const banner = await mountBanner($);
    await emitStop($);
    await banner.press({ key });
    await emitStop($);
    expect(calls.slice(2)).toEqual([effect, ["Stop hook"]]);
    expect(await banner.find({ key })).toBeUndefined();
  });
}

test("is hidden during a survey or a running turn", async ($, on) => {
  mockEngine(on);
  await mountBanner($);
  await emitStop($);
  for (const props of [{ hasSurvey: true }, { isWorking: true }]) {
    expect(await (await mountBanner($, props)).find({ key: "accept" })).toBeUndefined();
  }
});

test("closes at session end and reopens in the next session", async ($, on) => {
  mockEngine(on);
  const banner = await mountBanner($);
  await emitStop($);
  await $.session.end({ reason: "clear", sessionId: "first", resume: { id: "first" } });
  expect(await banner.find({ key: "accept" })).toBeUndefined();
  await emitStop($);
  expect(await banner.find({ key: "accept" })).toBeDefined();
});

test("closes when the user turns suggestions off", async ($, on) => {
  const calls = mockEngine(on);
  const banner = await mountBanner($);
  await emitStop($);
  await runCommand($, "spotter:off");
  expect(calls.at(-1)).toEqual([cli, "off"]);
  expect(await banner.find({ key: "accept" })).toBeUndefined();
});

test("/spotter:status passes its arguments as words, and marks its output as display-only", async ($, on) => {
  const calls = mockEngine(on, "1 repeat\n\np1  fix __init__.py\n");
  const result = await runCommand($, "spotter:status", " --all; $(id) ");
  expect(calls).toEqual([[cli, "status", "--all;", "$(id)"]]);
  expect(result).toMatchObject({ text: "1 repeat\n~~~\np1  fix __init__.py\n~~~", isTextDisplayOnly: true });
});
