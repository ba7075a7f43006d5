package app_test

import (
	"errors"
	"slices"
	"testing"

	"spotter/internal/app"
	"spotter/internal/pattern"
	"spotter/internal/project"
	"spotter/internal/suggest"
	"spotter/store"
)

// recordTask records task in a new session, and returns the ID of its turn.
func (env *testEnv) recordTask(task []string) int64 {
	env.runTurn(task[0], task[1:]...)
	env.requireNoError(env.Sync())
	ids, err := env.Store.ListTurnIDs()
	env.requireNoError(err)
	return ids[len(ids)-1]
}

func (env *testEnv) assertTask(source pattern.Source, name string, turnIDs ...int64) string {
	env.Helper()
	results, err := env.AssertPatterns([]app.Assertion{{Source: source, Kind: pattern.Task, Name: name, Runs: slices.Collect(slices.Chunk(turnIDs, 1))}}, nil)
	env.requireNoError(err)
	return results[0].ID
}

// requirePattern checks the pattern id, both as it is and after a rebuild.
func (env *testEnv) requirePattern(id, name string, state suggest.State, runCount int) {
	env.Helper()
	for _, stage := range []string{"before", "after"} {
		d, err := env.LoadDetail(project.Location{}, id)
		env.requireNoError(err)
		if name != "" && d.Name != name || d.State != state || d.Count != runCount {
			env.Fatalf("%s a rebuild, %s = %s, %s, %d runs; expected %s, %s, %d runs", stage, id, d.Name, d.State, d.Count, name, state, runCount)
		}
		env.requireNoError(env.RunMaintenance())
	}
}

func TestUserConstraintsOutrankAgentConstraints(t *testing.T) {
	env := newTestEnv(t)
	var ids []int64
	for range 4 {
		ids = append(ids, env.recordTask(sampleTasks[0]))
	}
	_, err := env.AssertPatterns(nil, []string{"p1"})
	env.requireNoError(err)
	env.requirePattern("p1", "", suggest.Watching, 4)
	_, err = env.RestorePattern(project.Location{}, "p1")
	env.requireNoError(err)
	env.requireNoError(env.EditPattern("p1", app.PatternEdit{Name: "user-name", RemovedTurnIDs: ids[:1]}))

	env.assertTask(pattern.AgentSource, "agent-name", ids...)
	_, err = env.AssertPatterns(nil, []string{"p1"})
	env.requireNoError(err)
	env.requirePattern("p1", "user-name", suggest.Ready, 3)

	_, err = suggest.Dismiss(env.Store, "p1", env.now)
	env.requireNoError(err)
	env.assertTask(pattern.AgentSource, "", ids...)
	env.requirePattern("p1", "user-name", suggest.Dismissed, 3)
}

func TestMovedRunDoesNotTakeItsCluster(t *testing.T) {
	env := newTestEnv(t)
	var ids []int64
	for range 4 {
		ids = append(ids, env.recordTask(sampleTasks[0]))
	}
	id := env.assertTask(pattern.UserSource, "", env.recordTask(sampleTasks[1]))
	env.requireNoError(env.EditPattern(id, app.PatternEdit{AddedTurnIDs: ids[:1]}))
	env.recordTask(sampleTasks[0])
	env.requirePattern("p1", "", suggest.Ready, 4)
	env.requirePattern(id, "", suggest.Ready, 2)
}

func TestConstraintOutlivesItsExamplesWhileThePatternRecurs(t *testing.T) {
	env := newTestEnv(t)
	env.Settings.Suggestions = false
	id := env.assertTask(pattern.UserSource, "ship-docs", env.recordTask(sampleTasks[0]))
	env.advanceClock(env.Settings.Retention() - day)
	env.recordTask(sampleTasks[0])
	env.advanceClock(2 * day)
	env.requireNoError(env.RunMaintenance())
	env.requirePattern(id, "ship-docs", suggest.Ready, 1)

	env.advanceClock(env.Settings.Retention())
	env.requireNoError(env.RunMaintenance())
	if constraints, err := env.Store.ListConstraints(); err != nil || len(constraints) != 0 {
		t.Errorf("after all turns expired, constraints = %v, %v", constraints, err)
	}
}

func TestFailedAssertionChangesNothing(t *testing.T) {
	env := newTestEnv(t)
	turnID := env.recordTask(sampleTasks[0])
	_, err := env.AssertPatterns([]app.Assertion{
		{Source: pattern.AgentSource, Kind: pattern.Task, Runs: [][]int64{{turnID}}},
		{Source: pattern.AgentSource, Kind: pattern.Task, Runs: [][]int64{{turnID + 100}}},
	}, nil)
	patternCount, countErr := env.Store.CountPatterns()
	if !errors.Is(err, store.ErrNoTurn) || countErr != nil || patternCount != 0 {
		t.Errorf("error = %v; %d patterns, %v", err, patternCount, countErr)
	}
}

func TestAgentAssertionRespectsDismissal(t *testing.T) {
	env := newTestEnv(t)
	var ids []int64
	for _, taskIndex := range []int{0, 0, 0, 1, 2} {
		ids = append(ids, env.recordTask(sampleTasks[taskIndex]))
	}
	original, err := suggest.Dismiss(env.Store, "p1", env.now)
	env.requireNoError(err)
	env.assertTask(pattern.AgentSource, "agent-name", ids[:4]...)
	env.requirePattern("p1", original.Name, suggest.Dismissed, 3)

	// The dismissed pattern retains one of the three runs.
	id := env.assertTask(pattern.AgentSource, "", ids[2:]...)
	env.requirePattern(id, "", suggest.Watching, 2)
}

func TestEditRejectsSentenceWithoutWords(t *testing.T) {
	env := newTestEnv(t)
	result, err := env.CreatePattern("", app.CreateOptions{TurnIDs: []int64{env.recordTask(sampleTasks[0])}, Sentence: "Build first."})
	env.requireNoError(err)
	for _, sentence := range []string{" ", "!?"} {
		if err := env.EditPattern(result.ID, app.PatternEdit{Sentence: sentence}); err == nil {
			t.Errorf("the sentence %q was accepted", sentence)
		}
	}
}

func TestProposalsOfOneReplyStayApart(t *testing.T) {
	env := newTestEnv(t)
	var runs [][]int64
	for range 7 {
		runs = append(runs, []int64{env.recordTask(sampleTasks[0])})
	}
	results, err := env.AssertPatterns([]app.Assertion{
		{Source: pattern.AgentSource, Kind: pattern.Task, Name: "first-task", Runs: runs[:4]},
		{Source: pattern.AgentSource, Kind: pattern.Task, Name: "second-task", Runs: runs[4:]},
	}, nil)
	env.requireNoError(err)
	env.requirePattern(results[0].ID, "first-task", suggest.Ready, 4)
	env.requirePattern(results[1].ID, "second-task", suggest.Ready, 3)
}

func TestOneRunByACommandDoesNotCoverAProposal(t *testing.T) {
	env := newTestEnv(t)
	for range 2 {
		env.recordTask([]string{"/second-opinion", "codex exec review"})
	}
	ids := []int64{env.recordTask([]string{"/second-opinion", "codex exec review"}), env.recordTask(sampleTasks[0]), env.recordTask(sampleTasks[1])}
	env.requirePattern(env.assertTask(pattern.AgentSource, "mixed-task", ids...), "mixed-task", suggest.Ready, 3)
}
