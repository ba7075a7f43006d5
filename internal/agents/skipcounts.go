package agents

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spotter/internal/display"
)

// SkipCounts counts the parts of a log that a reader skipped. Each key is a description that starts with a singular noun.
type SkipCounts map[string]int

// AddUnknownType counts one noun, such as "record", that has the unknown type typeName.
func (s SkipCounts) AddUnknownType(noun, typeName string) {
	s[fmt.Sprintf("%s of the unknown type %.40q", noun, typeName)]++
}

// ListDescriptions returns the sorted descriptions with their counts, such as `2 records of the unknown type "x"`.
func (s SkipCounts) ListDescriptions() (descriptions []string) {
	for _, description := range slices.Sorted(maps.Keys(s)) {
		noun, detail, _ := strings.Cut(description, " ")
		descriptions = append(descriptions, display.FormatCount(s[description], noun)+" "+detail)
	}
	return descriptions
}
