package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// configureHelp makes the help of root and its subcommands fit the terminal.
func configureHelp(root *cobra.Command) {
	printDefaultHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		// pflag appends "[=true|false]" to each flag whose value has the method IsBoolFlag, which the wrapper hides.
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = struct{ pflag.Value }{flag.Value}
			}
		})
		var help strings.Builder
		screen := newScreen(cmd)
		cmd.SetOut(&help)
		printDefaultHelp(cmd, args)
		screen.PrintLine("%s", strings.TrimSuffix(help.String(), "\n"))
	})
}
