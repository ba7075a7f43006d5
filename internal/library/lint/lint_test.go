package lint

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/skill"
)

const validFrontmatter = "name: notes\ndescription: Write release notes from the git log\n"

// lintSkill lints a skill with two resources, and formats each finding as "severity rule".
func lintSkill(t *testing.T, frontmatter, body string) string {
	t.Helper()
	project := t.TempDir()
	dir := filepath.Join(project, "skills", "notes")
	err := skill.Files{
		".git/HEAD": {}, "docs/guide.md": {}, "skills/other.md": {}, "skills/notes/scripts/run.sh": {}, "skills/notes/my style.md": {},
		"skills/notes/SKILL.md": {Data: []byte("---\n" + frontmatter + "---\n" + strings.ReplaceAll(body, "´", "`"))},
	}.Write(project)
	if err != nil {
		t.Fatal(err)
	}
	s, err := skill.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	var findings []string
	for _, finding := range Check([]skill.Skill{s}, nil) {
		findings = append(findings, fmt.Sprint(finding.Severity, " ", finding.Rule))
	}
	return strings.Join(findings, ", ")
}

func TestFrontmatterFindings(t *testing.T) {
	for text, expected := range map[string]string{
		validFrontmatter + "license: MIT\nmetadata: {a: b}\nallowed-tools: Bash\ndisable-model-invocation: true\n": "",
		"description: Write release notes from the git log\n":                                                      "error format",
		"name: Notes\ndescription: Write release notes from the git log\n":                                         "error format",
		"name: notes\n": "error format",
		"name: notes\ndescription: Use when: release notes are due from git\n":              "error format",
		"name: notes\ndescription: Write release notes " + strings.Repeat("a", 1024) + "\n": "error format",
		validFrontmatter + "compatibility: " + strings.Repeat("a", 501) + "\n":              "error format",
		validFrontmatter + "argument-hint: x\nmodel: y\n":                                   "warning agent",
		validFrontmatter + "version: 1\nauthor: a\n":                                        "warning agent",
		validFrontmatter + "disable_model_invocation: true\n":                               "error agent",
		validFrontmatter + "disableModelInvocation: true\n":                                 "error agent",
		validFrontmatter + "disable-model-invocation: true\nuser-invocable: false\n":        "warning agent, error agent",
		"name: notes\ndescription: A useful helper for various code tasks\n":                "warning vague",
		"name: notes\ndescription: リリースノートをコミット履歴から書く\n":                                    "",
	} {
		if actual := lintSkill(t, text, "Go."); actual != expected {
			t.Errorf("%.90q: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestBodyFindings(t *testing.T) {
	for body, expected := range map[string]string{
		"[a](my%20style.md#top) [b](https://example.com/x) [c](#part) ´scripts/run.sh´": "",
		"[guide](docs/guide.md), in the project":                                        "",
		"Write [title](url) or [a](path/to/file.md).\n´´´md\n[a](gone.md)\n´´´":         "",
		"Keep files such as ´references/schema.md´.":                                    "",
		"![picture](gone.png)":                            "error link",
		"Run ´${CLAUDE_SKILL_DIR}/scripts/gone.sh´.":      "error link",
		"Run ´sh scripts/gone.sh´.":                       "warning link",
		"[other](../other.md)":                            "warning link",
		"Set ´TOKEN=$GITHUB_TOKEN´ and ´KEY=<your key>´.": "",
		"API_KEY=swordfish77":                             "error secret",
		"The log shows [REDACTED].\nPGPASSWORD=hunter2":   "error secret",
		"Use ghp_" + strings.Repeat("aB3", 12):            "error secret",
		"-----BEGIN PRIVATE" + " KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----": "error secret",
		"CRON_SECRET=your-secret-of-32-chars, token: \"eyJhbGciOiJIUzI1NiIs...\"":                       "",
		"const apiKey = 'hardcoded-key'\npassword: 'Test1234'":                                          "warning secret",
		"qpdf --password=secret123":                      "warning secret",
		"Work on $ARGUMENTS with ´awk '{print \\$1}'´.":  "",
		"Tag @param, @scope/package and a@example.com.":  "",
		"´awk '{print $2}'´":                             "error substitution",
		"Costs $10, $25 or $300.":                        "warning substitution",
		"Read @docs/guide.md first.":                     "warning substitution",
		"Status: !´git status´":                          "warning substitution",
		"Issue: !´gh issue view $ARGUMENTS´":             "error substitution",
		"Use AskUserQuestion, then apply_patch.":         "warning tool, warning tool",
		"Read the file with Bash tooling or myWebFetch.": "",
		"Run ´git push --force´.":                        "warning danger",
		"Never run ´git push --force´.":                  "",
		"":                                               "warning format",
	} {
		if actual := lintSkill(t, validFrontmatter, body); actual != expected {
			t.Errorf("%q: got %q, expected %q", body, actual, expected)
		}
	}
}

func TestSimilarDescriptionsAreReported(t *testing.T) {
	notes := skill.Skill{Name: "notes", Description: "Write release notes from the git log", Body: "Go."}
	for _, c := range []struct {
		other skill.Skill
		alike bool
	}{
		{skill.Skill{Name: "changes", Description: "Writes the notes for a release from git logs"}, true},
		{skill.Skill{Name: "changes", Description: notes.Description, IsManual: true}, false},
		{skill.Skill{Name: "tag", Description: "Tag a release in git and push it"}, false},
		{skill.Skill{Name: "git-notes", Description: notes.Description, Body: notes.Body}, false},
		{skill.Skill{Name: "changes", Description: notes.Description, Body: "Other."}, true},
	} {
		if findings := Check([]skill.Skill{notes}, []skill.Skill{c.other}); (len(findings) > 0) != c.alike {
			t.Errorf("%+v: %+v", c.other, findings)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("TOKEN=swordfish77 [REDACTED] !`a $0` @a.b ${CLAUDE_X} awk '$1 ```!\nx")
	f.Fuzz(func(t *testing.T, body string) {
		for _, finding := range Check([]skill.Skill{{Name: "a", Body: body, BodyLine: 1}}, nil) {
			if finding.Line < 0 || finding.Message == "" {
				t.Errorf("%+v", finding)
			}
		}
	})
}

// The descriptions all share words, which is the worst case for comparing them.
func BenchmarkCheck(b *testing.B) {
	for _, count := range []int{1000, 4000} {
		skills := make([]skill.Skill, count)
		for i := range skills {
			skills[i] = skill.Skill{
				Name: fmt.Sprint("skill-", i), Description: fmt.Sprintf("Release the service x%c%c%c to production and announce it", 'a'+i%26, 'a'+i/26%26, 'a'+i/676),
				Body: strings.Repeat("1. Run `make check`, and read what it prints.\n", 20),
			}
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Check(skills, nil)
			}
		})
	}
}
