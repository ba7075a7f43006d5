package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeUserConfig(t *testing.T, text string) {
	t.Helper()
	t.Setenv("CODEX_HOME", t.TempDir())
	t.Setenv("CODEX_API_KEY", "")
	if err := os.WriteFile(filepath.Join(resolveConfigDir(), "config.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestLoadModelSettingsMovesSecretsToEnvironment(t *testing.T) {
	writeUserConfig(t, `model = "m"
model_provider = "work"
notify = ["say"]
[mcp_servers.tracker]
command = "tracker"
[model_providers.work]
experimental_bearer_token = "hush-1"
http_headers = { X-Key = "hush-2" }
env_http_headers = { X-Team = "TEAM" }
[model_providers.other]
experimental_bearer_token = "hush-3"
`)
	settings, secrets, err := loadModelSettings()
	const expected = "map[model:m model_provider:work model_providers:map[work:map[" +
		"env_http_headers:map[X-Key:SPOTTER_PROVIDER_SECRET_1 X-Team:TEAM] env_key:SPOTTER_PROVIDER_SECRET_0]]]"
	if actual := fmt.Sprint(settings); err != nil || actual != expected {
		t.Errorf("got %s, %v", actual, err)
	}
	if !slices.Equal(secrets, []string{"SPOTTER_PROVIDER_SECRET_0=hush-1", "SPOTTER_PROVIDER_SECRET_1=hush-2"}) {
		t.Errorf("got %q", secrets)
	}
}

func TestKeyringCredentialsReturnError(t *testing.T) {
	writeUserConfig(t, `cli_auth_credentials_store = "keyring"`)
	if _, _, err := loadModelSettings(); err == nil || !strings.Contains(err.Error(), "CODEX_API_KEY") {
		t.Errorf("got %v", err)
	}
}
