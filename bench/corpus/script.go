package corpus

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"spotter/internal/pattern"
	"spotter/internal/turn"
)

// Class is the function of a turn in its session.
type Class string

// The classes.
const (
	Work      Class = "work"      // a one-off request
	Question  Class = "question"  // a one-off question
	Reply     Class = "reply"     // a continuation of the previous turn
	Generated Class = "generated" // a program wrote the whole prompt
	Task      Class = "task"      // a request for a reusable procedure
	Other     Class = "other"     // any of these, but no run of a repeated task
)

// Annotation is the training labels of one turn.
type Annotation struct {
	Class        Class
	TaskKey      string // the same for all runs of one task
	PastedLines  []string
	Instructions []Instruction
}

// Instruction is a part of a prompt that states a standing instruction.
type Instruction struct {
	Key  string // the same for all mentions of one rule
	Text string
}

var (
	tagPattern         = regexp.MustCompile(`^\[(other|work|question|reply|generated|(?:task|maybe|flow|rule):[^\]]+)\] ?`)
	pastePattern       = regexp.MustCompile(`(?s)⟦(.*?)⟧`)
	instructionPattern = regexp.MustCompile(`(?s)«([a-z0-9-]+)\|(.*?)»`)
)

// ParseScript reads a history in the compact form that tests and training examples use:
//
//	## PROJECT MM-DD [AGENT]              starts a session; the project "-" is unknown
//	[TAG] PROMPT => CALL · CALL · CALL    is a turn; its tag and its calls are optional
//
// A call is "$ command", or a tool and its target: "edit a.go", "mcp jira/get_issue". One
// that starts with "!" failed. A tag is a Class, or labels the turn: task:NAME, rule:NAME,
// flow:NAME on each step of a workflow, or maybe:NAME for a task on which labellers would
// disagree. In a prompt, \n is a line break, ⟦…⟧ encloses pasted lines, and «NAME|…» a
// mention of a rule. It returns the annotation of each entry too.
func ParseScript(script string) (History, []Annotation, error) {
	h := History{Labels: map[string]Label{}}
	var annotations []Annotation
	var next turn.Turn
	for number, line := range strings.Split(script, "\n") {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "## "); ok {
			fields := append(strings.Fields(header), "claude")
			day, err := time.Parse(time.DateOnly, "2026-"+fields[1])
			if err != nil {
				return h, nil, fmt.Errorf("line %d: parse session date: %w", number+1, err)
			}
			next.Project, next.Agent, next.Session = strings.Trim(fields[0], "-"), fields[2], fmt.Sprint("s", number)
			if day.After(next.Time) {
				next.Time = day
			}
		} else if line != "" && line[0] != '#' {
			next.ID, next.Time = next.ID+1, next.Time.Add(turnInterval)
			annotations = append(annotations, h.appendTurn(next, line))
		}
	}
	return h, annotations, nil
}

// turnInterval is the time between two turns of a script.
const turnInterval = 3 * time.Minute

func (h *History) appendTurn(t turn.Turn, line string) Annotation {
	entry, tag := Entry{Name: strconv.FormatInt(t.ID, 10), Turn: t}, string(Work)
	if match := tagPattern.FindStringSubmatch(line); match != nil {
		tag, line = match[1], line[len(match[0]):]
	}
	prompt, calls := line, ""
	if i := strings.LastIndex(line, "=> "); i >= 0 {
		// A command may contain the separator too, and so may pasted code.
		start := max(strings.LastIndex(line, "⟧"), 0)
		if i = strings.Index(line[start:], "=> "); i >= 0 {
			prompt, calls = line[:start+i], line[start+i+len("=> "):]
		}
	}
	for text := range strings.SplitSeq(calls, " · ") {
		text, failed := strings.CutPrefix(text, "!")
		tool, target, _ := strings.Cut(strings.TrimSpace(text), " ")
		if tool == "$" {
			tool = string(turn.Shell)
		}
		if tool != "" {
			entry.Calls = append(entry.Calls, turn.Call{Tool: turn.Tool(tool), Target: target, Failed: failed})
		}
	}
	prompt = strings.ReplaceAll(strings.TrimSpace(prompt), `\n`, "\n")
	entry.Prompt = instructionPattern.ReplaceAllString(pastePattern.ReplaceAllString(prompt, "$1"), "$2")
	entry.RawPrompt = entry.Prompt
	h.Entries = append(h.Entries, entry)

	class, key, isLabel := strings.Cut(tag, ":")
	annotation := Annotation{Class: Class(class), TaskKey: key}
	if isLabel {
		h.appendToLabel(tag, entry)
	}
	for _, match := range pastePattern.FindAllStringSubmatch(prompt, -1) {
		annotation.PastedLines = append(annotation.PastedLines, strings.Split(match[1], "\n")...)
	}
	for _, match := range instructionPattern.FindAllStringSubmatch(prompt, -1) {
		annotation.Instructions = append(annotation.Instructions, Instruction{match[1], match[2]})
		h.appendToLabel("rule:"+match[1], entry)
	}
	return annotation
}

func (h *History) appendToLabel(tag string, entry Entry) {
	prefix, _, _ := strings.Cut(tag, ":")
	label := h.Labels[tag]
	label.Kind = map[string]pattern.Kind{"task": pattern.Task, "maybe": pattern.Task, "flow": pattern.Workflow, "rule": pattern.Rule}[prefix]
	label.IsMaybe = prefix == "maybe"
	if last := len(label.Runs) - 1; label.Kind == pattern.Workflow && last >= 0 && h.findEntry(label.Runs[last][0]).Session == entry.Session {
		label.Runs[last] = append(label.Runs[last], entry.Name)
	} else {
		label.Runs = append(label.Runs, []string{entry.Name})
	}
	h.Labels[tag] = label
}

func (h *History) findEntry(name string) Entry {
	position, _ := strconv.Atoi(name)
	return h.Entries[position-1]
}

// SplitScripts splits a file into independent histories, which a line of three hyphens separates.
func SplitScripts(text string) []string {
	return strings.Split(strings.ReplaceAll(text, "\r", ""), "\n---\n")
}
