package app

import (
	"errors"
	"os"
	"strings"
	"time"

	"spotter/internal/catalog"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/store"
)

// loadSettings reloads the settings. It stores the times at which recording
// stops and resumes, so that imports skip that interval.
func (a *App) loadSettings() (err error) {
	if a.Settings, err = a.Home.LoadSettings(); err != nil {
		return err
	}
	isPauseStateCurrent := func() (bool, error) {
		intervals, err := a.Store.LoadExcludedIntervals()
		return intervals.IsPaused() != a.Settings.Recording, err
	}
	if isCurrent, err := isPauseStateCurrent(); err != nil || isCurrent {
		return err
	}
	return a.Store.WriteDecision(func() error {
		if isCurrent, err := isPauseStateCurrent(); err != nil || isCurrent {
			return err
		}
		if a.Settings.Recording {
			return a.Store.ResumeRecording(a.Now())
		}
		// If the user edited the settings file directly, the pause began at its modification time.
		start := a.Now()
		if info, err := os.Stat(a.Home.SettingsFile()); err == nil && info.ModTime().Before(start) {
			start = info.ModTime()
		}
		return a.Store.PauseRecording(start)
	})
}

// applyExclusions applies the exclude setting to the store. It takes the write lock only if the setting has changed.
func (a *App) applyExclusions() error {
	if isApplied, err := catalog.AreExclusionsApplied(a.Store, a.Settings); err != nil || isApplied {
		return err
	}
	return a.Store.Write(func() error {
		_, err := catalog.ApplyExclusions(a.Store, a.Settings)
		return err
	})
}

// getRetentionCutoff returns the time before which turns are expired.
func (a *App) getRetentionCutoff() time.Time { return a.Now().Add(-a.Settings.Retention()) }

// SetSetting sets key to values in the settings of home, even if the store is corrupt.
func SetSetting(home config.Home, key string, values ...string) error {
	return changeSetting(home, key, func() error { return home.Set(key, values...) })
}

// UnsetSetting calls home.Unset with key and values, even if the store is corrupt.
func UnsetSetting(home config.Home, key string, values ...string) error {
	return changeSetting(home, key, func() error { return home.Unset(key, values...) })
}

func changeSetting(home config.Home, key string, change func() error) error {
	key = strings.ToLower(key)
	if key == "recording" {
		// The settings file may be the only record of a pause, so store it first. The second call below reports any error.
		_ = recordPause(home)
	}
	if err := change(); err != nil {
		return err
	}
	switch {
	case key == "recording":
		return recordPause(home)
	case key == "retention_days" && fsutil.Exists(home.DatabaseFile()):
		// If the store is unusable, the first command that opens it deletes the turns.
		_ = OpenAndRun(home, (*App).DeleteExpired)
	}
	return nil
}

// recordPause stores whether recording is off, in the decisions file only if the database is corrupt.
func recordPause(home config.Home) error {
	err := OpenAndRun(home, func(*App) error { return nil })
	if !errors.Is(err, store.ErrCorrupt) {
		return err
	}
	settings, err := home.LoadSettings()
	if err != nil {
		return err
	}
	return store.SetPausedOffline(home.DatabaseFile(), !settings.Recording, time.Now())
}
