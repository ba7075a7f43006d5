package feature

import "spotter/internal/codec"

const (
	// counterCount is the size of the sketch. It fits one page of the database.
	counterCount = 3000
	// decayInterval is the number of requests at which all counts are halved, so that they follow the user's current work.
	decayInterval = 250
)

// DocumentFrequencies counts in how many of a user's one-off requests each term
// and step occurs. For one user the frequent ones include a code generator, for
// another the name of their product; two requests that share them are no more
// similar for it. Reusable requests are not counted, so repeating a task does
// not make its terms frequent. It is a count-min sketch.
type DocumentFrequencies struct {
	counters     []byte
	requestCount int
}

// Serialize implements index.Record.
func (f *DocumentFrequencies) Serialize(c *codec.Codec) {
	codec.Bytes(c, &f.counters)
	codec.Int(c, &f.requestCount)
}

// IsOneOff reports whether DocumentFrequencies counts r.
func (r *Request) IsOneOff() bool { return r != nil && !r.IsRoutine && r.Reusable.Float() < 0.5 }

// Add counts r.
func (f *DocumentFrequencies) Add(r *Request) {
	if f.requestCount == decayInterval {
		f.requestCount /= 2
		for i := range f.counters {
			f.counters[i] /= 2
		}
	}
	f.update(r, +1)
}

// Remove reverses Add.
func (f *DocumentFrequencies) Remove(r *Request) { f.update(r, -1) }

func (f *DocumentFrequencies) update(r *Request, delta int) {
	if len(f.counters) != counterCount {
		f.counters = make([]byte, counterCount)
	}
	f.requestCount = max(f.requestCount+delta, 0)
	updateToken := func(hash uint32) {
		for _, i := range findCounters(hash) {
			f.counters[i] = byte(min(max(int(f.counters[i])+delta, 0), decayInterval))
		}
	}
	for _, hash := range r.hashes {
		updateToken(hash)
	}
	for _, s := range r.list {
		updateToken(s.hash)
	}
}

// rarity is 1 for a token that no one-off request had, and one half for one that about a twentieth had. f may be nil.
func (f *DocumentFrequencies) rarity(hash uint32) float64 {
	const priorRequestCount, halfShare = 60, 0.05
	if f == nil || len(f.counters) != counterCount {
		return 1
	}
	indices := findCounters(hash)
	share := float64(min(f.counters[indices[0]], f.counters[indices[1]])) / float64(f.requestCount+priorRequestCount)
	return halfShare / (halfShare + share)
}

func findCounters(hash uint32) [2]uint32 {
	return [2]uint32{hash % counterCount, hash / counterCount % counterCount}
}

// MeasurePriorWeight falls from 1 towards 0 as the history grows. A short history has few chance repeats and says little
// about its user, so the classifiers rely more on what is common among developers. f may be nil.
func (f *DocumentFrequencies) MeasurePriorWeight() float64 {
	const halfRequestCount = 30
	if f == nil {
		return 1
	}
	return halfRequestCount / (halfRequestCount + float64(f.requestCount))
}

// MeasureRarity returns the rarity of a term with this stem.
func (f *DocumentFrequencies) MeasureRarity(stem string) float64 {
	return f.rarity(hashToken(truncateStem(stem)))
}
