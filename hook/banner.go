package hook

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"spotter/internal/agents"
	"spotter/internal/suggest"
	"spotter/store"
)

// bannerSuggestion is the JSON reply that the plugin renders in the banner above Claude Code's prompt.
type bannerSuggestion struct {
	ID       string `json:"id"`
	Evidence string `json:"evidence"`
	Label    string `json:"label"`
	Command  string `json:"command"`
}

// isBannerCall reports whether args has the "band" argument of the plugin's banner. The banner sends the Stop
// payload just before the Stop hook receives it, and so claims the session's only suggestion.
func isBannerCall(args []string) bool { return len(args) > 1 && args[1] == "band" }

func writeBannerReply(stdout io.Writer, agent agents.Agent, p store.Pattern) error {
	label := "Create /" + p.Name
	if p.Kind.IsSavedAsRule() {
		label = "Add to " + filepath.Base(agent.SearchPaths(p.Project).Rules)
	} else if p.Name == "" {
		label = "Create a skill"
	}
	command, _, _ := strings.Cut(strings.TrimPrefix(agent.FormatDraftCommand(p.ID), "/"), " ")
	return json.NewEncoder(stdout).Encode(bannerSuggestion{p.ID, suggest.FormatEvidence(p), label, command})
}
