package feature

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"spotter/internal/codec"
	"spotter/internal/wordlist"
	"spotter/matcher/model"
)

const (
	// maxTerms is how many distinct terms of a text are kept.
	maxTerms = 24
	// leadingTermCount is how many terms usually state what a request is for.
	leadingTermCount = 3

	// similarThreshold is the cosine of two sets that share half of their items, and duplicateThreshold that for three quarters.
	similarThreshold   = 0.5
	duplicateThreshold = 0.75
)

// Terms is the representation in which requests, and instructions, are compared.
type Terms struct {
	Stems  []string
	hashes []uint32 // of the stems
	// trigrams is a bit set of the hashed character trigrams at the start of the text. It matches typos, inflections and compounds in any language.
	trigrams [8]uint64
}

// NewTerms represents a text whose distinct content words have these stems.
func NewTerms(stems []string, text string) Terms {
	const maxRunes = 100
	t := Terms{Stems: stems}
	t.hashStems()
	var first, second rune
	count := 0
	for _, r := range text {
		if !unicode.IsLetter(r) {
			if r = ' '; second == ' ' {
				continue
			}
		}
		r = unicode.ToLower(r)
		bit := (uint32(first)*961 + uint32(second)*31 + uint32(r)) * 0x9e3779b1 >> 23
		t.trigrams[bit/64] |= 1 << (bit % 64)
		if first, second, count = second, r, count+1; count == maxRunes {
			break
		}
	}
	return t
}

func (t *Terms) hashStems() {
	t.hashes = make([]uint32, len(t.Stems))
	for i, stem := range t.Stems {
		t.hashes[i] = hashToken(truncateStem(stem))
	}
}

func hashToken(token string) uint32 { return uint32(codec.Hash(token)) }

// Serialize lists the fields for the index.
func (t *Terms) Serialize(c *codec.Codec) {
	if codec.Slice(c, &t.Stems, codec.String); len(t.hashes) != len(t.Stems) {
		t.hashStems()
	}
	for i := range t.trigrams {
		codec.Int(c, &t.trigrams[i])
	}
}

// truncateStem shortens a word in Latin letters, so that its forms are equal in
// languages that have no stemmer here: "übersetze", "Übersetzungen".
func truncateStem(stem string) string {
	const maxLetters = 6
	if len(stem) <= maxLetters || strings.ContainsAny(stem, "_-:.") {
		return stem
	}
	count := 0
	for offset, r := range stem {
		if r > 'ɏ' {
			break
		}
		if count++; count > maxLetters {
			return stem[:offset]
		}
	}
	return stem
}

// AppendKeys appends index keys for up to limit terms, preferring rare and early ones, and one for the two leading terms together.
func (t *Terms) AppendKeys(keys []int64, limit int, frequencies *DocumentFrequencies) []int64 {
	if len(t.hashes) > 1 {
		keys = append(keys, int64(t.hashes[0]^t.hashes[1]))
	}
	var buffer [maxTerms]int
	var weights [maxTerms]float64
	order := buffer[:min(len(t.hashes), maxTerms)]
	for i := range order {
		order[i], weights[i] = i, t.weigh(i, frequencies)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	for _, i := range order[:min(len(order), limit)] {
		keys = append(keys, int64(t.hashes[i]))
	}
	return keys
}

// weigh returns the weight of the term at index: its rarity for this user, discounted if it is generic or comes late.
func (t *Terms) weigh(index int, frequencies *DocumentFrequencies) float64 {
	weight := frequencies.rarity(t.hashes[index]) / (1 + float64(index)/maxTerms)
	if isGeneric(t.Stems[index]) || isGenericVerb(t.Stems[index]) {
		return weight / 2
	}
	return weight
}

// TermSimilarity holds the similarities of two Terms, each in [0, 1].
type TermSimilarity struct {
	SharedCount int
	Cosine      float64 // of the two sets
	Weighted    float64 // the cosine with weights
	Containment float64 // the share of the smaller set, by weight, that the larger has
	Leading     float64 // the share of both texts' leading terms that the other has
	Rarest      float64 // the greatest weight of a shared term
	Trigrams    float64
}

// Compare measures the similarity of t and other.
func (t *Terms) Compare(other *Terms, frequencies *DocumentFrequencies) TermSimilarity {
	s := TermSimilarity{Trigrams: t.compareTrigrams(other)}
	if s.SharedCount = wordlist.CountShared(t.hashes, other.hashes); s.SharedCount == 0 {
		return s
	}
	var shared, total [2]float64
	var leadingShared, leadingCount float64
	for side, pair := range [2][2]*Terms{{t, other}, {other, t}} {
		for i, hash := range pair[0].hashes {
			weight, isShared := pair[0].weigh(i, frequencies), slices.Contains(pair[1].hashes, hash)
			if total[side] += weight; i < leadingTermCount {
				leadingCount += weight
			}
			if isShared {
				shared[side], s.Rarest = shared[side]+weight, max(s.Rarest, weight)
			}
			if isShared && i < leadingTermCount {
				leadingShared += weight
			}
		}
	}
	s.Cosine = min(computeCosine(s.SharedCount, len(t.hashes), len(other.hashes)), 1)
	s.Weighted = math.Sqrt(shared[0] / total[0] * shared[1] / total[1])
	s.Containment, s.Leading = max(shared[0]/total[0], shared[1]/total[1]), leadingShared/leadingCount
	return s
}

// compareTrigrams returns the correlation of two bit sets, which is 0 for the overlap that chance gives.
func (t *Terms) compareTrigrams(other *Terms) float64 {
	var a, b, both int
	for i := range t.trigrams {
		a, b, both = a+bits.OnesCount64(t.trigrams[i]), b+bits.OnesCount64(other.trigrams[i]), both+bits.OnesCount64(t.trigrams[i]&other.trigrams[i])
	}
	if both == 0 {
		return 0
	}
	size := 64 * len(t.trigrams)
	return max(float64(size*both-a*b)/math.Sqrt(float64(a*(size-a)*b*(size-b))), 0)
}

// AddFeatures adds the similarities.
func (s TermSimilarity) AddFeatures(v *model.Vector) {
	v.AddCount("shared terms", s.SharedCount)
	v.AddRatio("term cosine", s.Cosine)
	v.AddRatio("weighted term cosine", s.Weighted)
	v.AddRatio("term containment", s.Containment)
	v.AddRatio("leading terms", s.Leading)
	v.AddRatio("rarest shared term", s.Rarest)
	v.AddRatio("trigrams", s.Trigrams)
}

// AddSharedTerms adds one feature for each term that t and other share, since some terms matter more than their frequency shows.
func (t *Terms) AddSharedTerms(v *model.Vector, other *Terms) {
	for _, hash := range t.hashes {
		if slices.Contains(other.hashes, hash) {
			v.AddIndex("shared term", int(hash), 0.5)
		}
	}
}

// computeCosine returns the cosine of two sets from their sizes and the size of their intersection.
func computeCosine(sharedCount, a, b int) float64 {
	if sharedCount == 0 {
		return 0
	}
	return float64(sharedCount) / math.Sqrt(float64(a*b))
}

func compareSets(a, b []string) float64 {
	return computeCosine(wordlist.CountShared(a, b), len(a), len(b))
}
