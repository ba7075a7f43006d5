package eval

import (
	"math/bits"
	"strings"
	"testing"
)

// parseCaseResults parses notation such as "+1q -qq": a sign for ShouldTrigger, then one letter for each run.
func parseCaseResults(notation string) (cases []CaseResult) {
	outcomes := map[rune]TriggerOutcome{'1': TriggeredImmediately, '2': TriggeredAfterReads, 'q': NotTriggered, 'e': Errored, 'n': NotRun}
	for word := range strings.FieldsSeq(notation) {
		c := CaseResult{ShouldTrigger: word[0] == '+'}
		for _, letter := range word[1:] {
			c.Runs = append(c.Runs, Attempt{Outcome: outcomes[letter]})
		}
		c.Verdict = c.computeMajorityVerdict()
		cases = append(cases, c)
	}
	return cases
}

func TestVerifyVerdictRequiresMajorityPerCase(t *testing.T) {
	for notation, expected := range map[string]Verdict{
		"+111 -qqq":      Pass,
		"+12q -qq1":      Pass,
		"+22e -qqn":      Pass,
		"+1qq -qqq":      Fail,
		"+111 -q12":      Fail,
		"+eee -11e":      Fail,
		"+1ee -qqq":      Undecidable,
		"+1qe -qqq":      Undecidable,
		"+111 -eee":      Undecidable,
		"+111 -qqq -nnn": Undecidable,
		"+11eee":         Undecidable,
	} {
		if actual := computeVerifyVerdict(parseCaseResults(notation)); actual != expected {
			t.Errorf("%s: got %s, expected %s", notation, actual, expected)
		}
	}
}

func TestSummaryCountsAllCases(t *testing.T) {
	const expected = "triggered on 2 of 4 wordings (1 after a look around), and stayed quiet on 1 of 2 other prompts; no majority for 2 cases"
	if actual := summarizeCases(parseCaseResults("+112 +122 +qqq +1ee -qqq -nnn")); actual != expected {
		t.Errorf("got %s", actual)
	}
}

func TestRevisionMustFixACaseWithoutRegressions(t *testing.T) {
	before := Verification{Cases: parseCaseResults("+1 +q +q -q")}
	for after, expected := range map[string]bool{
		"+1 +1 +1 -q": true,
		"+1 +2 +q -q": true,
		"+1 +q +q -q": false,
		"+1 +e +e -q": false,
		"+1 +1 +1 -1": false,
		"+1 +1 +1 -n": false,
	} {
		if actual := (Verification{Cases: parseCaseResults(after)}).ImprovesOn(before); actual != expected {
			t.Errorf("%s: got %v", after, actual)
		}
	}
}

func TestPairOutcomeRequiresAgreementInBothOrders(t *testing.T) {
	for _, test := range []struct {
		one, other preference
		tokenRatio float64
		expected   PairOutcome
	}{
		{preferFirst, preferFirst, 9, Better},
		{preferSecond, preferSecond, 0.1, Worse},
		{preferFirst, preferSecond, 0.1, Inconsistent},
		{preferFirst, preferNeither, 1, Inconsistent},
		{preferNeither, preferNeither, 0.75, Cheaper},
		{preferNeither, preferNeither, 0.8, Same},
		{preferNeither, preferNeither, 1.3, Same},
		{preferNeither, preferNeither, 1.4, Costlier},
	} {
		if actual := classifyPair(test.one, test.other, test.tokenRatio); actual != test.expected {
			t.Errorf("%+v: got %s", test, actual)
		}
	}
}

func parsePairs(notation string) (pairs []Pair) {
	outcomes := map[rune]PairOutcome{'B': Better, 'c': Cheaper, '=': Same, 'd': Costlier, 'W': Worse, '?': Inconsistent, 'e': PairErrored, 'n': PairSkipped}
	for _, letter := range notation {
		pair := Pair{Outcome: outcomes[letter]}
		if letter == 'r' {
			pair = Pair{Outcome: Same, DeniedCallCount: 2}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func TestScoreVerdictRequiresMajorityMargin(t *testing.T) {
	for expected, notations := range map[Verdict]string{
		Pass:        "BBBBBB BBBBBW BBBB== BBBB?? BBcc== cccccc BBBBBe B",
		Fail:        "WWWWWW ====== dddddd BBBWWW WWW?ee BW==== rrr=== W",
		Undecidable: "BBBBWW BBB=== BBBBee BBnnnn eeeeee ?????? =====e rrrr== ?",
	} {
		for notation := range strings.FieldsSeq(notations) {
			if actual := computeScoreVerdict(parsePairs(notation)); actual != expected {
				t.Errorf("%s: got %s, expected %s", notation, actual, expected)
			}
		}
	}
}

func TestScoreFalsePassRateIsSevenIn64(t *testing.T) {
	passCount := 0
	for winMask := range uint(64) {
		winCount := bits.OnesCount(winMask)
		if computeScoreVerdict(parsePairs(strings.Repeat("B", winCount)+strings.Repeat("W", 6-winCount))) == Pass {
			passCount++
		}
	}
	if passCount != 7 {
		t.Errorf("%d passes", passCount)
	}
}
