package draft

import (
	"strings"
	"testing"

	"spotter/internal/skill"
)

func TestReplaceTextAppliesSafetyChecks(t *testing.T) {
	const frontmatter = "---\nname: mine\ndescription: Mine.\n---\n"
	for name, test := range map[string]struct {
		text, expected string
		isManual       bool
	}{
		"a body alone keeps the drafted name": {text: "Run `make`.", expected: "Run `make`."},
		"CR and CRLF line endings":            {text: "\ufeff---\rname: mine\r\n---\rRun\r\n`make`.", expected: "Run\n`make`."},
		"directives in code":                  {text: frontmatter + "```sh\nawk '{print $1, \\$2}'\n```", expected: "```sh\nawk '{print \\$1, \\$2}'\n```"},
		"a command to run on loading":         {text: frontmatter + "Status: !`touch x` and @secrets.txt", expected: "Status: \\!`touch x` and \\@secrets.txt"},
		"a block to run on loading":           {text: frontmatter + "```!\ntouch x\n```", expected: "```sh\ntouch x\n```"},
		"$ARGUMENTS is preserved":             {text: frontmatter + "Fix $ARGUMENTS: `gh issue view $ARGUMENTS`", expected: "Fix $ARGUMENTS: `gh issue view $ARGUMENTS`"},
		"$ARGUMENTS with other directives":    {text: frontmatter + "Fix $ARGUMENTS in @a: `cut $1 $ARGUMENTS`", expected: "Fix $ARGUMENTS in \\@a: `cut \\$1 $ARGUMENTS`"},
		"a secret":                            {text: frontmatter + "Run `mysql -phunter2 shop`.", expected: "Run `mysql -p[REDACTED] shop`."},
		"a dangerous command in a list": {
			text: frontmatter + "1. Run `make`.\n2. Push:\n\n   ```sh\n   git push -f\n   ```", isManual: true,
			expected: "1. Run `make`.\n2. " + confirmationText + " Push:\n\n   ```sh\n   git push -f\n   ```"},
		"a dangerous command under a heading": {
			text: frontmatter + "## Ship\n```\nnpm publish\n```", isManual: true, expected: "## Ship\n\n" + confirmationText + "\n```\nnpm publish\n```"},
		"a dangerous command after a confirmation step": {
			text: frontmatter + "1. Ask the user to confirm.\n2. Run `npm publish`.", isManual: true, expected: "1. Ask the user to confirm.\n2. Run `npm publish`."},
		"a prohibited dangerous command": {text: frontmatter + "Never run `git push --force`.", expected: "Never run `git push --force`."},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := mustDraft(t, expandThreeRuns("build ;; make")...).ReplaceText(test.text)
			if err != nil || d.Body != test.expected || d.IsManual != test.isManual || d.Validate() != nil {
				t.Errorf("got %v\n%s", err, d.Markdown())
			}
		})
	}
}

func TestReplaceTextKeepsManualOnly(t *testing.T) {
	d, err := mustDraft(t, expandThreeRuns("ship ;; npm publish")...).ReplaceText("---\ndisable-model-invocation: false\n---\nSend it to the registry.")
	if err != nil || !d.IsManual || !strings.HasPrefix(d.Body, "**Ask the user to confirm before `npm publish`") {
		t.Errorf("got %v\n%s", err, d.Markdown())
	}
}

func TestReplaceTextRejectsInvalidText(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                       "no steps",
		"---\nname: x\n":                         "no closing",
		"---\nallowed-tools: Bash\n---\nRun.":    "allowed-tools",
		"---\nhooks: {Stop: []}\n---\nRun.":      "hooks",
		strings.Repeat("a ", MaxTextBytes/2+100): "larger than",
	} {
		if _, err := mustDraft(t, expandThreeRuns("build ;; make")...).ReplaceText(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}

func TestReplaceTextPreservesPrivateUseCharacters(t *testing.T) {
	const text = "Show the \ue000 icon for $ARGUMENTS."
	for command, expected := range map[string]string{"./a.sh": text, "./a.sh $ARGUMENTS": strings.Replace(text, "$", `\$`, 1)} {
		if d, err := mustDraft(t, expandThreeRuns("x ;; "+command)...).ReplaceText(text); err != nil || d.Body != expected {
			t.Errorf("with command %s: got %q, %v", command, d.Body, err)
		}
	}
}

func FuzzReplaceText(f *testing.F) {
	f.Add("1. a `b $1` !`c`\n\n```!\n$0 ${CLAUDE_SKILL_DIR} @d\nrm -rf x\n```\n# e\n~~~")
	drafted := mustDraft(f, expandThreeRuns("x ;; ./a.sh $ARGUMENTS")...)
	f.Fuzz(func(t *testing.T, text string) {
		if joined := strings.Join(splitBlocks(text), ""); joined != text {
			t.Fatalf("the blocks concatenate to %q", joined)
		}
		if d, err := drafted.ReplaceText(text); err == nil {
			for offset := range skill.FindDirectives(d.Body) {
				t.Fatalf("unescaped directive at offset %d of %q", offset, d.Body)
			}
		}
	})
}
