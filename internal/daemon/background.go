package daemon

import (
	"context"
	"errors"
	"time"

	"spotter/internal/config"
	"spotter/internal/daemon/control"
)

// idleTimeout is how long a background daemon runs without a new turn.
const idleTimeout = 30 * time.Minute

// RunUntilIdle runs the background daemon. It restarts on the new executable after an upgrade,
// and logs its error, because it has no terminal.
func RunUntilIdle(ctx context.Context, home config.Home) error {
	err := Run(ctx, home, idleTimeout)
	if errors.Is(err, ErrUpgraded) {
		err = control.Start(home)
	}
	if err != nil && !errors.Is(err, ErrRunning) {
		home.LogError("daemon", err)
	}
	return err
}
