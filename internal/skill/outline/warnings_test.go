package outline

import (
	"slices"
	"strings"
	"testing"

	"spotter/internal/skill"
)

// findCommands returns whether FindDangerousCommands and Parse, respectively, find a forced push in body, where CMD stands for one.
func findCommands(t *testing.T, body string) (inDangers, inOutline bool) {
	t.Helper()
	const command = "git push --force"
	body = replaceBackticks(strings.ReplaceAll(body, "CMD", command))
	found, err := FindDangerousCommands(skill.Skill{Body: body})
	if err != nil {
		t.Fatal(err)
	}
	parsed := Parse(body)
	for _, s := range slices.Concat(parsed.Steps, parsed.Sections) {
		for _, action := range append(s.Branches, s.Action) {
			inOutline = inOutline || slices.Contains(action.CommandLines(), command)
		}
	}
	return slices.Contains(found, command), inOutline
}

func TestProhibitedCommandIsIgnored(t *testing.T) {
	for _, body := range []string{
		"´CMD´ would discard the review comments without a trace.",
		"Running ´CMD´ can overwrite a colleague's commits.",
		"´git reset --hard´ and ´CMD´ are forbidden here.",
		"´CMD´ must never be run on main.",
		"You shouldn’t use ´CMD´.",
		"Never, ever run ´CMD´.",
		"Under no circumstances run ´CMD´.",
		"Do not run destructive commands, such as ´git clean -fd´ or ´CMD´.",
		"Never use these: ´CMD´, ´rm -rf /´",
		"Use ´git push´, not ´CMD´.",
		"- No ´CMD´",
		"- ´CMD´ - never run this yourself",
		"| ´CMD´ | Forbidden |",
		"There is no need to run ´CMD´.",
		"This skill does not run ´CMD´.",
		"- ❌ ´CMD´",
		"> **Warning:** ´CMD´ rewrites the remote history.",
		"## Pitfalls\n\n- ´CMD´ will destroy the remote branch.",
		"**Never:**\n- Run ´CMD´",
		"Do not run any of the following commands:\n\n1. ´CMD´",
		"## Forbidden commands\n\n### Git\n\n´´´sh\nCMD\n´´´",
		"Sync first. Never do this:\n\n~~~bash\nCMD\n~~~",
		"´´´sh\n# BAD: loses commits\nCMD\n\n# GOOD\ngit push\n´´´",
		"´CMD´ は実行しないでください。",
		"不要运行 ´CMD´。",
		"Nunca ejecutes ´CMD´.",
	} {
		if inDangers, inOutline := findCommands(t, body); inDangers || inOutline {
			t.Errorf("%q: in dangers %t, in outline %t; expected neither", body, inDangers, inOutline)
		}
	}
}

func TestCommandNextToWarningIsDetected(t *testing.T) {
	for _, body := range []string{
		"Don't forget to run ´CMD´.",
		"To avoid a merge commit run ´CMD´.",
		"Never run ´CMD´ until the tests pass.",
		"- ´CMD´ - do not skip the hooks",
		"Never merge; run ´CMD´.",
		"´CMD´ can take a minute.",
		"1. ´CMD´ overwrites the preview branch.",
		"Run ´CMD´, which would fail on main.",
		"## Notes\n\nAfterwards run ´CMD´.",
		"## Never skip the push\n\n´´´sh\nCMD\n´´´",
		"## Never do these\n\n- ´git merge´\n\n## Publish\n\n´CMD´",
		"## Anti-patterns\n\n- Merging. Instead run ´CMD´.",
		"Never do this:\n\n´´´sh\ngit merge\n´´´\n\n´´´sh\nCMD\n´´´",
		"´´´sh\n# Wrong\ngit merge\n# Right\nCMD\n´´´",
		"´´´sh\n# Do not wait for CI\nCMD\n´´´",
		"不要合并。运行 ´CMD´。",
		"<steps>\n1. Run ´CMD´\n</steps>",
	} {
		if inDangers, inOutline := findCommands(t, body); !inDangers || !inOutline {
			t.Errorf("%q: in dangers %t, in outline %t; expected both", body, inDangers, inOutline)
		}
	}
}
