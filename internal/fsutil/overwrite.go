package fsutil

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// overwriteInPlace sets the content of the file at path to data and keeps its inode. An append does not
// write the existing bytes. Any other change first saves them in a backup file next to path, which
// remains only if the process is killed or the old content cannot be restored.
func overwriteInPlace(path string, data []byte) error {
	old, err := os.ReadFile(path)
	if err != nil || bytes.Equal(old, data) {
		return err
	}
	if _, err := getWritableMode(path, 0); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if bytes.HasPrefix(data, old) {
		return extendFile(file, len(old), data[len(old):])
	}
	backupPath, err := writeBackup(path, old)
	if err != nil {
		return fmt.Errorf("back up %s: %w", path, err)
	}
	// Allocate the additional space first, so that a full disk fails before an existing byte changes.
	if err := extendFile(file, len(old), makePadding(len(data)-len(old))); err != nil {
		return errors.Join(err, os.Remove(backupPath))
	}
	size := max(len(old), len(data))
	if err = replaceContent(file, size, data); err != nil && replaceContent(file, size, old) != nil {
		return fmt.Errorf("%w; the previous content is in %s", err, backupPath)
	}
	return errors.Join(err, os.Remove(backupPath))
}

// makePadding returns length newlines, which keep JSON, TOML and Markdown valid between two system calls.
func makePadding(length int) []byte { return bytes.Repeat([]byte{'\n'}, max(0, length)) }

// extendFile appends suffix to file, which has size bytes. On failure it truncates file to size.
func extendFile(file *os.File, size int, suffix []byte) error {
	_, err := file.WriteAt(suffix, int64(size))
	if err == nil {
		err = file.Sync()
	}
	if err != nil {
		return errors.Join(err, file.Truncate(int64(size)))
	}
	return nil
}

// replaceContent overwrites all size bytes of file in one write, and then truncates file to content.
func replaceContent(file *os.File, size int, content []byte) error {
	if _, err := file.WriteAt(slices.Concat(content, makePadding(size-len(content))), 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(content))); err != nil {
		return err
	}
	return file.Sync()
}

func writeBackup(path string, content []byte) (backupPath string, err error) {
	backup, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.spotter-backup")
	if err != nil {
		return "", err
	}
	if err := errors.Join(extendFile(backup, 0, content), backup.Close()); err != nil {
		return "", errors.Join(err, os.Remove(backup.Name()))
	}
	return backup.Name(), nil
}
