package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocateMapsCheckoutsToRepositoryRoot(t *testing.T) {
	tempDir, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{
		"shop/.git/worktrees/fix/commondir": "../..\n",
		"shop/.git/modules/lib/HEAD":        "",
		"shop/lib/.git":                     "gitdir: ../.git/modules/lib\n",
		"fix/.git":                          "gitdir: " + filepath.Join(tempDir, "shop/.git/worktrees/fix") + "\r\n",
		"bare.git/worktrees/one/commondir":  "../..\n",
		"one/.git":                          "gitdir: ../bare.git/worktrees/one\n",
	} {
		path := filepath.Join(tempDir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if err := os.Symlink("shop", filepath.Join(tempDir, "link")); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ dir, root, file string }{
		{"shop", "shop", "a.go"},
		{"shop/deleted/since", "shop", "deleted/since/a.go"},
		{"shop/.claude/worktrees/gone/src", "shop", "src/a.go"},
		{"fix/src", "shop", "src/a.go"},
		{"link/src", "shop", "src/a.go"},
		{"shop/lib", "shop/lib", "a.go"},
		{"one", "bare.git", "a.go"},
		{"notes", "notes", "a.go"},
	} {
		location := Locate(filepath.Join(tempDir, tt.dir))
		if location.Root != filepath.Join(tempDir, tt.root) {
			t.Errorf("Locate(%s).Root = %s, expected %s", tt.dir, location.Root, tt.root)
		}
		for _, input := range []string{"a.go", filepath.Join(tempDir, tt.dir, "a.go")} {
			if actual := location.RelativizePath(input); actual != tt.file {
				t.Errorf("in %s, RelativizePath(%s) = %s, expected %s", tt.dir, input, actual, tt.file)
			}
		}
	}
}

func TestRelativizePath(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	for _, tt := range []struct{ dir, file, expected string }{
		{`C:\Users\dev\app`, `C:\Users\dev\app\src\a.go`, "src/a.go"},
		{`C:\Users\dev\app`, `c:/users/dev/app/src/A.go`, "src/A.go"},
		{"/home/dev/app", "/home/dev/app-two/a.go", "~/app-two/a.go"},
		{"/home/dev/app", "/etc/hosts", "/etc/hosts"},
	} {
		if actual := Locate(tt.dir).RelativizePath(tt.file); actual != tt.expected {
			t.Errorf("in %s, RelativizePath(%s) = %s, expected %s", tt.dir, tt.file, actual, tt.expected)
		}
	}
}

func TestMatchesGlobComparesWholePathElements(t *testing.T) {
	location := Locate("/srv/clients/acme/app")
	for glob, expected := range map[string]bool{
		"/srv/clients": true, "/srv/clients/": true, "/srv/*/acme": true, "/srv/clients/acme/app": true, "/": true,
		"/srv/client": false, "/srv/clients/acme/app/src": false,
	} {
		if location.MatchesGlob(glob) != expected {
			t.Errorf("MatchesGlob(%q): expected %v", glob, expected)
		}
	}
}

func TestOverlongPathIsTruncatedAndStillMatchesGlob(t *testing.T) {
	dir := t.TempDir()
	location := Locate(filepath.Join(dir, strings.Repeat("d/", 30000)))
	if len(location.Root) > 2*maxPathLength || !location.MatchesGlob(dir) {
		t.Errorf("len(Root) = %d, MatchesGlob = %v", len(location.Root), location.MatchesGlob(dir))
	}
}
