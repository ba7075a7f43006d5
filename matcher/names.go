package matcher

import (
	"spotter/internal/pattern"
	"spotter/matcher/feature"
	"spotter/matcher/rules"
)

// ListCategories returns the category of each task of signature, such as "fix-ci". It is empty for a personal task.
func ListCategories(signature pattern.Signature) []string { return feature.ListCategories(signature) }

// IsImperativeVerb reports whether word, in lower case, is an English verb with which instructions begin.
func IsImperativeVerb(word string) bool {
	return feature.IsActionVerb(word) || rules.IsImperativeVerb(word)
}
