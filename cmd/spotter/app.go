package main

import (
	"github.com/spf13/cobra"

	"spotter/internal/app"
	"spotter/internal/config"
)

type runFunc func(cmd *cobra.Command, args []string) error

type appFunc func(application *app.App, cmd *cobra.Command, args []string) error

type homeFunc func(home config.Home, cmd *cobra.Command, args []string) error

// withHome adapts run, which needs the data directory but not the store. It first finishes any interrupted erasure.
func withHome(run homeFunc) runFunc {
	return withHomeSkippingErasure(func(home config.Home, cmd *cobra.Command, args []string) error {
		if err := app.FinishErasure(home); err != nil {
			printWarning(cmd, err)
		}
		return run(home, cmd, args)
	})
}

func withHomeSkippingErasure(run homeFunc) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		home, err := config.FindHome()
		if err != nil {
			return err
		}
		return run(home, cmd, args)
	}
}

// withApp adapts run, which needs an open App. It ingests the spooled events first.
func withApp(run appFunc) runFunc {
	return withPreparedApp((*app.App).Refresh, run)
}

func withPreparedApp(prepare func(*app.App) error, run appFunc) runFunc {
	return withHomeSkippingErasure(func(home config.Home, cmd *cobra.Command, args []string) error {
		// Fail if the pending erasure fails, because the command could otherwise print or send the data to be erased.
		if err := app.FinishErasure(home); err != nil {
			return err
		}
		return app.OpenAndRun(home, func(application *app.App) error {
			if err := prepare(application); err != nil {
				return err
			}
			return run(application, cmd, args)
		})
	})
}
