package skill

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/fsutil"
)

// setUpSearchPaths changes to an empty directory, and returns the search paths of three agents in it.
func setUpSearchPaths(t *testing.T) []SearchPaths {
	t.Chdir(t.TempDir())
	return []SearchPaths{
		{Skills: []string{".claude/skills"}, Commands: []string{".claude/commands"}},
		{Skills: []string{".agents/skills", ".codex/skills"}, ManualOnly: ByPolicyFile},
		{Skills: []string{".gemini/skills", ".agents/skills"}, Commands: []string{".gemini/commands"}, ManualOnly: ByCommand},
	}
}

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	assertNoError(t, fsutil.WriteFile(path, []byte(text), 0o644))
}

func createSymlink(t *testing.T, target, path string) {
	t.Helper()
	assertNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	if err := os.Symlink(target, path); err != nil {
		t.Skip(err)
	}
}

func assertFiles(t *testing.T, expected ...string) {
	t.Helper()
	var actual []string
	assertNoError(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			actual = append(actual, name)
		}
		return err
	}))
	if !slices.Equal(actual, expected) {
		t.Errorf("files %q, expected %q", actual, expected)
	}
}

func assertFileContains(t *testing.T, path, expected string) {
	t.Helper()
	if text, err := fsutil.ReadText(path); err != nil || !strings.Contains(text, expected) {
		t.Errorf("%s contains %q, expected %q (%v)", path, text, expected, err)
	}
}

var shipSkill = Skill{Name: "ship", Description: "Ship a release", Body: "Ship $ARGUMENTS: " + FormatCodeSpan("awk '{print $1}'")}

func TestSaveWritesOneCopyPerAgent(t *testing.T) {
	searchPaths := setUpSearchPaths(t)
	_, err := Save(shipSkill, searchPaths)
	assertNoError(t, err)
	assertFiles(t, ".agents/skills/ship/SKILL.md", ".claude/skills/ship/SKILL.md")
	assertFileContains(t, ".claude/skills/ship/SKILL.md", `print \$1`)
	assertFileContains(t, ".agents/skills/ship/SKILL.md", `print $1`)

	slices.Reverse(searchPaths)
	copies, err := Save(shipSkill, searchPaths)
	if err != nil || len(copies) != 2 || copies[0].State != CopyUnchanged || copies[1].State != CopyUnchanged {
		t.Errorf("saving again: %v, %v", copies, err)
	}
}

func TestSaveKeepsSkillManualForEveryAgent(t *testing.T) {
	searchPaths, s := setUpSearchPaths(t), shipSkill
	s.IsManual = true
	_, err := Save(s, searchPaths)
	assertNoError(t, err)
	assertFiles(t, ".claude/skills/ship/SKILL.md", ".codex/skills/ship/SKILL.md", ".codex/skills/ship/agents/openai.yaml", ".gemini/commands/ship.toml")
	assertFileContains(t, ".gemini/commands/ship.toml", "Ship {{args}}: `awk '{print $1}'`")
	found, readErrs := Find(searchPaths...)
	if len(found) != 3 || readErrs != nil || slices.ContainsFunc(found, func(s Skill) bool { return !s.IsManual || s.Name != "ship" }) {
		t.Errorf("found %+v, %v", found, readErrs)
	}
}

func TestSaveRejectsManualSkillInSymlinkedSharedDirectory(t *testing.T) {
	searchPaths, s := setUpSearchPaths(t), shipSkill
	s.IsManual = true
	assertNoError(t, os.MkdirAll(".agents/skills", 0o755))
	createSymlink(t, "../.agents/skills", ".claude/skills")
	if _, err := Save(s, searchPaths); err == nil {
		t.Error("Save wrote a manual-only skill where Gemini CLI would invoke it")
	}
	assertFiles(t)
}

func TestPlanCopiesReportsDifferingCopy(t *testing.T) {
	searchPaths := setUpSearchPaths(t)
	writeFile(t, ".codex/skills/ship/SKILL.md", "mine")
	if copies, err := PlanCopies(shipSkill, searchPaths); err != nil || !slices.ContainsFunc(copies, func(c Copy) bool { return c.State == CopyDiffers }) {
		t.Errorf("got %+v, %v", copies, err)
	}
	assertFiles(t, ".codex/skills/ship/SKILL.md")
	assertFileContains(t, ".codex/skills/ship/SKILL.md", "mine")

	_, err := Save(shipSkill, searchPaths)
	assertNoError(t, err)
	assertFiles(t, ".claude/skills/ship/SKILL.md", ".codex/skills/ship/SKILL.md", ".gemini/skills/ship/SKILL.md")
	assertFileContains(t, ".codex/skills/ship/SKILL.md", "Ship a release")
}

func TestSaveDoesNotOverwriteSource(t *testing.T) {
	searchPaths := setUpSearchPaths(t)
	const text = "---\n# mine\nname:   ship\ndescription: Ship\n---\nGo \\$1."
	writeFile(t, "src/ship/SKILL.md", text)
	writeFile(t, "src/ship/run.sh", "true")
	createSymlink(t, "../src", ".claude/skills")
	createSymlink(t, "../../src/ship", ".gemini/skills/ship")
	s, err := Read("src/ship")
	assertNoError(t, err)
	_, err = Save(s, searchPaths)
	assertNoError(t, err)
	assertFileContains(t, "src/ship/SKILL.md", text)
	assertFiles(t, ".codex/skills/ship/SKILL.md", ".codex/skills/ship/run.sh", "src/ship/SKILL.md", "src/ship/run.sh")
}

func TestSaveWithInvalidNameWritesNothing(t *testing.T) {
	if _, err := Save(Skill{Name: "../x", Description: "x"}, setUpSearchPaths(t)); err == nil {
		t.Error("Save accepted an invalid name")
	}
	assertFiles(t)
}

func TestFindReportsInvalidFilesAndContinues(t *testing.T) {
	searchPaths := setUpSearchPaths(t)
	writeFile(t, ".claude/skills/bad/SKILL.md", "---\nname: bad")
	writeFile(t, ".claude/skills/windows/SKILL.md", "\ufeff---\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\nGo.\r\n")
	writeFile(t, ".claude/skills/no-skill/notes.md", "")
	writeFile(t, ".claude/commands/git/sync.md", "# Sync the fork\nPull.")
	found, readErrs := Find(searchPaths...)
	var actual []string
	for _, s := range found {
		actual = append(actual, s.Name+"="+s.Description)
	}
	if !slices.Equal(actual, []string{"windows=Two lines", "git:sync=Sync the fork"}) || len(readErrs) != 1 || !strings.Contains(readErrs[0].Error(), filepath.Join("bad", FileName)) {
		t.Errorf("%q, %v", actual, readErrs)
	}
}

func TestInterruptedSaveCanBeRetried(t *testing.T) {
	searchPaths := setUpSearchPaths(t)[:1]
	assertNoError(t, Files{"notes.md": {Data: []byte("Notes.")}, FileName: {Data: []byte("---\nname: ship\ndescription: Ship it.\n---\nGo.\n")}}.Write("source"))
	s, err := Read("source")
	assertNoError(t, err)
	for leftover, expected := range map[string]CopyState{".SKILL.md.1.spotter-tmp": CopyNew, "notes.md": CopyNew, "mine.md": CopyDiffers} {
		assertNoError(t, os.RemoveAll(".claude"))
		assertNoError(t, fsutil.WriteFile(filepath.Join(".claude/skills/ship", leftover), []byte("Notes."), 0o600))
		if copies, err := PlanCopies(s, searchPaths); err != nil || copies[0].State != expected {
			t.Errorf("beside %s: got %+v, %v", leftover, copies, err)
		}
	}
}
