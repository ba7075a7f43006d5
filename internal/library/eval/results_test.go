package eval

import (
	"path/filepath"
	"testing"

	"spotter/internal/config"
	"spotter/internal/skill"
)

func TestResultsAreKeyedBySkillDigest(t *testing.T) {
	home, dir := config.Home(t.TempDir()), t.TempDir()
	searchPaths := []skill.SearchPaths{{Skills: []string{filepath.Join(dir, "a")}}, {Skills: []string{filepath.Join(dir, "b")}, ManualOnly: skill.ByPolicyFile}}
	s := skill.Skill{Name: "ship", Description: "Ship it", IsManual: true, Body: `Run awk '{print \$1}' ${CLAUDE_SKILL_DIR}/list`}
	if _, err := skill.Save(s, searchPaths); err != nil {
		t.Fatal(err)
	}
	for _, verdict := range []Verdict{Fail, Pass} {
		if err := SaveResult(home, s, Result{Kind: VerifyCheck, Verdict: verdict, Agent: "claude"}); err != nil {
			t.Fatal(err)
		}
	}
	copies, _ := skill.Find(searchPaths...)
	s.Description = "Ship it now"
	for i, expected := range []Verdict{Pass, Pass, None} {
		actual, err := LoadResults(home, append(copies, s)[i], VerifyCheck, ScoreCheck)
		if err != nil || len(actual) != 2 || actual[0].Verdict != expected || actual[1].Verdict != None {
			t.Errorf("skill %d: %+v, %v", i, actual, err)
		}
	}
}
