package control

import (
	"slices"
	"strings"
	"testing"
)

func TestEnvironmentOmitsAPIKeys(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "made-up")
	t.Setenv("CLAUDE_CONFIG_DIR", "/elsewhere")
	if env := buildMinimalEnvironment("/data"); strings.Contains(strings.Join(env, " "), "made-up") ||
		!slices.Contains(env, "CLAUDE_CONFIG_DIR=/elsewhere") || !slices.Contains(env, "SPOTTER_HOME=/data") {
		t.Errorf("the environment is %q", env)
	}
}
