package matcher_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"spotter/bench/corpus"
	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher"
	"spotter/matcher/index"
)

func parseScript(t testing.TB, script string) corpus.History {
	t.Helper()
	h, _, err := corpus.ParseScript(script)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func listTurns(h corpus.History) []turn.Turn {
	turns := make([]turn.Turn, len(h.Entries))
	for i, entry := range h.Entries {
		turns[i] = entry.Turn
	}
	return turns
}

// inSessions returns a script with each of bodies in a session of its own, on one day.
func inSessions(bodies ...string) string {
	return "## app 03-01\n" + strings.Join(bodies, "\n## app 03-01\n")
}

func inThreeSessions(body string) string { return inSessions(body, body, body) }

// readExamples returns the histories of a file of training examples. A test on them detects a regression, and measures no accuracy.
func readExamples(t testing.TB, name string) []corpus.History {
	t.Helper()
	text, err := os.ReadFile("../bench/train/examples/" + name + ".history")
	if err != nil {
		t.Fatal(err)
	}
	var histories []corpus.History
	for _, script := range corpus.SplitScripts(string(text)) {
		histories = append(histories, parseScript(t, script))
	}
	return histories
}

func listPrompts(h corpus.History) []string {
	prompts := make([]string, len(h.Entries))
	for i, entry := range h.Entries {
		prompts[i] = entry.Prompt
	}
	return prompts
}

// readPrompts returns the prompts of each history of a file of training examples.
func readPrompts(t testing.TB, name string) (prompts [][]string) {
	for _, h := range readExamples(t, name) {
		prompts = append(prompts, listPrompts(h))
	}
	return prompts
}

// assertShare fails unless at least minShare of total cases passed. It logs the failures either way.
func assertShare(t *testing.T, failures []string, total int, minShare float64) {
	t.Helper()
	for _, failure := range failures {
		t.Log(failure)
	}
	if t.Logf("passed: %s", corpus.FormatRatio(total-len(failures), total)); total == 0 || float64(total-len(failures)) < minShare*float64(total) {
		t.Errorf("%d of %d cases failed, expected a share of at least %.2f to pass", len(failures), total, minShare)
	}
}

// replayer opens a new matcher for every turn, as the hook does, and keeps the groups that it reports, as the store does.
type replayer struct {
	storage     index.Memory
	groups      map[int64]pattern.Group
	isSuggested map[int64]bool
	suggestions []corpus.Suggestion
}

func newReplayer() *replayer {
	return &replayer{storage: index.Memory{}, groups: map[int64]pattern.Group{}, isSuggested: map[int64]bool{}}
}

func replayScript(t testing.TB, script string) *replayer {
	t.Helper()
	return newReplayer().observe(listTurns(parseScript(t, script))...)
}

func (r *replayer) observe(turns ...turn.Turn) *replayer {
	for _, t := range turns {
		r.apply(func(m *matcher.Matcher) { m.Observe(matcher.Extract(t)) })
		for _, key := range slices.Sorted(maps.Keys(r.groups)) {
			if g := r.groups[key]; isSuggestible(g) && !r.isSuggested[key] {
				r.isSuggested[key] = true
				r.suggestions = append(r.suggestions, corpus.Suggestion{Kind: g.Kind, Name: g.Name, At: fmt.Sprint(t.ID), Turns: listEvidence(g)})
			}
		}
	}
	return r
}

func (r *replayer) apply(operation func(*matcher.Matcher)) {
	m := matcher.New(r.storage)
	operation(m)
	for _, g := range m.Flush() {
		if r.groups[g.Key] = g; g.IsDeleted {
			delete(r.groups, g.Key)
		}
	}
}

func isSuggestible(g pattern.Group) bool { return g.IsReady && g.ParentKey == 0 && g.Command == "" }

func listEvidence(g pattern.Group) []string {
	return corpus.ListEvidence(g, func(id int64) string { return fmt.Sprint(id) })
}

// listTasks returns the tasks and workflows, in the order of their first turns.
func (r *replayer) listTasks() []pattern.Group {
	groups := slices.DeleteFunc(slices.Collect(maps.Values(r.groups)), func(g pattern.Group) bool { return g.Kind == pattern.Rule })
	slices.SortFunc(groups, func(a, b pattern.Group) int {
		return slices.Compare(slices.Concat(a.Runs.All()[0].Parts...), slices.Concat(b.Runs.All()[0].Parts...))
	})
	return groups
}

func (r *replayer) listReadyRules() []pattern.Group {
	return slices.DeleteFunc(slices.Collect(maps.Values(r.groups)), func(g pattern.Group) bool { return g.Kind != pattern.Rule || !g.IsReady })
}

// formatSuggestions renders each task or workflow that was ever suggested as "NAME@TURN".
func (r *replayer) formatSuggestions() string {
	var formatted []string
	for _, s := range r.suggestions {
		if s.Kind != pattern.Rule {
			formatted = append(formatted, s.Name+"@"+s.At)
		}
	}
	return strings.Join(formatted, " ")
}
