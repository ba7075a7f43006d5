package matcher_test

import (
	"os"
	"path/filepath"
	"testing"

	"spotter/bench/corpus"
)

func readHistories(t testing.TB) map[string]corpus.History {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.history")
	if len(paths) == 0 {
		t.Fatal("no histories in testdata")
	}
	histories := map[string]corpus.History{}
	for _, path := range paths {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		histories[filepath.Base(path)] = parseScript(t, string(script))
	}
	return histories
}

func TestLabelledHistoriesMeetPrecisionAndRecall(t *testing.T) {
	report := corpus.Report{}
	for _, h := range readHistories(t) {
		report.Add(h, newReplayer().observe(listTurns(h)...).suggestions)
	}
	total := report.Total()
	if t.Log("\n", report, total.Missed, total.Wrong); total.Precision() < 0.9 || total.Recall() < 0.75 {
		t.Errorf("precision %.2f and recall %.2f, expected at least 0.90 and 0.75", total.Precision(), total.Recall())
	}
}
