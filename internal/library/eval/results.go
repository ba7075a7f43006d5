package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"spotter/internal/config"
	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Verdict is the result of a check.
type Verdict string

// The verdicts.
const (
	Pass        Verdict = "pass"
	Fail        Verdict = "fail"
	Undecidable Verdict = "undecidable"
	// None means that the check was never run on this version of the skill.
	None Verdict = "none"
)

// CheckKind names a check.
type CheckKind string

// The kinds of check.
const (
	LintCheck   CheckKind = "lint"
	SyntaxCheck CheckKind = "script syntax"
	SmokeCheck  CheckKind = "smoke run"
	VerifyCheck CheckKind = "verify"
	ScoreCheck  CheckKind = "score"
)

// Result is the outcome of one check on the skill content identified by Digest. It contains no prompt or reply.
type Result struct {
	Kind    CheckKind `json:"gate"`
	Verdict Verdict   `json:"verdict"`
	Time    time.Time `json:"time,omitzero"`
	Agent   string    `json:"agent,omitempty"`
	Detail  string    `json:"detail"`
	Digest  string    `json:"digest,omitempty"`
}

// Title returns the check's kind, and its agent if it has one.
func (r Result) Title() string {
	if r.Agent == "" {
		return string(r.Kind)
	}
	return fmt.Sprintf("%s (%s)", r.Kind, r.Agent)
}

// FormatTime returns r.Time to the minute, or "" if it is zero.
func (r Result) FormatTime() string {
	if r.Time.IsZero() {
		return ""
	}
	return r.Time.Format("2006-01-02 15:04")
}

func readResults(home config.Home, s skill.Skill) (results []Result, path, digest string, err error) {
	s.Name = skill.Slugify(s.Name)
	if err := skill.ValidateName(s.Name); err != nil {
		return nil, "", "", err
	}
	if digest, err = s.Digest(); err != nil {
		return nil, "", "", err
	}
	path = home.Path("evidence", s.Name+".json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, path, digest, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &results)
	}
	if err != nil {
		return nil, "", "", fmt.Errorf("%s: %w", path, err)
	}
	return results, path, digest, nil
}

// SaveResult stores result under the current digest of s, replacing a result with the same kind, agent and digest.
func SaveResult(home config.Home, s skill.Skill, result Result) error {
	results, path, digest, err := readResults(home, s)
	if err != nil {
		return err
	}
	result.Digest, result.Time = digest, time.Now().UTC().Truncate(time.Second)
	results = slices.DeleteFunc(results, func(stored Result) bool {
		return stored.Kind == result.Kind && stored.Agent == result.Agent && stored.Digest == digest
	})
	data, err := json.MarshalIndent(append(results, result), "", "  ")
	if err == nil {
		err = home.Create()
	}
	if err != nil {
		return fmt.Errorf("save the %s result: %w", result.Kind, err)
	}
	return fsutil.WriteFile(path, data, 0o600)
}

// LoadResults returns the results of kinds for the current digest of s, with a None verdict for each kind that has none.
func LoadResults(home config.Home, s skill.Skill, kinds ...CheckKind) (current []Result, err error) {
	results, _, digest, err := readResults(home, s)
	for _, kind := range kinds {
		previousCount, detail := len(current), "never run"
		for _, result := range results {
			if result.Kind == kind && result.Digest == digest {
				current = append(current, result)
			} else if result.Kind == kind {
				detail = "run only on another version of the skill"
			}
		}
		if len(current) == previousCount {
			current = append(current, Result{Kind: kind, Verdict: None, Detail: detail})
		}
	}
	return current, err
}
