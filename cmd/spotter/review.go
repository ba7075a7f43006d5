package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/review"
	"spotter/internal/suggest"
	"spotter/store"
)

func newReviewCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:     "review",
		Short:   "Go through the ready patterns on a full screen: correct, save, snooze or dismiss each",
		Example: "  spotter review\n  spotter review --all",
		Args:    cobra.NoArgs,
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			location := getLocation() // without a working directory, all projects are reviewed
			filter := store.Filter{Project: location.Root}
			if all {
				filter.Project = ""
			}
			status, err := application.LoadStatus(suggest.NewInventory(location.Root), filter)
			if err != nil {
				return err
			}
			ready := slices.DeleteFunc(slices.Clone(status.Patterns), func(p app.Pattern) bool { return p.State != suggest.Ready })
			out := cmd.OutOrStdout()
			switch {
			case asJSON:
				return printJSON(out, map[string]any{"patterns": ready})
			case len(ready) == 0:
				fmt.Fprintln(out, "Nothing is ready for review. `spotter status --all` lists all patterns.")
				return nil
			case !isTerminal(cmd.InOrStdin()) || !isTerminal(out) || os.Getenv("TERM") == "dumb":
				for i, p := range ready {
					fmt.Fprintf(out, "%s (%d of %d)  %s\n", p.ID, i+1, len(ready), suggest.FormatEvidence(p.Entry.Pattern))
				}
				printWarning(cmd, errors.New("there is no terminal to ask on; use draft, rule, snooze or dismiss with an id"))
				return nil
			}
			results, err := review.Run(cmd.Context(), application, location, ready, status.Patterns, cmd.InOrStdin(), out)
			for _, result := range results {
				fmt.Fprintln(out, display.EscapeText(result))
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "review the patterns of all projects")
	cmd.Flags().BoolVar(&asJSON, "json", false, "list the patterns as JSON, and ask nothing")
	return cmd
}
