package instructions

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"spotter/internal/fsutil"
	"spotter/internal/markdown"
	"spotter/internal/skill"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := fsutil.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
}

func TestLoadFollowsImportsToMaxDepth(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	for name, text := range map[string]string{
		"p/CLAUDE.md": "\ufeffROOT @docs/1.md#top\r\n@~/my\\ rules.md @missing @docs `@no.md` a@no.md\r\n" +
			"```\r\n@no.md\r\n```\r\n<!-- HIDDEN @no.md -->",
		"p/no.md": "NO", "my rules.md": "HOME @p/CLAUDE.md",
		"p/docs/1.md": "ONE @2.md", "p/docs/2.md": "TWO @3.md", "p/docs/3.md": "THREE @4.md", "p/docs/4.md": "FOUR @5.md", "p/docs/5.md": "FIVE",
	} {
		writeFile(t, filepath.Join(dir, name), text)
	}
	paths := skill.SearchPaths{Instructions: []string{filepath.Join(dir, "gone.md"), filepath.Join(dir, "p", "CLAUDE.md")}}
	actual := slices.DeleteFunc(strings.Fields(Load(paths, paths)), func(word string) bool { return word[0] < 'A' || word[0] > 'Z' })
	if expected := "ROOT ONE HOME TWO THREE FOUR"; strings.Join(actual, " ") != expected {
		t.Errorf("got %q, expected %s", actual, expected)
	}
}

func TestAddRuleUsesItsOwnSection(t *testing.T) {
	const heading = "# Standing instructions\n\n"
	const section = heading + "- Go.\n"
	encodeUTF16 := func(text string) string { return string(fsutil.EncodeLike([]byte("\xff\xfe"), text)) }
	for before, expected := range map[string]string{
		"":                                   section,
		"# A":                                "# A\n\n" + section,
		"# Never\n\n- push\n\n":              "# Never\n\n- push\n\n" + section,
		"Avoid:\n- a\n":                      "Avoid:\n- a\n\n" + section,
		"\ufeff- a\r\n":                      "\ufeff- a\r\n\r\n# Standing instructions\r\n\r\n- Go.\r\n",
		"caf\xe9\n":                          "caf\xe9\n\n" + section,
		encodeUTF16("é\n"):                   encodeUTF16("é\n\n" + section),
		"* go\n":                             "* go\n",
		"<!--\n- Go.\n-->\n":                 "<!--\n- Go.\n-->\n\n" + section,
		"```\n" + section + "```":            "```\n" + section + "```\n\n" + section,
		"# A\n```sh\nls\n":                   section + "\n# A\n```sh\nls\n",
		"---\na: b\n---\n<!-- draft\n":       "---\na: b\n---\n\n" + section + "\n<!-- draft\n",
		heading + "- a":                      heading + "- a\n- Go.\n",
		heading + "- a:\n  - b\n## Never\n":  heading + "- a:\n  - b\n- Go.\n\n## Never\n",
		heading + "- a\n\nDo not:\n- b\n":    heading + "- a\n- Go.\n\nDo not:\n- b\n",
		heading + "- a\nwrapped\n":           heading + "- Go.\n- a\nwrapped\n",
		heading + "Do not:\n- b\n":           section + "\nDo not:\n- b\n",
		"#" + heading + "- a\n\n```\nopen\n": "#" + heading + "- a\n- Go.\n\n```\nopen\n",
	} {
		path := filepath.Join(t.TempDir(), "CLAUDE.md")
		writeFile(t, path, before)
		for attempt := range 2 {
			added, err := AddRule(skill.SearchPaths{Rules: path}, "Go.")
			actual, _ := os.ReadFile(path)
			if err != nil || string(actual) != expected || added != (attempt == 0 && before != expected) {
				t.Errorf("%q: got %q, %v, %v", before, actual, added, err)
			}
		}
	}
}

func TestAddRuleRefusesFileThatWouldNotLoad(t *testing.T) {
	padding := strings.Repeat("text\n", 18)
	for _, before := range []string{"a\x00b\x00", "\xff\xfea\x00b", padding, padding + padding + "- Go.\n"} {
		path := filepath.Join(t.TempDir(), "AGENTS.md")
		writeFile(t, path, before)
		_, err := AddRule(skill.SearchPaths{Rules: path, InstructionLimit: &skill.ByteLimit{Bytes: 100}}, "Go.")
		if actual, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(actual) != before {
			t.Errorf("%q: got %q, %v", before, actual, err)
		}
	}
}

func TestLoadAppliesVerbatimAndLimit(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "CLAUDE.md"), "````sh\nunclosed")
	writeFile(t, filepath.Join(dir, "AGENTS.md"), "@other.md\nTRUNCATED")
	writeFile(t, filepath.Join(dir, "other.md"), "IMPORTED")
	actual := Load(skill.SearchPaths{Instructions: []string{filepath.Join(dir, "CLAUDE.md")}}, skill.SearchPaths{
		Instructions: []string{filepath.Join(dir, "AGENTS.md")}, VerbatimInstructions: true, InstructionLimit: &skill.ByteLimit{Bytes: 9},
	})
	if expected := "````sh\nunclosed\n````\n\n@other.md\n\n"; actual != expected {
		t.Errorf("Load returned %q, expected %q", actual, expected)
	}
}

func TestRuleKeepsSymlinkedClaudeMD(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and modes")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "CLAUDE.md"), filepath.Join(dir, "AGENTS.md")
	writeFile(t, target, "- a\n")
	if err := os.Symlink("AGENTS.md", link); err != nil {
		t.Fatal(err)
	}
	if _, err := AddRule(skill.SearchPaths{Rules: link}, "Go."); err != nil {
		t.Fatal(err)
	}
	text, _ := fsutil.ReadText(target)
	info, _ := os.Stat(target)
	if linkTarget, _ := os.Readlink(link); linkTarget != "AGENTS.md" || text != "- a\n\n# Standing instructions\n\n- Go.\n" || info.Mode() != 0o640 {
		t.Errorf("link %q, text %q, mode %v", linkTarget, text, info.Mode())
	}
}

func TestFormatRuleEscapesMarkdown(t *testing.T) {
	for sentence, expected := range map[string]string{
		"Read @docs/a.md, not `@b` or me@c.": "- Read `@docs/a.md`, not `@b` or me@c.",
		"@a first":                           "- `@a` first",
		"# One\n\n## Two\x1b":                `- \# One ## Two`,
		"- Write <!-- less":                  `- Write <\!-- less`,
		"``` and @a":                         "- ''' and `@a`",
		"テストを先に書く。":                          "- テストを先に書く。",
	} {
		if actual, err := FormatRule(sentence); actual != expected {
			t.Errorf("%q: got %q, %v", sentence, actual, err)
		}
	}
	for _, sentence := range []string{"", " - \n", strings.Repeat("a", maxRuleLength+1)} {
		if _, err := FormatRule(sentence); err == nil {
			t.Errorf("%.10q was accepted", sentence)
		}
	}
}

func FuzzFormatRule(f *testing.F) {
	f.Add(`@\ A`)
	f.Add("Use `a` @b <!-- \\` ```")
	f.Fuzz(func(t *testing.T, sentence string) {
		line, err := FormatRule(sentence)
		if err != nil {
			return
		}
		for kind, segment := range markdown.Segments(line) {
			for _, path := range findImports(segment, "") {
				if kind == markdown.Prose && strings.Trim(path, `.,;:!?)]"'*\ /`) != "" {
					t.Errorf("%q imports %q", line, path)
				}
			}
			if kind == markdown.Comment || strings.Contains(segment, "\n") {
				t.Errorf("%q contains a comment or a newline", line)
			}
		}
	})
}

func TestIsLoadedFollowsImports(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Be brief.", "GEMINI.md": "Be kind."} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	paths := skill.SearchPaths{Instructions: []string{filepath.Join(dir, "CLAUDE.md")}}
	if !IsLoaded(paths, filepath.Join(dir, "AGENTS.md")) || IsLoaded(paths, filepath.Join(dir, "GEMINI.md")) || IsLoaded(paths, filepath.Join(dir, "none.md")) {
		t.Error("expected IsLoaded to be true only for the imported file")
	}
}
