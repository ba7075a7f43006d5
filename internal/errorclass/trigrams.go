package errorclass

// trigramSet is a Bloom filter of the three-byte substrings of a text. It rules out most of the markers without a search of the text.
type trigramSet [1 << 14 / 64]uint64

func hashTrigram(text string, offset int) uint32 {
	const multiplier = 0x9e3779b1 // 2^32 divided by the golden ratio
	return (uint32(text[offset]) | uint32(text[offset+1])<<8 | uint32(text[offset+2])<<16) * multiplier >> (32 - 14)
}

func collectTrigrams(text string) (set trigramSet) {
	for offset := range len(text) - 2 {
		bit := hashTrigram(text, offset)
		set[bit/64] |= 1 << (bit % 64)
	}
	return set
}

// mayContain returns false only if the text does not contain substring.
func (set *trigramSet) mayContain(substring string) bool {
	for offset := range len(substring) - 2 {
		if bit := hashTrigram(substring, offset); set[bit/64]&(1<<(bit%64)) == 0 {
			return false
		}
	}
	return true
}
