package report

import (
	"strings"
	"testing"
)

func TestPrintLineWrapsOnlyOnATerminal(t *testing.T) {
	for _, test := range []struct{ text, expected string }{
		{"a line that fits", "a line that fits"},
		{"the next flag must stay whole, --dry-run included", "the next flag must stay whole,\n--dry-run included"},
		{"to save the draft, run `spotter draft p1 --save`.", "to save the draft, run\n`spotter draft p1 --save`."},
		{"  ok  a detail continues under its own column", "  ok  a detail continues under its\n      own column"},
		{"コミットして プッシュして レビューを確認", "コミットして プッシュして\nレビューを確認"},
		{"\x1b[1mescape sequences have no width at all\x1b[m", "\x1b[1mescape sequences have no width at\nall\x1b[m"},
		{"/a/path/that/is/wider/than/the/terminal/is", "/a/path/that/is/wider/than/the/terminal/is"},
	} {
		for isTerminal, expected := range map[bool]string{true: test.expected, false: test.text} {
			var output strings.Builder
			Screen{Writer: &output, Width: 35, IsTerminal: isTerminal}.PrintLine("%s", test.text)
			if output.String() != expected+"\n" {
				t.Errorf("IsTerminal %t: got %q, expected %q", isTerminal, output.String(), expected)
			}
		}
	}
}
