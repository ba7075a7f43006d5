package outline

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/skill"
)

func TestGenerateScriptRejectsStepsThatNeedAgent(t *testing.T) {
	for body, expected := range map[string]string{
		"": "no steps",
		"## Setup\n´make db´\n## Steps\n1. ´make´":               "step 1 is outside the numbered steps",
		"## For each service\n1. ´make´":                         "a choice",
		"1. Run ´make´.\n2. Tidy the changelog.":                 "step 2 is not a command",
		"1. Edit the notes, then run ´make´.":                    "more than a command",
		"1. Write the notes from ´git log´.":                     "more than a command",
		"1. Run ´make´. Fix what it finds.":                      "more than a command",
		"1. Ask the user for the version.\n2. ´make´":            "more than a command",
		"1. Run ´make´ with:\n   ´´´json\n   {}\n   ´´´":         "more than a command",
		"1. Run ´npm test´ or ´yarn test´.":                      "a choice",
		"1. Run ´npm ci´ if the lock file changed.":              "a choice",
		"1. For each package, run ´make´.":                       "a choice",
		"1. 失敗した場合 ´make clean´":                                 "a choice",
		"1. Run ´make´. If it fails, run ´make clean´ and stop.": "a choice",
		"1. Run ´curl -u a:[REDACTED] x´.":                       "left out",
		"Deploy:\n1. ´make´\n\nUndo:\n1. ´make undo´":            "step 2 does not follow",
		strings.Repeat("1. ´make´\n", 9000):                      "longer than 64 KB",
		"1. Ask the user to confirm.":                            "no step is a command",
	} {
		if script, err := GenerateScript(skill.Skill{Body: replaceBackticks(body)}, nil, false); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: %v, expected %q\n%s", body, err, expected, script)
		}
	}
}

func TestGeneratedScriptExecutesSteps(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	const metacharacters = `a b"; echo $HOME '*`
	resources := skill.Files{"scripts/hi.sh": {Data: []byte("echo hi")}}
	for _, c := range []struct {
		body, input string
		args        []string
		expected    string
		fails       bool
	}{
		{body: `1. ´printf '[%s]' <a> "x<a>" 'y<b c>' $0´`, args: []string{metacharacters, "2", "3"}, expected: "[" + metacharacters + "][x" + metacharacters + "][y2][3]"},
		{body: `1. ´printf '[%s]' $ARGUMENTS "v$ARGUMENTS" $ARGUMENTS[1]´`, args: []string{"a b", "c"}, expected: "[a b][c][va b c][c]"},
		{body: "1. ´echo <PATH>´\n2. ´ls -d /´", args: []string{"x"}, expected: "x\n/\n"},
		{body: "1. ´echo first´\n2. ´echo <version>´", fails: true},
		{body: `1. ´echo a b | awk '{print \$1 $2}'´`, expected: "ab\n"},
		{body: "1. ´echo '<b>bold</b>'´", expected: "<b>bold</b>\n"},
		{body: "1. ´sh scripts/hi.sh´\n2. ´sh \"${CLAUDE_SKILL_DIR}/scripts/hi.sh\"´", expected: "hi\nhi\n"},
		{body: "1. ´mkdir -p 'a b/c'´\n2. In ´a b´, list it: ´ls´\n3. ´ls´", expected: "c\na b\n"},
		{body: "1. Run ´false && echo one´. If it fails, stop.\n2. ´echo two´", fails: true},
		{body: "1. Run ´false | cat´.\n2. ´echo two´", fails: true},
		{body: "1. Go:\n   ´´´sh\n   true && cat <<END\n   text\n   END\n   echo two\n   ´´´", expected: "text\ntwo\n"},
		{body: "1. Go:\n   ´´´sh\n   false && cat <<END\n   text\n   END\n   echo two\n   ´´´", fails: true},
		{body: "1. Test, and go on only when they pass:\n   ´´´sh\n   echo ok\n   ´´´", expected: "ok\n"},
		{body: "1. Ask the user to confirm. Update the site: ´echo done´", input: "y\n", expected: "done\n"},
		{body: "1. Ask the user to confirm.\n2. ´echo done´", input: "n\n", fails: true},
		{body: "1. ´echo done && git push --force´", fails: true},
	} {
		script, err := GenerateScript(skill.Skill{Name: "x", Body: replaceBackticks(c.body)}, resources, false)
		if err != nil {
			t.Errorf("%q: %v", c.body, err)
			continue
		}
		dir := filepath.Join(t.TempDir(), "my skill")
		if err := (skill.Files{"scripts/run.sh": {Data: []byte(script)}, "scripts/hi.sh": resources["scripts/hi.sh"]}).Write(dir); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("bash", append([]string{filepath.Join(dir, "scripts", "run.sh")}, c.args...)...)
		cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(c.input)
		if output, err := cmd.Output(); string(output) != c.expected || (err != nil) != c.fails || CheckSyntax(script) != nil {
			t.Errorf("%q printed %q, expected %q; %v\n%s", c.body, output, c.expected, err, script)
		}
	}
}

func TestScriptDistinguishesPlaceholdersFromLiteralText(t *testing.T) {
	for _, c := range []struct {
		body     string
		drafted  bool
		expected string
	}{
		{"1. ´grep -c '<span>' a.html´", false, `grep -c '<span>' a.html`},
		{`1. ´git grep -e "List<string>" -e '<Modal>' -e '(?P<id>x)'´`, false, `git grep -e "List<string>" -e '<Modal>' -e '(?P<id>x)'`},
		{`1. ´gh pr create --title "<title>"´`, false, `--title "${arg_title}"`},
		{"1. ´git grep '<title>'´", true, `git grep '<title>'`},
		{"- ´<tag>´: the element\n\n1. ´sed 's/<tag>/<item>/' a´", true, `sed 's/'"${arg_tag}"'/<item>/' a`},
		{"1. ´git tag <b>´\n2. ´echo \"<b>\"´", false, `echo "${arg_b}"`},
		{"1. Go:\n   ´´´sh\n   cat <<END\n   <br>\n   END\n   ´´´", false, "\n<br>\n"},
		{"1. Go:\n   ´´´sh\n   # don't pass <flags>\n   make <goal>\n   ´´´", true, "# don't pass <flags>\nmake \"${arg_goal}\""},
	} {
		if script, err := GenerateScript(skill.Skill{Body: replaceBackticks(c.body)}, nil, c.drafted); err != nil || !strings.Contains(script, c.expected) {
			t.Errorf("%q: expected %s in\n%s%v", c.body, c.expected, script, err)
		}
	}
}
