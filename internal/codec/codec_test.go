package codec

import (
	"bytes"
	"reflect"
	"testing"
	"testing/quick"
)

type sample struct {
	Number int64
	Flag   bool
	Text   string
}

func (s *sample) serialize(c *Codec) {
	Int(c, &s.Number)
	Bool(c, &s.Flag)
	String(c, &s.Text)
}

func TestRoundTrip(t *testing.T) {
	roundTrip := func(expected sample) bool {
		var got sample
		return len(Decode(Encode(expected.serialize), got.serialize)) == 0 && reflect.DeepEqual(got, expected)
	}
	if err := quick.Check(roundTrip, nil); err != nil {
		t.Error(err)
	}
}

// Released stores hold these encodings and hashes.
func TestStoredValuesAreStable(t *testing.T) {
	if got, expected := Encode((&sample{-7, true, "ab"}).serialize), []byte{13, 2, 4, 'a', 'b'}; !bytes.Equal(got, expected) {
		t.Errorf("Encode = %v, expected %v", got, expected)
	}
	if got, expected := Hash("claude", "session"), int64(32969473766628201); got != expected {
		t.Errorf("Hash = %d, expected %d", got, expected)
	}
}
