package shellhistory

import (
	"database/sql"
	"path/filepath"
	"slices"
	"testing"
)

func TestAtuinCommandsOfAgentsAreOmitted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE history (command text, hostname text, author text, author_kind integer,
			timestamp integer DEFAULT 1, exit integer DEFAULT 0, cwd text DEFAULT '/app', session text DEFAULT 's1');
		INSERT INTO history (command, hostname, author, author_kind) VALUES
			('no author', 'laptop:dev', NULL, NULL),
			('stated user', 'laptop:dev', 'codex', 1),
			('login name', 'raspberry:pi', 'pi', NULL),
			('host name', 'pi', 'pi', NULL),
			('shared account', 'server:deploy', 'dev', NULL),
			('stated agent', 'laptop:dev', 'dev', 2),
			('agent name', 'laptop:dev', 'copilot', NULL),
			('agent on host pi', 'pi:dev', 'pi', NULL),
			('unknown kind', 'laptop:dev', 'amp', 7)`)
	if err != nil {
		t.Fatal(err)
	}
	history, err := ReadHistory(path)
	expected := []string{"no author", "stated user", "login name", "host name", "shared account"}
	if actual := collectTexts(history.Commands); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("commands = %q, error = %v", actual, err)
	}
}

func clearHistoryVariables(t *testing.T) {
	for _, name := range []string{
		"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "ZDOTDIR", "ATUIN_HOME", "ATUIN_CONFIG_DIR", "ATUIN_DATA_DIR", "ATUIN_DB_PATH",
	} {
		t.Setenv(name, "")
	}
}

func TestFindAtuinDatabaseFollowsAtuinConfig(t *testing.T) {
	const xdgConfig = ".config/atuin/config.toml"
	for _, test := range []struct {
		files, variables map[string]string
		expected         string
	}{
		{nil, nil, ".local/share/atuin/history.db"},
		{map[string]string{xdgConfig: "db_path = [\n"}, nil, ".local/share/atuin/history.db"},
		{map[string]string{xdgConfig: "[kv]\ndb_path = '~/kv.db'"}, nil, ".local/share/atuin/history.db"},
		{map[string]string{xdgConfig: "data_dir = '~/sync'"}, nil, "sync/history.db"},
		{map[string]string{xdgConfig: "data_dir = 'data'"}, nil, ".config/atuin/data/history.db"},
		{map[string]string{xdgConfig: "data_dir = '~/sync'\ndb_path = '${CLOUD}/a.db'"}, map[string]string{"CLOUD": "cloud"}, "cloud/a.db"},
		{map[string]string{xdgConfig: "db_path = '~/a.db'"}, map[string]string{"ATUIN_DB_PATH": "b.db"}, "b.db"},
		{map[string]string{xdgConfig: "data_dir = '~/sync'"}, map[string]string{"ATUIN_DATA_DIR": "other"}, "other/history.db"},
		{map[string]string{"etc/config.toml": "db_path = '~/a.db'"}, map[string]string{"ATUIN_CONFIG_DIR": "etc"}, "a.db"},
		{map[string]string{xdgConfig: "db_path = '~/a.db'", ".atuin/config.toml": "db_path = '~/b.db'"}, nil, "b.db"},
		{map[string]string{".atuin/data/key": ""}, nil, ".atuin/data/history.db"},
		{map[string]string{xdgConfig: "db_path = '~/a.db'"}, map[string]string{"ATUIN_HOME": "work"}, "work/data/history.db"},
	} {
		home := t.TempDir()
		clearHistoryVariables(t)
		for name, text := range test.files {
			writeFile(t, filepath.Join(home, name), text)
		}
		for name, path := range test.variables {
			t.Setenv(name, filepath.Join(home, path))
		}
		if actual := findAtuinDatabase(home); filepath.Clean(actual) != filepath.Join(home, test.expected) {
			t.Errorf("files %v, variables %v: path = %s, expected %s", test.files, test.variables, actual, test.expected)
		}
	}
}
