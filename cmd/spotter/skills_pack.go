package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/library/export"
	"spotter/internal/report"
)

func newSkillsPackCommand() *cobra.Command {
	var name, owner string
	var check, asJSON bool
	cmd := &cobra.Command{
		Use:     "pack DIR",
		Short:   "Make skills/… or plugins/NAME/skills/… installable, by writing its marketplace.json",
		Example: "  spotter skills pack ~/src/team-skills\n  spotter skills pack . --check",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			marketplace, err := export.ReadMarketplace(args[0], name, owner)
			if err == nil && !check {
				err = marketplace.Save()
			}
			if err != nil {
				return err
			}
			err = printReport(cmd, asJSON, marketplace, func(s report.Screen) { report.PrintMarketplace(s, marketplace, check) })
			if check && len(marketplace.Changes) > 0 {
				return withHint(fmt.Errorf("%s is out of date", marketplace.Path), "run the command without --check")
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the file is out of date")
	cmd.Flags().StringVar(&name, "name", "", "the marketplace's `name` (default: the one in the file, or the directory's)")
	cmd.Flags().StringVar(&owner, "owner", "", "the maintainer's `name`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
