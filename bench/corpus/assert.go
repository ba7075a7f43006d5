package corpus

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"spotter/internal/app"
	"spotter/internal/pattern"
	"spotter/store"
)

// ReadHistory reads NAME.turns.jsonl at path with its NAME.labels.json. Any other file is read as by ParseScript.
func ReadHistory(path string) (h History, err error) {
	name, isJSON := strings.CutSuffix(path, turnsSuffix)
	if !isJSON {
		text, err := os.ReadFile(path)
		if err != nil {
			return h, fmt.Errorf("read history: %w", err)
		}
		h, _, err = ParseScript(SplitScripts(string(text))[0])
		return h, err
	}
	if h.Entries, err = ReadEntries(path); err != nil {
		return h, err
	}
	if h.Labels, err = readLabels(name + labelsSuffix); err != nil {
		return h, fmt.Errorf("read labels of %s: %w", path, err)
	}
	return h, nil
}

// AssertLabels replays h, and then creates a pattern from each label that is worth a suggestion, as
// `spotter create --turns` does without a name or sentence. It calls visit with each pattern and its label's key.
func AssertLabels(h History, visit func(application *app.App, p store.Pattern, labelKey string) error) (err error) {
	for keys := slices.Sorted(maps.Keys(h.Labels)); len(keys) > 0 && err == nil; {
		keys, err = assertDistinctLabels(h, keys, visit)
	}
	return err
}

// assertDistinctLabels asserts the labels keys in one replay of h. It returns those that extended the pattern of an earlier one.
func assertDistinctLabels(h History, keys []string, visit func(*app.App, store.Pattern, string) error) (deferredKeys []string, err error) {
	err = runReplay(h.Entries, skipPattern, func(r *replayedHistory) error {
		isVisited := map[string]bool{}
		idByName := map[string]int64{}
		for id, name := range r.names {
			idByName[name] = id
		}
		for _, key := range keys {
			label := h.Labels[key]
			runs := resolveRuns(label.Runs, idByName)
			if label.IsMaybe || len(runs) == 0 {
				continue
			}
			results, err := r.application.AssertPatterns([]app.Assertion{{Source: pattern.UserSource, Kind: label.Kind, Runs: runs}}, nil)
			if err != nil {
				return fmt.Errorf("create %s: %w", key, err)
			}
			if isVisited[results[0].ID] {
				deferredKeys = append(deferredKeys, key)
				continue
			}
			isVisited[results[0].ID] = true
			p, err := r.application.Store.GetPattern(results[0].ID)
			if err != nil {
				return fmt.Errorf("load %s: %w", key, err)
			}
			if err := visit(r.application, p, key); err != nil {
				return fmt.Errorf("visit %s: %w", key, err)
			}
		}
		return nil
	})
	return deferredKeys, err
}

// resolveRuns returns the turn IDs of those of namedRuns whose entries are all stored.
func resolveRuns(namedRuns [][]string, idByName map[string]int64) (runs [][]int64) {
	for _, names := range namedRuns {
		ids := make([]int64, len(names))
		for i, name := range names {
			ids[i] = idByName[name]
		}
		if !slices.Contains(ids, 0) {
			runs = append(runs, ids)
		}
	}
	return runs
}
