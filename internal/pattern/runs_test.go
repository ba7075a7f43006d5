package pattern

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestRunsEncodingRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var runs []Run
		var times []time.Time
		for range 1 + random.IntN(MaxRuns) {
			run := Run{Parts: make([][]int64, 1+random.IntN(4)), Time: time.UnixMilli(random.Int64N(1 << 42))}
			for i := range run.Parts {
				for range 1 + random.IntN(3) {
					run.Parts[i] = append(run.Parts[i], random.Int64()>>random.IntN(64))
				}
			}
			runs, times = append(runs, run), append(times, run.Time)
		}
		actual := DecodeRuns(NewRuns(runs...).Encoded())
		if !reflect.DeepEqual(actual.All(), runs) || !slices.Equal(slices.Collect(actual.Times()), times) || actual.LastTime() != times[len(times)-1] {
			t.Fatalf("got %v at %v, expected %v", actual.All(), slices.Collect(actual.Times()), runs)
		}
	}
}
