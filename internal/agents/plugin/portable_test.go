package plugin

import (
	"strings"
	"testing"
)

func TestPortableCommandsUseAbsoluteCLIPath(t *testing.T) {
	commands := RenderPortableCommands("/opt/my $1 tools/spotter")
	if len(commands) != 5 {
		t.Fatalf("%d commands", len(commands))
	}
	for _, command := range commands {
		if command.Description == "" || strings.Contains(command.Body, "{{") ||
			!strings.Contains(command.Body, "'/opt/my $1 tools/spotter' "+strings.Replace(command.Name, "save", "create", 1)) {
			t.Errorf("%s: %q\n%s", command.Name, command.Description, command.Body)
		}
	}
}
