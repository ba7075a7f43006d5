package step

import (
	"path"
	"strings"
	"unicode"
)

func isVerb(name string) bool {
	return containsWord(readVerbs, name) || containsWord(effectVerbs, name) || containsWord(dangerousVerbs, name)
}

func isScriptFile(text string) bool {
	return containsWord(".js .mjs .cjs .ts .mts .tsx .py .rb .sh .php", path.Ext(text))
}

// isName reports whether text is a valid program or variable name.
func isName(text string) bool {
	const maxLength = 64
	for i, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && (i == 0 || !strings.ContainsRune("-.+:", r)) {
			return false
		}
	}
	return text != "" && len(text) <= maxLength
}

// isSubcommand distinguishes a subcommand such as "test:e2e" from values such as file names, numbers and hashes.
func isSubcommand(text string) bool {
	digitCount := 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digitCount++
		}
	}
	return isName(text) && text[0] >= 'a' && text[0] <= 'z' && digitCount < 3 && !isFileName(text)
}

// isFileName reports whether text has a short or known extension. mix's
// "ecto.migrate" has neither, so it remains a subcommand.
func isFileName(text string) bool {
	extension := path.Ext(text)
	return extension != "" && !containsWord(".get .gen .new .up", extension) &&
		(len(extension) <= len(".abc") || containsWord(documentExtensions, extension) || containsWord(configExtensions, extension) || containsWord(".html .java .swift", extension))
}

func trimExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
