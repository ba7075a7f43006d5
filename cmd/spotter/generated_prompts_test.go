package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

// replayLoggedTurn logs next with originFields in its prompt record, sends it to the hook, and returns the reply to Stop.
func (env *testEnv) replayLoggedTurn(next turn.Turn, output, originFields string) string {
	path := filepath.Join(env.dir, ".claude", "projects", "p", next.Session+".jsonl")
	env.appendFile(path, strings.Replace(strings.Join(agenttest.BuildClaudeTranscript(next, output), ""), `"origin":{"kind":"human"}`, originFields, 1))
	payloads := agenttest.BuildClaudeHookPayloads(next, "")
	env.runHook(payloads[:len(payloads)-1]...)
	stop := fmt.Sprintf(`{"transcript_path":%q,%s`, path, payloads[len(payloads)-1][1:])
	reply, err := env.newCommand(stop, "spotter-hook", "claude").Output()
	env.assertNoError(err)
	return string(reply)
}

func TestStopChecksTheLogBeforeSuggesting(t *testing.T) {
	t.Parallel()
	for originFields, expectedTurnCount := range map[string]int{`"turnOrigin":"human"`: 4, `"isMeta":true,"turnOrigin":"scheduled"`: 0} {
		env := newTestEnv(t)
		replies := ""
		for n := range 4 {
			next := env.newTurn(n, fmt.Sprint("session", n%2))
			next.Prompt, next.Calls[0].Target, next.Calls[1].Target = "publish the docs", "mkdocs build", "rsync -a site/ docs.example:/srv"
			// The later turns are longer than the part of a log that one check reads.
			replies += env.replayLoggedTurn(next, strings.Repeat("output ", n*30_000), originFields)
		}
		if strings.Contains(replies, "publish the docs") != (expectedTurnCount > 0) {
			t.Errorf("%s: the hook replied %q", originFields, replies)
		}
		env.assertTotals(expectedTurnCount, 2*expectedTurnCount)
	}
}

func TestPromptAfterATruncatedRecordIsImported(t *testing.T) {
	t.Parallel()
	// The second size exceeds the importer's line buffer.
	for _, outputSize := range []int{10, 3 << 20} {
		env := newTestEnv(t)
		path := env.logTurn("p", env.newTurn(1, "s"))
		env.appendFile(path, `{"type":"user","message":{"content":[{"type":"tool_result","content":"`+strings.Repeat("x", outputSize))
		env.logTurn("p", env.newTurn(2, "s"))
		env.runSpotter("import")
		env.assertTotals(2, 4)
	}
}
