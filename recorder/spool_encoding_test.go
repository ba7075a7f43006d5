package recorder

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
	"time"

	"spotter/internal/turn"
)

// TestEncodeEventsMatchesMarshal sets every field of turn.Event, so it fails if encodeEvents omits a new field.
func TestEncodeEventsMatchesMarshal(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	decodeEvents := func(data []byte) (events []turn.Event) {
		if err := json.Unmarshal(data, &events); err != nil {
			t.Fatalf("decode %s: %v", data, err)
		}
		return events
	}
	for eventCount := range 20 {
		events := make([]turn.Event, eventCount)
		for i := range events {
			for _, field := range reflect.ValueOf(&events[i]).Elem().Fields() {
				if field.Type() == reflect.TypeFor[time.Time]() {
					field.Set(reflect.ValueOf(time.Unix(0, random.Int63())))
				} else {
					value, _ := quick.Value(field.Type(), random)
					field.Set(value)
				}
			}
			events[i].Prompt += "\"\\\n\x00\xff<"
		}
		marshaled, err := json.Marshal(events)
		if err != nil {
			t.Fatal(err)
		}
		if actual, expected := decodeEvents(encodeEvents(events)), decodeEvents(marshaled); !reflect.DeepEqual(actual, expected) {
			t.Fatalf("decoded %+v, expected %+v", actual, expected)
		}
	}
}
