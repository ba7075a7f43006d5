package codex

import (
	"bufio"
	"strings"

	"github.com/tidwall/gjson"

	"spotter/internal/fsutil"
)

// readMeta returns the payload of the first record of the log at path. Only that record distinguishes
// `codex exec` from an interactive session, and it is written before any hook runs.
func readMeta(path string) gjson.Result {
	log, _, err := fsutil.OpenRegular(path)
	if err != nil {
		return gjson.Result{}
	}
	defer log.Close()
	// The record contains about 20 KB of instructions.
	const maxBytes = 128 << 10
	line, _ := bufio.NewReaderSize(log, maxBytes).ReadSlice('\n')
	return gjson.GetBytes(line, "payload")
}

// isStartedByExec reports whether `codex exec` started the session. That includes its
// subagents, which have their own source but inherit the originator.
func isStartedByExec(meta gjson.Result) bool {
	source := meta.Get("source").Str
	return source == "exec" && !isSDK(meta) || source == "" && meta.Get("originator").Str == "codex_exec"
}

func isSDK(meta gjson.Result) bool { return strings.Contains(meta.Get("originator").Str, "sdk") }

// isSubagent reports whether Codex started the thread for its own work.
func isSubagent(meta gjson.Result) bool {
	switch meta.Get("thread_source").Str {
	case "subagent", "memory_consolidation", "guardian_review":
		return true
	}
	return meta.Get("source.subagent").Exists() || meta.Get("source.internal").Exists()
}

// isAutomation reports whether a thread_source or turn_trigger value names a scheduler,
// as do "automation", "pull_request_fix_automation" and "automation_cron_scheduled".
func isAutomation(source gjson.Result) bool { return strings.Contains(source.Str, "automation") }
