package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/project"
)

// ListLaunchDirectories implements agents.LaunchScoped. Gemini CLI keeps one state directory
// for each launch directory, and names that in its .project_root file.
func (a Agent) ListLaunchDirectories(checkout string, sessions ...string) (directories []string) {
	current := project.Locate(checkout)
	for _, root := range a.LogRoots() {
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			stateDirectory := filepath.Join(root, entry.Name())
			text, err := fsutil.ReadRegular(filepath.Join(stateDirectory, ".project_root"))
			if err != nil {
				continue
			}
			launchLocation := project.Locate(strings.TrimSpace(text))
			if launchLocation.Root != current.Root || len(sessions) > 0 && !hasAnySession(stateDirectory, sessions) {
				continue
			}
			directory := filepath.Join(checkout, launchLocation.Subdirectory())
			if fsutil.Exists(directory) && !slices.Contains(directories, directory) {
				directories = append(directories, directory)
			}
		}
	}
	return directories
}

// formatLogSuffix returns the end of the log file name of sessionID, without the extension.
func formatLogSuffix(sessionID string) string {
	const idPrefixLength = 8
	return "-" + sessionID[:min(len(sessionID), idPrefixLength)]
}

// hasAnySession reports whether stateDirectory contains the log of one of sessions.
func hasAnySession(stateDirectory string, sessions []string) bool {
	logs, _ := os.ReadDir(filepath.Join(stateDirectory, "chats"))
	return slices.ContainsFunc(logs, func(log os.DirEntry) bool {
		return slices.ContainsFunc(sessions, func(id string) bool { return strings.Contains(log.Name(), formatLogSuffix(id)+".json") })
	})
}
