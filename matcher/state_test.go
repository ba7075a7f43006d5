package matcher_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/turn"
	"spotter/matcher"
	"spotter/matcher/index"
)

// formatSummary renders what the user would see of the tasks and workflows.
func (p *replayer) formatSummary() string {
	var lines []string
	for _, g := range p.listTasks() {
		lines = append(lines, fmt.Sprintln(g.Kind, g.Name, g.Count, g.SessionCount, isSuggestible(g), listEvidence(g)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func splitByCall(turns []turn.Turn) []turn.Turn {
	var parts []turn.Turn
	for _, whole := range turns {
		for calls := range len(whole.Calls) + 1 {
			part := whole
			part.Calls = whole.Calls[:calls]
			parts = append(parts, part)
		}
	}
	return parts
}

func TestHowTurnsArriveDoesNotChangeThePatterns(t *testing.T) {
	for name, h := range readHistories(t) {
		expected, rebuilt := newReplayer().observe(listTurns(h)...).formatSummary(), newReplayer()
		rebuilt.apply(func(m *matcher.Matcher) {
			for _, next := range listTurns(h) {
				m.Observe(matcher.Extract(next))
			}
			m.Merge()
		})
		for how, p := range map[string]*replayer{
			"call by call": newReplayer().observe(splitByCall(listTurns(h))...),
			"all twice":    newReplayer().observe(slices.Concat(listTurns(h), listTurns(h))...),
			"in a rebuild": rebuilt,
		} {
			if got := p.formatSummary(); got != expected {
				t.Errorf("%s, %s:\n%s\nturn by turn:\n%s", name, how, got, expected)
			}
		}
	}
}

// Online clustering depends on the order where a request is close to the affinity threshold. The states may
// differ too, since a task that was suggested before its workflow was known stays suggested.
func TestTurnsInAnyOrderFormMostlyTheSameGroups(t *testing.T) {
	var failures []string
	total := 0
	for name, h := range readHistories(t) {
		expected := removeStates(newReplayer().observe(listTurns(h)...).formatSummary())
		for seed := range uint64(5) {
			turns := listTurns(h)
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(turns), reflect.Swapper(turns))
			r := newReplayer().observe(turns...)
			r.apply((*matcher.Matcher).Merge)
			for line := range strings.Lines(expected) {
				if total++; !strings.Contains(removeStates(r.formatSummary()), line) {
					failures = append(failures, fmt.Sprintf("%s, seed %d: no group %s", name, seed, line))
				}
			}
		}
	}
	assertShare(t, failures, total, 0.85)
}

func removeStates(summary string) string {
	return strings.NewReplacer("true", "", "false", "").Replace(summary)
}

func TestSeeingTheLatestTurnAgainChangesNothing(t *testing.T) {
	for name, h := range readHistories(t) {
		p := newReplayer()
		for _, next := range listTurns(h) {
			p.observe(next)
			before := p.listTasks()
			if p.observe(next); !reflect.DeepEqual(p.listTasks(), before) {
				t.Fatalf("%s, turn %d:\n%+v\nwas\n%+v", name, next.ID, p.listTasks(), before)
			}
		}
	}
}

func TestTurnThatTurnsOutToBeOtherWorkIsTakenBack(t *testing.T) {
	turns := listTurns(parseScript(t, inSessions(deploy, deploy, "ship the login timeout fix => $ ./scripts/deploy.sh staging · edit a.go")))
	p, early := newReplayer(), turns[2]
	early.Calls = early.Calls[:1]
	for _, next := range []turn.Turn{turns[0], turns[1], early, turns[2]} {
		p.observe(next)
	}
	if tasks := p.listTasks(); p.formatSuggestions() == "" || len(tasks) != 1 || tasks[0].IsReady || tasks[0].Count != 2 {
		t.Errorf("suggestions = %q, groups = %+v", p.formatSuggestions(), tasks)
	}
}

func TestMergeUnitesWhatTheOnlinePassSplit(t *testing.T) {
	const restart = "bounce the worker => $ systemctl restart worker"
	script := inSessions(restart, restart)
	// The same words for other commands elsewhere, until no feature of the task remembers it.
	for other := 'a'; other < 'u'; other++ {
		script += fmt.Sprintf("\n## %c 03-01\n%s · $ x%[1]ca · $ x%[1]cb · $ x%[1]cc · $ x%[1]cd", other, restart)
	}
	p := replayScript(t, script+"\n"+inSessions(restart, restart))
	split := p.listTasks()
	if len(split) != 2 || p.formatSuggestions() != "" {
		t.Fatalf("before: suggestions = %q, groups = %+v", p.formatSuggestions(), split)
	}
	m := matcher.New(p.storage)
	m.Merge()
	for _, g := range m.Flush() {
		if !g.IsDeleted && (g.Count != 4 || !g.IsReady) || g.IsDeleted && (g.ParentKey == g.Key || g.ParentKey != split[0].Key && g.ParentKey != split[1].Key) {
			t.Errorf("after: group = %+v", g)
		}
		delete(p.groups, g.Key)
	}
	if len(p.groups) > 0 {
		t.Errorf("not merged: %+v", p.groups)
	}
}

func TestTurnsListsRunsBeyondTheEvidence(t *testing.T) {
	const runs = 100
	p := replayScript(t, strings.Repeat("## app 03-01\ndeploy to staging\nyes => $ ./deploy.sh staging\nadd dark mode => edit a.go\n", runs))
	for _, g := range p.listTasks() {
		if g.Name == "deploy-staging" {
			if ids := matcher.New(p.storage).ListTurns(g.Key); g.Count != runs || len(g.Runs.All()) >= runs || len(ids) != 2*runs {
				t.Errorf("count = %d, runs = %d, turns = %d", g.Count, len(g.Runs.All()), len(ids))
			}
			return
		}
	}
	t.Fatalf("groups = %+v", p.listTasks())
}

// generateTurns returns a long history: the labelled ones over and over, with other words in most prompts.
func generateTurns(t testing.TB, length int) []turn.Turn {
	var base []turn.Turn
	for _, h := range readHistories(t) {
		base = append(base, listTurns(h)...)
	}
	slices.SortStableFunc(base, func(a, b turn.Turn) int { return a.Time.Compare(b.Time) })
	random := rand.New(rand.NewPCG(1, 1))
	vocabulary := rand.NewZipf(random, 1.1, 8, 20000)
	turns := make([]turn.Turn, length)
	for i := range turns {
		next := base[i%len(base)]
		next.ID, next.Session, next.Time = int64(i+1), fmt.Sprint(next.Project, next.Session, i/len(base)), time.Unix(int64(i)*60, 0)
		if random.IntN(4) > 0 {
			next.Prompt = ""
			for range 3 + random.IntN(12) {
				n := vocabulary.Uint64()
				next.Prompt += fmt.Sprintf("w%c%c%cx ", 'a'+n%26, 'a'+n/26%26, 'a'+n/676%26)
			}
		}
		turns[i] = next
	}
	return turns
}

type countingStorage struct {
	index.Memory
	rows int
}

func (s *countingStorage) Load(key int64) []byte        { s.rows++; return s.Memory.Load(key) }
func (s *countingStorage) Save(key int64, value []byte) { s.rows++; s.Memory.Save(key, value) }

func TestRowsTouchedByATurnDoNotGrowWithTheHistory(t *testing.T) {
	const sample = 200
	countRows := func(length int) int {
		turns, storage := generateTurns(t, length+sample), &countingStorage{Memory: index.Memory{}}
		observeInOneMatcher(storage, turns[:length]).Flush()
		storage.rows = 0
		for i := length; i < len(turns); i++ {
			observeInOneMatcher(storage, turns[i:i+1]).Flush()
		}
		return storage.rows / sample
	}
	if small, large := countRows(2000), countRows(12000); large > 70 || 3*large > 4*small {
		t.Errorf("rows a turn: %d after 2,000 turns, %d after 12,000", small, large)
	}
}

func observeInOneMatcher(storage index.Storage, turns []turn.Turn) *matcher.Matcher {
	m := matcher.New(storage)
	for _, next := range turns {
		m.Observe(matcher.Extract(next))
	}
	return m
}

func BenchmarkRebuild(b *testing.B) {
	for _, length := range []int{2000, 20000, 200000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			turns := generateTurns(b, length)
			var merging time.Duration
			for b.Loop() {
				m := observeInOneMatcher(index.Memory{}, turns)
				start := time.Now()
				m.Merge()
				merging += time.Since(start)
				m.Flush()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*length), "µs/turn")
			b.ReportMetric(merging.Seconds()*1000/float64(b.N), "ms/merge")
		})
	}
}

func FuzzObserve(f *testing.F) {
	f.Add("commit, then。push?", "git commit -am x", "`a b`")
	f.Add("/review-loop 배포해줘", "./deploy.sh é", "```\nmcp ")
	f.Fuzz(func(t *testing.T, prompt, target, body string) {
		p := newReplayer()
		for i := range int64(3) {
			calls := []turn.Call{{Tool: turn.Shell, Target: target}, {Tool: []turn.Tool{turn.Edit, turn.MCP, turn.Read}[len(body)%3], Target: target}}
			p.observe(turn.Turn{ID: i + 1, Session: fmt.Sprint(i), Prompt: prompt, Calls: calls})
		}
		for _, g := range p.listTasks() {
			if strings.Trim(g.Name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || strings.Trim(g.Name, "-") != g.Name {
				t.Errorf("name = %q", g.Name)
			}
			matcher.NewSkillIndex([]matcher.Skill{{Name: target, Description: prompt, Body: body}}).FindCovering(g.Signature)
		}
	})
}
