package registry_test

import (
	"bytes"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"spotter/hook"
	"spotter/internal/agents"
	"spotter/internal/agents/agenttest"
	"spotter/internal/agents/headless"
	"spotter/internal/agents/registry"
	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
	"spotter/internal/skill/instructions"
)

// runForEachAdapter runs test for every agent in the registry, with an empty home directory.
func runForEachAdapter(t *testing.T, test func(t *testing.T, agent agents.Agent, home string)) {
	for _, agent := range registry.ListAgents() {
		t.Run(agent.Name(), func(t *testing.T) { test(t, agent, agenttest.SetTempHome(t)) })
	}
}

func TestAdapterImplementsRequiredInterfaces(t *testing.T) {
	runForEachAdapter(t, func(t *testing.T, agent agents.Agent, _ string) {
		_, hasLines := agent.(agents.LineLogSource)
		_, hasDatabases := agent.(agents.DatabaseLogSource)
		if _, isHeadless := agent.(headless.Agent); hasLines == hasDatabases || !isHeadless {
			t.Errorf("LineLogSource: %v, DatabaseLogSource: %v, headless.Agent: %v", hasLines, hasDatabases, isHeadless)
		}
		if found, err := registry.FindAgent(strings.ToUpper(agent.Name())); err != nil || found.Title() != agent.Title() {
			t.Errorf("FindAgent returned %v, %v", found, err)
		}
		if task, rule := agent.FormatDraftCommand("p1"), agent.FormatDraftCommand("r2"); !strings.HasSuffix(task, "draft p1") || !strings.HasSuffix(rule, "rule r2") {
			t.Errorf("FormatDraftCommand returned %q and %q", task, rule)
		}
	})
}

func TestPathVariablesRelocateLogsAndRules(t *testing.T) {
	runForEachAdapter(t, func(t *testing.T, agent agents.Agent, home string) {
		listPaths := func() []string { return append(agent.LogRoots(), agent.SearchPaths("").Rules) }
		for _, path := range listPaths() {
			if !fsutil.ContainsPath(home, path) {
				t.Errorf("%s is outside the home directory", path)
			}
		}
		otherDir := t.TempDir()
		for _, name := range agent.PathVariables() {
			t.Setenv(name, filepath.Join(otherDir, name))
		}
		for _, path := range listPaths() {
			if !fsutil.ContainsPath(otherDir, path) {
				t.Errorf("%v do not relocate %s", agent.PathVariables(), path)
			}
		}
	})
}

func TestMalformedPayloadIsAnError(t *testing.T) {
	runForEachAdapter(t, func(t *testing.T, agent agents.Agent, _ string) {
		agenttest.AssertDecodeErrors(t, agent, []string{"", "null", "[]", "{}", `{"session_id":`, `{"session_id":1,"hook_event_name":[]}`})
	})
}

func TestInstallationLifecycle(t *testing.T) {
	runForEachAdapter(t, func(t *testing.T, agent agents.Agent, home string) {
		t.Setenv("PATH", "")
		binDir := filepath.Join(t.TempDir(), "bin")
		binaries := agents.Binaries{CLI: filepath.Join(binDir, "spotter"), Hook: filepath.Join(binDir, "spotter-hook"), Version: "1.0.0"}
		agenttest.RequireNoError(t, agent.Uninstall(binaries))
		if agent.IsPresent() || agent.IsInstalled(binaries) || agenttest.FormatProblems(agent.Check(binaries)) == "" || len(agenttest.ReadTree(t, home)) > 0 {
			t.Fatal("the agent is present, installed or healthy in an empty home directory, or Uninstall wrote a file")
		}
		var trees [2]map[string]string
		for i := range trees {
			_, err := agent.Install(binaries)
			agenttest.RequireNoError(t, err)
			trees[i] = agenttest.ReadTree(t, home)
		}
		if !agent.IsInstalled(binaries) || !maps.Equal(trees[0], trees[1]) {
			t.Error("not installed, or the second Install changed a file")
		}
		if found, readErrs := skill.Find(agent.SearchPaths("")); len(found)+len(readErrs) > 0 {
			t.Errorf("the bundled commands are listed as the user's: %v, %v", found, readErrs)
		}
		agenttest.RequireNoError(t, agent.Uninstall(binaries))
		for name, text := range agenttest.ReadTree(t, home) {
			if strings.Contains(name+text, "spotter") {
				t.Errorf("Uninstall left %s:\n%s", name, text)
			}
		}
		if agent.IsInstalled(binaries) {
			t.Error("installed after Uninstall")
		}
	})
}

func TestSavedSkillAndRuleAreLoadedOnce(t *testing.T) {
	runForEachAdapter(t, func(t *testing.T, agent agents.Agent, _ string) {
		for _, project := range []string{"", t.TempDir()} {
			for _, s := range []skill.Skill{
				{Name: "cut-release", Description: "Use to cut a release.", Body: "Tag it."},
				{Name: "wipe-cache", Description: "Use to wipe the cache.", Body: "Delete it.", IsManual: true},
			} {
				_, err := skill.Save(s, []skill.SearchPaths{agent.SearchPaths(project)})
				agenttest.RequireNoError(t, err)
				found, _ := skill.Find(agent.SearchPaths(project))
				if found = slices.DeleteFunc(found, func(other skill.Skill) bool { return other.Name != s.Name }); len(found) != 1 || found[0].IsManual != s.IsManual {
					t.Errorf("project %q: copies of %s: %+v", project, s.Name, found)
				}
			}
			agenttest.WriteLines(t, agent.SearchPaths(project).Rules, "- Use tabs.")
			if text := instructions.Load(agent.SearchPaths(project)); strings.Count(text, "Use tabs.") != 1 {
				t.Errorf("project %q: instructions: %q", project, text)
			}
		}
	})
}

// TestSessionIsRecordedOnce replays each adapter's testdata/conformance*.txtar, in which the user types "bump the version" and the
// agent runs `git status`, and then `cat missing.txt`, which fails. The logs also have a record of an unknown type. The file "hooks"
// has one payload per line. Other files go under the home directory, and NAME.sql is executed in the database NAME.
// $HOME, $PROJECT, $TIME (RFC 3339) and $MILLIS (Unix) are substituted.
func TestSessionIsRecordedOnce(t *testing.T) {
	runForEachAdapter(t, func(t *testing.T, agent agents.Agent, _ string) {
		paths, _ := filepath.Glob(filepath.Join("..", agent.Name(), "testdata", "conformance*.txtar"))
		if len(paths) == 0 {
			t.Fatalf("internal/agents/%s/testdata/conformance.txtar is missing", agent.Name())
		}
		for _, path := range paths {
			for _, sources := range []string{"hooks", "log", "hooks log", "log hooks", "hooks log log"} {
				t.Run(filepath.Base(path)+"/"+sources, func(t *testing.T) { replaySession(t, agent, path, strings.Fields(sources)) })
			}
		}
	})
}

func replaySession(t *testing.T, agent agents.Agent, archivePath string, sources []string) {
	home, dataDir := agenttest.SetTempHome(t), config.Home(t.TempDir())
	t.Setenv("SPOTTER_HOME", string(dataDir))
	t.Setenv("SPOTTER_NO_DAEMON", "1")
	payloads := extractArchive(t, archivePath, home)
	homeBefore := agenttest.ReadTree(t, home)
	application, err := app.Open(dataDir)
	agenttest.RequireNoError(t, err)
	defer application.Close()
	for _, source := range sources {
		if source == "log" {
			agenttest.RequireNoError(t, application.Store.ClearCursors())
			_, err := application.Import(t.Context(), app.ImportCallbacks{OnError: func(err error) { t.Log(err) }})
			agenttest.RequireNoError(t, err)
			continue
		}
		for payload := range bytes.Lines(payloads) {
			hook.Run([]string{agent.Name()}, bytes.NewReader(payload), io.Discard)
		}
	}
	ids, err := application.Store.ListTurnIDs()
	agenttest.RequireNoError(t, err)
	turns, err := application.Store.LoadTurns(ids...)
	agenttest.RequireNoError(t, err)
	if len(turns) != 1 || turns[0].Agent != agent.Name() || turns[0].Prompt != "bump the version" || len(turns[0].Calls) != 2 {
		t.Fatalf("turns: %+v", turns)
	}
	// Some agents' hooks report no exit code.
	if calls := turns[0].Calls; calls[0].Target != "git status" || calls[0].Failed || calls[1].Target != "cat missing.txt" || !calls[1].Failed && slices.Contains(sources, "log") {
		t.Errorf("calls: %+v", calls)
	}
	logPath, _ := dataDir.LogFiles()
	if log, err := os.ReadFile(logPath); err == nil {
		t.Errorf("the hook logged:\n%s", log)
	}
	if !maps.Equal(homeBefore, agenttest.ReadTree(t, home)) {
		t.Error("recording changed the agent's files")
	}
}

// extractArchive writes the files of the archive at path under home, and returns its payloads.
func extractArchive(t *testing.T, path, home string) (payloads []byte) {
	now := time.Now()
	replacer := strings.NewReplacer("$HOME", filepath.ToSlash(home), "$PROJECT", filepath.ToSlash(t.TempDir()),
		"$TIME", now.UTC().Format(time.RFC3339Nano), "$MILLIS", strconv.FormatInt(now.UnixMilli(), 10))
	for _, file := range txtar.Parse([]byte(replacer.Replace(agenttest.ReadFile(t, path)))).Files {
		if name, isDatabase := strings.CutSuffix(file.Name, ".sql"); isDatabase {
			agenttest.ExecuteSQL(t, filepath.Join(home, name), string(file.Data))
		} else if name == "hooks" {
			payloads = file.Data
		} else {
			agenttest.WriteLines(t, filepath.Join(home, name), strings.TrimSpace(string(file.Data)))
		}
	}
	return payloads
}
