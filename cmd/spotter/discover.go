package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/discover"
	"spotter/internal/project"
	"spotter/internal/report"
	"spotter/internal/suggest"
)

type discoverFlags struct {
	all, assumeYes, isDryRun, shouldPrintDigest, asJSON bool
	agent, proposalsFile                                string
}

func newDiscoverCommand() *cobra.Command {
	var f discoverFlags
	cmd := &cobra.Command{
		Use:     "discover",
		Short:   "Ask your agent to find the repeats that only their meaning reveals",
		Example: "  spotter discover\n  spotter discover --all --agent codex\n  spotter discover --digest > digest.txt\n  spotter discover --from proposals.json",
		Args:    cobra.NoArgs,
		RunE: withApp(func(application *app.App, cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("from") {
				return f.importProposals(application, cmd)
			}
			return f.runDiscovery(application, cmd)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "read all projects, not only this one")
	flags.StringVar(&f.agent, "agent", "", "the `agent` to run (default: the one that most of the prompts were typed to)")
	flags.BoolVarP(&f.assumeYes, "yes", "y", false, "send without asking")
	flags.BoolVar(&f.isDryRun, "dry-run", false, "say what would be sent, and send nothing")
	flags.BoolVar(&f.shouldPrintDigest, "digest", false, "print the text that the model gets, and send nothing")
	flags.StringVar(&f.proposalsFile, "from", "", "validate and store the proposals in this `file` (- for standard input)")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON, and all else to standard error")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "digest", "from")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "yes")
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(registry.ListNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (f discoverFlags) runDiscovery(application *app.App, cmd *cobra.Command) error {
	location, err := project.LocateWorkingDir()
	root, inventory := location.Root, suggest.NewInventory(location.Root)
	if f.all {
		root = ""
	} else if err != nil {
		return err
	}
	digest, err := application.BuildDigest(inventory, root)
	switch {
	case err != nil:
		return err
	case f.shouldPrintDigest:
		return f.printDigest(application, cmd, digest)
	case len(digest.Requests) == 0:
		return printReport(cmd, f.asJSON, app.NewDiscovery(), func(s report.Screen) { report.PrintNothingUnread(s, digest) })
	}
	if f.isDryRun {
		title, err := digest.FindRecipientTitle(f.agent)
		if err != nil {
			return err
		}
		return f.printPlan(cmd, digest, title)
	}
	agent, err := digest.SelectAgent(f.agent)
	if err != nil {
		return withHint(err, "give the output of `spotter discover --digest` to any model, and its reply to `spotter discover --from -`")
	}
	if err := f.printPlan(cmd, digest, agent.Title()); err != nil {
		return err
	}
	if !f.assumeYes && !promptConfirmation(cmd, "Send them?") {
		return withHint(errors.New("nothing was sent"), "add --yes to send without a question")
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Waiting for %s…\n", agent.Title())
	result, err := application.Discover(cmd.Context(), inventory, digest, agent)
	if err != nil && result.Usage.TotalTokens() > 0 {
		err = fmt.Errorf("%w, after spending %s", err, report.FormatUsage(result.Usage))
	}
	if err != nil && len(result.Patterns)+len(result.Rejected) == 0 {
		return err
	}
	return errors.Join(err, f.printResult(cmd, result))
}

func (f discoverFlags) printPlan(cmd *cobra.Command, digest app.Digest, agentTitle string) error {
	plan, screen := digest.Summarize(agentTitle), newScreen(cmd)
	if f.isDryRun && f.asJSON {
		return printJSON(screen, plan)
	}
	// A user who is prompted must see the plan, even if standard output is redirected.
	if f.asJSON || !f.assumeYes && !f.isDryRun && isTerminal(cmd.InOrStdin()) {
		screen = newErrorScreen(cmd)
	}
	report.PrintDiscoveryPlan(screen, plan)
	return nil
}

func (f discoverFlags) printDigest(application *app.App, cmd *cobra.Command, digest app.Digest) (err error) {
	switch {
	case f.asJSON:
		err = printJSON(cmd.OutOrStdout(), map[string]any{"requests": append([]string{}, digest.Requests...), "tokens": digest.EstimateTokens()})
	case len(digest.Requests) == 0:
		report.PrintNothingUnread(newErrorScreen(cmd), digest)
	default:
		_, err = fmt.Fprint(cmd.OutOrStdout(), digest)
	}
	if err != nil {
		return fmt.Errorf("print digest: %w", err)
	}
	return application.RecordPrintedDigest(digest)
}

func (f discoverFlags) importProposals(application *app.App, cmd *cobra.Command) error {
	source := cmd.InOrStdin()
	if f.proposalsFile != "-" {
		file, err := os.Open(f.proposalsFile)
		if err != nil {
			return fmt.Errorf("read proposals: %w", err)
		}
		defer file.Close()
		source = file
	}
	reply, err := discover.ReadReply(source)
	if err != nil {
		return withHint(err, "nothing was changed; `spotter discover --digest` prints the expected format")
	}
	result, err := application.ImportProposals(suggest.NewInventory(getProjectRoot()), reply)
	if err != nil {
		return err
	}
	return f.printResult(cmd, result)
}

func (f discoverFlags) printResult(cmd *cobra.Command, result app.Discovery) error {
	err := printReport(cmd, f.asJSON, result, func(s report.Screen) { report.PrintDiscovery(s, result) })
	if err == nil && result.IsInvalid() {
		return errors.New("no proposal is valid, so nothing was changed")
	}
	return err
}
