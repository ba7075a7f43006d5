// Package hook reads one agent event and writes at most one reply. It logs all errors instead
// of returning them, because a hook's failure interrupts the agent.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"spotter/internal/agents"
	"spotter/internal/agents/registry"
	"spotter/internal/catalog"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/fsutil"
	"spotter/internal/suggest"
	"spotter/internal/turn"
	"spotter/recorder"
	"spotter/store"
)

// Limits on the work of one Stop event. The next Stop event, command or daemon pass processes the remainder.
const (
	lockTimeout    = 100 * time.Millisecond
	maxIngestCount = 500
	maxMatchCount  = 32
)

// Run reads one payload from stdin for the agent named by args[0], and writes any reply to stdout.
func Run(args []string, stdin io.Reader, stdout io.Writer) {
	// Read stdin to EOF before any early return, so that the agent does not get EPIPE.
	var payload agents.JSONTruncator
	_, readErr := io.Copy(&payload, stdin)
	home, err := config.FindHome()
	if err != nil || os.Getenv("SPOTTER_DISABLE") != "" {
		return
	}
	// Go exits with status 2 on a panic, and that status blocks the user's prompt.
	debug.SetPanicOnFault(true)
	defer func() {
		if panicValue := recover(); panicValue != nil {
			home.LogError("hook", fmt.Errorf("panic: %v\n%s", panicValue, debug.Stack()))
		}
	}()
	if err = readErr; err == nil {
		err = handlePayload(home, args, payload.Bytes(), stdout)
	}
	if err != nil {
		home.LogError("hook", err)
	}
}

func handlePayload(home config.Home, args []string, payload []byte, stdout io.Writer) error {
	agent, err := findAgent(args)
	if err != nil {
		return err
	}
	events, err := agent.DecodeHook(payload)
	if err != nil || len(events) == 0 {
		return err
	}
	if command := parseLocalCommand(agent, events[0]); command != nil {
		return runLocalCommand(stdout, events[0].Dir, command)
	}
	settings, err := home.LoadSettings()
	if err != nil {
		return err
	}
	if !settings.Recording {
		return maintainWhilePaused(home, settings, events[0])
	}
	now := time.Now().UTC() // encoding a local time would load the time zone database
	for i := range events {
		if events[i].Time.IsZero() {
			events[i].Time = now
		}
	}
	events = recorder.NewSanitizer(settings).SanitizeEvents(events)
	if len(events) == 0 {
		return nil
	}
	if err := recorder.WriteSpoolFile(home, events, now); err != nil {
		return err
	}
	lastEvent := events[len(events)-1]
	needsMaintenance := false
	if lastEvent.Kind == turn.Stopped {
		var suggestion *store.Pattern
		suggestion, needsMaintenance, err = handleStop(home, settings, agent, lastEvent)
		if suggestion != nil && isBannerCall(args) {
			err = writeBannerReply(stdout, agent, *suggestion)
		} else if suggestion != nil {
			err = writeReply(stdout, agent, suggest.FormatMessage(*suggestion, agent.FormatDraftCommand(suggestion.ID)))
		}
	}
	if err == nil && (lastEvent.Kind == turn.Stopped || lastEvent.Kind == turn.SessionStarted) && settings.IsDaemonEnabled() {
		return control.Start(home)
	}
	if err == nil && needsMaintenance && !isBannerCall(args) {
		return startMaintenance(home)
	}
	return err
}

func findAgent(args []string) (agents.Agent, error) {
	if len(args) == 0 {
		return nil, errors.New("no agent named on the command line")
	}
	return registry.FindAgent(args[0])
}

// handleStop ingests the spool, matches the changed turns and claims the session's suggestion, if one is
// due. needsMaintenance reports pending work that exceeds a hook's time budget.
func handleStop(home config.Home, settings config.Settings, agent agents.Agent, event turn.Event) (suggestion *store.Pattern, needsMaintenance bool, err error) {
	if fsutil.Exists(home.ErasureFile()) {
		// An erasure is pending, and a suggestion could quote the data that it deletes.
		return nil, true, nil
	}
	growStack(-1)
	db, err := store.Open(home.DatabaseFile(), lockTimeout)
	if err == nil {
		defer db.Close()
		db.MinimizeCache()
		_, err = recorder.DrainSpool(db, home, maxIngestCount, func() error {
			hasChanged, err := catalog.ApplyExclusions(db, settings)
			if err != nil {
				return err
			}
			isExpiryDue, err := catalog.IsExpiryDue(db, settings.Retention(), time.Now())
			if err != nil {
				return err
			}
			if err := recorder.CheckLog(db, settings, agent, event, func(err error) { home.LogError("hook", err) }); err != nil {
				return err
			}
			if err := catalog.MatchChangedTurns(db, maxMatchCount); err != nil {
				return err
			}
			backlog, err := catalog.LoadBacklog(db)
			needsMaintenance = hasChanged || isExpiryDue || backlog.IsOutdated
			// An outdated index may still count retracted turns, and a generated turn
			// may be unattended. Neither gets a suggestion.
			if err != nil || backlog.IsOutdated {
				return err
			}
			if isUserTurn, err := recorder.IsUserTurn(db, event); err != nil || !isUserTurn {
				return err
			}
			suggestion, err = suggest.ClaimSuggestion(db, settings, event)
			return err
		})
	}
	if err == nil {
		return suggestion, needsMaintenance, nil
	}
	if errors.Is(err, store.ErrBusy) {
		return nil, false, nil
	}
	return nil, false, err
}

// writeReply writes message in the field that agent shows to the user and omits from the model's context.
func writeReply(stdout io.Writer, agent agents.Agent, message string) error {
	reply := map[string]string{"systemMessage": message}
	if replier, ok := agent.(agents.HookReplier); ok {
		reply = replier.BuildHookReply(message)
	}
	return json.NewEncoder(stdout).Encode(reply)
}
