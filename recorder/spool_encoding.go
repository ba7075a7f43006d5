package recorder

import (
	"encoding/json/jsontext"
	"time"

	"spotter/internal/turn"
)

// encodeEvents returns events as JSON that json.Unmarshal decodes. It replaces json.Marshal, whose
// first call for a struct type takes a quarter of the time that the hook spends after start-up.
func encodeEvents(events []turn.Event) []byte {
	const typicalBytes = 1024
	data := append(make([]byte, 0, typicalBytes), '[')
	appendText := func(prefix, value string) {
		data, _ = jsontext.AppendQuote(append(data, prefix...), value) // invalid UTF-8 becomes U+FFFD, as in json.Marshal
	}
	appendIf := func(condition bool, text string) {
		if condition {
			data = append(data, text...)
		}
	}
	for i, e := range events {
		appendIf(i > 0, ",")
		appendText(`{"Kind":`, string(e.Kind))
		appendText(`,"Agent":`, e.Agent)
		appendText(`,"Session":`, e.Session)
		appendText(`,"Time":`, e.Time.Format(time.RFC3339Nano))
		appendText(`,"Dir":`, e.Dir)
		appendText(`,"ID":`, e.ID)
		appendText(`,"PromptID":`, e.PromptID)
		appendText(`,"Prompt":`, e.Prompt)
		appendIf(e.IsHeadless, `,"Headless":true`)
		appendIf(e.IsFromSDK, `,"SDK":true`)
		appendIf(e.IsMidTurn, `,"MidTurn":true`)
		appendText(`,"Call":{"tool":`, string(e.Call.Tool))
		appendText(`,"target":`, e.Call.Target)
		appendIf(e.Call.Failed, `,"failed":true`)
		if e.Call.Cause != "" {
			appendText(`,"cause":`, e.Call.Cause)
		}
		prefix := `,"args":[`
		for _, name := range e.Call.Args {
			appendText(prefix, name)
			prefix = ","
		}
		appendIf(len(e.Call.Args) > 0, "]")
		data = append(data, "}}"...)
	}
	return append(data, ']')
}
