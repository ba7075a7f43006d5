package pattern

import (
	"iter"
	"slices"
	"time"

	"spotter/internal/codec"
)

// Run is one occurrence of a pattern.
type Run struct {
	// Parts holds turn ids: one part for a task or rule, one for each step of
	// a workflow. A part is the request, then any turns that only continue it.
	Parts [][]int64
	Time  time.Time
}

// SelectLatest returns the most recent elements of runs. Drafts use only these, because a task's steps change over time.
func SelectLatest[T any](runs []T) []T {
	const maxLatestRunCount = 12
	return runs[max(0, len(runs)-maxLatestRunCount):]
}

// Runs is a list of runs, oldest first. It is kept encoded, because a listing
// loads thousands of runs and reads only their timestamps.
type Runs struct {
	encoded    []byte
	unixMillis []int64
}

// NewRuns encodes runs, which must be sorted oldest first.
func NewRuns(runs ...Run) Runs {
	return DecodeRuns(codec.Encode(func(c *codec.Codec) { codec.Slice(c, &runs, serializeRun) }))
}

// DecodeRuns returns the Runs for encoded, a result of Runs.Encoded, which it copies.
func DecodeRuns(encoded []byte) Runs {
	r := Runs{encoded: slices.Clone(encoded)}
	codec.Decode(encoded, func(c *codec.Codec) {
		codec.Slice(c, &r.unixMillis, func(c *codec.Codec, millis *int64) {
			codec.Int(c, millis)
			codec.SkipIntLists(c)
		})
	})
	return r
}

func serializeRun(c *codec.Codec, run *Run) {
	millis := run.Time.UnixMilli()
	codec.Int(c, &millis)
	run.Time = time.UnixMilli(millis)
	codec.IntLists(c, &run.Parts)
}

// Encoded returns the stored representation of r.
func (r Runs) Encoded() []byte { return r.encoded }

// All decodes the runs.
func (r Runs) All() (runs []Run) {
	codec.Decode(r.encoded, func(c *codec.Codec) { codec.Slice(c, &runs, serializeRun) })
	return runs
}

// Times returns an iterator over the timestamps of the runs, oldest first.
func (r Runs) Times() iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		for _, millis := range r.unixMillis {
			if !yield(time.UnixMilli(millis)) {
				return
			}
		}
	}
}

// LastTime returns the timestamp of the newest run, or the zero time if r is empty.
func (r Runs) LastTime() time.Time {
	if len(r.unixMillis) == 0 {
		return time.Time{}
	}
	return time.UnixMilli(r.unixMillis[len(r.unixMillis)-1])
}

// TurnIDs returns the turn IDs of all runs in r.
func (r Runs) TurnIDs() []int64 { return CollectTurnIDs(r.All()) }

// CollectTurnIDs returns the turn IDs of every part of runs.
func CollectTurnIDs(runs []Run) (ids []int64) {
	for _, run := range runs {
		for _, part := range run.Parts {
			ids = append(ids, part...)
		}
	}
	return ids
}
