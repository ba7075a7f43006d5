package app

import "spotter/recorder/shellhistory"

func (a *App) newScanner() shellhistory.Scanner {
	return shellhistory.Scanner{Store: a.Store, Settings: a.Settings, Now: a.Now()}
}

// ScanShell records and matches the routines in the history files at paths. It passes read errors to onError.
func (a *App) ScanShell(paths []string, onError func(error)) ([]shellhistory.Source, error) {
	sources, err := a.newScanner().Scan(paths, onError)
	if err != nil {
		return nil, err
	}
	return sources, a.Sync()
}

// RescanShell repeats ScanShell for the previously scanned files, if any of them has changed.
func (a *App) RescanShell(onError func(error)) error {
	if isScanned, err := a.newScanner().Rescan(onError); err != nil || !isScanned {
		return err
	}
	return a.Sync()
}
