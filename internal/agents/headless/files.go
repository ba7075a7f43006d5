package headless

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"spotter/internal/fsutil"
)

// LinkFiles links each of names that exists in sourceDir into targetDir. Credentials must
// not be copied: refreshing the copy would invalidate the original.
func LinkFiles(sourceDir, targetDir string, names ...string) error {
	for _, name := range names {
		source, link := filepath.Join(sourceDir, name), filepath.Join(targetDir, name)
		if !fsutil.Exists(source) {
			continue
		}
		// On Windows, a symlink requires a privilege that a hard link does not.
		if err := os.Symlink(source, link); err != nil {
			if hardLinkErr := os.Link(source, link); hardLinkErr != nil {
				return fmt.Errorf("link credentials: %w", errors.Join(err, hardLinkErr))
			}
		}
	}
	return nil
}

// ReadFirstMatch returns the current content of the first file under dir that matches pattern, or nil.
func ReadFirstMatch(dir, pattern string) []byte {
	root := os.DirFS(dir)
	if names, _ := fs.Glob(root, pattern); len(names) > 0 {
		data, _ := fs.ReadFile(root, names[0])
		return data
	}
	return nil
}

// ParseRecords yields each line of stream that is valid JSON.
func ParseRecords(stream []byte) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		for line := range bytes.Lines(stream) {
			if gjson.ValidBytes(line) && !yield(gjson.ParseBytes(line)) {
				return
			}
		}
	}
}
