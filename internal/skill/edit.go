package skill

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"spotter/internal/fsutil"
)

// editText applies edit to the text of file, and keeps the file's encoding and line endings.
func editText(file []byte, edit func(text string) (string, error)) ([]byte, error) {
	original := fsutil.DecodeText(string(file))
	text, err := edit(strings.ReplaceAll(original, "\r\n", "\n"))
	return fsutil.EncodeLike(file, fsutil.MatchLineEndings(original, text)), err
}

// ReplaceBody returns the content of a Markdown skill or command with oldBody replaced by
// newBody. Unlike Skill.Markdown, it preserves the frontmatter's formatting.
func ReplaceBody(file []byte, oldBody, newBody string) ([]byte, error) {
	return editText(file, func(text string) (string, error) {
		before, after, found := strings.CutLast(text, oldBody)
		if !found {
			return "", errors.New("the file changed while it was being revised")
		}
		return before + newBody + after, nil
	})
}

// SetManualKey returns the content of a Markdown skill or command with its
// disable-model-invocation key set to manual, and every other line as written.
func SetManualKey(file []byte, manual bool) ([]byte, error) {
	return editText(file, func(text string) (string, error) {
		entry := manualKey + ": " + strconv.FormatBool(manual)
		frontmatter, _, err := splitFrontmatter(text)
		if errors.Is(err, ErrNoFrontmatter) {
			return "---\n" + entry + "\n---\n\n" + text, nil
		} else if err != nil {
			return "", err
		}
		opening := strings.Index(text, "---")
		start := opening + strings.IndexByte(text[opening:], '\n') + 1
		updated := frontmatter + entry + "\n"
		if existing := regexp.MustCompile(`(?m)^["']?` + manualKey + `["']? *:.*$`); existing.MatchString(frontmatter) {
			updated = existing.ReplaceAllLiteralString(frontmatter, entry)
		}
		return text[:start] + updated + text[start+len(frontmatter):], nil
	})
}
