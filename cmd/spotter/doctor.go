package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/report"
	"spotter/internal/setup"
)

func newDoctorCommand() *cobra.Command {
	var asJSON, repair bool
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the agents' hooks, the executables and the store, and print a fix for each fault",
		Example: "  spotter doctor\n  spotter doctor --json\n  spotter doctor --repair",
		Args:    cobra.NoArgs,
		RunE: withHome(func(home config.Home, cmd *cobra.Command, _ []string) error {
			if repair {
				if err := repairStore(home, cmd, asJSON); err != nil {
					return err
				}
			}
			health := setup.CheckHealth(home, getBuildVersion(), registry.ListAgents(), time.Now())
			err := printReport(cmd, asJSON, health, func(s report.Screen) { report.PrintHealth(s, health) })
			// After a repair, the exit status is that of the repair.
			if err == nil && !health.IsHealthy && !repair {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&repair, "repair", false, "rebuild a corrupt store from what is readable and from the agents' logs")
	return cmd
}

// repairStore repairs the store and prints the result, to standard error if asJSON is set.
func repairStore(home config.Home, cmd *cobra.Command, asJSON bool) error {
	out := cmd.OutOrStdout()
	if asJSON {
		out = cmd.ErrOrStderr()
	}
	result, err := app.Repair(cmd.Context(), home, func(warning error) { printWarning(cmd, warning) })
	switch {
	case err != nil:
		return err
	case result.WasCorrupt:
		newScreenFor(out).PrintLine("Repaired the store: kept %s, and imported %d from your agents' logs.\n",
			display.FormatCount(result.KeptCount, "turn"), result.ImportedCount)
	default:
		fmt.Fprint(out, "The store is intact; there is nothing to repair.\n\n")
	}
	return nil
}
