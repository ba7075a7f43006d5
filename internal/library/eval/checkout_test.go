package eval

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/config"
	"spotter/internal/fsutil"
)

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, BuildEnvironment()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v: %s", args, err, output)
	}
	return string(output)
}

func writeFiles(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		assertNoError(t, fsutil.WriteFile(filepath.Join(dir, name), []byte("text of "+name+"\n"), 0o644))
	}
}

// newProject creates a repository with the files in names committed, and returns its directory.
func newProject(t *testing.T, names ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	runGit(t, dir, "init", "--quiet")
	writeFiles(t, dir, names...)
	runGit(t, dir, "add", "--all")
	runGit(t, dir, "commit", "--allow-empty", "--message=Start")
	return dir
}

func newCheckout(t *testing.T, project string) *TempCheckout {
	t.Helper()
	c, err := NewTempCheckout(t.Context(), config.Home(t.TempDir()), project)
	assertNoError(t, err)
	t.Cleanup(func() { assertNoError(t, c.Close()) })
	return c
}

func TestCheckoutExcludesAgentSettingsAndRemote(t *testing.T) {
	included := []string{"a.go", "CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/go/style.md"}
	excluded := []string{".claude/settings.json", ".claude/skills/x/SKILL.md", "web/.claude/skills/y/SKILL.md", ".agents/skills/x/SKILL.md", ".mcp.json", ".env"}
	project := newProject(t, append(included, excluded...)...)
	writeFiles(t, project, "uncommitted")
	t.Setenv("GIT_DIR", filepath.Join(project, ".git"))
	c := newCheckout(t, project)
	for i, name := range append(append(included, excluded...), "uncommitted") {
		if actual := fsutil.Exists(filepath.Join(c.Dir, name)); actual != (i < len(included)) {
			t.Errorf("%s: exists = %v", name, actual)
		}
	}
	if actual := runGit(t, c.Dir, "remote") + runGit(t, c.Dir, "status", "--porcelain"); actual != "" {
		t.Errorf("remotes and changes: %s", actual)
	}
}

func TestCheckoutRemovesExternalSymlinks(t *testing.T) {
	project := newProject(t, "AGENTS.md")
	for name, target := range map[string]string{"CLAUDE.md": "AGENTS.md", "absolute": project, "up": "../.."} {
		if err := os.Symlink(target, filepath.Join(project, name)); err != nil {
			t.Skip("needs symlinks")
		}
	}
	runGit(t, project, "add", "--all")
	runGit(t, project, "commit", "--message=Link")
	c := newCheckout(t, project)
	if text, err := fsutil.ReadText(filepath.Join(c.Dir, "CLAUDE.md")); text != "text of AGENTS.md\n" {
		t.Errorf("CLAUDE.md reads %q, %v", text, err)
	}
	if fsutil.Exists(filepath.Join(c.Dir, "absolute")) || fsutil.Exists(filepath.Join(c.Dir, "up")) {
		t.Error("an external symlink remains")
	}
	if diff, err := c.Diff(t.Context()); diff != "" || err != nil {
		t.Errorf("an unmodified checkout has a diff: %s, %v", diff, err)
	}
}

func TestDiffIncludesCommittedAndUntrackedFilesUntilReset(t *testing.T) {
	project := newProject(t, "a.go", ".claude/skills/x/SKILL.md")
	before := runGit(t, project, "log", "--all") + runGit(t, project, "count-objects")
	c := newCheckout(t, project)
	writeFiles(t, c.Dir, "committed", ".claude/skills/x/SKILL.md", ".codex/skills/x/SKILL.md")
	runGit(t, c.Dir, "add", "committed")
	runGit(t, c.Dir, "commit", "--message=Work")
	writeFiles(t, c.Dir, "cache/new")
	assertNoError(t, os.Chmod(filepath.Join(c.Dir, "cache"), 0o555))
	marker := filepath.Join(t.TempDir(), "ran")
	runGit(t, c.Dir, "config", "filter.x.clean", "touch "+marker)
	assertNoError(t, os.WriteFile(filepath.Join(c.Dir, ".gitattributes"), []byte("* filter=x\n"), 0o644))

	diff, err := c.Diff(t.Context())
	assertNoError(t, err)
	if !strings.Contains(diff, "+text of committed") || !strings.Contains(diff, "+text of cache/new") || strings.Contains(diff, "SKILL.md") {
		t.Errorf("changes:\n%s", diff)
	}
	if fsutil.Exists(marker) {
		t.Error("a filter from the checkout's git config was executed")
	}
	assertNoError(t, c.Reset(t.Context()))
	if diff, err := c.Diff(t.Context()); diff != "" || err != nil {
		t.Errorf("after a reset: %s, %v", diff, err)
	}
	if after := runGit(t, project, "log", "--all") + runGit(t, project, "count-objects"); after != before {
		t.Errorf("the project changed:\n%s", after)
	}
}

func TestCheckoutUsesWorktreeHead(t *testing.T) {
	project, tree := newProject(t), filepath.Join(t.TempDir(), "tree")
	runGit(t, project, "worktree", "add", "--detach", tree)
	writeFiles(t, tree, "only-here")
	runGit(t, tree, "add", "--all")
	runGit(t, tree, "commit", "--message=More")
	if !fsutil.Exists(filepath.Join(newCheckout(t, tree).Dir, "only-here")) {
		t.Error("the checkout is not at the worktree's HEAD")
	}
}

func TestCheckoutOfNonRepositoryIsEmpty(t *testing.T) {
	newProject(t)
	dir := t.TempDir()
	writeFiles(t, dir, "tax-return")
	if entries, _ := os.ReadDir(newCheckout(t, dir).Dir); len(entries) != 1 || entries[0].Name() != ".git" {
		t.Errorf("the checkout contains %v", entries)
	}
}

func TestCheckoutIsExclusiveAndHasStablePath(t *testing.T) {
	project, home := newProject(t, "a.go"), config.Home(t.TempDir())
	first, err := NewTempCheckout(t.Context(), home, project)
	assertNoError(t, err)
	if _, err := NewTempCheckout(t.Context(), home, project); err == nil || !fsutil.Exists(filepath.Join(first.Dir, "a.go")) {
		t.Errorf("a second NewTempCheckout returned %v", err)
	}
	assertNoError(t, first.Close())
	if fsutil.Exists(filepath.Dir(first.Dir)) {
		t.Error("Close did not delete the checkout")
	}
	second, err := NewTempCheckout(t.Context(), home, project)
	assertNoError(t, err)
	defer second.Close()
	if second.Dir != first.Dir {
		t.Errorf("%s, then %s", first.Dir, second.Dir)
	}
}
