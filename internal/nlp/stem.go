package nlp

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

// stemCache is a direct-mapped cache of word and stem pairs. The task and rule
// matchers stem the same words, and the stemmer is slow.
var stemCache [1 << 12]atomic.Pointer[[2]string]

func stemWord(word string) string {
	var hash uint32
	for i := range len(word) {
		hash = hash*31 + uint32(word[i])
	}
	slot := &stemCache[hash%uint32(len(stemCache))]
	if cached := slot.Load(); cached != nil && cached[0] == word {
		return cached[1]
	}
	word = strings.Clone(word) // a substring would retain the whole prompt in memory
	pair := &[2]string{word, computeStem(word)}
	slot.Store(pair)
	return pair[1]
}

// normalizeSpelling converts -ise to -ize, as in "parameterised", because the stemmer handles only -ize.
func normalizeSpelling(word string) string {
	const minRootLength = 5 // excludes "promise"
	index := strings.LastIndex(word, "is")
	if index < minRootLength || !strings.ContainsRune("glmnrt", rune(word[index-1])) {
		return word
	}
	switch ending := word[index+len("is"):]; ending {
	case "e", "es", "ed", "er", "ing", "ation":
		return word[:index] + "iz" + ending
	}
	return word
}

// computeStem stems a case-folded word. Other Latin-script languages cannot be detected from one
// word, so they use the English stemmer, which rarely merges their words.
func computeStem(word string) string {
	switch word {
	case "prs":
		return "pr"
	case "documentation", "documentations":
		return "doc"
	case "repository", "repositories":
		return "repo"
	case "configuration":
		return "config"
	case "deps":
		return "depend"
	case "wrote", "written":
		return "write"
	case "ran":
		return "run"
	case "built":
		return "build"
	case "broke", "broken":
		return "break"
	case "added", "adding":
		return "add" // the stemmer would remove the second "d"
	}
	if len(word) <= 3 {
		return word
	}
	env := snowballstem.NewEnv(normalizeSpelling(word))
	if first, _ := utf8.DecodeRuneInString(word); first < utf8.RuneSelf {
		english.Stem(env)
	} else if unicode.Is(unicode.Cyrillic, first) {
		russian.Stem(env)
	}
	return env.Current()
}
