// Package corpus reads labelled histories, replays them through the shipped
// pipeline, and scores the resulting suggestions.
package corpus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"spotter/internal/agents/claude"
	"spotter/internal/fsutil"
	"spotter/internal/pattern"
	"spotter/internal/turn"
)

// Entry is one turn of a history. Its text is not redacted, and its ID is its position, counted from 1.
type Entry struct {
	Name      string // the corpus's own id for the turn
	RawPrompt string // with any text that the agent added
	turn.Turn
}

// Label is something that the user repeated.
type Label struct {
	Kind    pattern.Kind
	IsMaybe bool       // labellers would disagree on whether it is worth a suggestion
	Runs    [][]string // entry names
}

// History is one user's turns in time order, and their labels by name.
type History struct {
	Name    string
	Entries []Entry
	Labels  map[string]Label
}

// Parse reads JSON turns, one on each line, as the Claude Code adapter would have: a prompt is empty if nobody typed it.
func Parse(text string) ([]Entry, error) {
	var entries []Entry
	for number, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		row := gjson.Parse(line)
		timestamp, err := time.Parse(time.RFC3339, row.Get("time").Str)
		if !gjson.Valid(line) || err != nil {
			return nil, fmt.Errorf("line %d: not a JSON turn with an RFC 3339 time", number+1)
		}
		entry := Entry{row.Get("id").Str, row.Get("prompt").Str, turn.Turn{
			ID: int64(len(entries) + 1), Agent: claude.Agent{}.Name(), Session: row.Get("session").Str,
			Project: row.Get("project").Str, Time: timestamp, Prompt: claude.ExtractTypedText(row.Get("prompt").Str),
		}}
		for _, action := range row.Get("actions").Array() {
			call := claude.ParseToolCall(action.Get("tool").Str, action.Get("input"))
			call.Failed, call.ErrorText = action.Get("failed").Bool(), action.Get("error").Str
			entry.Calls = append(entry.Calls, call)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

const turnsSuffix, labelsSuffix = ".turns.jsonl", ".labels.json"

// ReadEntries reads a file of JSON turns.
func ReadEntries(path string) ([]Entry, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read turns: %w", err)
	}
	entries, err := Parse(fsutil.DecodeText(string(text)))
	if err != nil {
		return nil, fmt.Errorf("parse %s: %w", path, err)
	}
	return entries, nil
}

// ReadDirectory reads each NAME.labels.json in directory, with its NAME.turns.jsonl.
func ReadDirectory(directory string) ([]History, error) {
	files, err := os.ReadDir(directory)
	if err != nil {
		return nil, fmt.Errorf("read corpus: %w", err)
	}
	var histories []History
	for _, file := range files {
		name, ok := strings.CutSuffix(file.Name(), labelsSuffix)
		if !ok {
			continue
		}
		h := History{Name: name}
		if h.Entries, err = ReadEntries(filepath.Join(directory, name+turnsSuffix)); err != nil {
			return nil, err
		}
		if h.Labels, err = readLabels(filepath.Join(directory, file.Name())); err != nil {
			return nil, fmt.Errorf("read labels of %s: %w", name, err)
		}
		histories = append(histories, h)
	}
	if len(histories) == 0 {
		return nil, fmt.Errorf("%s has no file named NAME%s", directory, labelsSuffix)
	}
	return histories, nil
}

func readLabels(path string) (map[string]Label, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	type group map[string]struct {
		Worth string
		Turns []string
		Runs  [][]string
	}
	var file struct{ Tasks, Workflows, Rules group }
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	labels := map[string]Label{}
	for kind, g := range map[pattern.Kind]group{pattern.Task: file.Tasks, pattern.Workflow: file.Workflows, pattern.Rule: file.Rules} {
		for name, l := range g {
			labels[string(kind)+" "+name] = Label{kind, l.Worth != "yes", slices.AppendSeq(l.Runs, slices.Chunk(l.Turns, 1))}
		}
	}
	return labels, nil
}
