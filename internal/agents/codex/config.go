package codex

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"spotter/internal/agents"
	"spotter/internal/fsutil"
	"spotter/internal/project"
	"spotter/internal/skill"
)

// config holds the config.toml keys that spotter reads. spotter never writes
// that file, because only the user may grant trust.
type config struct {
	FallbackNames []string `toml:"project_doc_fallback_filenames"`
	MaxDocBytes   *int     `toml:"project_doc_max_bytes"`
	Projects      map[string]projectTrust
	Features      map[string]any
	Hooks         struct{ State map[string]hookState }
}

type projectTrust struct {
	TrustLevel string `toml:"trust_level"`
}

type hookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool
}

func resolveConfigPath() string { return filepath.Join(resolveConfigDir(), "config.toml") }

func loadConfig() (config, error) { return readConfig(resolveConfigPath()) }

func readConfig(path string) (settings config, err error) {
	text, err := fsutil.ReadRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	} else if err != nil {
		return settings, err
	}
	if err := toml.Unmarshal([]byte(text), &settings); err != nil {
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decodeErr.Position()
			return settings, fmt.Errorf("%s: invalid TOML at line %d", path, line)
		}
		return settings, fmt.Errorf("%s: %w", path, err)
	}
	return settings, nil
}

// readInstructionLimit returns the limit on the instruction file in projectDir.
// The user's own file, for which projectDir is empty, has none.
func readInstructionLimit(projectDir string) *skill.ByteLimit {
	const defaultMaxDocBytes = 32 << 10
	if projectDir == "" {
		return nil
	}
	limit, source := defaultMaxDocBytes, resolveConfigPath()
	userConfig, _ := loadConfig() // Codex does not start with an invalid file
	if userConfig.MaxDocBytes != nil {
		limit = *userConfig.MaxDocBytes
	}
	// A worktree has the trust level of its repository, unless it has its own.
	switch cmp.Or(userConfig.Projects[projectDir], userConfig.Projects[project.Locate(projectDir).Root]).TrustLevel {
	case "untrusted":
		return &skill.ByteLimit{Reason: "Codex CLI loads none of them, because the project is untrusted in " + source}
	case "trusted":
		path := filepath.Join(projectDir, ".codex", "config.toml")
		if projectConfig, _ := readConfig(path); projectConfig.MaxDocBytes != nil {
			limit, source = *projectConfig.MaxDocBytes, path
		}
	}
	return &skill.ByteLimit{
		Bytes:  max(0, limit),
		Reason: fmt.Sprintf("Codex CLI loads only the first %d unless you raise project_doc_max_bytes in %s", limit, source),
	}
}

func (c config) areHooksDisabled() bool {
	return c.Features["hooks"] == false || c.Features["codex_hooks"] == false
}

// isTrustedAndEnabled reports whether the user has trusted the current content of entry and has not disabled it.
func (c config) isTrustedAndEnabled(entry agents.HookEntry) bool {
	// Codex resolves symlinks in CODEX_HOME, but not in the default directory.
	resolved, _ := filepath.EvalSymlinks(resolveConfigDir())
	for _, dir := range []string{resolveConfigDir(), resolved} {
		key := fmt.Sprintf("%s:%s:%d:%d", filepath.Join(dir, hooksFileName), toSnakeCase(entry.Event), entry.GroupIndex, entry.HandlerIndex)
		if state := c.Hooks.State[key]; state.TrustedHash == computeTrustHash(entry) {
			return state.Enabled == nil || *state.Enabled
		}
	}
	return false
}

// computeTrustHash returns Codex's hash of entry: the SHA-256 of compact JSON with sorted keys and default values.
func computeTrustHash(entry agents.HookEntry) string {
	handler := map[string]any{"async": false, "timeout": 600}
	for key, value := range entry.Fields.ForEach {
		handler[key.Str] = value.Value()
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"event_name": toSnakeCase(entry.Event), "hooks": []any{handler}})
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.TrimSpace(text.String()))))
}

func toSnakeCase(name string) string {
	var snake strings.Builder
	for index, letter := range name {
		if index > 0 && unicode.IsUpper(letter) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}
