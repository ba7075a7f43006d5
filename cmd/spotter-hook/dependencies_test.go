package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"spotter/internal/agents/registry"
)

// allowedDependencies lists the packages of this module, and the other modules, that the hook may link besides the adapters.
// The hook is a new process for every event, so each entry adds its initialization to every prompt and tool call.
// Run bench/speed before adding one.
var allowedDependencies = strings.Fields(`
	spotter/cmd/spotter-hook spotter/hook spotter/recorder spotter/redact spotter/store
	spotter/matcher spotter/matcher/failures spotter/matcher/feature spotter/matcher/index spotter/matcher/model
	spotter/matcher/rules spotter/matcher/tasks
	spotter/internal/agents spotter/internal/agents/headless spotter/internal/agents/plugin spotter/internal/agents/registry
	spotter/internal/catalog spotter/internal/codec spotter/internal/config spotter/internal/daemon/control
	spotter/internal/display spotter/internal/errorclass spotter/internal/fsutil spotter/internal/jsonc spotter/internal/markdown
	spotter/internal/nlp spotter/internal/pattern spotter/internal/project spotter/internal/skill
	spotter/internal/skill/instructions spotter/internal/step spotter/internal/suggest spotter/internal/turn
	spotter/internal/sqlitefile spotter/internal/wordlist

	github.com/agnivade/levenshtein github.com/blevesearch/snowballstem github.com/bmatcuk/doublestar/v4
	github.com/clipperhouse/uax29/v3
	github.com/dustin/go-humanize github.com/gofrs/flock github.com/google/uuid github.com/mattn/go-isatty
	github.com/ncruces/go-strftime github.com/pelletier/go-toml/v2 github.com/remyoudompheng/bigfft
	github.com/tailscale/hujson github.com/tidwall/gjson github.com/tidwall/match github.com/tidwall/pretty
	github.com/tidwall/sjson go.yaml.in/yaml/v4 golang.org/x/mod golang.org/x/sys golang.org/x/text
	modernc.org/libc modernc.org/mathutil modernc.org/memory modernc.org/sqlite mvdan.cc/sh/v3
`)

// forbiddenStandardPackages initialize slowly, and serve only network connections, which the hook never opens.
var forbiddenStandardPackages = []string{"crypto/tls", "net/http"}

func TestHookLinksOnlyAllowedDependencies(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		t.Run(goos, func(t *testing.T) {
			for _, line := range listDependencies(t, goos) {
				importPath, module, _ := strings.Cut(line, " ")
				isAllowed := slices.Contains(allowedDependencies, importPath) || slices.Contains(allowedDependencies, module)
				isAllowed = isAllowed || slices.Contains(registry.ListNames(), strings.TrimPrefix(importPath, "spotter/internal/agents/"))
				if module == "" {
					isAllowed = !slices.Contains(forbiddenStandardPackages, importPath)
				}
				if !isAllowed {
					t.Errorf("the hook links %s, which is not an allowed dependency", importPath)
				}
			}
		})
	}
}

// listDependencies returns "IMPORT_PATH MODULE" for each package that the hook links on goos.
// MODULE is omitted for the standard library.
func listDependencies(t *testing.T, goos string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.ImportPath}}{{with .Module}} {{.Path}}{{end}}", ".")
	command.Env = append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=0")
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go list -deps: %v", err)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}
