package matcher_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher"
)

const day = 24 * time.Hour

var otherWork = []string{
	"Speed up the image upload", "add pagination to the orders endpoint", "Fix the crash when the cart is empty",
	"can you rename the billing module to invoicing", "Migrate the settings screen to the new router",
}

// ruleHistory replays prompts without tool calls.
type ruleHistory struct {
	*replayer
	last turn.Turn
}

func newRuleHistory() *ruleHistory {
	return &ruleHistory{newReplayer(), turn.Turn{Time: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}}
}

// send observes each prompt a day after the last, in a new session and project unless modify changes them.
// In a prompt, {} stands for a request for other work, and ⏎ for a line break.
func (h *ruleHistory) send(modify func(*turn.Turn), prompts ...string) *ruleHistory {
	for _, prompt := range prompts {
		id := h.last.ID + 1
		h.last = turn.Turn{
			ID: id, Session: fmt.Sprint("s", id), Project: fmt.Sprint("/p", id), Time: h.last.Time.Add(day),
			Prompt: strings.NewReplacer("{}", otherWork[int(id)%len(otherWork)], "⏎", "\n").Replace(prompt),
		}
		if modify != nil {
			modify(&h.last)
		}
		h.observe(h.last)
	}
	return h
}

func (h *ruleHistory) listRules() []pattern.Group {
	var rules []pattern.Group
	for _, g := range h.groups {
		if g.Kind == pattern.Rule {
			rules = append(rules, g)
		}
	}
	return rules
}

func (h *ruleHistory) requireOneReady(t *testing.T) pattern.Group {
	t.Helper()
	ready := h.listReadyRules()
	if len(ready) != 1 {
		t.Fatalf("%d rules are ready, expected 1: %+v", len(ready), h.listRules())
	}
	return ready[0]
}

func TestRuleIsReadyAtItsThirdMentionAndNotBefore(t *testing.T) {
	var failures []string
	blocks := readPrompts(t, "triples-rules")
	for _, prompts := range blocks {
		h := newRuleHistory().send(nil, prompts[:2]...)
		if len(h.listReadyRules()) > 0 {
			t.Errorf("%q is ready after two mentions", prompts)
		}
		if ready := h.send(nil, prompts[2]).listReadyRules(); len(ready) != 1 {
			failures = append(failures, fmt.Sprintf("%q: %d rules are ready", prompts, len(ready)))
		}
	}
	assertShare(t, failures, len(blocks), 0.88)
}

func TestRuleIsFoundHoweverItIsTyped(t *testing.T) {
	const prompt = "Fix the login page and don't use npm\nthanks"
	for _, typed := range []string{
		strings.ToUpper(prompt), strings.ReplaceAll(prompt, "\n", "\r\n\r\n"), strings.ReplaceAll(prompt, "'", "’"),
		strings.ReplaceAll(prompt, "npm", "ｎｐｍ"), strings.ReplaceAll(prompt, " ", "\u00a0"), strings.ReplaceAll(prompt, " ", "  "), "\ufeff" + prompt,
	} {
		if ready := newRuleHistory().send(nil, "never use npm", "{}. No npm.", typed).listReadyRules(); len(ready) != 1 {
			t.Errorf("%q gives %d rules", typed, len(ready))
		}
	}
}

func TestLookalikesAreNoRule(t *testing.T) {
	var failures []string
	blocks := readPrompts(t, "triples-lookalikes")
	for _, prompts := range blocks {
		if ready := newRuleHistory().send(nil, prompts...).listReadyRules(); len(ready) > 0 {
			failures = append(failures, fmt.Sprintf("%q gave the rule %q", prompts, ready[0].Sentence))
		}
	}
	assertShare(t, failures, len(blocks), 0.98)
}

const pnpm = "{}. Use pnpm, not npm."

func TestRuleNeedsThreeSessions(t *testing.T) {
	h := newRuleHistory().send(func(t *turn.Turn) { t.Session = fmt.Sprint(t.ID % 2) }, pnpm, pnpm, pnpm, pnpm)
	if len(h.listReadyRules()) > 0 {
		t.Fatal("ready after two sessions")
	}
	if g := h.send(nil, pnpm).requireOneReady(t); g.Count != 5 || g.SessionCount != 3 || len(g.Runs.All()) != 5 {
		t.Errorf("got %+v", g)
	}
}

func TestRuleNeedsThreeMentionsWithin30Days(t *testing.T) {
	h := newRuleHistory().send(func(t *turn.Turn) { t.Time = t.Time.Add(15 * day) }, pnpm, pnpm, pnpm)
	if len(h.listReadyRules()) > 0 {
		t.Fatal("ready over 32 days")
	}
	h.send(nil, pnpm).requireOneReady(t)
}

func TestOlderTurnThatArrivesLateCounts(t *testing.T) {
	h := newRuleHistory().send(nil, pnpm, pnpm).send(func(t *turn.Turn) { t.Time = t.Time.Add(-9 * day) }, pnpm)
	if g := h.requireOneReady(t); g.Runs.All()[0].Parts[0][0] != 3 {
		t.Errorf("runs are not oldest first: %+v", g.Runs.All())
	}
}

func TestRuleIsWatchedFromItsSecondMention(t *testing.T) {
	if groups := newRuleHistory().send(nil, pnpm, pnpm).listRules(); len(groups) != 1 {
		t.Errorf("got %+v", groups)
	}
}

func TestStepOfATaskIsNotEvenWatched(t *testing.T) {
	for _, task := range []string{"update the changelog for 1.2", "update the changelog and tag the release", "commit and push"} {
		if groups := newRuleHistory().send(nil, task, task, task, task).listRules(); len(groups) > 0 {
			t.Errorf("%q gave %+v", task, groups)
		}
	}
}

func TestTurnCountsOnce(t *testing.T) {
	h := newRuleHistory().send(nil, pnpm, pnpm, "Use pnpm! Always use pnpm.")
	h.apply(func(m *matcher.Matcher) { m.Observe(matcher.Extract(h.last)) })
	if g := h.requireOneReady(t); g.Count != 3 {
		t.Errorf("counted %d times", g.Count)
	}
}

func TestRuleBelongsToItsProjectUntilMentionedInAnother(t *testing.T) {
	h := newRuleHistory().send(func(t *turn.Turn) { t.Project = "/shop" }, pnpm, pnpm, pnpm)
	if got := h.requireOneReady(t).Project; got != "/shop" {
		t.Errorf("project %q, expected /shop", got)
	}
	if got := h.send(nil, pnpm).requireOneReady(t).Project; got != "" {
		t.Errorf("project %q, expected none", got)
	}
}

func (h *ruleHistory) formatSentences() string {
	var all []string
	for _, g := range h.listReadyRules() {
		all = append(all, fmt.Sprint(g.Count, " ", g.Sentence))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestSentenceComesFromAnOrderRatherThanAComplaint(t *testing.T) {
	h := newRuleHistory().send(nil, "{}, and use uv not pip", "why did you use pip again? use uv", "{}. Use uv, not pip.")
	if got, expected := h.formatSentences(), "3 Use uv, not pip."; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestOppositeRulesStayApart(t *testing.T) {
	h := newRuleHistory().send(nil, slices.Repeat([]string{"{}. Use lodash.", "{}. Never use lodash."}, 3)...)
	h.apply((*matcher.Matcher).Merge)
	if got, expected := h.formatSentences(), "3 Never use lodash. 3 Use lodash."; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestTwoClearRulesInOnePromptAreTwoRules(t *testing.T) {
	h := newRuleHistory().send(nil, slices.Repeat([]string{"{}. Use pnpm. Don't use emojis."}, 3)...)
	if got, expected := h.formatSentences(), "3 Don't use emojis. 3 Use pnpm."; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestBlockOfInstructionsIsOneSuggestionUntilAPartStandsAlone(t *testing.T) {
	parts := []string{"Always work in small increments.", "Never leave debug print statements in committed code."}
	h := newRuleHistory().send(nil, slices.Repeat([]string{"{}. " + strings.Join(parts, " ")}, 3)...)
	// Either part may stand for the block.
	parent := h.requireOneReady(t)
	child := slices.DeleteFunc(parts, func(part string) bool { return part == parent.Sentence })[0]
	if got := len(h.send(nil, "{}. "+child, "{}. "+child).listReadyRules()); got != 2 {
		t.Errorf("%d rules are ready, expected 2", got)
	}
}

func TestBridgingStatementUnitesTwoRules(t *testing.T) {
	h := newRuleHistory().send(nil, "never use npm", "always use pnpm", "use pnpm, not npm")
	rules := h.listRules()
	if len(rules) != 1 {
		t.Fatalf("rules = %+v, expected one", rules)
	}
	h.apply(func(m *matcher.Matcher) {
		if turns := m.ListTurns(rules[0].Key); !slices.Equal(turns, []int64{1, 2, 3}) {
			t.Errorf("turns %v", turns)
		}
	})
}

func TestLongHistoryNeitherHidesARuleNorSlowsATurn(t *testing.T) {
	h := newRuleHistory().send(nil, "never use jquery in tests")
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return strings.Map(func(rune) rune { return 'a' + random.Int32N(26) }, "12345678") }
	h.apply(func(m *matcher.Matcher) {
		for id := range int64(5000) {
			m.Observe(matcher.Extract(turn.Turn{ID: 100 + id, Session: fmt.Sprint(id), Time: h.last.Time, Prompt: "don't test " + word() + " " + word()}))
		}
	})
	h.send(nil, "no jquery in the tests", "don't use jquery in tests").requireOneReady(t)
	storage := &countingStorage{Memory: h.storage}
	m := matcher.New(storage)
	m.Observe(matcher.Extract(turn.Turn{ID: 9999, Time: h.last.Time, Prompt: "don't test the parser"}))
	if m.Flush(); storage.rows > 70 {
		t.Errorf("a turn touched %d records", storage.rows)
	}
}

// checkSentences sends a prompt three times, and checks whatever rules come of it.
func checkSentences(t *testing.T, prompt string) {
	for _, g := range newRuleHistory().send(nil, prompt, prompt, prompt).listRules() {
		if g.IsDeleted {
			continue
		}
		if g.Sentence == "" || !utf8.ValidString(g.Sentence) || strings.Contains(g.Sentence, "\n") {
			t.Errorf("%q gives the sentence %q", prompt, g.Sentence)
		}
		if !matcher.ParseInstructions("- " + g.Sentence).Covers(g) {
			t.Errorf("%q gives %q, which does not state it", prompt, g.Sentence)
		}
	}
}

func TestAnyOrderOfWordsGivesAUsableSentence(t *testing.T) {
	words := strings.Fields(strings.Join(slices.Concat(readPrompts(t, "triples-rules")...), " "))
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var prompt []string
		for range 1 + random.IntN(4) {
			at := random.IntN(len(words) - 3)
			prompt = append(prompt, words[at:at+1+random.IntN(3)]...)
		}
		checkSentences(t, strings.Join(prompt, " "))
	}
}

func FuzzPrompt(f *testing.F) {
	for _, prompts := range readPrompts(f, "triples-rules") {
		f.Add(prompts[2])
	}
	f.Fuzz(checkSentences)
}

func TestOrdersWithOneSubjectAreOneRule(t *testing.T) {
	for _, c := range []struct {
		prompts  []string
		expected string
	}{
		{[]string{"{}. Make sure nothing else breaks.", "did you check for regressions?", "{}. Check for side effects."}, "Check each change for regressions and for other places that it affects."},
		{[]string{"{}. Don't over-engineer it.", "{}. Keep it simple.", "{}. Go with the simplest solution."}, "Choose the simplest solution that works, and don't over-engineer."},
		{[]string{"{}. Run ktlint before you commit.", "{}. Run ktlint before committing.", "always run ktlint before you commit"}, "ktlint"},
		{[]string{"use httpie to call the health endpoint", "check the redirect headers using httpie", "{}. Use httpie.", "can you use httpie for a quick login attempt?"}, "httpie"},
	} {
		h := newRuleHistory().send(nil, c.prompts...)
		if rules := h.listRules(); len(rules) != 1 || !rules[0].IsReady || !strings.Contains(rules[0].Sentence, c.expected) {
			t.Errorf("%q gave %+v, expected one ready rule with %q", c.prompts, rules, c.expected)
		}
	}
}

func TestReportsAboutAToolAreNoRule(t *testing.T) {
	h := newRuleHistory().send(nil, "using podman hangs after the second build", "the volume is empty when I use podman",
		"we get a permission error while using podman", "customers who use podman see a blank dashboard", "why is startup slow when using podman?")
	if ready := h.listReadyRules(); len(ready) > 0 {
		t.Errorf("ready rules = %+v, expected none", ready)
	}
}
