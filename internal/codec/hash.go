package codec

// HashBits is the width of a Hash. The bits above it are free for a table number.
const HashBits = 56

// Hash returns a non-negative hash of parts.
func Hash(parts ...string) int64 {
	// FNV-1a, inlined because hash/fnv allocates for every string.
	const offset, prime = 14695981039346656037, 1099511628211
	h := uint64(offset)
	for _, part := range parts {
		for i := range len(part) {
			h = (h ^ uint64(part[i])) * prime
		}
		h = (h ^ 0xff) * prime
	}
	return int64((h ^ h>>HashBits) & (1<<HashBits - 1))
}
