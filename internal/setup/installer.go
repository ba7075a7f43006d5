package setup

import (
	"errors"

	"spotter/internal/agents"
	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
)

// ErrNotConnected reports that Installer.OnConnect received an error for at least one agent.
var ErrNotConnected = errors.New("an agent was not connected")

// Installer runs the steps of `spotter install`. The callbacks report them to the user.
type Installer struct {
	Home   config.Home
	Agents []agents.Agent
	// SkipImport leaves the existing session logs unread until the next explicit import.
	SkipImport bool

	// OnConnect receives the result of Connect for each agent.
	OnConnect func(agent agents.Agent, manualSteps []string, err error)
	// OnRecordingOff is called instead of Import when recording is paused.
	OnRecordingOff func()
	// OnWarning receives an error that does not fail the installation.
	OnWarning func(error)
	// Import imports the session logs and presents the result.
	Import func(*app.App) error
}

// Install copies build, connects every agent even if one fails, imports the history and starts the daemon.
func (in Installer) Install(build Build) error {
	if _, err := CopyBuild(in.Home, build); err != nil {
		return err
	}
	var connectErr error
	needsUserAction := false
	for _, agent := range in.Agents {
		manualSteps, err := Connect(in.Home, agent)
		in.OnConnect(agent, manualSteps, err)
		if err != nil {
			connectErr = ErrNotConnected
		} else if len(manualSteps) > 0 {
			needsUserAction = true
		}
	}
	application, err := app.Open(in.Home)
	if err != nil {
		return err
	}
	if err := errors.Join(in.startRecording(application, needsUserAction), application.Close()); err != nil {
		return err
	}
	return connectErr
}

func (in Installer) startRecording(application *app.App, needsUserAction bool) error {
	if err := application.Refresh(); err != nil {
		return err
	}
	if !application.Settings.Recording {
		in.OnRecordingOff()
		return nil
	}
	// Until an agent runs the hooks, only the daemon records its turns. The daemon
	// starts last, because it would otherwise import the logs without a progress bar.
	if needsUserAction && application.Settings.IsDaemonEnabled() {
		defer func() {
			if err := control.Start(in.Home); err != nil {
				in.OnWarning(err)
			}
		}()
	}
	if in.SkipImport {
		return application.SkipHistory()
	}
	return in.Import(application)
}
