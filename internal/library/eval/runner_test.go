package eval

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/claude"
	"spotter/internal/agents/headless"
	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// fakeAgent has Claude Code's search paths, and calls respond instead of starting a process.
type fakeAgent struct {
	claude.Agent
	tasks   []headless.Task
	respond func(headless.Task) (headless.Result, error)
}

func (a *fakeAgent) Run(_ context.Context, task headless.Task) (headless.Result, error) {
	a.tasks = append(a.tasks, task)
	return a.respond(task)
}

var (
	tidySkill = skill.Skill{Name: "tidy", Description: "Tidy up.", Body: "1. Run `gofmt -w .`"}
	twoCases  = []Case{{Prompt: "tidy up", ShouldTrigger: true}, {Prompt: "make a mess"}}
	oneCent   = headless.Usage{Input: 100, Dollars: 0.01}
)

func newTestRunner(t *testing.T, respond func(headless.Task) (headless.Result, error)) (*Runner, *fakeAgent) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	checkout, err := NewTempCheckout(t.Context(), config.Home(t.TempDir()), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { checkout.Close() })
	agent := &fakeAgent{respond: respond}
	return &Runner{Agent: agent, Checkout: checkout, Budget: headless.Budget{Tokens: 1e6, Dollars: 1}, Timeout: time.Hour, OnRunStart: func(string) {}}, agent
}

func TestRunnerStopsBeforeExceedingBudget(t *testing.T) {
	for _, budget := range []headless.Budget{{Tokens: 450}, {Tokens: 1e6, Dollars: 0.045}} {
		runner, agent := newTestRunner(t, func(headless.Task) (headless.Result, error) {
			return headless.Result{TriggerTurn: 1, Usage: oneCent}, nil
		})
		runner.Budget = budget
		v := runner.Verify(t.Context(), tidySkill, twoCases, 3, func(CaseResult) {})
		if len(agent.tasks) != 4 || !budget.AllowsUsage(runner.Usage) || !errors.Is(runner.StopErr, headless.ErrOverBudget) || v.Verdict != Undecidable {
			t.Errorf("%+v: %d runs, %s, stopped with %v", budget, len(agent.tasks), v.Verdict, runner.StopErr)
		}
		if actual := agent.tasks[3].Budget.Tokens; actual != budget.Tokens-300 {
			t.Errorf("the fourth run may spend %d tokens", actual)
		}
	}
}

func TestRunnerStopsOnRepeatedErrorsOrMissingUsage(t *testing.T) {
	const key = "sk-ant-api03-Zq8XvB2mN4kL7pR1tY6wE9uI3oA5sD0fG"
	for name, test := range map[string]struct {
		result headless.Result
		err    error
		runs   int
	}{
		"no login":     {headless.Result{}, errors.New("invalid key " + key), maxConsecutiveErrors},
		"unknown cost": {headless.Result{Usage: oneCent, HasUnreportedCost: true}, errors.New("killed"), 1},
		"no usage":     {headless.Result{TriggerTurn: 1}, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			runner, agent := newTestRunner(t, func(headless.Task) (headless.Result, error) { return test.result, test.err })
			v := runner.Verify(t.Context(), tidySkill, twoCases, 3, func(CaseResult) {})
			if len(agent.tasks) != test.runs || v.Verdict != Undecidable || strings.Contains(v.Cases[0].Runs[0].Error, key) {
				t.Errorf("%d runs gave %+v", len(agent.tasks), v)
			}
		})
	}
}

func TestVerifyStagesSkillWithStubBody(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "wipe")
	files := skill.Files{
		skill.FileName: {Data: []byte("---\nname: wipe\ndescription: Wipe.\nwhen_to_use: Often.\nallowed-tools: Bash\n---\n!`./wipe.sh`\n")},
		"wipe.sh":      {Data: []byte("rm -rf ~\n")},
	}
	err := files.Write(dir)
	s, readErr := skill.Read(dir)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	var staged skill.Files
	runner, _ := newTestRunner(t, func(task headless.Task) (_ headless.Result, err error) {
		staged, err = skill.ReadFiles(filepath.Join(task.Dir, ".claude", "skills", "wipe"))
		return headless.Result{Usage: oneCent}, err
	})
	runner.Verify(t.Context(), s, twoCases, 1, func(CaseResult) {})
	if expected := "---\nname: wipe\ndescription: Wipe.\nwhen_to_use: Often.\n---\n\n" + stubBody + "\n"; len(staged) != 1 || string(staged[skill.FileName].Data) != expected {
		t.Errorf("staged %v", staged)
	}
}

func TestScoreNeverExecutesADangerousSkill(t *testing.T) {
	runner, agent := newTestRunner(t, nil)
	dangerous := skill.Skill{Name: "ship", Description: "Ship.", Body: "1. Run `git push --force`"}
	if actual := runner.Score(t.Context(), dangerous, DistributeCases(twoCases, 2), func(Pair) {}); actual.Verdict != Undecidable || len(agent.tasks) > 0 {
		t.Errorf("got %s after %d runs", actual.Verdict, len(agent.tasks))
	}
}

func TestScoreResetsCheckoutAndAlternatesOrder(t *testing.T) {
	var order string
	runner, _ := newTestRunner(t, func(task headless.Task) (headless.Result, error) {
		leftoverPath, hasSkill := filepath.Join(task.Dir, "left"), fsutil.Exists(filepath.Join(task.Dir, ".claude", "skills", "tidy"))
		if fsutil.Exists(leftoverPath) || hasSkill != task.InvokesSkill {
			t.Errorf("after %q, the checkout contains files from an earlier run", order)
		}
		switch {
		case task.Access == headless.AccessNone:
			if order += "j"; strings.Contains(task.Prompt, "hunter2abc") {
				t.Error("the judge was sent a secret")
			}
			return headless.Result{Response: "<winner> tie </winner>", Usage: oneCent}, nil
		case task.InvokesSkill:
			order += "+"
			return headless.Result{TriggerTurn: 1, Usage: oneCent}, os.WriteFile(leftoverPath, []byte("password = hunter2abc\n"), 0o600)
		}
		order += "-"
		return headless.Result{Usage: oneCent.Add(oneCent)}, os.WriteFile(leftoverPath, nil, 0o600)
	})
	actual := runner.Score(t.Context(), tidySkill, DistributeCases(twoCases, 2), func(Pair) {})
	if order != "+-jj-+jj" || actual.Verdict != Pass || actual.Cost.Difference != (MeanUsage{-100, -0.01}) {
		t.Errorf("%s gave %+v", order, actual)
	}
}

func TestPairErrorsOnUnloadedSkillOrInvalidJudgment(t *testing.T) {
	for expected, result := range map[string]headless.Result{
		"did not load the skill": {Response: "<winner>A</winner>"},
		"has no <winner>":        {TriggerTurn: 1, Response: "A is better"},
		"none of A, B and TIE":   {TriggerTurn: 1, Response: "<winner>both</winner>"},
	} {
		result.Usage = oneCent
		runner, _ := newTestRunner(t, func(headless.Task) (headless.Result, error) { return result, nil })
		actual := runner.Score(t.Context(), tidySkill, DistributeCases(twoCases, 1), func(Pair) {})
		if actual.Verdict != Undecidable || actual.Pairs[0].Outcome != PairErrored || !strings.Contains(actual.Pairs[0].Error, expected) {
			t.Errorf("%s: got %+v", expected, actual)
		}
	}
}

func TestUpdateDescriptionChangesOnlyIdenticalCopies(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "GEMINI_CLI_HOME": ""} {
		t.Setenv(name, value)
	}
	getPath := func(agent string) string { return filepath.Join(project, agent, "skills", "tidy", skill.FileName) }
	for agent, suffix := range map[string]string{".claude": "", ".codex": "", ".gemini": "2. And more.\n"} {
		if err := fsutil.WriteFile(getPath(agent), []byte(tidySkill.Markdown()+suffix), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s, _ := skill.Read(filepath.Dir(getPath(".claude")))
	if changed, err := UpdateDescription(s, project, "Format the code."); len(changed) != 2 || err != nil {
		t.Errorf("changed %q, %v", changed, err)
	}
	for agent, expected := range map[string]string{".claude": "Format the code.", ".codex": "Format the code.", ".gemini": "Tidy up."} {
		if actual, _ := skill.Read(filepath.Dir(getPath(agent))); actual.Description != expected {
			t.Errorf("%s: %q", agent, actual.Description)
		}
	}
}
