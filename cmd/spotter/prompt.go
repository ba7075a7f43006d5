package main

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// promptChoice prompts until the user enters one of choices or its first letter.
// It returns the last choice on EOF or cancellation.
func promptChoice(cmd *cobra.Command, choices ...string) string {
	labels := make([]string, len(choices))
	for i, choice := range choices {
		labels[i] = "[" + choice[:1] + "]" + choice[1:]
	}
	for {
		answer, ok := promptLine(cmd, "\n"+strings.Join(labels, "  ")+" > ")
		if !ok {
			return choices[len(choices)-1]
		}
		for _, choice := range choices {
			if answer == choice || answer == choice[:1] {
				return choice
			}
		}
	}
}

// promptLine prints question and reads one line, trimmed and in lower case. ok is false after Ctrl-C or EOF.
func promptLine(cmd *cobra.Command, question string) (answer string, ok bool) {
	fmt.Fprint(cmd.ErrOrStderr(), question)
	lines := make(chan string, 1)
	go func() {
		defer close(lines)
		if line, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); err == nil {
			lines <- line
		}
	}()
	select {
	case answer, ok = <-lines:
	case <-cmd.Context().Done():
	}
	if !ok {
		fmt.Fprintln(cmd.ErrOrStderr())
	}
	return strings.ToLower(strings.TrimSpace(answer)), ok
}

// promptConfirmation prints question and reports whether the user entered "y" or
// "yes". It returns false if standard input is not a terminal.
func promptConfirmation(cmd *cobra.Command, question string) bool {
	if !isTerminal(cmd.InOrStdin()) {
		return false
	}
	answer, _ := promptLine(cmd, question+" [y/N] ")
	return answer == "y" || answer == "yes"
}
