package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"spotter/internal/codec"
	"spotter/internal/pattern"
)

// ErrNoPattern reports that no pattern has the requested ID.
var ErrNoPattern = errors.New("no such pattern")

const selectPatterns = `SELECT id, coalesce(group_key, 0), kind, project, name, count, sessions, calls, ready, command,
	within_key, covered, manual, verdict, decided, saved_as, snoozed_until, shown, answer_by, prompt, sentence, evidence, script_calls,
	coalesce((SELECT flags FROM constraints WHERE pattern = id), 0) FROM patterns `

func scanPattern(rows *sql.Rows, p *Pattern) error {
	var evidence, scriptCalls sql.RawBytes
	err := rows.Scan(&p.ID, &p.Key, (*string)(&p.Kind), &p.Project, &p.Name, &p.Count, &p.SessionCount, &p.CallCount, &p.IsReady,
		&p.Command, &p.ParentKey, &p.IsCovered, &p.IsManualOnly, (*string)(&p.Decision), timeColumn{&p.DecidedAt}, &p.SavedAs,
		timeColumn{&p.SnoozedUntil}, &p.UnansweredCount, timeColumn{&p.ReplyDeadline}, &p.Prompt, &p.Sentence, &evidence, &scriptCalls,
		(*int)(&p.ConstraintFlags))
	if len(scriptCalls) > 0 {
		codec.Decode(scriptCalls, p.serializeScriptCalls)
		if p.ScriptCalls == nil {
			p.ScriptCalls = []pattern.CallReference{}
		}
	}
	p.Runs = pattern.DecodeRuns(codec.Decode(evidence, p.serializeSignature))
	return err
}

// serializeSignature encodes or decodes p.Signature, which precedes the runs in the evidence column.
func (p *Pattern) serializeSignature(c *codec.Codec) {
	codec.Slice(c, &p.Signature.Terms, codec.String)
	codec.Slice(c, &p.Signature.Steps, codec.String)
}

func (p *Pattern) serializeScriptCalls(c *codec.Codec) {
	codec.Slice(c, &p.ScriptCalls, func(c *codec.Codec, call *pattern.CallReference) {
		codec.Int(c, &call.TurnID)
		codec.Int(c, &call.CallIndex)
	})
}

// PutPattern stores p. If p.ID is empty, it assigns the next ID: p1, p2 and so on, r1 for a rule, or f1 for a failure.
func (s *Store) PutPattern(p *Pattern) error {
	if p.ID == "" {
		prefix := "p"
		if p.Kind.IsSavedAsRule() {
			prefix = string(p.Kind[:1])
		}
		number, err := s.reserveCounterValues(MetadataKey("last id "+prefix), 1)
		if err != nil {
			return err
		}
		p.ID = prefix + strconv.FormatInt(number, 10)
	}
	return s.exec("INSERT OR REPLACE INTO patterns VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
		p.ID, p.Key, string(p.Kind), p.Project, p.Name, p.Count, p.SessionCount, p.CallCount, p.IsReady, toUnixMillis(p.Runs.LastTime()),
		p.Command, p.ParentKey, p.IsCovered, p.IsManualOnly, string(p.Decision), toUnixMillis(p.DecidedAt), p.SavedAs, toUnixMillis(p.SnoozedUntil),
		p.UnansweredCount, toUnixMillis(p.ReplyDeadline), p.Prompt, p.Sentence, append(codec.Encode(p.serializeSignature), p.Runs.Encoded()...))
}

// CacheManualOnly stores IsManualOnly and ScriptCalls for the patterns that have not changed since they were loaded. The
// value can be recomputed, so it does not wait for the lock and ignores errors.
func (s *Store) CacheManualOnly(patterns []*Pattern) {
	if len(patterns) == 0 || s.setBusyTimeout(0) != nil {
		return
	}
	_ = s.Write(func() error {
		for _, p := range patterns {
			err := s.exec("UPDATE patterns SET manual = ?, script_calls = ? WHERE id = ? AND calls = ? AND last_run = ?",
				p.IsManualOnly, codec.Encode(p.serializeScriptCalls), p.ID, p.CallCount, toUnixMillis(p.Runs.LastTime()))
			if err != nil {
				return err
			}
		}
		return nil
	})
	_ = s.setBusyTimeout(s.busyTimeout)
}

// DeletePattern deletes the pattern id. If successorID is not empty, id becomes an alias of it.
func (s *Store) DeletePattern(id, successorID string) error {
	err := s.exec("DELETE FROM patterns WHERE id = ?", id)
	if err == nil && successorID != "" {
		return s.SetMetadata(MetadataKey("heir of "+id), successorID)
	}
	return err
}

// DetachPatterns clears the group key of every pattern, because a rebuilt index has different keys.
func (s *Store) DetachPatterns() error { return s.exec("UPDATE patterns SET group_key = NULL") }

// GetPattern returns the pattern id, or the pattern that it was merged into.
func (s *Store) GetPattern(id string) (Pattern, error) {
	for currentID := strings.ToLower(id); currentID != ""; {
		patterns, err := queryRows(s, scanPattern, selectPatterns+"WHERE id = ? AND "+visibleCondition, currentID)
		if len(patterns) > 0 {
			return patterns[0], err
		}
		if err == nil {
			currentID, err = s.GetMetadataString(MetadataKey("heir of " + currentID))
		}
		if err != nil {
			return Pattern{}, err
		}
	}
	return Pattern{}, fmt.Errorf("%.40s: %w", id, ErrNoPattern)
}

// GetPatternOrEmpty returns the pattern id, even if its project is excluded. If there is none, only the ID of the result is set.
func (s *Store) GetPatternOrEmpty(id string) (Pattern, error) {
	patterns, err := queryRows(s, scanPattern, selectPatterns+"WHERE id = ?", id)
	if len(patterns) == 0 {
		return Pattern{ID: id}, err
	}
	return patterns[0], err
}

// FindPatternByGroupKey returns the pattern of the group key, or nil.
func (s *Store) FindPatternByGroupKey(key int64) (*Pattern, error) {
	patterns, err := queryRows(s, scanPattern, selectPatterns+"WHERE group_key = ?", key)
	if len(patterns) == 0 {
		return nil, err
	}
	return &patterns[0], err
}

// FindPatternIDByGroupKey returns the ID of the pattern of the group key, or "".
func (s *Store) FindPatternIDByGroupKey(key int64) (string, error) {
	return queryValue[string](s, "SELECT id FROM patterns WHERE group_key = ?1 UNION ALL SELECT pattern FROM constraint_clusters WHERE key = ?1 LIMIT 1", key)
}

// Filter selects patterns. Its zero value selects all.
type Filter struct {
	Project string // selects this project's patterns, and those without a project
	Kind    pattern.Kind
	Since   time.Time // the minimum time of the last run
}

const (
	historyCondition        = "(verdict != '' OR decided > 0 OR shown > 0 OR snoozed_until > 0)"
	readyOrHistoryCondition = "(ready OR " + historyCondition + ")"
	visibleCondition        = "project NOT IN excluded_projects"
	filterClause            = "WHERE " + visibleCondition + " AND (?1 = '' OR project IN (" + rootProjectExpression + ", '')) AND ?2 IN ('', kind) AND last_run >= ?3 "
	suggestibleClause       = `INDEXED BY patterns_to_offer
		WHERE ready AND NOT covered AND verdict = '' AND command = '' AND within_key = 0 AND group_key NOT NULL AND `
)

// ListPatterns returns the patterns matching f that are ready or have suggestion history, and
// the latest maxOtherCount others, or all others if that is negative.
func (s *Store) ListPatterns(f Filter, maxOtherCount int) ([]Pattern, error) {
	const listed = "SELECT rowid FROM patterns INDEXED BY patterns_to_list " + filterClause
	const query = selectPatterns + "WHERE rowid IN (" + listed + "AND " + readyOrHistoryCondition +
		" UNION ALL SELECT * FROM (" + listed + "AND NOT " + readyOrHistoryCondition + " ORDER BY last_run DESC LIMIT ?4))"
	return queryRows(s, scanPattern, query, f.Project, string(f.Kind), toUnixMillis(f.Since), maxOtherCount)
}

// ListAllPatterns returns every pattern, including those of excluded projects.
func (s *Store) ListAllPatterns() ([]Pattern, error) {
	return queryRows(s, scanPattern, selectPatterns)
}

// CountPatterns counts the patterns in every state.
func (s *Store) CountPatterns() (int, error) {
	return queryValue[int](s, "SELECT count(*) FROM patterns WHERE "+visibleCondition)
}

// ListPatternsWithHistory returns the patterns of kind for which SuggestionState.HasHistory is true.
func (s *Store) ListPatternsWithHistory(kind pattern.Kind) ([]Pattern, error) {
	return queryRows(s, scanPattern, selectPatterns+"WHERE kind = ? AND "+historyCondition, string(kind))
}

// ListUnclassifiedPatterns returns the patterns whose ScriptCalls is nil,
// among those that are ready or have suggestion history.
func (s *Store) ListUnclassifiedPatterns() ([]Pattern, error) {
	return queryRows(s, scanPattern, selectPatterns+"WHERE script_calls IS NULL AND "+visibleCondition+" AND "+readyOrHistoryCondition)
}

// ListDetachedPatterns lists the patterns that have no group.
func (s *Store) ListDetachedPatterns() ([]Pattern, error) {
	return queryRows(s, scanPattern, selectPatterns+"WHERE group_key IS NULL")
}

// ListSuggestible returns at most limit ready, undecided patterns that apply in
// project and have a run at or after since, most recent first.
func (s *Store) ListSuggestible(project string, since time.Time, limit int) ([]Pattern, error) {
	return queryRows(s, scanPattern, selectPatterns+suggestibleClause+"project IN ("+rootProjectExpression+", '') AND last_run >= ?2 ORDER BY last_run DESC LIMIT ?3",
		project, toUnixMillis(since), limit)
}

// CountSuggestibleInOtherProjects counts the ready, undecided patterns of projects other than project.
func (s *Store) CountSuggestibleInOtherProjects(project string) (int, error) {
	return queryValue[int](s, "SELECT count(*) FROM patterns "+suggestibleClause+"?1 != '' AND project NOT IN ("+rootProjectExpression+", '')", project)
}
