package eval

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sampleCases = `# The changelog
yes: update the changelog: issue #12 is "done"
expect: one entry,
      | at the top

  YES：변경 내역 정리해줘
no : why does this fail?
   |
   |   no: such file
   | # a comment
`

func TestParseCasesPreservesPromptText(t *testing.T) {
	expected := []Case{
		{`update the changelog: issue #12 is "done"`, true, "one entry,\nat the top"},
		{"변경 내역 정리해줘", true, ""},
		{"why does this fail?\n\n  no: such file\n# a comment", false, ""},
	}
	if actual, err := parseCases(sampleCases); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %+v, %v", actual, err)
	}
}

func TestParseCasesReportsErrorLine(t *testing.T) {
	var tooManyCases strings.Builder
	for i := range maxCases + 1 {
		fmt.Fprintln(&tooManyCases, "yes: prompt", i)
	}
	for text, expected := range map[string]string{
		"":                             `no line starts with "yes:"`,
		"no: a":                        `no line starts with "yes:"`,
		"yes: a\n\nmaybe: b":           `line 3: expected "yes:"`,
		"yes: a\n  and more":           `line 2: expected "yes:"`,
		"| a":                          `line 1: expected "yes:"`,
		"yes:\nno: b":                  `line 1: nothing follows "yes:"`,
		"yes: a\nno: b\nexpect: c":     `line 3: "expect:" must follow`,
		"yes: a\nexpect: b\nexpect: c": `line 3: "expect:" must follow`,
		"yes: a\nno: a":                "line 2: this prompt is already a case",
		"yes: /clear":                  "line 1: a slash command",
		"yes: caf\xe9":                 "not UTF-8",
		tooManyCases.String():          "line 201: more than 200 cases",
		"yes: " + strings.Repeat("a ", maxCaseLength): "line 1: longer than",
	} {
		if _, err := parseCases(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.30q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestSanitizePromptRemovesSecretsAndExternalMentions(t *testing.T) {
	for text, expected := range map[string]string{
		"log in with --password hunter2abc":       "log in with --password [REDACTED]",
		"@/etc/hosts and @~/notes and (@../a.go)": "/etc/hosts and ~/notes and (../a.go)",
		`@src/../../a @"/my files/a" @C:\a @.. b`: `src/../../a "/my files/a" C:\a .. b`,
		`@"my files/../../a"`:                     `"my files/../../a"`,
		"見て。@/etc/hosts":                          "見て。/etc/hosts",
	} {
		if actual := sanitizePrompt(text); actual != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
	const harmless = `see @docs/a.md, dev@example.com, @@ -1 +1 @@ and import "@/lib"`
	if actual := sanitizePrompt(harmless); actual != harmless {
		t.Errorf("got %q", actual)
	}
}

func FuzzCaseFileRoundTrip(f *testing.F) {
	f.Add(sampleCases)
	f.Add("yes:\n| a\r|\tb")
	f.Fuzz(func(t *testing.T, text string) {
		cases, err := parseCases(text)
		if err != nil || slices.ContainsFunc(cases, func(c Case) bool {
			return sanitizePrompt(c.Prompt) != c.Prompt || sanitizePrompt(c.ExpectedResult) != c.ExpectedResult
		}) {
			return
		}
		if reparsed, err := parseCases(FormatCases(cases)); err != nil || !slices.Equal(reparsed, cases) {
			t.Errorf("%#v was reparsed as %#v, %v", cases, reparsed, err)
		}
	})
}
