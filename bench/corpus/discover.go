package corpus

import (
	"fmt"
	"slices"

	"spotter/internal/app"
	"spotter/internal/discover"
	"spotter/internal/suggest"
)

// BuildDigest returns what `spotter discover --all --digest` prints after entries.
func BuildDigest(entries []Entry) (text string, err error) {
	err = runReplay(entries, skipPattern, func(r *replayedHistory) error {
		digest, err := r.application.BuildDigest(suggest.NewEmptyInventory(), "")
		text = digest.String()
		return err
	})
	return text, err
}

// ReplayWithProposals replays entries and then stores reply. It returns the suggestions of Replay that reply neither rejected nor
// extended, followed by the ready patterns that it created or extended, as they are after the last entry.
func ReplayWithProposals(entries []Entry, reply discover.Reply) (suggestions []Suggestion, skipped []app.SkippedProposal, err error) {
	err = runReplay(entries, skipPattern, func(r *replayedHistory) error {
		result, err := r.application.ImportProposals(suggest.NewEmptyInventory(), reply)
		if err != nil {
			return fmt.Errorf("import proposals: %w", err)
		}
		skipped = result.Skipped
		proposed := slices.DeleteFunc(result.Patterns, func(p app.Pattern) bool { return p.State != suggest.Ready })
		suggestions = slices.DeleteFunc(r.suggestions, func(s Suggestion) bool {
			// A pattern that no longer exists has an empty ID here, and its suggestion stands.
			current, _ := r.application.Store.GetPattern(s.ID)
			return slices.Contains(result.Rejected, current.ID) || slices.ContainsFunc(proposed, func(p app.Pattern) bool { return p.ID == current.ID })
		})
		for _, p := range proposed {
			suggestions = append(suggestions, r.newSuggestion(p.Entry.Pattern, entries[len(entries)-1].Name))
		}
		return nil
	})
	return suggestions, skipped, err
}
