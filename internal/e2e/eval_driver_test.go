//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	changelogSkill = "---\nname: changelog\ndescription: Add a release to the changelog.\n---\n\n1. Write the entry in the house style.\n"
	// The proxy rejects, blocks or delays a request that contains the corresponding marker.
	rejectMarker, blockMarker, delayMarker = "REFUSED-BY-THE-API", "NEVER-ANSWERED", "ANSWERED-SLOWLY"
)

// evalFixture is a project with the skill "changelog", and one agent on the PATH.
type evalFixture struct {
	*sandbox
	agent string
	api   *scriptedModel
	// proxyURL is the URL of a reverse proxy for the API. blockedRequestCount counts the requests that it has blocked.
	proxyURL            string
	blockedRequestCount atomic.Int32
	// lastCredentials holds the authentication headers of the latest request.
	lastCredentials atomic.Value

	skillFile string
	// skillCall invokes the skill in this agent, and readCall lists files.
	skillCall, readCall reply
	// toolResultMarker occurs in a request once for each call so far.
	toolResultMarker string
}

func newEvalFixture(t *testing.T, agent string) *evalFixture {
	t.Helper()
	r := &evalFixture{agent: agent}
	switch agent {
	case "claude":
		c := newClaudeCode(t)
		r.startProxy(c.sandbox, c.api, c.program)
		r.setenv("ANTHROPIC_BASE_URL", r.proxyURL)
		r.skillCall, r.readCall, r.toolResultMarker = newToolReply("Skill", object{"skill": "changelog"}), newToolReply("Glob", object{"pattern": "*"}), `"type":"tool_result"`
	case "codex":
		c := newCodex(newSandbox(t))
		r.startProxy(c.sandbox, c.api, c.program)
		r.writeFile(c.configPath(), strings.ReplaceAll(r.readFile(c.configPath()), c.api.url, r.proxyURL))
		r.skillCall, r.readCall, r.toolResultMarker = newBashReply("cat .codex/skills/changelog/SKILL.md"), newBashReply("ls"), `"type":"custom_tool_call_output"`
	case "gemini":
		g := newGemini(newSandbox(t))
		r.startProxy(g.sandbox, g.api, g.program)
		r.setenv("GOOGLE_GEMINI_BASE_URL", r.proxyURL)
		r.skillCall, r.readCall, r.toolResultMarker = newToolReply("activate_skill", object{"name": "changelog"}), newToolReply("list_directory", object{"dir_path": "."}), `"functionResponse"`
	}
	r.skillFile = filepath.Join("."+agent, "skills", "changelog", "SKILL.md")
	r.writeFile(r.skillFile, changelogSkill)
	r.writeFile("CHANGELOG.md", "# Changelog\n")
	r.commitAll()
	return r
}

func (r *evalFixture) startProxy(s *sandbox, api *scriptedModel, program string) {
	r.sandbox, r.api = s, api
	r.addToPath(program)
	target, err := url.Parse(api.url)
	requireNoError(r.t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // a stopped agent closes the connection
	proxyServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		if len(body) > 0 {
			r.lastCredentials.Store(request.Header.Get("Authorization") + request.Header.Get("X-Api-Key") + request.Header.Get("X-Goog-Api-Key"))
		}
		switch {
		case bytes.Contains(body, []byte(rejectMarker)):
			http.Error(w, `{"error": {"code": 400, "type": "invalid_request_error", "message": "scripted refusal"}}`, http.StatusBadRequest)
		case bytes.Contains(body, []byte(blockMarker)):
			r.blockedRequestCount.Add(1)
			<-request.Context().Done()
		case bytes.Contains(body, []byte(delayMarker)):
			time.Sleep(time.Second)
			fallthrough
		default:
			proxy.ServeHTTP(w, request)
		}
	}))
	r.t.Cleanup(func() { proxyServer.CloseClientConnections(); proxyServer.Close() })
	r.proxyURL = proxyServer.URL
}

func runForEachAgent(t *testing.T, test func(*testing.T, *evalFixture)) {
	for _, agent := range []string{"claude", "codex", "gemini"} {
		t.Run(agent, func(t *testing.T) { test(t, newEvalFixture(t, agent)) })
	}
}

func (r *evalFixture) commitAll() {
	r.runCommand("git", "add", "--all")
	r.runCommand("git", "commit", "--quiet", "--message=Start")
}

// setReplyPlan makes the model return the replies that plan derives from the request text, one per tool result so far.
func (r *evalFixture) setReplyPlan(plan func(sent string) []reply) {
	r.api.setResponder(func(modelRequest request) reply {
		if replies, callCount := plan(modelRequest.joinStrings()), strings.Count(modelRequest.Raw, r.toolResultMarker); callCount < len(replies) {
			return replies[callCount]
		}
		return reply{}
	})
}

type usage struct {
	Input   int `json:"input_tokens"`
	Output  int `json:"output_tokens"`
	Dollars float64
}

type verification struct {
	Verdict, Description string
	Cases                []struct {
		Prompt, Verdict string
		Runs            []struct{ Reaction, Error string }
	}
}

// evalResult is the JSON of verify or of score, with the exit status.
type evalResult struct {
	verification
	Stopped  string
	Spent    usage
	Revision *struct {
		verification
		Offered bool
	}
	Pairs []struct{ Outcome, Error string }
	Cost  struct {
		Difference struct{ Tokens, Dollars float64 }
	} `json:"cost_per_run"`

	exitCode int
	stderr   string
}

// runEval runs command, verify or score, on cases. The only timeout is the one that spotter sets for each run.
func (r *evalFixture) runEval(command, cases string, flags ...string) (result evalResult) {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.newEvalCommand(command, cases, append(flags, "--json")...)
	cmd.Stderr = &stderr
	stdout, _ := cmd.Output()
	result.exitCode, result.stderr = cmd.ProcessState.ExitCode(), stderr.String()
	r.t.Log(result.stderr)
	requireNoError(r.t, json.Unmarshal(stdout, &result))
	return result
}

func (r *evalFixture) newEvalCommand(command, cases string, flags ...string) *exec.Cmd {
	args := append([]string{command, "changelog", "--yes"}, flags...)
	if cases != "" {
		path := filepath.Join(r.root, "cases.txt")
		r.writeFile(path, cases)
		args = append(args, "--cases", path)
	}
	cmd := exec.CommandContext(r.t.Context(), filepath.Join(binDir, "spotter"), args...)
	cmd.Dir, cmd.Env = r.project, r.env
	return cmd
}

// assertVerdict checks the verdict, and that only a pass exits 0.
func (result evalResult) assertVerdict(t *testing.T, verdict string) {
	t.Helper()
	if result.Verdict != verdict || (result.exitCode == 0) != (verdict == "pass") {
		t.Errorf("got %s with exit status %d, expected %s", result.Verdict, result.exitCode, verdict)
	}
}

func (v verification) joinOutcomes() string {
	var outcomes []string
	for _, c := range v.Cases {
		for _, run := range c.Runs {
			outcomes = append(outcomes, run.Reaction)
		}
	}
	return strings.Join(outcomes, ", ")
}

// listRunningProcesses lists the processes that were started with this sandbox's environment.
func (r *evalFixture) listRunningProcesses() (commands []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		if environ, _ := os.ReadFile(path); bytes.Contains(environ, []byte("HOME="+r.home+"\x00")) {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			commands = append(commands, string(command))
		}
	}
	return commands
}

// findFilesContaining lists the files in the sandbox that contain text, excluding cases.txt.
func (r *evalFixture) findFilesContaining(text string) string {
	found, _ := r.newCommand("grep", "-rlF", "--exclude=cases.txt", text, r.root).Output()
	return string(found)
}
