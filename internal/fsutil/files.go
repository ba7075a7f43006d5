// Package fsutil reads and writes files that belong to the user.
package fsutil

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// MaxTextSize is the size limit in bytes for settings, skill and instruction files.
const MaxTextSize = 8 << 20

// ReadText returns the file at path as UTF-8, with "\n" line endings and no byte order mark.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}

// ReadRegular is like ReadText, but fails if path is not a regular file.
func ReadRegular(path string) (string, error) {
	file, _, err := OpenRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}

// OpenRegular opens path and returns its size. It rejects pipes and devices, on which a read could block
// indefinitely. Use it for paths that were discovered and not specified by the user.
func OpenRegular(path string) (file *os.File, size int64, err error) {
	if file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s: not a regular file", path)
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// bufferPool halves the memory allocated when reading a thousand skills.
var bufferPool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func readText(file *os.File) (string, error) {
	data := bufferPool.Get().(*bytes.Buffer)
	defer bufferPool.Put(data)
	data.Reset()
	if _, err := data.ReadFrom(io.LimitReader(file, MaxTextSize+1)); err != nil {
		return "", err
	}
	if data.Len() > MaxTextSize {
		return "", fmt.Errorf("%s: larger than %d MB", file.Name(), MaxTextSize>>20)
	}
	return strings.ReplaceAll(DecodeText(data.String()), "\r\n", "\n"), nil
}

// Exists reports whether path is an existing file or directory.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// FormatURI returns the SQLite file URI for the absolute path, with query appended. It escapes "?", "#" and "%" in path.
func FormatURI(path, query string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	return uri.String()
}
