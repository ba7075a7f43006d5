package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/display"
	"spotter/internal/library/eval"
	"spotter/internal/project"
	"spotter/internal/report"
)

// evalFlags are the flags that verify and score share. Field values that are set
// before register is called become the flag defaults.
type evalFlags struct {
	eval.Options
	assumeYes, asJSON, printCases bool
}

// register makes cmd run the method that getMethod returns after the flags are parsed.
func (f *evalFlags) register(cmd *cobra.Command, getMethod func() eval.Method) {
	cmd.Args, cmd.ValidArgsFunction = requireSkillName(cobra.ExactArgs(1)), completeSkills
	cmd.RunE = withApp(func(application *app.App, cmd *cobra.Command, args []string) (err error) {
		f.RequireCostLimit = cmd.Flags().Changed("max-cost")
		e := &eval.Evaluation{Options: f.Options, Method: getMethod(), Home: application.Home, Store: application.Store}
		if e.Location, err = project.LocateWorkingDir(); err != nil {
			return err
		}
		if e.Skill, err = findSkill(cmd, args[0]); err != nil {
			return err
		}
		if f.printCases {
			return addEvalHint(f.printCaseFile(cmd, e), e.Skill.Name)
		}
		return addEvalHint(f.runEvaluation(cmd, e), e.Skill.Name)
	})
	flags := cmd.Flags()
	flags.StringVar(&f.Agent, "agent", "", "the `agent` to run (default: the first that has the skill)")
	flags.StringVar(&f.Model, "model", "", "the `model` to use (default: your agent's)")
	flags.StringVar(&f.CaseFile, "cases", "", "take the prompts from this `file`, not from your history")
	flags.BoolVar(&f.printCases, "print-cases", false, "print the prompts as a case file, and send nothing")
	flags.Float64Var(&f.Budget.Dollars, "max-cost", f.Budget.Dollars, "the spending cap in `dollars`")
	flags.Int64Var(&f.Budget.Tokens, "max-tokens", f.Budget.Tokens, "the spending cap in `tokens`, cached ones included")
	flags.Float64SliceVar(&f.Price, "price", nil, "dollars for a million tokens, as `input,cached,output`, for an agent that reports no cost")
	flags.DurationVar(&f.Timeout, "timeout", f.Timeout, "the timeout for one run")
	flags.BoolVarP(&f.assumeYes, "yes", "y", false, "send without asking")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON, and all else to standard error")
	flags.Lookup("price").DefValue = ""
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(registry.ListNames(), cobra.ShellCompDirectiveNoFileComp))
}

func (f *evalFlags) printCaseFile(cmd *cobra.Command, e *eval.Evaluation) error {
	cases, err := e.LoadCases()
	if err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), cases)
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), display.EscapeText(eval.FormatCases(cases)))
	return err
}

// runEvaluation runs e, and turns its verdict into the exit status.
func (f *evalFlags) runEvaluation(cmd *cobra.Command, e *eval.Evaluation) error {
	printer := f.newPrinter(cmd)
	e.Observer = printer
	e.Confirm = func(action eval.Confirmation) bool {
		if action == eval.SaveDescription {
			return promptConfirmation(cmd, "Save it?")
		}
		return f.assumeYes || promptConfirmation(cmd, "Send them?")
	}
	outcome, err := e.Run(cmd.Context())
	printer.ClearStatus()
	if outcome != nil && f.asJSON {
		err = errors.Join(err, printJSON(cmd.OutOrStdout(), outcome))
	}
	if err == nil && outcome.Result().Verdict != eval.Pass {
		return errReported
	}
	return err
}

func (f *evalFlags) newPrinter(cmd *cobra.Command) *report.EvalPrinter {
	screen := newScreen(cmd)
	printer := &report.EvalPrinter{Writer: cmd.OutOrStdout(), Width: screen.Width}
	// A user who is prompted must see the plan, even if standard output is redirected.
	if f.asJSON || !f.assumeYes && isTerminal(cmd.InOrStdin()) && !isTerminal(printer.Writer) {
		printer.Writer = cmd.ErrOrStderr()
	}
	if screen.IsStyled && isTerminal(cmd.ErrOrStderr()) {
		printer.Status = cmd.ErrOrStderr()
	}
	return printer
}

func addEvalHint(err error, skillName string) error {
	if interrupted, ok := errors.AsType[*eval.InterruptedError](err); ok {
		return fmt.Errorf("%w, after spending %s", err, report.FormatUsage(interrupted.Usage))
	}
	switch _, isInvalid := errors.AsType[*eval.InvalidSkillError](err); {
	case isInvalid:
		return withHint(err, "`spotter skills lint "+skillName+"` lists its faults")
	case errors.Is(err, eval.ErrManualOnly):
		return withHint(err, "`spotter score "+skillName+"` measures what it does when you start it")
	case errors.Is(err, eval.ErrDangerous):
		return withHint(err, "`spotter skills explain "+skillName+"` shows its steps without running them")
	case errors.Is(err, eval.ErrNoCases):
		return withHint(err, `write a file with lines of "yes: PROMPT" and "no: PROMPT", and add --cases FILE`)
	case errors.Is(err, eval.ErrNoCost):
		return withHint(err, "add --price, or use --max-tokens")
	case errors.Is(err, eval.ErrNotApproved):
		return withHint(err, "add --yes to send without a question")
	}
	return err
}
