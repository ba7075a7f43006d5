package codex

import (
	"fmt"
	"path/filepath"
	"testing"

	"spotter/internal/fsutil"
)

func TestInstructionLimitFollowsConfig(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	projectDir := t.TempDir()
	if err := fsutil.WriteFile(filepath.Join(projectDir, ".codex", "config.toml"), []byte("project_doc_max_bytes = 500"), 0o600); err != nil {
		t.Fatal(err)
	}
	for userConfig, expected := range map[string]int{
		"":                              32768,
		"project_doc_max_bytes = 0":     0,
		"project_doc_max_bytes = 65536": 65536,
		fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'", projectDir):   500,
		fmt.Sprintf("[projects.%q]\ntrust_level = 'untrusted'", projectDir): 0,
	} {
		if err := fsutil.WriteFile(resolveConfigPath(), []byte(userConfig), 0o600); err != nil {
			t.Fatal(err)
		}
		if actual := (Agent{}).SearchPaths(projectDir).InstructionLimit.Bytes; actual != expected {
			t.Errorf("%q: limit is %d, expected %d", userConfig, actual, expected)
		}
	}
	if limit := (Agent{}).SearchPaths("").InstructionLimit; limit != nil {
		t.Errorf("the user's file has limit %v, expected none", limit)
	}
}
