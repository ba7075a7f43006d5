package plugin

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/skill"
)

var specialCharacterPaths = []string{
	"/home/dev/.local/share/spotter/bin/spotter",
	"/Users/dev/Library/Application Support/spotter/bin/spotter",
	"/home/o'neil/$1 \"x\": #y/ !`id` @z/홈/spotter",
}

func TestCommandsAreManualOnlyAndRunNothingWhenLoaded(t *testing.T) {
	for _, path := range specialCharacterPaths {
		var names []string
		for _, command := range RenderCommands(path) {
			names = append(names, command.Name)
			parsed, err := skill.Parse(command.Text)
			if err != nil || parsed.Name != command.Name || !parsed.IsManual || strings.Contains(command.Text, "{{") {
				t.Errorf("%s for %s: error %v in\n%s", command.Name, path, err, command.Text)
			}
			for offset := range skill.FindDirectives(parsed.Body) {
				t.Errorf("%s for %s: Claude Code would act on %.20q", command.Name, path, parsed.Body[offset:])
			}
		}
		if actual := strings.Join(names, " "); actual != "discover draft forget off on rule save status" {
			t.Errorf("commands = %s", actual)
		}
	}
}

func TestHooksUseExecFormForAnyPath(t *testing.T) {
	for _, path := range specialCharacterPaths {
		events := gjson.Get(RenderFiles(agents.Binaries{Hook: path})["spotter/hooks/hooks.json"], "hooks").Map()
		if len(events) != 6 {
			t.Fatalf("%d events", len(events))
		}
		for event, entries := range events {
			entry := entries.Get("0.hooks.0")
			if entry.Get("command").Str != path || entry.Get("args|@ugly").Raw != `["claude"]` || entry.Get("async").Bool() {
				t.Errorf("%s: entry = %s", event, entry)
			}
		}
	}
}
