package draft

import (
	"strings"
	"unicode"
)

// splitSegments splits text into alternating separators (even indexes) and words (odd indexes). The first separator
// may be empty. A version, date or timestamp is one word, and a leading "v" belongs to the separator.
func splitSegments(text string) []string {
	runes := []rune(text)
	isDigit := func(i int) bool { return 0 <= i && i < len(runes) && unicode.IsDigit(runes[i]) }
	var list []string
	start := 0
	for i, r := range runes {
		isInWord := unicode.IsLetter(r) || r == '_' && len(list)%2 == 1 && !isDigit(i+1) ||
			unicode.IsDigit(r) || (r == '.' || r == '-') && isDigit(i-1) && isDigit(i+1) ||
			(r == ':' || r == '+') && isDigit(i+1) && isTimestamp(string(runes[start:min(i, start+len("2006-01-02T15"))]))
		if len(list)%2 == 1 != isInWord {
			list, start = append(list, string(runes[start:i])), i
		}
	}
	list = append(list, string(runes[start:]))
	for i := 1; i < len(list); i += 2 {
		if rest, ok := strings.CutPrefix(list[i], "v"); ok && isVersion(rest) {
			list[i-1], list[i] = list[i-1]+"v", rest
		}
	}
	return list
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isIdentifierNumber reports whether text is a number that is too long and irregular to be a count or limit.
func isIdentifierNumber(text string) bool {
	return isNumber(text) && (len(text) > len("100") || len(text) == len("100") && !strings.HasSuffix(text, "0"))
}

func isVersion(text string) bool {
	major, rest, ok := strings.Cut(text, ".")
	return ok && isNumber(major) && rest != "" && isNumber(rest[:1]) && strings.Count(rest, ".") < 2+strings.Count(rest, "-")
}

func isDate(text string) bool {
	digits := strings.ReplaceAll(text, "-", "")
	return isNumber(digits) && len(digits) == len("20060102") && strings.HasPrefix(digits, "20") && digits[4] <= '1' && digits[6] <= '3'
}

// isTimestamp reports whether text starts with an ISO 8601 date and time.
func isTimestamp(text string) bool {
	date, clock, _ := strings.Cut(text, "T")
	return isDate(date) && hasDigit(clock)
}

func isHash(text string) bool {
	const minHashLength = 7
	return len(text) >= minHashLength && strings.Trim(text, "0123456789abcdef") == "" && !isNumber(text) && hasDigit(text)
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// isPlainWord reports whether text has only lower-case letters, "-" and ":", like a program or subcommand name.
func isPlainWord(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz-:") == ""
}

// splitQuotes returns value without its enclosing quotes, and the quote character.
func splitQuotes(value string) (unquoted, quote string) {
	if len(value) > 1 && strings.ContainsAny(value[:1], `"'`) {
		return strings.TrimSuffix(value[1:], value[:1]), value[:1]
	}
	return value, ""
}
