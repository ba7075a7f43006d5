package store

import (
	"database/sql"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"spotter/internal/codec"
)

// The search index is derived, and is created on first use. No hook writes to it. A deletion from an FTS5 table
// leaves its terms in the file, so an erasure drops the whole index.
const createSearchIndex = `
	CREATE VIRTUAL TABLE IF NOT EXISTS search_index USING fts5(
		prompt, project, content = '', contentless_delete = 1, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M*'");
	CREATE TABLE IF NOT EXISTS search_revision (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL)`

// searchKeyExpression is the rowid of a turn in the search index. It orders the index by time, and its low 31 bits are the turn's ID.
const searchKeyExpression = "(time / 1000 << 31 | id)"

// DropSearchIndex deletes the search index. Its terms remain in the file until Vacuum.
func (s *Store) DropSearchIndex() error {
	return s.exec("DROP TABLE IF EXISTS search_revision; DROP TABLE IF EXISTS search_index")
}

func (s *Store) getSearchRevision() (int64, error) {
	if exists, err := queryValue[bool](s, "SELECT 1 FROM sqlite_schema WHERE name = 'search_revision'"); err != nil || !exists {
		return -1, err
	}
	return queryValue[int64](s, "SELECT revision FROM search_revision")
}

// UpdateSearchIndex indexes the turns that changed since its last call, in transactions shorter than a hook's lock timeout.
func (s *Store) UpdateSearchIndex() error {
	latestRevision, err := s.GetRevision()
	for err == nil {
		var revision int64
		if revision, err = s.getSearchRevision(); err != nil || revision >= latestRevision {
			break
		}
		err = s.WriteAndYield(s.indexNextBatch)
	}
	return err
}

func (s *Store) indexNextBatch() error {
	const batchSize = 1000
	if err := s.exec(createSearchIndex); err != nil {
		return err
	}
	revision, err := s.getSearchRevision()
	if err != nil {
		return err
	}
	type row struct {
		key, revision   int64
		project, prompt string
	}
	const query = "SELECT * FROM (SELECT " + searchKeyExpression + ", revision, project, prompt FROM turns WHERE revision > ? ORDER BY revision LIMIT ?) ORDER BY 1"
	rows, err := queryRows(s, func(rows *sql.Rows, r *row) error { return rows.Scan(&r.key, &r.revision, &r.project, &r.prompt) }, query, revision, batchSize)
	if err != nil {
		return err
	}
	for _, r := range rows {
		if revision = max(revision, r.revision); r.prompt == "" {
			continue
		}
		const insert = "INSERT OR REPLACE INTO search_index (rowid, prompt, project) VALUES (?, ?, ?)"
		if err := s.exec(insert, r.key, normalizeSearchText(r.prompt), formatProjectToken(r.project)); err != nil {
			return err
		}
	}
	if len(rows) < batchSize {
		if revision, err = s.GetRevision(); err != nil {
			return err
		}
	}
	return s.exec("INSERT OR REPLACE INTO search_revision VALUES (0, ?)", revision)
}

func formatProjectToken(root string) string { return "p" + strconv.FormatInt(codec.Hash(root), 36) }

// normalizeSearchText folds the letters that the tokenizer does not: ß, and accented Greek and Cyrillic ones. It makes a token
// of each character of the scripts that have no spaces between words or that attach particles to them. A phrase query then finds any substring.
func normalizeSearchText(text string) string {
	var separated strings.Builder
	for _, r := range norm.NFKC.String(text) {
		switch {
		case r <= unicode.MaxASCII:
			separated.WriteRune(r)
		case r == 'ß' || r == 'ẞ':
			separated.WriteString("ss")
		case unicode.In(r, unicode.Greek, unicode.Cyrillic):
			separated.WriteRune([]rune(norm.NFD.String(string(r)))[0])
		case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			separated.WriteString(" " + string(r) + " ")
		default:
			separated.WriteRune(r)
		}
	}
	return separated.String()
}

// buildSearchQuery returns the FTS5 query for the prompts that have, for each word of text, a word with that prefix.
// It is empty if text has no letter or digit.
func buildSearchQuery(text string) string {
	var phrases []string
	for word := range strings.FieldsSeq(text) {
		separated := normalizeSearchText(word)
		tokens := strings.FieldsFunc(separated, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
		if len(tokens) == 0 {
			continue
		}
		phrase := `"` + strings.Join(tokens, " ") + `"`
		// A prefix of one or two letters matches most prompts.
		if last := tokens[len(tokens)-1]; len(last) > 2 && strings.HasSuffix(separated, last) {
			phrase += "*"
		}
		phrases = append(phrases, "prompt:"+phrase)
	}
	return strings.Join(phrases, " AND ")
}

// SearchTurnIDs returns the IDs of the latest limit counted turns whose prompts match text, newest first. If root
// is not empty, they are in its project. Call UpdateSearchIndex first.
func (s *Store) SearchTurnIDs(text, root string, limit int) ([]int64, error) {
	match := buildSearchQuery(text)
	if match == "" {
		return nil, nil
	}
	if root != "" {
		roots, err := queryColumn[string](s, "SELECT ?1 UNION SELECT root FROM project_roots WHERE project = "+rootProjectExpression, root)
		if err != nil {
			return nil, err
		}
		for i := range roots {
			roots[i] = formatProjectToken(roots[i])
		}
		match += " AND project:(" + strings.Join(roots, " OR ") + ")"
	}
	const query = `SELECT id FROM search_index CROSS JOIN turns ON id = search_index.rowid & 0x7FFFFFFF
		WHERE search_index MATCH ? AND +search_index.rowid = ` + searchKeyExpression + ` AND ` + countedCondition + ` ORDER BY search_index.rowid DESC LIMIT ?`
	return queryColumn[int64](s, query, match, limit)
}

// ListLatestTurnIDs returns the IDs of the latest limit counted turns that have a prompt, newest first.
// If root is not empty, they are in its project.
func (s *Store) ListLatestTurnIDs(root string, limit int) ([]int64, error) {
	const query = `SELECT id FROM turns INDEXED BY turns_by_time WHERE ` + notErasedCondition + ` AND ` + countedCondition + ` AND prompt != ''
		AND (?1 IN ('', project) OR project IN (SELECT root FROM project_roots WHERE project = ` + rootProjectExpression + `))
		ORDER BY time DESC, id DESC LIMIT ?2`
	return queryColumn[int64](s, query, root, limit)
}
