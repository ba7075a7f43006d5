package shellhistory

import (
	"os"

	"spotter/internal/config"
	"spotter/internal/project"
	"spotter/internal/turn"
)

// Ignored commands get an empty Text and are not removed, so that the indexes of the others do not change.

// blankExcluded clears the Text of the commands that may have run in a directory that settings exclude. Only
// atuin records the directory; for other histories it is inferred from directory changes.
func blankExcluded(commands []turn.ShellCommand, settings config.Settings) (blankedCount int) {
	if len(settings.Exclude) == 0 {
		return 0
	}
	home, _ := os.UserHomeDir()
	cache := map[string]bool{}
	isExcluded := func(dir string) bool {
		result, isCached := cache[dir]
		if !isCached {
			result = settings.IsExcluded(project.Locate(dir))
			cache[dir] = result
		}
		return result
	}
	tracker := newDirectoryTracker(home, settings.ExcludedDirectories(), isExcluded)
	for i, command := range commands {
		if command.Dir != "" {
			tracker.dir = command.Dir
		}
		if tracker.applyCommand(command.Text) {
			commands[i].Text = ""
			blankedCount++
		}
	}
	return blankedCount
}

// blankDuplicates clears the Text of the commands that are also in atuinCommands.
func blankDuplicates(commands, atuinCommands []turn.ShellCommand) {
	texts := map[string]bool{}
	for _, command := range atuinCommands {
		texts[command.Text] = true
	}
	for i, command := range commands {
		if texts[command.Text] && (command.Time.IsZero() || command.Time.Unix() >= atuinCommands[0].Time.Unix()-1) {
			commands[i].Text = ""
		}
	}
}
