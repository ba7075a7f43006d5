package errorclass

import (
	"strings"
	"testing"
)

func TestClassify(t *testing.T) {
	filler := strings.Repeat("compiling a module\n", 2000)
	for _, test := range []struct {
		errorText string
		expected  Cause
	}{
		{"Exit code 1", Cause{}},
		{"a.c:3:14: error: expected ';'", Cause{}},
		{"would reformat a.py", Cause{}},
		{"Could not resolve host: example.com", Cause{}},
		{"husky - pre-commit script failed\nunknown option --a", Cause{}},
		{"tool: error: unrecognized arguments: --jobs=2", Cause{UnknownFlag, HashText("--jobs")}},
		{`error Command "check" not found.`, Cause{UnknownSubcommand, HashText("check")}},
		{"fish: Unknown command: bat", Cause{CommandNotFound, HashText("bat")}},
		{filler + "(eval):1: == not found", Cause{Class: EqualsExpansion}},
		{"zsh:1: no matches found: *.md\r\n" + filler, Cause{Class: UnmatchedGlob}},
	} {
		if actual := Classify(test.errorText); actual != test.expected || Parse(actual.String()) != actual {
			t.Errorf("Classify(%.60q) = %+v, expected %+v", test.errorText, actual, test.expected)
		}
	}
}

func TestHashIgnoresPathsNumbersAndQuotedValues(t *testing.T) {
	first := Classify(`error: release "a" failed at /srv/a after 3 attempts`)
	if second := Classify("connecting\n" + `error: release "b" failed at /srv/b after 12 attempts`); first != second {
		t.Errorf("causes = %+v and %+v, expected equal ones", first, second)
	}
	if other := Classify("error: chart is invalid"); first == other {
		t.Errorf("cause of another error = %+v, expected a different one", other)
	}
}

func TestFindShellErrorIgnoresQuotedMessages(t *testing.T) {
	for output, expected := range map[string]string{
		"built\n/bin/bash: line 2: zig: command not found\ndone": "/bin/bash: line 2: zig: command not found\n",
		"ci.log:7:bash: line 2: zig: command not found":          "",
		"zsh: version 5.9": "",
	} {
		if actual := FindShellError(output); actual != expected {
			t.Errorf("FindShellError(%q) = %q, expected %q", output, actual, expected)
		}
	}
}
