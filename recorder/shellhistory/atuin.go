package shellhistory

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // registers the driver

	"spotter/internal/sqlitefile"
	"spotter/internal/turn"
)

const sqliteHeader = "SQLite format 3\x00"

// exitCommandNotFound is the exit status of a mistyped program.
const exitCommandNotFound = 127

func readAtuin(path string) ([]turn.ShellCommand, error) {
	db, err := sqlitefile.OpenReadOnly(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	query, err := buildAtuinQuery(db)
	if err != nil {
		return nil, err
	}
	rows, err := db.Query(query, exitCommandNotFound)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var commands []turn.ShellCommand
	for rows.Next() {
		var c turn.ShellCommand
		var nanoseconds, status int64
		if err := rows.Scan(&c.Text, &nanoseconds, &c.Dir, &c.Terminal, &status); err != nil {
			return nil, err
		}
		c.Text, c.Time, c.Failed = strings.TrimSpace(c.Text), time.Unix(0, nanoseconds), status > 0
		// Commands that atuin imported from a history file have no directory, and each has its own session.
		if c.Dir == "unknown" {
			c.Dir, c.Terminal = "", ""
		}
		commands = append(commands, c)
	}
	slices.SortStableFunc(commands, func(a, b turn.ShellCommand) int { return a.Time.Compare(b.Time) })
	return commands, rows.Err()
}

// agentAuthors is atuin's KNOWN_AGENTS, as an SQL list.
const agentAuthors = "'amp', 'claude-code', 'codex', 'copilot', 'grok', 'hermes', 'kiro', 'omp', 'opencode', 'pi', 'vibe'"

// buildAtuinQuery returns a query that omits deleted commands and those that agents ran. It follows atuin's
// History::is_agent: author_kind decides if it is 1 (user) or 2 (agent). Otherwise the author is an agent
// if it is in agentAuthors and is not the login name in hostname.
func buildAtuinQuery(db *sql.DB) (string, error) {
	var columns string
	if err := db.QueryRow("SELECT coalesce(group_concat(name), '') FROM pragma_table_info('history')").Scan(&columns); err != nil {
		return "", err
	}
	// A database has only the columns of the last atuin release that opened it.
	getColumn := func(name string) string {
		if slices.Contains(strings.Split(columns, ","), name) {
			return name
		}
		return "NULL"
	}
	return fmt.Sprintf(`SELECT command, timestamp, cwd, session, exit FROM history WHERE exit != ? AND %[1]s IS NULL AND NOT
		CASE %[2]s WHEN 1 THEN false WHEN 2 THEN true
		ELSE coalesce(%[3]s, '') IN (%[5]s) AND %[3]s IS NOT substr(%[4]s, instr(%[4]s, ':') + 1) END`,
		getColumn("deleted_at"), getColumn("author_kind"), getColumn("author"), getColumn("hostname"), agentAuthors), nil
}
