package main

import (
	"time"

	"github.com/spf13/cobra"

	"spotter/internal/agents/headless"
	"spotter/internal/library/eval"
)

func newVerifyCommand() *cobra.Command {
	flags := evalFlags{Budget: headless.Budget{Dollars: 3, Tokens: 3_000_000}, Timeout: 3 * time.Minute}
	var options eval.VerifyOptions
	cmd := &cobra.Command{
		Use:   "verify NAME",
		Short: "Test whether a skill triggers when it should, and only then (spends tokens)",
		Long: "Send your own past prompts for a skill's task, and near misses from your other tasks, to the real agent,\n" +
			"and see whether it chooses the skill. The skill's steps are not executed. It shows the prompts and asks first.\n" +
			"The verdict is pass, fail or undecidable, and only pass exits 0.",
		Example: "  spotter verify update-changelog\n  spotter verify update-changelog --revise\n" +
			"  spotter verify update-changelog --print-cases > cases.txt\n  spotter verify update-changelog --cases cases.txt --yes",
	}
	flags.register(cmd, func() eval.Method { return options })
	cmd.Flags().IntVar(&options.RunsPerCase, "runs", 3, "how often each prompt is sent; an odd `number`")
	cmd.Flags().BoolVar(&options.Revise, "revise", false, "after a fail, ask for a better description, measure it, and suggest it")
	cmd.Flags().BoolVar(&options.Apply, "apply", false, "with --revise, save a better description without asking")
	return cmd
}
