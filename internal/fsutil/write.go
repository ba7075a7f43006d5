package fsutil

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WriteFile is like ReplaceFile, but overwrites a file with hard links in place,
// because a rename would detach it from its other names.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	if hasHardLinks(path) {
		return overwriteInPlace(path, data)
	}
	return ReplaceFile(path, data, mode)
}

// getWritableMode returns the permissions of the file at path, or defaultMode if there is none. It fails for a read-only file.
func getWritableMode(path string, defaultMode fs.FileMode) (fs.FileMode, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return defaultMode, nil
	}
	if err != nil {
		return 0, err
	}
	if info.Mode()&0o200 == 0 {
		return 0, fmt.Errorf("%s: the file is read-only", path)
	}
	return info.Mode().Perm(), nil
}

// ReplaceFile atomically replaces the file at path with data, so that a crash leaves either the old
// or the new content. It follows symlinks, and does not write if the content already equals data. An
// existing file keeps its permissions; a new file gets mode.
func ReplaceFile(path string, data []byte, mode fs.FileMode) error {
	path, err := resolveLinkTarget(path)
	if err != nil {
		return err
	}
	defer removeStaleTempFiles(path)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if mode, err = getWritableMode(path, mode); err != nil {
		return err
	}
	// New directories get mode, plus execute permission wherever mode has read permission.
	if err := os.MkdirAll(filepath.Dir(path), mode|(mode&0o444)>>2); err != nil {
		return err
	}
	// ErrNotExist means that a concurrent writer of path removed the temporary file as stale, so retry.
	const maxAttemptCount = 16
	for range maxAttemptCount {
		if err = writeTempAndRename(path, data, mode); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

const tempFileSuffix = ".spotter-tmp"

// IsTempFile reports whether name is a temporary file of ReplaceFile, which remains if the process is killed.
func IsTempFile(name string) bool { return strings.HasSuffix(name, tempFileSuffix) }

func writeTempAndRename(path string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*"+tempFileSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return os.Rename(temp.Name(), path)
}

// removeStaleTempFiles deletes the temporary files that killed writers of path left in its directory.
func removeStaleTempFiles(path string) {
	// The limit prevents quadratic cost when many files are written to one directory.
	const maxNames = 1000
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(maxNames)
	for _, name := range names {
		if IsTempFile(name) && strings.HasPrefix(name, "."+filepath.Base(path)+".") {
			_ = os.Remove(filepath.Join(dir.Name(), name))
		}
	}
}

// resolveLinkTarget returns the final target of the symlinks at path. The target need not exist.
func resolveLinkTarget(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, _ := os.Readlink(path)
		if target == "" {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return "", fmt.Errorf("%s: too many levels of symbolic links", path)
}
