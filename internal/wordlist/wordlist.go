// Package wordlist compares word lists, and searches constant lists of space-separated items.
// Unlike a map, such a list needs no initialisation when the hook starts.
package wordlist

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// Has reports whether word is an item of list.
func Has(list, word string) bool { return HasPhrase(list, word) && !strings.Contains(word, " ") }

// HasPhrase reports whether phrase is one item or several consecutive items of list.
func HasPhrase(list, phrase string) bool {
	if phrase == "" {
		return false
	}
	// The loop tests eight offsets at once for the first and the last byte of phrase. strings.Index stops at
	// each occurrence of the first byte, which is frequent in a list of words.
	const ones, highBits, wordBytes = 0x0101010101010101, 0x8080808080808080, 8
	first, last := ones*uint64(phrase[0]), ones*uint64(phrase[len(phrase)-1])
	offset := 0
	for ; offset+len(phrase)-1+wordBytes <= len(list); offset += wordBytes {
		difference := (loadUint64(list, offset) ^ first) | (loadUint64(list, offset+len(phrase)-1) ^ last)
		for candidates := (difference - ones) &^ difference & highBits; candidates != 0; candidates &= candidates - 1 {
			if hasPhraseAt(list, phrase, offset+bits.TrailingZeros64(candidates)/8) {
				return true
			}
		}
	}
	for ; offset+len(phrase) <= len(list); offset++ {
		if list[offset] == phrase[0] && hasPhraseAt(list, phrase, offset) {
			return true
		}
	}
	return false
}

func loadUint64(text string, offset int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[offset : offset+8]))
}

func hasPhraseAt(list, phrase string, start int) bool {
	end := start + len(phrase)
	return (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') && list[start:end] == phrase
}

// CountShared returns the number of elements of a that are also in b.
func CountShared[T comparable](a, b []T) int {
	count := 0
	for _, item := range a {
		if slices.Contains(b, item) {
			count++
		}
	}
	return count
}

// ContainsAnySubstring reports whether text contains any of substrings, regardless of word boundaries.
func ContainsAnySubstring(text string, substrings ...string) bool {
	for _, substring := range substrings {
		if strings.Contains(text, substring) {
			return true
		}
	}
	return false
}
