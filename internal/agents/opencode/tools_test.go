package opencode

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"spotter/internal/agents/agenttest"
)

func assertHookErrorText(t *testing.T, part, expectedErrorText string) {
	t.Helper()
	payload := fmt.Sprintf(`{"hook_event_name":"call","session_id":"a","cwd":"/src/shop","message_id":"m1","part":%s}`, part)
	agenttest.AssertErrorText(t, agenttest.MustDecodeHook(t, Agent{}, payload), expectedErrorText)
}

func TestVersion1ErrorTextIsOutputOfFailedCommand(t *testing.T) {
	for fields, expected := range map[string]string{
		`"output":"make: no rule\n","metadata":{"exit":2}`: "make: no rule",
		`"output":"(no output)","metadata":{"exit":1}`:     "",
		`"output":"compiling","metadata":{"exit":null}`:    "",
		`"output":"compiled","metadata":{"exit":0}`:        "",
	} {
		part := formatShellPart("make", `"status":"completed",`+fields)
		assertHookErrorText(t, part, expected)
		agenttest.AssertErrorText(t, newTestDatabase(t).executeAndRead(version1Schema, formatVersion1Session("a", "", "", 1),
			formatVersion1Message("a", "user", 1, formatTextPart("build it")), formatVersion1Message("a", "assistant", 2, part)), expected)
	}
}

func TestVersion2ErrorTextIsOutputOfFailedCommand(t *testing.T) {
	const exitItem = `{"type":"text","text":"Exited with code 2"}`
	for fields, expected := range map[string]string{
		`"content":[{"type":"text","text":"make: no rule\n"},` + exitItem + `],"metadata":{"exit":2}`: "make: no rule",
		`"content":[` + exitItem + `],"metadata":{"exit":2}`:                                          "",
		`"content":[{"type":"text","text":"compiled"}],"metadata":{"exit":0}`:                         "",
	} {
		message := formatShellContent("make", `"status":"completed",`+fields)
		assertHookErrorText(t, gjson.Get(message, "content.0").Raw, expected)
		agenttest.AssertErrorText(t, newTestDatabase(t).executeAndRead(version2Schema, formatVersion2Session("a", 1),
			formatVersion2Message("a", "user", 1, formatTypedMessage("build it")), formatVersion2Message("a", "assistant", 2, message)), expected)
	}
}
