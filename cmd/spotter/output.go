package main

import (
	"encoding/json"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"spotter/internal/app"
	"spotter/internal/report"
)

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// newScreen returns a Screen for the standard output of cmd, with its width and color support.
func newScreen(cmd *cobra.Command) report.Screen { return newScreenFor(cmd.OutOrStdout()) }

// newErrorScreen returns a Screen for the standard error of cmd.
func newErrorScreen(cmd *cobra.Command) report.Screen { return newScreenFor(cmd.ErrOrStderr()) }

func newScreenFor(writer io.Writer) report.Screen {
	const pipedWidth = 120
	screen := report.Screen{Writer: writer, Width: pipedWidth}
	if columns, _ := strconv.Atoi(os.Getenv("COLUMNS")); columns > 0 {
		screen.Width = columns
	}
	if file, ok := screen.Writer.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			screen.Width, screen.IsTerminal = width, true
			screen.IsStyled = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return screen
}

// configureReportCommand adds --json to cmd, and makes it print the result of load, as JSON or with render.
func configureReportCommand[R any](cmd *cobra.Command, render func(report.Screen, R), load func(*app.App, []string) (R, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withApp(func(application *app.App, cmd *cobra.Command, args []string) error {
		result, err := load(application, args)
		if err != nil {
			return err
		}
		return printReport(cmd, *asJSON, result, func(s report.Screen) { render(s, result) })
	})
	return cmd
}

// printReport prints value as JSON if asJSON is set, or else calls printText.
func printReport(cmd *cobra.Command, asJSON bool, value any, printText func(report.Screen)) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), value)
	}
	printText(newScreen(cmd))
	return nil
}
