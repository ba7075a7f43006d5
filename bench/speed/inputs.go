package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spotter/internal/agents/agenttest"
	"spotter/internal/display"
	"spotter/internal/turn"
)

// bytesPerTurn is the mean size of a turn in real transcripts.
const bytesPerTurn = 70_000

// generateLoggedOutput returns the tool output that pads the transcript of an average turn to bytesPerTurn.
func (b benchmark) generateLoggedOutput() string {
	callCount, unpaddedBytes := 0, 0
	for _, t := range b.turns.stored {
		callCount, unpaddedBytes = callCount+len(t.Calls), unpaddedBytes+len(strings.Join(agenttest.BuildClaudeTranscript(t, ""), ""))
	}
	const line, escapeCount = "\tif err := step(\"a line of source\"); err != nil {\n", 4
	// A transcript holds each output twice.
	return strings.Repeat(line, (bytesPerTurn*len(b.turns.stored)-unpaddedBytes)/(2*callCount*(len(line)+escapeCount)))
}

func (b benchmark) writeTranscripts(h benchHome, megabytes int) (logs []string) {
	output, count := b.generateLoggedOutput(), megabytes*1_000_000/bytesPerTurn
	for n := range count {
		logs = append(logs, h.appendTranscript(cycleTurn(b.turns.stored, n, count), output))
	}
	slices.Sort(logs)
	return slices.Compact(logs)
}

// appendTranscript appends t to its session's transcript, and returns the path of that file.
func (h benchHome) appendTranscript(t turn.Turn, output string) string {
	name := filepath.Join(".claude", "projects", filepath.Base(t.Project), t.Session+".jsonl")
	h.appendFile(name, strings.Join(agenttest.BuildClaudeTranscript(t, output), ""))
	return filepath.Join(h.dir, name)
}

func (h benchHome) appendFile(name, text string) {
	path := filepath.Join(h.dir, name)
	panicOnError(os.MkdirAll(filepath.Dir(path), 0o700))
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	must(file.WriteString(text))
	panicOnError(file.Close())
}

func (b benchmark) writeSkills(h benchHome, count int) {
	for n := range count {
		t := b.turns.stored[n%len(b.turns.stored)]
		description := must(json.Marshal(fmt.Sprintf("Use when asked to %.200s", t.Prompt)))
		h.appendFile(fmt.Sprintf(".claude/skills/skill-%d/SKILL.md", n),
			fmt.Sprintf("---\nname: skill-%d\ndescription: %s\n---\n\n%s", n, description, toolOutput))
	}
}

// writeInstructions writes a CLAUDE.md of at least byteCount bytes that lists held-out prompts.
func (b benchmark) writeInstructions(h benchHome, byteCount int) {
	var list strings.Builder
	for n := 0; list.Len() < byteCount; n++ {
		fmt.Fprintf(&list, "- %s\n", display.FormatLine(b.turns.heldOut[n%len(b.turns.heldOut)].Prompt, 120))
	}
	h.appendFile(".claude/CLAUDE.md", list.String())
}

// generateShellHistory returns at least lineCount lines in zsh's extended history
// format, from the single-line commands of random turns.
func (b benchmark) generateShellHistory(lineCount int) string {
	var history strings.Builder
	random := rand.New(rand.NewPCG(3, 4))
	for n := 0; n < lineCount; {
		t := b.turns.stored[random.IntN(len(b.turns.stored))]
		timestamp := cycleTurn(b.turns.stored, n, lineCount).Time.Unix()
		for _, call := range t.Calls {
			if call.Tool == turn.Shell && !strings.Contains(call.Target, "\n") {
				fmt.Fprintf(&history, ": %d:0;%s\n", timestamp, call.Target)
				n++
			}
		}
	}
	return history.String()
}
