package discover

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"spotter/internal/pattern"
	"spotter/internal/turn"
)

var startTime = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// newTurn returns a turn that starts id minutes after startTime.
func newTurn(id int, session, prompt string, commands ...string) turn.Turn {
	t := turn.Turn{ID: int64(id), Agent: "claude", Session: session, Project: "/src/shop", Time: startTime.Add(time.Duration(id) * time.Minute), Prompt: prompt}
	for _, command := range commands {
		t.Calls = append(t.Calls, turn.Call{Tool: turn.Shell, Target: command})
	}
	return t
}

func buildEntries(turns ...turn.Turn) (entries []Entry) {
	for _, t := range turns {
		if entry, ok := NewEntry(t); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

// generateEntries returns count distinct prompts of 40 words each, five in a session.
func generateEntries(count int, words []string, separator string) (entries []Entry) {
	random := rand.New(rand.NewPCG(1, 2))
	for id := 1; id <= count; id++ {
		prompt := make([]string, 40)
		for i := range prompt {
			prompt[i] = words[random.IntN(len(words))]
		}
		entries = append(entries, Entry{
			ID: int64(id), Session: fmt.Sprint(id / 5), Time: startTime.Add(time.Duration(id) * time.Hour),
			text: strings.Join(prompt, separator), steps: []string{"git commit", "gh pr create"}, duplicateKey: int64(id),
		})
	}
	return entries
}

var englishWords = strings.Fields("move the invoice export into a queue and rename its handler before we ship")

func TestDigestListsPromptsBySessionWithMainSteps(t *testing.T) {
	digest := BuildDigest(History{Unread: buildEntries(
		newTurn(1, "a", "please publish the branch and open a pull request", "git status", "go test ./...", "git push -u origin fix", "gh pr create --fill"),
		newTurn(2, "b", "why is the cart empty?"),
		newTurn(3, "a", "/clear"),
		newTurn(4, "a", "ok"),
		newTurn(5, "a", "", "make deploy"),
		newTurn(6, "a", "compare @/etc/hosts with\n@../other/notes.md"),
		newTurn(7, "b", "Open a pull request and publish the branch", "git push"),
		newTurn(8, "b", "don't publish the branch and open a pull request"),
	)})
	const expected = `
# 2026-03-02
t1 please publish the branch and open a pull request | git push, gh pr create
t6 compare /etc/hosts with ../other/notes.md

t2 why is the cart empty?
t7 =t1
t8 don't publish the branch and open a pull request

End of the digest. Reply with the JSON.
`
	if _, actual, _ := strings.Cut(digest.Requests[0], "\nPROMPTS\n"); actual != expected || len(digest.Entries) != 5 {
		t.Errorf("%d entries, prompts:\n%s", len(digest.Entries), actual)
	}
}

func TestDigestKeepsEveryPromptWithinBudget(t *testing.T) {
	for name, entries := range map[string][]Entry{
		"short":   generateEntries(30, englishWords, " "),
		"english": generateEntries(1000, englishWords, " "),
		"chinese": generateEntries(1000, strings.Fields("修改 订单 导出 队列 测试 发布"), ""),
	} {
		patterns := make([]KnownPattern, 500)
		for i := range patterns {
			patterns[i] = KnownPattern{ID: fmt.Sprint("p", i), Kind: pattern.Task, State: "ready", Title: "export-invoices", Runs: [][]int64{{1}, {2}, {3}}}
		}
		digest := BuildDigest(History{Unread: entries, Patterns: patterns})
		if tokenCount := digest.EstimateTokens(); len(digest.Requests) != 1 || tokenCount > ComputeBudget(len(entries)) || tokenCount > 25_000 {
			t.Fatalf("%s: %d tokens in %d requests", name, tokenCount, len(digest.Requests))
		}
		if lineCount := strings.Count(digest.Requests[0], "\nt"); lineCount != len(entries) || !utf8.ValidString(digest.Requests[0]) {
			t.Errorf("%s: %d lines for %d prompts, or invalid UTF-8", name, lineCount, len(entries))
		}
	}
}

func TestDigestIsSplitOnlyIfCondensingIsNotEnough(t *testing.T) {
	distinct := generateEntries(8000, englishWords, " ")
	digest := BuildDigest(History{Unread: distinct})
	for _, request := range digest.Requests {
		if tokenCount := EstimateTokens(request); tokenCount > MaxRequestTokens || !strings.Contains(request, "REPLY with") {
			t.Errorf("a request has %d tokens, or no instructions", tokenCount)
		}
	}
	if len(digest.Requests) != 2 || len(digest.Entries) != len(distinct) {
		t.Errorf("distinct prompts: %d requests, %d entries", len(digest.Requests), len(digest.Entries))
	}
	for i := range distinct {
		distinct[i].duplicateKey = int64(i%200 + 1)
	}
	if requestCount := len(BuildDigest(History{Unread: distinct}).Requests); requestCount != 1 {
		t.Errorf("near-duplicates: %d requests", requestCount)
	}
}

func TestSummaryPrefersEarlierPromptsThatResembleUnreadOnes(t *testing.T) {
	earlier := buildEntries(newTurn(1, "a", "rotate the staging certificates"), newTurn(2, "b", "rotate staging certificates please"))
	for _, entry := range generateEntries(400, englishWords, " ") {
		entry.ID += 10
		earlier = append(earlier, entry)
	}
	digest := BuildDigest(History{Unread: buildEntries(newTurn(900, "c", "the certificates expire on Friday, renew them")), Earlier: earlier})
	if !strings.Contains(digest.Requests[0], "be used)\nt1 t2 rotate the staging certificates\n") || len(digest.Entries) > 40 {
		t.Errorf("%d entries in:\n%s", len(digest.Entries), digest.Requests[0])
	}
	if requests := BuildDigest(History{Earlier: earlier}).Requests; len(requests) != 0 {
		t.Errorf("%d requests without an unread prompt", len(requests))
	}
}

func TestTruncationKeepsATrailingInstruction(t *testing.T) {
	text := "Move the export into a queue " + strings.Repeat("and then some more ", 30) + "but ask me first"
	if actual := truncateMiddle(text, 10); actual != "Move the export into a queue…but ask me first" {
		t.Errorf("truncated to %q", actual)
	}
}
