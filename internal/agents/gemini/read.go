package gemini

import (
	"os"

	"spotter/internal/fsutil"
)

// readFileWithinLimit returns the content of path, or nil if it exceeds limit bytes.
func readFileWithinLimit(path string, limit int64) []byte {
	if info, err := os.Stat(path); err != nil || info.Size() > limit {
		return nil
	}
	return readFileTail(path, limit)
}

// readFileTail returns at most limit bytes from the end of path.
func readFileTail(path string, limit int64) []byte {
	file, size, err := fsutil.OpenRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, min(size, limit))
	n, _ := file.ReadAt(data, size-int64(len(data)))
	return data[:n]
}
