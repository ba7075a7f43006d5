package index

import "slices"

// Inverted is an in-memory inverted index from keys to item numbers.
type Inverted map[string][]int

// Add indexes item under key. Items must be added in ascending order.
func (inverted Inverted) Add(key string, item int) {
	if items := inverted[key]; len(items) == 0 || items[len(items)-1] != item {
		inverted[key] = append(items, item)
	}
}

// Find returns up to limit items that have at least minCount of keys, those with the
// most first. minCount must be positive. A key that is repeated counts each time.
func (inverted Inverted) Find(keys []string, minCount, limit int) []int {
	var counts []uint16
	var found []int
	for _, key := range keys {
		items := inverted[key]
		if len(items) > 0 && items[len(items)-1] >= len(counts) {
			counts = append(counts, make([]uint16, items[len(items)-1]+1-len(counts))...)
		}
		for _, item := range items {
			if counts[item]++; int(counts[item]) == minCount {
				found = append(found, item)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return int(counts[b]) - int(counts[a]) })
	return found[:min(len(found), limit)]
}
