package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/turn"
	"spotter/store"
)

type testScreen struct {
	*testing.T
	*model
}

// newTestScreen returns the UI for the tasks p1, with two runs, and p2, and for the rule r1.
func newTestScreen(t *testing.T) testScreen {
	directory, _ := filepath.EvalSymlinks(t.TempDir())
	for _, variable := range []string{"HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(variable, filepath.Join(directory, "home"))
	}
	s, root := testScreen{T: t}, filepath.Join(directory, "shop")
	s.requireNoError(os.MkdirAll(filepath.Join(root, ".git"), 0o700))
	application, err := app.Open(config.Home(filepath.Join(directory, "data")))
	s.requireNoError(err)
	t.Cleanup(func() { s.requireNoError(application.Close()) })
	var records []*store.Record
	for i, text := range [][2]string{
		{"스테이징 서버에 배포하고 상태를 확인한 다음 결과를 자세히 알려줘", "make deploy"},
		{"请把测试环境重新部署一下\x1b[31m，然后检查所有服务的健康状态并且告诉我结果", "make deploy"},
		{"rotate the certificates", "certbot renew"},
		{"always use pnpm, not npm", "pnpm install"},
	} {
		records = append(records, &store.Record{
			Agent: "claude", Session: text[0], Project: root, Time: time.Now().Add(time.Duration(i-10) * time.Hour), Flags: store.Counted,
			Prompt: text[0], CallCount: 1, Calls: []store.CallRecord{{Tool: turn.Shell, Target: text[1]}},
		})
	}
	s.requireNoError(application.Store.PutRecords(records))
	s.requireNoError(application.Sync())
	results, err := application.AssertPatterns([]app.Assertion{
		{Source: pattern.UserSource, Kind: pattern.Task, Runs: [][]int64{{1}, {2}}, Name: "deploy-staging"},
		{Source: pattern.UserSource, Kind: pattern.Task, Runs: [][]int64{{3}}},
		{Source: pattern.UserSource, Kind: pattern.Rule, Runs: [][]int64{{4}}},
	}, nil)
	s.requireNoError(err)
	var patterns []app.Pattern
	for _, result := range results {
		detail, err := application.LoadDetail(project.Locate(root), result.ID)
		s.requireNoError(err)
		patterns = append(patterns, detail.Pattern)
	}
	s.model = newModel(application, project.Locate(root), patterns, append([]app.Pattern{}, patterns...))
	return s
}

func (s testScreen) requireNoError(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// pressKeys sends a key for each rune of keys: "\r" is Enter, "\x1b" Escape and "\x15" Ctrl-U. It returns the last command.
func (s testScreen) pressKeys(keys string) (command tea.Cmd) {
	for _, r := range keys {
		key := tea.KeyPressMsg{Code: r}
		if r == '\x15' {
			key = tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl}
		} else if r >= ' ' {
			key.Text = string(r)
		}
		_, command = s.Update(key)
	}
	return command
}

func (s testScreen) requireText(expected string) {
	s.Helper()
	if actual := ansi.Strip(s.View().Content); !strings.Contains(actual, expected) {
		s.Fatalf("the screen lacks %q:\n%s", expected, actual)
	}
}

func (s testScreen) readProjectFile(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.location.Root, name))
	return string(data)
}

func TestViewFitsTerminalWithWideCharacters(t *testing.T) {
	s := newTestScreen(t)
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 81, Height: 24}, {Width: 50, Height: 12}, {Width: 160, Height: 50}} {
		for _, keys := range []string{"", "x", "\x1b "} {
			s.Update(size)
			s.pressKeys(keys)
			lines := strings.Split(s.View().Content, "\n")
			if len(lines) != size.Height {
				t.Errorf("%v after %q: %d lines", size, keys, len(lines))
			}
			for _, line := range lines[:s.getBodyHeight()] {
				if list, _, _ := strings.Cut(ansi.Strip(line), paneSeparator); ansi.StringWidth(line) != size.Width || ansi.StringWidth(list) != s.getListWidth() {
					t.Errorf("%v after %q: misaligned line %q", size, keys, line)
				}
			}
		}
	}
	s.requireText("␛[31m")
}

func TestRenameEditAndSave(t *testing.T) {
	const path = ".claude/skills/ship/SKILL.md"
	s := newTestScreen(t)
	s.Update(editorResult{text: s.getDraftText() + "\nThen report the version.\n"})
	if s.pressKeys("q") != nil {
		t.Fatal("q discarded an edited draft without a warning")
	}
	s.pressKeys("r\x15../x\r")
	s.requireText("may hold only lowercase")
	s.pressKeys("\x15ship\rs")
	if actual := s.readProjectFile(path); !strings.Contains(actual, "Then report the version.") {
		t.Fatalf("saved skill = %q; message = %q", actual, s.message)
	}
	s.pressKeys("jr\x15ship\rsj\r")
	s.requireText("Change /ship like this?")
	if s.pressKeys("\r"); strings.Contains(s.readProjectFile(path), "certbot") {
		t.Fatal("the default option replaced an existing skill")
	}
	if s.pressKeys("sj\rj\r"); !strings.Contains(s.readProjectFile(path), "certbot") {
		t.Fatalf("the confirmed change was not saved: %s", s.message)
	}
}

func TestRemoveRunMergeAndDecide(t *testing.T) {
	s := newTestScreen(t)
	for _, step := range [][2]string{
		{"x\r", "Removed t2 from p1."},
		{"x\r", "p1 would have no run left"},
		{"m\r", "2 times in 2 sessions"},
		{"z", "p1 is snoozed until"},
		{"d", "p1 is dismissed."},
		{"u", "p1 is ready."},
		{"j", "Pattern 2 of 2"},
		{"s\r", "Saved r1"},
	} {
		s.pressKeys(step[0])
		s.requireText(step[1])
	}
	if actual := s.readProjectFile("CLAUDE.md"); !strings.Contains(actual, "pnpm") {
		t.Errorf("CLAUDE.md = %q", actual)
	}
}

func TestThinDraftNeedsConfirmation(t *testing.T) {
	const path = ".claude/skills/tidy/SKILL.md"
	s := newTestScreen(t)
	s.requireNoError(s.app.Store.PutRecords([]*store.Record{
		{Agent: "claude", Session: "s5", Project: s.location.Root, Time: time.Now(), Flags: store.Counted, Prompt: "tidy it"},
	}))
	s.requireNoError(s.app.Sync())
	result, err := s.app.CreatePattern(s.location.Root, app.CreateOptions{TurnIDs: []int64{5}, Name: "tidy"})
	s.requireNoError(err)
	s.model = newModel(s.app, s.location, []app.Pattern{{ID: result.ID}}, nil)
	s.requireText("This draft is thin")
	if s.pressKeys("s\r"); s.readProjectFile(path) != "" {
		t.Fatal("the default option saved a thin draft")
	}
	if s.pressKeys("sj\r"); s.readProjectFile(path) == "" {
		t.Fatalf("the confirmed draft was not saved: %s", s.message)
	}
}
