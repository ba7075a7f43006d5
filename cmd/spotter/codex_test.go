package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
)

func TestCodexLogCountsOnceWhenItIsCompressed(t *testing.T) {
	env := newTestEnv(t)
	record := func(kind, payload string) string {
		return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":%s}`+"\n", time.Now().Format(time.RFC3339), kind, payload)
	}
	log := record("session_meta", `{"id":"s1","source":"cli"}`) + record("event_msg", `{"type":"user_message","message":"ship it"}`)
	path := filepath.Join(env.dir, ".codex", "sessions", "rollout-1.jsonl")
	env.appendFile(path, log)
	env.runSpotter("import")

	encoder, err := zstd.NewWriter(nil)
	env.assertNoError(err)
	env.assertNoError(os.Remove(path))
	env.appendFile(path+".zst", string(encoder.EncodeAll([]byte(log+record("event_msg", `{"type":"user_message","message":"and again"}`)), nil)))
	if output := env.runSpotter("import"); !strings.Contains(output, "Imported 1 new turn from 1 session log.") {
		t.Error(output)
	}
}
