package index

import (
	"reflect"
	"slices"
	"testing"

	"spotter/internal/codec"
)

type sample struct {
	n     int64
	flag  bool
	words []string
}

func (s *sample) Serialize(c *codec.Codec) {
	codec.Int(c, &s.n)
	codec.Bool(c, &s.flag)
	codec.Slice(c, &s.words, codec.String)
}

func TestRecordsRoundTrip(t *testing.T) {
	storage := Memory{}
	expected := sample{-7, true, []string{"提交", ""}}
	table := NewTable[sample](storage, 1)
	*table.Edit(codec.Hash("a")) = expected
	table.Edit(2)
	table.Flush()
	table.Put(2, nil)
	table.Flush()

	again := NewTable[sample](storage, 1)
	if got := again.Get(codec.Hash("a")); !reflect.DeepEqual(got, &expected) {
		t.Errorf("got %+v, expected %+v", got, expected)
	}
	if got := again.IDs(); !slices.Equal(got, []int64{codec.Hash("a")}) {
		t.Errorf("ids = %v", got)
	}
	if got := NewTable[sample](storage, 2).IDs(); len(got) != 0 {
		t.Errorf("another table holds %v", got)
	}
}

func TestCorruptRecordDecodesAsZero(t *testing.T) {
	storage := Memory{1: {2, 0, 0xfe, 0xff, 0x7f}}
	if got := NewTable[sample](storage, 0).Get(1); !reflect.DeepEqual(got, &sample{n: 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestTrimBoundsTheCacheAndLosesNoChange(t *testing.T) {
	const records = 10 * generationSize
	storage := Memory{}
	table := NewTable[sample](storage, 1)
	for id := range int64(records) {
		table.Trim()
		table.Edit(id).n++
		table.Edit(id/2).n++
		table.Edit(0).n++
		if held := len(table.cache) + len(table.stale); held > 3*generationSize {
			t.Fatalf("%d records in memory", held)
		}
	}
	table.Flush()
	var sum int64
	table = NewTable[sample](storage, 1)
	for _, id := range table.IDs() {
		sum += table.Get(id).n
	}
	if sum != 3*records {
		t.Errorf("sum = %d, expected %d", sum, 3*records)
	}
}
