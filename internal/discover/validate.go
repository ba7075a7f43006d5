package discover

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"spotter/internal/display"
	"spotter/internal/pattern"
	"spotter/internal/skill"
	"spotter/internal/skill/instructions"
	"spotter/internal/turn"
	"spotter/redact"
)

const (
	maxSentenceLength          = 400
	minPartCount, maxPartCount = 2, 4
	// maxQuotedLength limits a model's text in a message.
	maxQuotedLength = 60
)

// Finding is a valid proposal.
type Finding struct {
	Kind           pattern.Kind
	Name, Sentence string
	// Runs holds the turn IDs of each run, oldest run first. Only a workflow's run has several.
	Runs [][]int64
}

// ListTurnIDs returns every turn ID that p refers to, whether or not it exists.
func (p Proposal) ListTurnIDs() (ids []int64) {
	for _, reference := range slices.Concat(p.Turns, slices.Concat(p.Runs...)) {
		ids = append(ids, reference.parseID())
	}
	return ids
}

// Title returns the text that best identifies p. It is not validated.
func (p Proposal) Title() string { return cmp.Or(p.Name, p.Sentence, p.Kind) }

// FormatUntrusted redacts, truncates and escapes a model's text for a message.
func FormatUntrusted(text string) string {
	return display.FormatLine(redact.Text(text), maxQuotedLength)
}

// Validate returns the Finding for p, or the reason that p must not be stored. turns
// holds the turns that a proposal may use; a reference to any other invalidates p.
func (p Proposal) Validate(turns map[int64]turn.Turn) (finding Finding, err error) {
	finding.Kind = pattern.Kind(strings.ToLower(strings.TrimSpace(p.Kind)))
	switch finding.Kind {
	case pattern.Task, pattern.Workflow:
		finding.Name, err = normalizeName(p.Name)
	case pattern.Rule:
		finding.Sentence, err = normalizeSentence(p.Sentence)
	default:
		err = fmt.Errorf("the kind %q is not skill, workflow or rule", FormatUntrusted(p.Kind))
	}
	if err != nil {
		return finding, err
	}
	runs, err := p.resolveRuns(finding.Kind, turns)
	if err != nil {
		return finding, err
	}
	for _, run := range runs {
		var ids []int64
		for _, t := range run {
			ids = append(ids, t.ID)
		}
		finding.Runs = append(finding.Runs, ids)
	}
	return finding, checkThresholds(finding.Kind, runs)
}

func normalizeName(name string) (string, error) {
	if name == "" {
		return "", nil // The matcher derives one.
	}
	if redact.Text(name) != name {
		return "", errors.New("the name contains a secret")
	}
	name = skill.Slugify(name)
	return name, skill.ValidateName(name)
}

func normalizeSentence(sentence string) (string, error) {
	sentence = strings.Join(strings.Fields(redact.Text(sentence)), " ")
	if length := utf8.RuneCountInString(sentence); length > maxSentenceLength {
		return "", fmt.Errorf("the sentence has %d characters, and the limit is %d", length, maxSentenceLength)
	}
	if strings.ContainsFunc(sentence, isInvisible) {
		return "", errors.New("the sentence contains a control character")
	}
	_, err := instructions.FormatRule(sentence)
	return sentence, err
}

// isInvisible reports whether r could hide text from the user who approves a rule. Some scripts need the two joiners.
func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf) && !unicode.Is(unicode.Join_Control, r)
}

// resolveRuns returns the runs of p, oldest first. It omits a run that shares a turn with an earlier one.
func (p Proposal) resolveRuns(kind pattern.Kind, turns map[int64]turn.Turn) (runs [][]turn.Turn, err error) {
	references := p.Runs
	if kind != pattern.Workflow {
		references = slices.Collect(slices.Chunk(slices.Concat(p.Turns, slices.Concat(p.Runs...)), 1))
	}
	isUsed := map[int64]bool{}
	for _, runReferences := range references {
		var run []turn.Turn
		isDisjoint := true
		for _, reference := range runReferences {
			t, ok := turns[reference.parseID()]
			if !ok {
				return nil, fmt.Errorf("there is no turn %q", FormatUntrusted(string(reference)))
			}
			run, isDisjoint, isUsed[t.ID] = append(run, t), isDisjoint && !isUsed[t.ID], true
		}
		if slices.SortFunc(run, compareTurns); isDisjoint && (kind != pattern.Workflow || isWorkflowRun(run)) {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b []turn.Turn) int { return compareTurns(a[len(a)-1], b[len(b)-1]) })
	// A draft aligns runs part by part, so runs of one length are preferred if they suffice.
	if aligned := selectCommonLength(runs); checkThresholds(kind, aligned) == nil {
		return aligned, nil
	}
	return runs, nil
}

func compareTurns(a, b turn.Turn) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }

func isWorkflowRun(run []turn.Turn) bool {
	return len(run) >= minPartCount && len(run) <= maxPartCount && !slices.ContainsFunc(run, func(t turn.Turn) bool { return t.Session != run[0].Session })
}

// selectCommonLength returns the runs of the most frequent length.
func selectCommonLength(runs [][]turn.Turn) [][]turn.Turn {
	var counts [maxPartCount + 1]int
	for _, run := range runs {
		counts[len(run)]++
	}
	commonLength := slices.Index(counts[:], slices.Max(counts[:]))
	return slices.DeleteFunc(slices.Clone(runs), func(run []turn.Turn) bool { return len(run) != commonLength })
}

// checkThresholds returns an error unless some window of runs has the run and session counts that a local pattern needs.
func checkThresholds(kind pattern.Kind, runs [][]turn.Turn) error {
	getTime := func(index int) time.Time { return runs[index][len(runs[index])-1].Time }
	runCounts, first := map[string]int{}, 0 // by session, within the window
	for last, run := range runs {
		runCounts[run[0].Session]++
		for ; getTime(last).Sub(getTime(first)) > pattern.RecurrenceWindow; first++ {
			session := runs[first][0].Session
			if runCounts[session]--; runCounts[session] == 0 {
				delete(runCounts, session)
			}
		}
		if last-first+1 >= pattern.MinRunCount && len(runCounts) >= kind.MinSessionCount() {
			return nil
		}
	}
	requirement := fmt.Sprintf("a %s needs %d runs in %d sessions within %d days", kind, pattern.MinRunCount, kind.MinSessionCount(), pattern.RecurrenceWindow/(24*time.Hour))
	if kind == pattern.Workflow {
		requirement += fmt.Sprintf(", each of %d to %d turns from one session", minPartCount, maxPartCount)
	}
	return errors.New(requirement)
}
