package gemini

import (
	"testing"

	"spotter/internal/agents/agenttest"
)

func TestErrorTextIsOutputOfFailedCommand(t *testing.T) {
	for output, expected := range map[string]string{
		"<untrusted_context>\nOutput: make: no rule\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>": "make: no rule",
		"Command: make\nDirectory: (root)\nOutput: make: no rule\nError: (none)\nExit Code: 2\nSignal: (none)":  "make: no rule",
		"Output: child\nExit Code: 3\nparent\nExit Code: 2":                                                     "child\nExit Code: 3\nparent",
		"Output: (empty)\nExit Code: 1":                                              "",
		"Output: compiled\nProcess Group PGID: 7":                                    "",
		"Command was cancelled by user before it could complete.\nOutput: compiling": "",
	} {
		payload := formatPayload("AfterTool", 1, `"tool_name":"run_shell_command","tool_input":{"command":"make"},"tool_response":{"llmContent":%q}`, output)
		agenttest.AssertErrorText(t, decodeHook(t, payload), expected)
		events := newProject(t).readEvents(headerRecord, formatUserMessage(1, "build it"), formatShellCall(2, "make", "success", output))
		agenttest.AssertErrorText(t, events, expected)
	}
}
