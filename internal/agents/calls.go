package agents

import (
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/turn"
)

// NewWebCall returns a web call that stores only the hostname of rawURL.
func NewWebCall(rawURL string) turn.Call {
	call := turn.Call{Tool: turn.Web}
	if parsed, err := url.Parse(rawURL); err == nil {
		call.Target = parsed.Hostname()
	}
	return call
}

// NewMCPCall returns an MCP call that stores the keys of args and none of their values.
func NewMCPCall(server, tool string, args gjson.Result) turn.Call {
	call := turn.Call{Tool: turn.MCP, Target: server + "/" + tool}
	if args.IsObject() {
		for name := range args.ForEach {
			call.Args = append(call.Args, name.Str)
		}
	}
	return call
}

// ListPatchedFiles returns the path in each file header of an apply_patch input. Content
// lines start with a sign or a space, so they cannot match.
func ListPatchedFiles(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		if HasAnyPrefix(line, "*** Add File: ", "*** Update File: ", "*** Delete File: ") {
			_, path, _ := strings.Cut(line, ": ")
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}
