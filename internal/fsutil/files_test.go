package fsutil

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadTextNormalizesEncodingAndLimitsSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, content := range []string{"é\n", "é\r\n", "\uFEFFé\n", "\xff\xfe\xe9\x00\r\x00\n\x00"} {
		requireNoError(t, os.WriteFile(path, []byte(content), 0o600))
		if actual, err := ReadText(path); actual != "é\n" || err != nil {
			t.Errorf("ReadText of %q = %q, %v", content, actual, err)
		}
	}
	requireNoError(t, os.Truncate(path, MaxTextSize+1))
	if _, err := ReadText(path); err == nil || !strings.Contains(err.Error(), "larger than 8 MB") {
		t.Errorf("file larger than MaxTextSize: error = %v", err)
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	requireNoError(t, os.Symlink("target", link))
	requireNoError(t, WriteFile(link, []byte("first"), 0o640))
	requireNoError(t, WriteFile(link, []byte("second"), 0o600))
	text, _ := os.ReadFile(target)
	info, err := os.Stat(target)
	requireNoError(t, err)
	if entries, _ := os.ReadDir(dir); string(text) != "second" || info.Mode() != 0o640 || len(entries) != 2 {
		t.Errorf("target content = %q, mode = %v, directory entries = %v", text, info.Mode(), entries)
	}
	requireNoError(t, os.Chmod(target, 0o400))
	if WriteFile(link, []byte("third"), 0o600) == nil {
		t.Error("a read-only file was replaced")
	}
}

func TestWriteKeepsHardLinks(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	requireNoError(t, os.WriteFile(path, []byte("one"), 0o600))
	requireNoError(t, os.Link(path, link))
	for _, expected := range []string{"one two", "zero one two", "zero", ""} {
		requireNoError(t, WriteFile(path, []byte(expected), 0o600))
		if actual, _ := os.ReadFile(link); string(actual) != expected {
			t.Errorf("the other link has %q, expected %q", actual, expected)
		}
	}
	requireNoError(t, os.Chmod(path, 0o400))
	if WriteFile(path, []byte("three"), 0o600) == nil {
		t.Error("a read-only file was overwritten")
	}
}

func TestConcurrentWritesSucceedAndRemoveTempFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{".a.md.123" + tempFileSuffix, ".a.md.bak"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var writers sync.WaitGroup
	for n := range byte(8) {
		writers.Go(func() {
			if err := WriteFile(filepath.Join(dir, "a.md"), []byte{n}, 0o600); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if names, _ := fs.Glob(os.DirFS(dir), "*"); !slices.Equal(names, []string{".a.md.bak", "a.md"}) {
		t.Errorf("directory entries = %q", names)
	}
}
