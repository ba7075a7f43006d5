package nlp

import (
	"slices"
	"strings"
)

// DependsOnContext reports whether sentence needs the conversation to be understood: it has no content word,
// or a pronoun or demonstrative precedes its second content word, so that the sentence has no antecedent for it.
// So does "this" before any noun but a word for the project.
func DependsOnContext(sentence string) bool {
	contentWordCount := 0
	words := Split(sentence)
	for index, word := range words {
		text := strings.ToLower(word.Text)
		switch {
		case slices.Contains([]string{"here", "above"}, text),
			text == "this" && index+1 < len(words) && !slices.Contains([]string{"project", "repo", "repository", "codebase", "machine"}, strings.ToLower(words[index+1].Text)),
			contentWordCount < 2 && slices.Contains([]string{"it", "them", "this", "these", "those", "that", "same"}, text):
			return true
		case word.Kind != Stop:
			contentWordCount++
		}
	}
	return contentWordCount == 0 || slices.ContainsFunc([]string{"これ", "それ", "这个", "這個", "那个", "那個", "이거", "그거"}, func(demonstrative string) bool {
		return strings.Contains(sentence, demonstrative)
	})
}
