package corpus

import (
	"strings"
	"testing"
	"time"

	"spotter/internal/pattern"
)

func TestScore(t *testing.T) {
	h := History{Labels: map[string]Label{
		"yes":   {Kind: pattern.Task, Runs: [][]string{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}},
		"maybe": {Kind: pattern.Task, IsMaybe: true, Runs: [][]string{{"f"}, {"g"}, {"h"}}},
		"rare":  {Kind: pattern.Task, Runs: [][]string{{"i"}, {"j"}, {"z"}}},
	}}
	for _, id := range "abcdefghijz" {
		h.Entries = append(h.Entries, Entry{Name: string(id), ID: int64(id), Session: string(id), Time: time.Unix(0, 0).AddDate(0, 0, 2*int(id))})
	}
	for evidence, expected := range map[string]string{
		"":        "precision 0.00 (0/0)  recall 0.00 (0/1)  neutral 0  raised at repeat -",
		"abc":     "precision 1.00 (1/1)  recall 1.00 (1/1)  neutral 0  raised at repeat 3",
		"afb":     "precision 1.00 (1/1)  recall 1.00 (1/1)  neutral 0  raised at repeat 2",
		"afi":     "precision 0.00 (0/1)  recall 0.00 (0/1)  neutral 0  raised at repeat -",
		"abc cde": "precision 0.50 (1/2)  recall 1.00 (1/1)  neutral 0  raised at repeat 3",
		"fgh":     "precision 0.00 (0/0)  recall 0.00 (0/1)  neutral 1  raised at repeat -",
		"cde":     "precision 1.00 (1/1)  recall 1.00 (1/1)  neutral 0  raised at repeat 5",
	} {
		var suggestions []Suggestion
		for ids := range strings.FieldsSeq(evidence) {
			suggestions = append(suggestions, Suggestion{Kind: pattern.Task, At: ids[len(ids)-1:], Turns: strings.Split(ids, "")})
		}
		if got := h.Score(suggestions, pattern.Task).String(); got != expected {
			t.Errorf("%q: %s, expected %s", evidence, got, expected)
		}
	}
}
