package codex

import (
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
)

func TestErrorTextIsOutputOfFailedCommand(t *testing.T) {
	for status, expected := range map[string]string{"failed": "OUTPUT", "completed": ""} {
		events := readEvents(t, formatMeta("s1", interactiveMeta), formatMessage("t1", "m1", "build it"), formatCommand("t1", "c1", "make", status))
		agenttest.AssertErrorText(t, events, expected)
	}
}

func TestShellErrorOfSuccessfulPipelineIsReported(t *testing.T) {
	const message = "zsh:1: command not found: make"
	for command, expected := range map[string]string{"make 2>&1 | tail": message, "cat build.log": ""} {
		record := strings.ReplaceAll(formatCommand("t1", "c1", command, "completed"), "OUTPUT", message)
		agenttest.AssertErrorText(t, readEvents(t, formatMeta("s1", interactiveMeta), formatMessage("t1", "m1", "build it"), record), expected)
	}
}

func TestLegacyErrorTextExcludesHeader(t *testing.T) {
	scriptOutput := formatRecord("response_item", `"type":"custom_tool_call_output","call_id":"c1","output":[{"text":"Script completed"},{"text":%q}]`,
		`{"exit_code":2,"output":"make: no rule\n"}`)
	for record, expected := range map[string]string{
		formatFunctionOutput("c1", "Exit code: 2\nWall time: 0 seconds\nOutput:\nmake: no rule\n"):      "make: no rule",
		formatFunctionOutput("c1", "Chunk ID: 1\nProcess exited with code 2\nOutput:\nmake: no rule\n"): "make: no rule",
		formatFunctionOutput("c1", `{"output":"make: no rule\n","metadata":{"exit_code":2}}`):           "make: no rule",
		scriptOutput: "make: no rule",
		formatFunctionOutput("c1", "Exit code: 0\nOutput:\ncompiled\n"): "",
	} {
		events := readEvents(t, formatMeta("s1", legacyMeta), formatLegacyMessage("build it"), formatFunctionCall("c1", "exec_command", `{"cmd":"make"}`), record)
		agenttest.AssertErrorText(t, events, expected)
	}
}

// The hook's payload has no exit code, so an error message in it may be the output of a successful command.
func TestHookSetsNoErrorText(t *testing.T) {
	payload := formatPayload("PostToolUse", `"tool_name":"Bash","tool_input":{"command":"make"},"tool_response":"make: no rule\n","tool_use_id":"c1"`)
	agenttest.AssertErrorText(t, decodeHook(t, payload), "")
}
