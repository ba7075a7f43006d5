package lint

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"spotter/internal/wordlist"
	"spotter/redact"
)

// secretMatch is a value that redaction would remove. Redaction accepts false positives
// that a lint error must not, so its methods look for evidence that the value is no secret.
type secretMatch struct {
	value         string
	before, after string // the rest of the line
	previousLines string
	inSourceFile  bool
}

const sourceExtensions = ".py .pyi .js .mjs .cjs .jsx .ts .tsx .go .rs .java .kt .swift .c .h .cc .cpp .cs .rb .php .scala .dart .css .scss .vue"

func newSecretMatch(path, text string, start, end int) secretMatch {
	const contextBytes = 200
	before := text[max(0, start-contextBytes):start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	after, _, _ := strings.Cut(text[end:min(len(text), end+contextBytes)], "\n")
	return secretMatch{
		value: text[start:end], before: before[lineStart:], after: after, previousLines: before[:lineStart],
		inSourceFile: wordlist.Has(sourceExtensions, strings.ToLower(filepath.Ext(path))),
	}
}

var (
	// placeholderPattern matches a value that is truncated, masked, or to be replaced.
	placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\.\.\.|…)$|^your|^[<{]|^\[[\w -]+\]$|x{6}|\*{4}|[_-]here$`)
	})
	// literalPattern matches the strings that code has under names such as "token" and "pat":
	// a colour, an object identifier, a URL without its scheme, a regular expression, escaped bytes, a grammar rule.
	literalPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^#([[:xdigit:]]{3}|[[:xdigit:]]{6}|[[:xdigit:]]{8})$|^\d+(\.\d+){2,}$|^//|^[)}]|\(\?[:P<=!]|\[\^?\w-\w|\\[dswx]|^\d\*[a-zA-Z]+$`)
	})
	// expressionPattern matches a qualified name, a call, a generic type, or a type name of three or more words.
	expressionPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[~&*]?[A-Za-z_]\w*((\.|::)[A-Za-z_]\w*)+([(<\[].*)?$|^[A-Za-z_]\w*(\(.*\)|<.*>|\[.*\])$|^_?([A-Z][a-z]+\d*){3,}$`)
	})
	secretLabelPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)key|token|secret|pass|pwd|auth|bearer|cred|login|cookie|session|webhook`)
	})
)

func (m secretMatch) isPlaceholder() bool {
	open, closing := strings.LastIndexAny(m.before, "<>"), strings.IndexAny(m.after, "<>")
	isInAngleBrackets := open >= 0 && closing >= 0 && m.before[open] == '<' && m.after[closing] == '>' && !strings.ContainsAny(m.before[open:], `="'`)
	if redact.HasSecretFormat(m.value) {
		return !strings.Contains(m.value, "\n") && placeholderPattern().MatchString(m.value) || isEllipsis(m.after)
	}
	return isInAngleBrackets || placeholderPattern().MatchString(m.value) || isEllipsis(m.after)
}

func isEllipsis(text string) bool {
	return strings.HasPrefix(text, "...") || strings.HasPrefix(text, "…")
}

// isSourceCode reports whether the value is an expression, a type, or a literal of a kind that is never a secret.
func (m secretMatch) isSourceCode() bool {
	if redact.HasSecretFormat(m.value) {
		return false
	}
	if literalPattern().MatchString(m.value) {
		return true
	}
	isRandom := redact.Text(m.value) != m.value
	if expressionPattern().MatchString(m.value) && !isRandom && !m.isEnvironmentValue() && (m.inSourceFile || !m.isQuoted()) {
		return true
	}
	if m.isQuoted() {
		return false
	}
	// Outside strings and comments, a source file has only identifiers.
	isInComment := wordlist.ContainsAnySubstring(m.before, "#", "//") || strings.HasPrefix(strings.TrimSpace(m.before), "*")
	return strings.HasPrefix(m.after, "(") || strings.HasPrefix(m.after, "::") ||
		m.inSourceFile && !isInComment && !isRandom && !m.isEnvironmentValue()
}

// isQuoted reports whether the value is inside a string that starts on its line.
func (m secretMatch) isQuoted() bool {
	return strings.Count(m.before, `"`)%2 == 1 || strings.Count(m.before, "'")%2 == 1 || m.inSourceFile && strings.Count(m.before, "`")%2 == 1
}

// isEnvironmentValue reports whether the value follows NAME=, as in a shell or a .env file.
func (m secretMatch) isEnvironmentValue() bool {
	name, found := strings.CutSuffix(m.before, "=")
	return found && name != "" && unicode.IsUpper(rune(name[len(name)-1]))
}

// isUnlabelled reports whether only its randomness suggests that the value is a secret, as it does of a digest or of encoded data.
func (m secretMatch) isUnlabelled() bool {
	label := m.before
	if !strings.ContainsFunc(label, unicode.IsLetter) {
		label = m.previousLines
	}
	return !redact.HasSecretFormat(m.value) && !strings.ContainsAny(m.value, " $") && redact.Text(m.value) != m.value && !secretLabelPattern().MatchString(label)
}

// exampleWords are the usual parts of an example secret, longest first.
const exampleWords = "placeholder credential changeme password postgres username example invalid correct expired refresh " +
	"bearer access secret sample secure strong client admin dummy token value valid wrong super pass test your here fake mock " +
	"live user demo root jwt api key new old dev foo bar abc def xyz xxx 123 456 789 my sk pk"

// isExample reports whether the value is a few words, a test card number, a short argument of a call,
// or little more than exampleWords and runs such as "abcdef".
func (m secretMatch) isExample() bool {
	const minUnknownBytes, maxWordBytes, minSeedWords, maxArgumentBytes = 6, 20, 12, 8
	splitWords := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	words, lower := splitWords(m.value), strings.ToLower(m.value)
	isGenerated := func(word string) bool {
		return strings.ContainsAny(word, "0123456789") || len(word) > maxWordBytes && word != strings.ToLower(word) && word != strings.ToUpper(word)
	}
	if !slices.ContainsFunc(words, isGenerated) {
		return len(slices.Compact(words)) < minSeedWords
	}
	isCardNumber := strings.Trim(m.value, "0123456789 -") == "" && redact.Text(m.value) != m.value
	isArgument := len(m.value) <= maxArgumentBytes && strings.HasSuffix(strings.TrimRight(m.before, ` "'`), "(") ||
		len(m.value) <= maxArgumentBytes && strings.Contains(m.before, "(") && strings.HasSuffix(strings.TrimRight(m.before, ` "'`), ",")
	if isCardNumber || isArgument || strings.Contains(lower, "example") || len(removeSequences(lower)) < len(lower)/2 {
		return true
	}
	for word := range strings.FieldsSeq(exampleWords) {
		lower = strings.ReplaceAll(lower, word, " ")
	}
	return len(strings.Join(splitWords(lower), "")) < minUnknownBytes
}

// removeSequences returns text without the bytes that repeat or increment the previous byte.
func removeSequences(text string) []byte {
	var kept []byte
	for i := range len(text) {
		if i == 0 || text[i]-text[i-1] > 1 {
			kept = append(kept, text[i])
		}
	}
	return kept
}
