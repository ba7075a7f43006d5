package claude

import (
	"path/filepath"
	"slices"
	"testing"

	"spotter/internal/fsutil"
)

func TestSearchPathsHonourExclusions(t *testing.T) {
	for _, test := range []struct {
		settingsPath, pattern, expectedRules string
		expectedFileCount                    int
	}{
		{".claude/settings.json", "**/rules/**", "CLAUDE.md", 1},
		{"shop/.claude/settings.local.json", "**/{shop,blog}/CLAUDE.md", ".claude/CLAUDE.md", 1},
		{"shop/.claude/settings.json", "CLAUDE.md", "CLAUDE.md", 2},
		{"shop/.claude/settings.json", "**/*.md", "", 0},
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		t.Setenv("CLAUDE_CONFIG_DIR", "")
		for name, text := range map[string]string{
			"shop/CLAUDE.md": "a", "shop/.claude/rules/b.md": "b", test.settingsPath: `{"claudeMdExcludes": ["` + test.pattern + `"]}`,
		} {
			if err := fsutil.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		paths := Agent{}.SearchPaths(filepath.Join(home, "shop"))
		isRefused := paths.InstructionLimit != nil
		if isRefused != (test.expectedRules == "") || !isRefused && paths.Rules != filepath.Join(home, "shop", test.expectedRules) {
			t.Errorf("%s: rules = %s, limit = %v", test.pattern, paths.Rules, paths.InstructionLimit)
		}
		if files := slices.DeleteFunc(paths.Instructions, func(path string) bool { return !fsutil.ContainsPath(home, path) }); len(files) != test.expectedFileCount {
			t.Errorf("%s: instruction files = %q", test.pattern, files)
		}
	}
}
