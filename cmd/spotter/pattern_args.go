package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/store"
)

// requirePatternID returns an error unless args has exactly one element, the pattern id.
func requirePatternID(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return withHint(fmt.Errorf("%s takes one pattern id, such as p1", cmd.Name()), getHint(store.ErrNoPattern))
	}
	return nil
}

// completePatterns completes a command's one argument with the ids of patterns.
func completePatterns(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	const maxWatchedCount, hintLength = 20, 50
	if len(args) == 0 {
		// Completion cannot display errors and must be fast, so it ignores errors and skips the daily maintenance.
		_ = withPreparedApp((*app.App).Sync, func(application *app.App, _ *cobra.Command, _ []string) error {
			patterns, err := application.Store.ListPatterns(store.Filter{}, maxWatchedCount)
			for _, p := range patterns {
				ids = append(ids, cobra.CompletionWithDesc(p.ID, display.FormatLine(cmp.Or(p.Name, p.DisplayText()), hintLength)))
			}
			return err
		})(cmd, args)
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
