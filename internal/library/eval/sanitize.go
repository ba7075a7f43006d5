package eval

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"spotter/redact"
)

// externalMentionPattern matches an @ before a path that may be outside the working directory.
var externalMentionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w"'@])@+("?(?:[/\\~]|[A-Za-z]:[/\\])|(?:"[^"\n]*|[^\s"]*)\.\.(?:[/\\"\s]|$))`)
})

// sanitizePrompt redacts the secrets in text, and removes each @ that would make
// an agent attach a file from outside the checkout.
func sanitizePrompt(text string) string {
	return externalMentionPattern().ReplaceAllString(redact.Text(text), "$1$2")
}

// sanitizeAndTruncate returns the first limit bytes of the sanitized text, followed by the number of omitted bytes.
func sanitizeAndTruncate(text string, limit int) string {
	// Redact before truncating: a partial key no longer matches its pattern.
	text = sanitizePrompt(text)
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + fmt.Sprintf("\n[%d more bytes]", len(text)-limit)
	}
	return text
}
