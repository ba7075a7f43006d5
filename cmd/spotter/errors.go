package main

import (
	"errors"

	"github.com/spf13/cobra"

	"spotter/internal/display"
	"spotter/store"
)

// errReported makes main exit with status 1 without a message, because the command has already printed the cause.
var errReported = errors.New("already reported")

type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

// withHint attaches hint, a recovery instruction that main prints on a separate line, to err.
func withHint(err error, hint string) error { return hintedError{err, hint} }

func getHint(err error) string {
	if hinted, ok := errors.AsType[hintedError](err); ok {
		return hinted.hint
	}
	if errors.Is(err, store.ErrNoPattern) {
		return "`spotter status --all` lists the ids"
	}
	if errors.Is(err, store.ErrNoTurn) {
		return "`spotter search TEXT` and `spotter show ID` list turn ids"
	}
	return store.GetRecoveryHint(err)
}

// printWarning prints the message of warning to standard error.
func printWarning(cmd *cobra.Command, warning error) {
	newErrorScreen(cmd).PrintLine("spotter: %s", display.EscapeText(warning.Error()))
}
