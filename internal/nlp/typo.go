package nlp

import "github.com/agnivade/levenshtein"

// IsWithinOneEdit reports whether a and b are equal but for one inserted,
// deleted or replaced character, or two adjacent bytes that are transposed.
func IsWithinOneEdit(a, b string) bool {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	if len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
		return true
	}
	const maxRuneSize = 4
	return max(len(a), len(b))-min(len(a), len(b)) <= maxRuneSize && levenshtein.ComputeDistance(a, b) <= 1
}
