package main

import (
	"time"

	"github.com/spf13/cobra"

	"spotter/internal/agents/headless"
	"spotter/internal/library/eval"
)

func newScoreCommand() *cobra.Command {
	flags := evalFlags{Budget: headless.Budget{Dollars: 10, Tokens: 10_000_000}, Timeout: 10 * time.Minute}
	var options eval.ScoreOptions
	cmd := &cobra.Command{
		Use:   "score NAME",
		Short: "Compare the agent's work with and without a skill, and the cost (spends tokens)",
		Long: "Have the real agent do your own past requests with and without a skill, in a temporary copy of this project,\n" +
			"and judge each pair of results in both orders. It shows the prompts and asks first.\n" +
			"The verdict is pass, fail or undecidable, and only pass exits 0.",
		Example: "  spotter score update-changelog\n  spotter score update-changelog --cases cases.txt --max-cost 5 --yes",
	}
	flags.register(cmd, func() eval.Method {
		options.CoverAllCases = !cmd.Flags().Changed("pairs")
		return options
	})
	cmd.Flags().IntVar(&options.PairCount, "pairs", 6, "the `number` of paired runs; with --cases, at least one for each prompt by default")
	return cmd
}
