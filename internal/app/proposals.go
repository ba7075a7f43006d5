package app

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"spotter/internal/agents/headless"
	"spotter/internal/catalog"
	"spotter/internal/discover"
	"spotter/internal/pattern"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/store"
)

// Discovery is the outcome of a model's replies.
type Discovery struct {
	// Patterns were created or extended.
	Patterns []Pattern `json:"patterns"`
	// Rejected holds the IDs of the patterns that returned to the watching state.
	Rejected []string          `json:"rejected"`
	Skipped  []SkippedProposal `json:"skipped"`
	Usage    headless.Usage    `json:"spent"`
	Now      time.Time         `json:"-"`

	validCount int
}

// SkippedProposal is a proposal or rejection that had no effect on what is suggested.
type SkippedProposal struct {
	Title  string `json:"title"`
	Reason string `json:"reason"`
}

// NewDiscovery returns an empty Discovery, whose lists encode as JSON arrays.
func NewDiscovery() Discovery {
	return Discovery{Patterns: []Pattern{}, Rejected: []string{}, Skipped: []SkippedProposal{}}
}

// IsInvalid reports whether the replies had entries, of which none was valid.
func (d Discovery) IsInvalid() bool { return d.validCount == 0 && len(d.Skipped) > 0 }

func (d *Discovery) addSkipped(title string, reason error) {
	d.Skipped = append(d.Skipped, SkippedProposal{discover.FormatUntrusted(title), reason.Error()})
}

func (d *Discovery) addDismissed(assertion Assertion, patternID string) {
	d.addSkipped(assertion.Name+assertion.Sentence, fmt.Errorf("it matches %s, which stays dismissed", patternID))
}

// ImportProposals stores the valid entries of reply. Unless all are invalid, the prompts of the last printed digest become read.
func (a *App) ImportProposals(inventory *suggest.Inventory, reply discover.Reply) (Discovery, error) {
	result := NewDiscovery()
	if err := a.storeReply(inventory, reply, "", &result); err != nil || result.IsInvalid() {
		return result, err
	}
	return result, a.markPrintedDigestRead()
}

// storeReply stores, in one transaction, the entries of reply that are valid for
// projectName, or for any project if that is empty. It adds their outcomes to result.
func (a *App) storeReply(inventory *suggest.Inventory, reply discover.Reply, projectName string, result *Discovery) error {
	// The user may have worked, or excluded a directory, while the model was reading.
	if err := a.loadSettings(); err != nil {
		return err
	}
	if err := a.Sync(); err != nil {
		return err
	}
	assertions, err := a.validateProposals(reply.Proposals, projectName, result)
	if err != nil {
		return fmt.Errorf("validate proposals: %w", err)
	}
	if assertions, err = a.skipDismissed(inventory, assertions, result); err != nil {
		return fmt.Errorf("compare proposals with dismissed patterns: %w", err)
	}
	rejectedIDs, err := a.validateRejections(reply.RejectedIDs, projectName, result)
	if err != nil || len(assertions)+len(rejectedIDs) == 0 {
		return err
	}
	stored, err := a.AssertPatterns(assertions, rejectedIDs)
	if err != nil {
		return fmt.Errorf("store proposals: %w", err)
	}
	result.Now, result.validCount = a.Now(), result.validCount+len(assertions)+len(rejectedIDs)
	for i, assertion := range assertions {
		entry, err := a.describePatternByID(inventory, stored[i].ID)
		if err != nil {
			return err
		}
		if entry.State == suggest.Dismissed {
			result.addDismissed(assertion, entry.ID)
		} else if !slices.ContainsFunc(result.Patterns, func(p Pattern) bool { return p.ID == entry.ID }) {
			result.Patterns = append(result.Patterns, newPattern(&entry))
		}
	}
	for _, id := range rejectedIDs {
		entry, err := a.describePatternByID(inventory, id)
		if err != nil {
			return err
		}
		if entry.State != suggest.Watching {
			result.addSkipped(id, fmt.Errorf("it stays %s, because your decision or a proposal outranks the rejection", entry.State))
		} else if !slices.Contains(result.Rejected, entry.ID) {
			result.Rejected = append(result.Rejected, entry.ID)
		}
	}
	return nil
}

// skipDismissed returns assertions without those whose turns are all runs of one dismissed task or rule, and adds
// these to result.Skipped. The kind of an assertion is ignored, so that another kind does not undo a dismissal.
func (a *App) skipDismissed(inventory *suggest.Inventory, assertions []Assertion, result *Discovery) ([]Assertion, error) {
	entries, err := suggest.ListEntries(a.Store, inventory, store.Filter{}, 0, a.Now())
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.State != suggest.Dismissed || entry.Kind != pattern.Task && entry.Kind != pattern.Rule {
			continue
		}
		memberIDs, err := catalog.ListPatternTurnIDs(a.Store, entry.Pattern)
		if err != nil {
			return nil, err
		}
		assertions = slices.DeleteFunc(assertions, func(assertion Assertion) bool {
			if slices.ContainsFunc(slices.Concat(assertion.Runs...), func(id int64) bool { return !slices.Contains(memberIDs, id) }) {
				return false
			}
			result.validCount++
			result.addDismissed(assertion, entry.ID)
			return true
		})
	}
	return assertions, nil
}

func (a *App) describePatternByID(inventory *suggest.Inventory, id string) (suggest.Entry, error) {
	p, err := a.Store.GetPattern(id)
	if err != nil {
		return suggest.Entry{}, err
	}
	return suggest.DescribePattern(a.Store, inventory, p, a.Now())
}

// validateProposals returns an Assertion for each valid one of proposals, and adds the others to result.Skipped.
func (a *App) validateProposals(proposals []discover.Proposal, projectName string, result *Discovery) (assertions []Assertion, err error) {
	promptIDs, err := a.Store.ListPromptIDs(projectName)
	if err != nil {
		return nil, err
	}
	slices.Sort(promptIDs)
	for _, proposal := range proposals {
		turns, err := a.Store.LoadTurns(proposal.ListTurnIDs()...)
		if err != nil {
			return nil, err
		}
		usableTurns := map[int64]turn.Turn{}
		for _, t := range turns {
			if _, isInScope := slices.BinarySearch(promptIDs, t.ID); isInScope {
				usableTurns[t.ID] = t
			}
		}
		if finding, err := proposal.Validate(usableTurns); err != nil {
			result.addSkipped(proposal.Title(), err)
		} else {
			assertions = append(assertions, Assertion{Source: pattern.AgentSource, Kind: finding.Kind, Runs: finding.Runs, Name: finding.Name, Sentence: finding.Sentence})
		}
	}
	return assertions, nil
}

// validateRejections returns those of ids that a model may reject, and adds the others to result.Skipped.
func (a *App) validateRejections(ids []string, projectName string, result *Discovery) (validIDs []string, err error) {
	for _, id := range ids {
		p, err := a.Store.GetPattern(id)
		switch {
		case err != nil && !errors.Is(err, store.ErrNoPattern):
			return nil, fmt.Errorf("validate rejections: %w", err)
		case err != nil || !p.Kind.IsEditable() || projectName != "" && p.Project != "" && p.Project != projectName:
			result.addSkipped(id, errors.New("the digest has no such pattern to reject"))
		case p.Decision != "":
			result.addSkipped(id, fmt.Errorf("it stays %s", p.Decision))
		default:
			validIDs = append(validIDs, p.ID)
		}
	}
	return validIDs, nil
}
