package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"spotter/internal/agents"
	"spotter/internal/config"
	"spotter/internal/daemon/control"
	"spotter/internal/display"
	"spotter/internal/fsutil"
	"spotter/recorder"
	"spotter/store"
)

// HealthReport is the result of `spotter doctor`: the state of each component from the agents to the store.
type HealthReport struct {
	IsHealthy bool      `json:"healthy"`
	Sections  []Section `json:"sections"`
	// Log holds the latest log lines of the hook and the daemon. Their causes may already be resolved.
	Log []string `json:"log"`
}

// Section holds the findings about spotter itself, or about one agent.
type Section struct {
	Title    string           `json:"title"`
	Findings []agents.Finding `json:"findings"`
}

const reinstallHint = "run `spotter install`"

// CheckHealth runs every check, even if others fail. version is that of the running executable.
func CheckHealth(home config.Home, version string, adapters []agents.Agent, now time.Time) HealthReport {
	settings, configFinding := checkConfig(home)
	lastEvents, storeFinding := checkStore(home, adapters)
	ownFindings := []agents.Finding{checkExecutables(home, version), configFinding, storeFinding, checkSpool(home), checkDaemon(home, settings)}
	if !hasEnabledAgent(home, adapters) {
		ownFindings = append(ownFindings, agents.Finding{Subject: "agents", Detail: "none is connected", Fix: reinstallHint})
	}
	report := HealthReport{Sections: []Section{{"spotter", ownFindings}}, Log: readRecentLog(home, now)}
	for _, agent := range adapters {
		if findings := checkAgent(home, agent, lastEvents, now); len(findings) > 0 {
			report.Sections = append(report.Sections, Section{agent.Title(), findings})
		}
	}
	report.IsHealthy = report.CountFaults() == 0
	return report
}

// CountFaults returns the number of findings that have a Fix.
func (r HealthReport) CountFaults() (count int) {
	for _, section := range r.Sections {
		for _, finding := range section.Findings {
			if finding.Fix != "" {
				count++
			}
		}
	}
	return count
}

func checkAgent(home config.Home, agent agents.Agent, lastEvents map[string]time.Time, now time.Time) []agents.Finding {
	if !IsAgentEnabled(home, agent) {
		if !agent.IsPresent() {
			return nil
		}
		return []agents.Finding{{Subject: "hooks", Detail: "not connected; `spotter install " + agent.Name() + "` connects it"}}
	}
	lastEvent := agents.Finding{Subject: "last event", Detail: "none yet; sessions opened from now on count"}
	if lastEvents == nil {
		lastEvent.Detail = "unknown until the store is repaired"
	} else if timestamp, ok := lastEvents[agent.Name()]; ok {
		lastEvent.Detail = display.FormatAge(timestamp, now)
	}
	return append(agent.Check(ReadInstalledBuild(home).Binaries()), lastEvent)
}

// checkExecutables runs the installed executables, because the file mode does
// not reveal a noexec mount or a macOS quarantine.
func checkExecutables(home config.Home, version string) agents.Finding {
	installed := ReadInstalledBuild(home)
	if installed.Version == "" {
		return agents.Finding{Subject: "binaries", Detail: "not in " + installed.Dir, Fix: reinstallHint}
	}
	const timeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for _, executable := range installed.listExecutables() {
		probe := exec.CommandContext(ctx, executable, "--version")
		probe.Env = append(os.Environ(), "SPOTTER_DISABLE=1")
		if err := probe.Run(); err != nil {
			return agents.Finding{
				Subject: "binaries", Detail: fmt.Sprintf("%s does not run: %v", executable, cmp.Or(errors.Unwrap(err), err)), Fix: reinstallHint,
			}
		}
	}
	finding := agents.Finding{Subject: "binaries", Detail: installed.Version + " in " + installed.Dir}
	if installed.Version != version {
		finding.Detail += ", but this spotter is " + version
		finding.Fix = "upgrade this spotter, or " + reinstallHint + " to make the agents use it"
	}
	return finding
}

func checkConfig(home config.Home) (config.Settings, agents.Finding) {
	finding := agents.Finding{Subject: "config", Detail: home.SettingsFile()}
	if !fsutil.Exists(home.SettingsFile()) {
		finding.Detail = "defaults"
	}
	settings, err := home.LoadSettings()
	switch {
	case err != nil:
		finding.Detail, finding.Fix = err.Error(), "fix or delete that file; until then nothing is recorded"
	case !settings.Recording:
		finding.Detail += "; recording is off until `spotter on`"
	case !settings.Suggestions:
		finding.Detail += "; suggestions are off until `spotter on`"
	}
	return settings, finding
}

// checkStore checks the database. It also returns the time of each agent's
// last hook event, or nil if the store is unreadable.
func checkStore(home config.Home, adapters []agents.Agent) (map[string]time.Time, agents.Finding) {
	if !fsutil.Exists(string(home)) {
		return map[string]time.Time{}, agents.Finding{Subject: "store", Detail: "nothing recorded yet"}
	}
	lastEvents, totals, err := readStore(home, adapters)
	if err != nil {
		return nil, agents.Finding{Subject: "store", Detail: err.Error(), Fix: cmp.Or(store.GetRecoveryHint(err), "check that you own "+string(home))}
	}
	return lastEvents, agents.Finding{
		Subject: "store", Detail: fmt.Sprintf("intact, %s in %s", display.FormatCount(totals.TurnCount, "turn"), home.DatabaseFile()),
	}
}

// readStore opens the store directly, because app.Open fails if the settings are invalid.
func readStore(home config.Home, adapters []agents.Agent) (lastEvents map[string]time.Time, totals store.Totals, err error) {
	const lockTimeout, batchSize = 5 * time.Second, 500
	s, err := store.Open(home.DatabaseFile(), lockTimeout)
	if err != nil {
		return nil, totals, err
	}
	defer s.Close()
	err = s.CheckIntegrity()
	// Draining the spool, even if it is empty, verifies that the store is writable.
	for hasMore := true; hasMore && err == nil; {
		hasMore, err = recorder.DrainSpool(s, home, batchSize, func() error { return nil })
	}
	if err != nil {
		return nil, totals, err
	}
	lastEvents = map[string]time.Time{}
	for _, agent := range adapters {
		millis, err := s.GetMetadataInt(recorder.GetHookSeenKey(agent.Name()))
		if err != nil {
			return nil, totals, err
		}
		if millis != 0 {
			lastEvents[agent.Name()] = time.UnixMilli(millis)
		}
	}
	totals, err = s.LoadTotals()
	return lastEvents, totals, err
}

func checkSpool(home config.Home) agents.Finding {
	spooled, err := recorder.ListSpoolFiles(home)
	if err == nil && fsutil.Exists(home.SpoolDir()) {
		var probe *os.File
		if probe, err = os.CreateTemp(home.SpoolDir(), "probe"); err == nil {
			// Creating an empty file can succeed on a full disk, so write data.
			_, err = probe.WriteString("probe")
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return agents.Finding{Subject: "spool", Detail: err.Error(), Fix: "make " + home.SpoolDir() + " a directory that you can write to, on a disk with free space"}
	}
	return agents.Finding{Subject: "spool", Detail: display.FormatCount(len(spooled), "event") + " waiting"}
}

// checkDaemon never reports a fault, because the daemon is optional and exits when idle.
func checkDaemon(home config.Home, settings config.Settings) agents.Finding {
	finding := agents.Finding{Subject: "daemon", Detail: "not running"}
	if control.IsRunning(home) {
		finding.Detail = "running"
	} else if settings.IsDaemonEnabled() {
		finding.Detail += "; the next session starts it"
	}
	return finding
}

func readRecentLog(home config.Home, now time.Time) []string {
	const maxLines, maxAge = 5, 7 * 24 * time.Hour
	current, _ := home.LogFiles()
	text, _ := fsutil.ReadText(current)
	recent := []string{}
	for line := range strings.Lines(text) {
		stamp, _, _ := strings.Cut(line, " ")
		if timestamp, err := time.Parse(time.RFC3339, stamp); err == nil && now.Sub(timestamp) < maxAge {
			recent = append(recent, strings.TrimSpace(line))
		}
	}
	return recent[max(len(recent)-maxLines, 0):]
}
