package model

import (
	"math/bits"

	"spotter/internal/codec"
)

// Feature is one non-zero component of a Vector.
type Feature struct {
	ID    uint32 // the hash of its name; never 0
	Value float32
}

// maxFeatureCount is above what any extractor produces, and lets a Vector live on the stack.
const maxFeatureCount = 512

// Vector is the sparse input of a classifier. The zero value is empty, and a Vector serves one prediction.
type Vector struct {
	features [maxFeatureCount]Feature
	count    int
}

func (v *Vector) add(hash int64, value float64) {
	if value != 0 && v.count < maxFeatureCount {
		v.features[v.count] = Feature{max(uint32(hash^hash>>24), 1), float32(value)}
		v.count++
	}
}

// combine derives the hash of the feature with this index in the family with this hash.
func combine(hash int64, index uint64) int64 {
	const multiplier = 0x9e3779b97f4a7c15 // 2^64 divided by the golden ratio
	return int64((uint64(hash) + index + 1) * multiplier >> 8)
}

// Add sets the indicator feature whose name consists of parts.
func (v *Vector) Add(parts ...string) { v.add(codec.Hash(parts...), 1) }

// AddIf sets the indicator feature name if condition is true.
func (v *Vector) AddIf(name string, condition bool) {
	if condition {
		v.Add(name)
	}
}

// AddValue sets the feature whose name consists of parts to value.
func (v *Vector) AddValue(value float64, parts ...string) { v.add(codec.Hash(parts...), value) }

// AddIndex sets the feature with this index in the family name to value.
func (v *Vector) AddIndex(name string, index int, value float64) {
	v.add(combine(codec.Hash(name), uint64(index)), value)
}

// AddBits sets one indicator feature of the family name for each bit of set.
func (v *Vector) AddBits(name string, set uint64) {
	for hash := codec.Hash(name); set != 0; set &= set - 1 {
		v.add(combine(hash, uint64(bits.TrailingZeros64(set))), 1)
	}
}

// AddBitPairs sets one indicator feature of the family name for each pair of a bit of first and a bit of second.
func (v *Vector) AddBitPairs(name string, first, second uint64) {
	for hash := codec.Hash(name); first != 0; first &= first - 1 {
		for rest := second; rest != 0; rest &= rest - 1 {
			v.add(combine(hash, uint64(bits.TrailingZeros64(first)<<6|bits.TrailingZeros64(rest))), 1)
		}
	}
}

// AddCount sets one indicator feature for each power of two up to count, so that similar counts share weights.
func (v *Vector) AddCount(name string, count int) {
	v.AddBits(name, 1<<bits.Len(uint(count))-1)
}

// AddRatio adds a value in [0, 1] as three ramps, so that its effect may be piecewise linear.
func (v *Vector) AddRatio(name string, ratio float64) {
	const rampCount = 3
	for i, hash := 0, codec.Hash(name); i < rampCount; i++ {
		v.add(combine(hash, uint64(i)), min(max(ratio*rampCount-float64(i), 0), 1))
	}
}
