import type { On } from "claude-code";
import { cli, hook } from "./binaries";

/** The JSON output of `spotter-hook claude band`. */
export type Suggestion = { id: string; evidence: string; label: string; command: string };

// A single digit in an empty prompt activates a button. Users answer an agent's numbered questions with low digits, so
// the hotkeys avoid those. Accepting only starts a command that asks for confirmation before it writes.
const acceptKey = "9";
const declineKey = "0";

/** Shows the session's suggestion above the prompt. */
export function registerBanner(on: On) {
  let suggestion: Suggestion | undefined;
  let hasClaimedSuggestion = false;
  let isVisible = false;

  on("session.start", ($, e, next) => {
    $.ui.invalidate("ui.render");
    return next(e);
  });

  // A session has one suggestion, and the first caller to claim it shows it. This handler runs just before the Stop
  // hook, so the hook shows the suggestion only if the banner is absent, collapsed or failing.
  on("classic.Stop", async ($, e, next) => {
    if (isVisible && !hasClaimedSuggestion) {
      suggestion = await $.process
        .run([hook, "claude", "band"], { stdin: JSON.stringify(e), timeoutMs: 5000 })
        .then(({ stdout }) => (stdout ? (JSON.parse(stdout) as Suggestion) : undefined))
        .catch(() => undefined);
      hasClaimedSuggestion = suggestion !== undefined;
      if (hasClaimedSuggestion) $.ui.invalidate("ui.render");
    }
    return next(e);
  });

  on("session.end", ($, e, next) => {
    suggestion = undefined;
    hasClaimedSuggestion = false;
    $.ui.invalidate("ui.render");
    return next(e);
  });

  on("command.run", { command: ["spotter:draft", "spotter:rule", "spotter:off", "spotter:forget"] }, ($, e, next) => {
    suggestion = undefined;
    $.ui.invalidate("ui.render");
    return next(e);
  });

  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    isVisible = !e.props.isCollapsed;
    if (!suggestion || e.props.isWorking || e.props.hasSurvey) return next(e);

    const { id, evidence, label, command } = suggestion;
    const closeBanner = () => {
      suggestion = undefined;
      $.ui.invalidate("ui.render");
    };
    const acceptSuggestion = async () => {
      closeBanner();
      await $.command.run({ command, args: id });
    };
    const declineSuggestion = async () => {
      closeBanner();
      await $.process.run([cli, "snooze", id]);
    };
    const { Box, Text, Button } = $.ui.resolve(e);
    return (
      <Box flexDirection="column">
        <Text>
          <Text bold>spotter</Text> {evidence}
        </Text>
        <Box columnGap={3} flexWrap="wrap">
          <Button key="accept" label={label} hotkey={acceptKey} plain onPress={acceptSuggestion} />
          <Button key="decline" label="Not now" hotkey={declineKey} plain onPress={declineSuggestion} />
        </Box>
      </Box>
    );
  });
}
