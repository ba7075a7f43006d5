package shellhistory

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"spotter/internal/fsutil"
)

// findAtuinDatabase returns the path of the history database, resolved as atuin does: db_path, or else
// history.db in data_dir. For both, an environment variable overrides config.toml.
func findAtuinDatabase(home string) string {
	// Without ATUIN_HOME, the XDG directories apply unless ~/.atuin has the item.
	locate := func(item, xdgPath string) string {
		if atuinHome := os.Getenv("ATUIN_HOME"); filepath.IsAbs(atuinHome) {
			return filepath.Join(atuinHome, item)
		}
		if path := filepath.Join(home, ".atuin", item); fsutil.Exists(path) {
			return path
		}
		return xdgPath
	}
	configPath := locate("config.toml", filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "atuin", "config.toml"))
	if directory := os.Getenv("ATUIN_CONFIG_DIR"); directory != "" {
		configPath = filepath.Join(directory, "config.toml")
	}
	var config struct {
		DataDirectory string `toml:"data_dir"`
		DatabasePath  string `toml:"db_path"`
	}
	// atuin does not run with an invalid file, so the default location is the only candidate then.
	text, _ := fsutil.ReadRegular(configPath)
	_ = toml.Unmarshal([]byte(text), &config)

	expand := func(path string) string {
		if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
			return filepath.Join(home, os.ExpandEnv(path[1:]))
		}
		if path = os.ExpandEnv(path); filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(filepath.Dir(configPath), path)
	}
	if path := cmp.Or(os.Getenv("ATUIN_DB_PATH"), config.DatabasePath); path != "" {
		return expand(path)
	}
	if directory := cmp.Or(os.Getenv("ATUIN_DATA_DIR"), config.DataDirectory); directory != "" {
		return filepath.Join(expand(directory), "history.db")
	}
	return filepath.Join(locate("data", filepath.Join(getXDGDataHome(home), "atuin")), "history.db")
}

func getXDGDataHome(home string) string {
	return cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
}
