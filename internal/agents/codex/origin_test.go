package codex

import (
	"testing"

	"spotter/internal/agents/agenttest"
)

func TestAutomationTurnsAreClassifiedAsAutomated(t *testing.T) {
	automation := formatMeta("s1", interactiveMeta+`,"thread_source":"automation"`)
	agenttest.AssertEvents(t, readEvents(t, automation, formatMessage("t1", "m1", "triage the inbox"), formatMessage("t2", "m2", "skip the spam")),
		"automated triage the inbox", "prompt skip the spam")
	agenttest.AssertEvents(t, readEvents(t, formatMeta("s1", interactiveMeta),
		formatTaskStarted("t1", "automation_heartbeat_scheduled"), formatMessage("t1", "m1", "check the build"),
		formatTaskStarted("t2", "composer"), formatMessage("t2", "m2", "check the build"),
		formatMessage("t3", "m3", "Automation: Triage\nAutomation ID: triage\n\nTriage the inbox."),
		formatMessage("t4", "m4", "Automation: add one for the nightly build"),
	), "automated check the build", "prompt check the build", "automated", "prompt Automation: add one for the nightly build")
	agenttest.AssertEvents(t, decodeHook(t, formatPayload("UserPromptSubmit", `"transcript_path":%q,"prompt":"triage the inbox"`, writeLog(t, automation))), "automated")
}

func TestContextBlocksAreRemoved(t *testing.T) {
	const browser = "<in-app-browser-context source=\"ambient-ui-state\">\nURL\n</in-app-browser-context>\n"
	for prompt, expected := range map[string]string{
		browser + "## My request for Codex:\nalign it":                         "prompt align it",
		browser + "align it":                                                   "prompt align it",
		"align it\n" + browser:                                                 "prompt align it",
		"## Referenced chats with Codex:\nCHAT\n## My request:\nalign it":      "prompt align it",
		browser + "# Files mentioned by the user:\na.png":                      "injected",
		`<codex_internal_context source="goal">go on</codex_internal_context>`: "injected",
	} {
		agenttest.AssertEvents(t, readEvents(t, formatMeta("s1", interactiveMeta), formatMessage("t1", "m1", prompt)), expected)
	}
}

func TestRejectedRequestRemovesAllItsCalls(t *testing.T) {
	for output, expected := range map[string]string{
		"exec command rejected by user":                                          "rejection",
		"Wall time: 2.0 seconds\naborted by user":                                "rejection",
		`{"output":"exec command rejected by user","metadata":{"exit_code":-1}}`: "rejection",
		"Exit code: 1\nOutput:\nmake: no rule":                                   "failure",
	} {
		agenttest.AssertEvents(t, readEvents(t, formatMeta("s1", legacyMeta), formatFunctionCall("c1", "exec_command", `{"cmd":"make"}`), formatFunctionOutput("c1", output)), "shell make", expected)
	}
	agenttest.AssertEvents(t, readEvents(t, formatMeta("s1", legacyMeta), formatFunctionOutput("c1", "Exit code: 0\nOutput:\norder rejected by user")))

	patch := formatFunctionCall("c1", "apply_patch", `{"input":"*** Add File: a.go\n*** Add File: b.go\n"}`)
	events := readEvents(t, formatMeta("s1", legacyMeta), patch, formatFunctionOutput("c1", "patch rejected by user"))
	agenttest.AssertEvents(t, events, "edit a.go", "edit b.go", "rejection", "rejection")
	if events[2].ID != events[0].ID || events[3].ID != events[1].ID {
		t.Errorf("the rejections' ids differ from the calls': %+v", events)
	}
}
