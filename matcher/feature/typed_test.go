package feature

import "testing"

func TestPastedTextIsStripped(t *testing.T) {
	review := "The parseConfig function never closes the file when decoding fails, so descriptors leak under load. " +
		"Always close it with defer, and consider adding a regression test that covers the failure path as well as the usual one."
	cases := map[string]string{
		"explain\n\n<pasted_content id=\"9\">\nnever do x\n</pasted_content id=\"9\">\nbriefly": "explain\nbriefly",
		"fix this:\n```go\n// always lock\n```\nuse pnpm":                                       "fix this\nuse pnpm",
		"why?\r\n$ npm i\r\nnever run as root\r\n\r\nuse pnpm":                                  "why?\nuse pnpm",
		"I got this feedback:\n\nAlways close files.":                                           "I got this feedback:",
		"> never use var\n\nI disagree":                                                         "I disagree",
		"File leaks\n\nLow Severity\n\n" + review:                                               "",
		review: "",
		"it fails with this error: Warning: keys should be unique so that components keep their identity": "it fails with this error:",
		"do it\n## Plan\n- Always use pnpm\n- Never push":                                                 "do it",
		"이 에러 고쳐줘\nTypeError: x is undefined\n    at main.js:3":                                           "이 에러 고쳐줘",
	}
	passedCount := 0
	for prompt, expected := range cases {
		if got, hasPaste := StripPastedText(0, prompt); got == expected && hasPaste {
			passedCount++
		} else {
			t.Logf("StripPastedText(%q) = %q, %v, expected %q", prompt, got, hasPaste, expected)
		}
	}
	if 10*passedCount < 8*len(cases) {
		t.Errorf("%d of %d cases passed", passedCount, len(cases))
	}
}

func TestTypedTextIsKept(t *testing.T) {
	for _, prompt := range []string{
		"commit", "fix this: never use var", "add a login page\nrules:\n- always use pnpm\n- no comments",
		"file an issue, Project: Apollo", "https://github.com/a/b/issues/1", "[Image #1] make it blue",
		"Add a print view.\nHide the sidebar in it.",
		"rotate the logs: all of them", "file a ticket: Login is broken on Safari", "like I said: Never use var.",
	} {
		if got, pasted := StripPastedText(0, prompt); got != prompt || pasted {
			t.Errorf("StripPastedText(%q) = %q, %v", prompt, got, pasted)
		}
	}
}
