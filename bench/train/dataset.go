package main

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"spotter/bench/corpus"
	"spotter/internal/config"
	"spotter/internal/turn"
	"spotter/recorder"
)

//go:embed labels examples
var trainingFiles embed.FS

// dataset is one history with its annotations.
type dataset struct {
	corpus.History
	developer     string
	isReal        bool                // false for model-written examples
	isUnordered   bool                // its turns are unrelated requests, so they train only the stage that classifies a request
	turns         []turn.Turn         // as the recorder stores them
	annotations   []corpus.Annotation // one for each entry; the zero value if it has none
	mentionCounts map[string]int      // by rule key
	labelNames    [][]string          // the labels that contain each entry
}

// sameDeveloper maps a history to another by the same, or possibly the same, developer.
var sameDeveloper = map[string]string{"web-app-late": "web-app", "git-sync-a": "go-cli-a", "git-sync-b": "go-cli-b"}

func newDataset(h corpus.History, annotations []corpus.Annotation, isReal bool) *dataset {
	d := &dataset{History: h, developer: cmp.Or(sameDeveloper[h.Name], h.Name), isReal: isReal, annotations: annotations, labelNames: make([][]string, len(h.Entries))}
	sanitizer, lastInSession, positions := recorder.NewSanitizer(config.Settings{}), map[string]int{}, map[string]int{}
	for position, entry := range h.Entries {
		positions[entry.Name] = position
		if entry.Prompt != "" || !isReal {
			lastInSession[entry.Session] = len(d.turns)
			d.turns = append(d.turns, turn.Turn{ID: entry.ID, Agent: entry.Agent, Session: entry.Session, Project: entry.Project, Time: entry.Time})
		}
		i, ok := lastInSession[entry.Session]
		for _, event := range sanitizer.SanitizeEvents(entry.ToEvents()) {
			if ok && event.Kind == turn.Prompted {
				d.turns[i].Prompt = event.Prompt
			} else if ok {
				d.turns[i].Calls = append(d.turns[i].Calls, event.Call)
			}
		}
	}
	d.mentionCounts = map[string]int{}
	for _, a := range annotations {
		for _, instruction := range a.Instructions {
			d.mentionCounts[instruction.Key]++
		}
	}
	for name, label := range h.Labels {
		for _, entryName := range slices.Concat(label.Runs...) {
			d.labelNames[positions[entryName]] = append(d.labelNames[positions[entryName]], name)
		}
	}
	return d
}

// loadDatasets returns the histories in corpusDirectory, then the model-written examples.
func loadDatasets(corpusDirectory string) ([]*dataset, error) {
	histories, err := corpus.ReadDirectory(corpusDirectory)
	if err != nil {
		return nil, err
	}
	var datasets []*dataset
	for _, h := range histories {
		text, err := trainingFiles.ReadFile("labels/" + h.Name + ".txt")
		if err != nil {
			return nil, fmt.Errorf("read annotations of %s: %w", h.Name, err)
		}
		annotations, err := parseAnnotations(string(text), h.Entries)
		if err != nil {
			return nil, fmt.Errorf("parse annotations of %s: %w", h.Name, err)
		}
		datasets = append(datasets, newDataset(h, annotations, true))
	}
	examples, err := loadExamples()
	if err != nil {
		return nil, err
	}
	requests, err := loadRequests()
	return slices.Concat(datasets, examples, requests), err
}

// loadRequests returns the model-written requests of category.requests, dealt to several developers.
func loadRequests() ([]*dataset, error) {
	const developerCount = 12
	text, err := trainingFiles.ReadFile("examples/category.requests")
	if err != nil {
		return nil, fmt.Errorf("read requests: %w", err)
	}
	var scripts [developerCount]string
	for i, line := range strings.Split(string(text), "\n") {
		scripts[i%developerCount] += "## - 03-01\n" + line + "\n"
	}
	var datasets []*dataset
	for i, script := range scripts {
		h, annotations, err := corpus.ParseScript(script)
		if err != nil {
			return nil, fmt.Errorf("parse requests: %w", err)
		}
		h.Name = fmt.Sprint("requests-", i)
		d := newDataset(h, annotations, false)
		d.isUnordered = true
		datasets = append(datasets, d)
	}
	return datasets, nil
}

// historiesPerDeveloper is how many adjacent histories of one example file count as one developer.
const historiesPerDeveloper = 25

func loadExamples() ([]*dataset, error) {
	paths, err := fs.Glob(trainingFiles, "examples/*.history")
	if err != nil {
		return nil, fmt.Errorf("list examples: %w", err)
	}
	var datasets []*dataset
	for _, file := range paths {
		script, err := trainingFiles.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("read examples: %w", err)
		}
		name, parts := strings.TrimSuffix(path.Base(file), ".history"), corpus.SplitScripts(string(script))
		for i, part := range parts {
			h, annotations, err := corpus.ParseScript(part)
			if err != nil {
				return nil, fmt.Errorf("parse history %d of %s: %w", i+1, file, err)
			}
			// Adjacent histories of one file are often variations of each other, so they count as one developer.
			h.Name = fmt.Sprint(name, "-", i/historiesPerDeveloper)
			datasets = append(datasets, newDataset(h, annotations, false))
		}
	}
	return datasets, nil
}

// parseAnnotations reads lines of the form
//
//	TURN_ID CLASS[:TASK_KEY] [pasted@FIRST_LINE-LAST_LINE]... [rule:KEY@START_BYTE-END_BYTE]...
//
// whose positions refer to the raw prompts of entries, and returns one annotation for each entry.
func parseAnnotations(text string, entries []corpus.Entry) ([]corpus.Annotation, error) {
	annotations := make([]corpus.Annotation, len(entries))
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		position := slices.IndexFunc(entries, func(e corpus.Entry) bool { return len(fields) > 1 && e.Name == fields[0] })
		if position < 0 {
			return nil, fmt.Errorf("no turn for the line %q", line)
		}
		class, key, _ := strings.Cut(fields[1], ":")
		a, prompt := corpus.Annotation{Class: corpus.Class(class), TaskKey: key}, entries[position].RawPrompt
		promptLines := strings.Split(prompt, "\n")
		for _, field := range fields[2:] {
			name, span, _ := strings.Cut(field, "@")
			var start, end int
			_, err := fmt.Sscanf(span, "%d-%d", &start, &end)
			switch ruleKey, isRule := strings.CutPrefix(name, "rule:"); {
			case err == nil && isRule && 0 <= start && start <= end && end <= len(prompt):
				a.Instructions = append(a.Instructions, corpus.Instruction{Key: ruleKey, Text: prompt[start:end]})
			case err == nil && name == "pasted" && 1 <= start && start <= end && end <= len(promptLines):
				a.PastedLines = append(a.PastedLines, promptLines[start-1:end]...)
			default:
				return nil, fmt.Errorf("turn %s: %q is no span of its prompt", fields[0], field)
			}
		}
		annotations[position] = a
	}
	return annotations, nil
}
