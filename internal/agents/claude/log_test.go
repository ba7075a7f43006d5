package claude

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spotter/internal/agents/agenttest"
)

// formatRecord returns a transcript line. content is JSON, and each of fields is a `"key":value` pair.
func formatRecord(kind string, second int, content string, fields ...string) string {
	timestamp := time.Date(2026, 3, 1, 10, 0, second, 0, time.UTC).Format(time.RFC3339)
	fields = append(fields, fmt.Sprintf(`"uuid":"u%d","timestamp":%q`, second, timestamp))
	return fmt.Sprintf(`{"type":%q,"message":{"content":%s},%s}`, kind, content, strings.Join(fields, ","))
}

func formatPrompt(second int, prompt string, fields ...string) string {
	return formatRecord("user", second, fmt.Sprintf("%q", prompt), append(fields, fmt.Sprintf(`"promptId":"p%d"`, second))...)
}

func assertEvents(t *testing.T, lines []string, expected ...string) {
	t.Helper()
	path := agenttest.WriteLines(t, filepath.Join(t.TempDir(), "s.jsonl"), lines...)
	agenttest.AssertEvents(t, agenttest.ReadLog(t, Agent{}, path), expected...)
}

func TestRecordFieldsDeterminePromptKind(t *testing.T) {
	const command = "<command-message>audit</command-message>\n<command-name>/audit</command-name>"
	for _, test := range []struct{ prompt, fields, expected string }{
		{"poll the queue", `"origin":{"kind":"human"},"turnOrigin":"human"`, "prompt poll the queue"},
		{"poll the queue", `"isMeta":true,"turnOrigin":"scheduled"`, "automated poll the queue"},
		{"poll the queue", `"wakeupSource":"loop_wakeup"`, "automated poll the queue"},
		{"poll the queue", `"origin":{"kind":"channel"}`, "automated poll the queue"},
		{"poll the queue", `"turnOrigin":"an_unknown_origin"`, "automated poll the queue"},
		{"poll the queue", `"isMeta":true`, "injected poll the queue"},
		{"poll the queue", `"isMeta":true,"turnCompanion":true`, ""},
		{"poll the queue", `"isSidechain":true`, ""},
		{"it ended", `"turnOrigin":"task_notification"`, "injected it ended"},
		{"<task-notification>x</task-notification> what is this?", `"turnOrigin":"human"`, "prompt what is this?"},
		{"<scheduled-task name=\"a\">poll</scheduled-task>", `"turnOrigin":"human"`, "automated"},
		{command, `"turnOrigin":"human"`, "prompt /audit"},
		{command, `"origin":{"kind":"plugin"},"turnOrigin":"system"`, "prompt /audit"},
		{command, `"scheduledTaskId":"7","rowSource":"recorded","turnOrigin":"scheduled"`, "automated /audit"},
		{command, `"rowSource":"local"`, "injected /audit"},
	} {
		assertEvents(t, []string{formatPrompt(1, test.prompt, test.fields)}, test.expected)
	}
}

func TestPrecedingRecordDeterminesPromptKindInLegacyLogs(t *testing.T) {
	const command = "<command-name>/audit</command-name>"
	assertEvents(t, []string{
		formatPrompt(1, "<local-command-caveat>x</local-command-caveat>", `"isMeta":true`), formatPrompt(2, command),
		formatPrompt(3, command),
		`{"type":"system","subtype":"scheduled_task_fire"}`, formatPrompt(4, command),
		formatPrompt(5, "thanks"),
	}, "injected /audit", "prompt /audit", "automated /audit", "prompt thanks")
}

func TestSDKSessionIsUnattendedWithoutUserActivity(t *testing.T) {
	const sdk = `"entrypoint":"sdk-ts","turnOrigin":"sdk"`
	first, reply := formatPrompt(0, "one", sdk), formatRecord("assistant", 30, "[]")
	assertEvents(t, []string{first, reply, formatPrompt(31, "two", sdk)}, "sdk prompt one", "sdk prompt two")
	assertEvents(t, []string{first, reply, formatPrompt(40, "two", sdk), formatPrompt(41, "three", sdk)}, "sdk prompt one", "prompt two", "prompt three")
	assertEvents(t, []string{formatPrompt(0, "<ide_opened_file>a.go</ide_opened_file>one", sdk)}, "prompt one")
	assertEvents(t, []string{formatPrompt(0, "one", `"entrypoint":"sdk-py","origin":{"kind":"human"}`)}, "prompt one")
	assertEvents(t, []string{formatPrompt(0, "one", `"entrypoint":"claude-vscode","turnOrigin":"sdk"`)}, "prompt one")
}

func TestRejectionIsNotAFailure(t *testing.T) {
	formatError := func(message string, fields ...string) string {
		return formatRecord("user", 1, fmt.Sprintf(`[{"type":"tool_result","content":%q,"is_error":true,"tool_use_id":"c"}]`, message), fields...)
	}
	assertEvents(t, []string{
		formatError("No.", `"toolDenialKind":"user-rejected"`),
		formatError("The user doesn't want to proceed with this tool use."),
		formatError("Exit code 128\nPermission to acme/shop.git denied"),
		formatError("Stopped.", `"toolDenialKind":"interrupted"`),
	}, "rejection", "rejection", "failure", "failure")
}
