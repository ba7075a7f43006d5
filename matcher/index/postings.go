package index

import (
	"cmp"
	"slices"

	"spotter/internal/codec"
)

const (
	// Keys share a fixed number of buckets of bounded size, so the postings use
	// bounded memory during an import. They cover about the last 20,000 items.
	bucketCount = 1 << 12
	bucketSize  = 32
	// maxPostingsPerKey is how many of the newest items a key retains.
	maxPostingsPerKey = 12
)

// Postings is a bounded inverted index from hashed keys to item ids.
type Postings struct{ *Table[bucket, *bucket] }

// NewPostings opens the postings in the table with this number.
func NewPostings(storage Storage, number int8) Postings {
	return Postings{NewTable[bucket](storage, number)}
}

// bucket holds the postings of several keys, newest first.
type bucket struct{ postings []posting }

// posting records that an item had a key. It keeps only a few bits of the key
// and of the item's cluster, because a collision costs only one comparison.
type posting struct {
	item         int64
	key, cluster int32
}

// Serialize implements Record.
func (b *bucket) Serialize(c *codec.Codec) {
	codec.Slice(c, &b.postings, func(c *codec.Codec, p *posting) {
		codec.Int(c, &p.item)
		codec.Int(c, &p.key)
		codec.Int(c, &p.cluster)
	})
}

func truncateHash(hash int64) int32 { return int32(hash / bucketCount % (1 << 13)) }

// Add indexes item under keys. A key retains two items of one cluster, so that
// a frequent cluster displaces no other and survives the removal of one item.
func (p Postings) Add(item, cluster int64, keys []int64) {
	for _, key := range keys {
		b, newest := p.Edit(key%bucketCount), posting{item, truncateHash(key), truncateHash(cluster)}
		keyCount, clusterCount := 1, 1
		b.postings = slices.DeleteFunc(b.postings, func(old posting) bool {
			if old.key != newest.key {
				return false
			}
			if old.item == item || keyCount == maxPostingsPerKey || old.cluster == newest.cluster && clusterCount == 2 {
				return true
			}
			if keyCount++; old.cluster == newest.cluster {
				clusterCount++
			}
			return false
		})
		b.postings = slices.Insert(b.postings[:min(len(b.postings), bucketSize-1)], 0, newest)
	}
}

// Find returns up to limit items other than self: first those with the most of keys, then the newest.
func (p Postings) Find(keys []int64, self int64, limit int) []int64 {
	type candidate struct{ item, score int64 }
	candidates := make([]candidate, 0, 8*maxPostingsPerKey)
	for _, key := range keys {
		b := p.Get(key % bucketCount)
		if b == nil {
			continue
		}
		recency := int64(maxPostingsPerKey)
		for _, posting := range b.postings {
			if posting.key != truncateHash(key) || posting.item == self {
				continue
			}
			if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.item == posting.item }); i >= 0 {
				candidates[i].score += recency + maxPostingsPerKey
			} else {
				candidates = append(candidates, candidate{posting.item, recency})
			}
			recency--
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.item, a.item)) })
	items := make([]int64, min(len(candidates), limit))
	for i := range items {
		items[i] = candidates[i].item
	}
	return items
}
