package agents

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func truncateJSON(text string) []byte {
	var truncator JSONTruncator
	_, _ = truncator.Write([]byte(text))
	return truncator.Bytes()
}

func TestJSONTruncatorKeepsFieldsAfterOversizedValue(t *testing.T) {
	for name, value := range map[string]string{
		"string":      `"` + strings.Repeat("x", 5<<20) + `"`,
		"escapes":     `"a` + strings.Repeat(`\u00e9\"`, 1<<16) + `"`,
		"backslashes": `"a` + strings.Repeat(`\\`, 1<<16) + `"`,
		"list":        `[` + strings.Repeat(`{"a":"]"},`, 1<<20) + `1]`,
		"nesting":     strings.Repeat(`[`, 1<<20) + strings.Repeat(`]`, 1<<20),
	} {
		actual := truncateJSON(`{"output":` + value + `,"id":"t1"}`)
		if !json.Valid(actual) || gjson.GetBytes(actual, "id").Str != "t1" || len(actual) > maxRecordBytes+maxStringBytes {
			t.Errorf("%s: %d bytes, ending in %q", name, len(actual), actual[len(actual)-30:])
		}
	}
}

func FuzzJSONTruncatorPreservesSmallInput(f *testing.F) {
	f.Add(`{"a":["\\",{"b":"\"]"}],"c":1}`)
	f.Fuzz(func(t *testing.T, text string) {
		actual := truncateJSON(text)
		isWithinLimits := len(text) < maxStringBytes && strings.Count(text, "[")+strings.Count(text, "{") <= maxDepth
		if isWithinLimits && string(actual) != text {
			t.Errorf("%q became %q", text, actual)
		}
		if json.Valid([]byte(text)) && !json.Valid(actual) {
			t.Errorf("%q became invalid: %q", text, actual)
		}
	})
}
