package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"spotter/internal/codec"
	"spotter/internal/turn"
	"spotter/matcher/routine"
)

// usage holds the mean rates at which a sequence of commands is typed in a generated history.
type usage struct {
	failure, retry float64 // for each command
	repeat         float64 // another run follows in the same session
	shuffle        float64 // a run has a random order
	aloneCount     float64 // uses of each command outside the sequence, for each run
	maxRunCount    int
}

// usages maps the subjects of the routine examples to their rates.
var usages = map[string]usage{
	"steady":     {failure: 0.04, retry: 0.08, repeat: 0.15, shuffle: 0.03, aloneCount: 0.3, maxRunCount: 14},
	"iterative":  {failure: 0.1, retry: 0.45, repeat: 0.1, shuffle: 0.02, aloneCount: 0.1, maxRunCount: 10},
	"frequent":   {failure: 0.04, retry: 0.08, repeat: 0.3, shuffle: 0.03, aloneCount: 1.5, maxRunCount: 90},
	"debugging":  {failure: 0.4, retry: 0.4, repeat: 0.6, shuffle: 0.3, aloneCount: 0.4, maxRunCount: 10},
	"incidental": {failure: 0.04, retry: 0.1, repeat: 0.15, shuffle: 0.9, aloneCount: 0.5, maxRunCount: 20},
}

// noiseCommands are typed between the commands of a sequence, with a random suffix in place of #.
var noiseCommands = strings.Split("ls; cd d#; git status; git diff; vim f#.c; cat f#.txt; clear; tool#; ./try#; grep -r x# .", "; ")

// historyGenerator builds a shell history around one sequence of commands.
type historyGenerator struct {
	rng      *rand.Rand
	now      time.Time
	commands []turn.ShellCommand
}

// drawBool returns true with the probability p.
func (g *historyGenerator) drawBool(p float64) bool { return g.rng.Float64() < p }

func (g *historyGenerator) addCommand(text string, failed bool) {
	g.now = g.now.Add(20 * time.Second)
	g.commands = append(g.commands, turn.ShellCommand{Text: text, Time: g.now, Failed: failed})
	for g.drawBool(0.4) {
		noise := strings.ReplaceAll(noiseCommands[g.rng.IntN(len(noiseCommands))], "#", fmt.Sprint(g.rng.Uint32()))
		g.commands = append(g.commands, turn.ShellCommand{Text: noise, Time: g.now})
	}
}

func (g *historyGenerator) addRun(sequence []string, u usage) {
	sequence = slices.Clone(sequence)
	if g.drawBool(u.shuffle) {
		g.rng.Shuffle(len(sequence), func(i, j int) { sequence[i], sequence[j] = sequence[j], sequence[i] })
	}
	for _, text := range sequence {
		for g.drawBool(u.retry) {
			g.addCommand(text, g.drawBool(u.failure))
		}
		g.addCommand(text, g.drawBool(u.failure))
	}
}

// addSession adds a shell session with only the command text.
func (g *historyGenerator) addSession(text string) {
	g.now = g.now.Add(time.Hour)
	g.addCommand(text, false)
	g.commands = append(g.commands, turn.ShellCommand{Text: "exit", Time: g.now})
}

// generateHistory returns a history in which sequence is used as u describes. Like
// real ones, some histories have no exit statuses, and some no timestamps either.
func generateHistory(rng *rand.Rand, sequence []string, u usage) []turn.ShellCommand {
	g := historyGenerator{rng: rng, now: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}
	for i := range max(u.maxRunCount/3+rng.IntN(u.maxRunCount*2/3), 4) {
		if i == 2 || !g.drawBool(u.repeat) {
			for range g.rng.IntN(12) {
				g.addSession(fmt.Sprintf("./job%d.sh", g.rng.IntN(8)))
			}
			for _, text := range sequence {
				for g.drawBool(u.aloneCount / (1 + u.aloneCount)) {
					g.addSession(text)
				}
			}
			g.now = g.now.Add(24 * time.Hour)
		}
		g.addRun(sequence, u)
	}
	hasStatus, hasTime := g.drawBool(0.3), g.drawBool(0.7)
	for i := range g.commands {
		if g.commands[i].Failed = g.commands[i].Failed && hasStatus; !hasTime && !hasStatus {
			g.commands[i].Time = time.Time{}
		}
	}
	return g.commands
}

// bindRoutineCases binds a group whose subject is a key of usages, and whose
// examples are commands separated by "; ". Each example gives several histories.
func bindRoutineCases(g caseGroup) ([]labelledCase, error) {
	const historyCount = 4
	u, ok := usages[g.subject]
	if !ok {
		return nil, fmt.Errorf("unknown usage %q", g.subject)
	}
	var cases []labelledCase
	for _, c := range g.cases {
		for seed := range uint64(historyCount) {
			commands := generateHistory(rand.New(rand.NewPCG(uint64(codec.Hash(c.text)), seed)), strings.Split(c.text, "; "), u)
			c.predict = func() bool { return len(routine.FindRoutines(commands)) > 0 }
			cases = append(cases, c)
		}
	}
	return cases, nil
}
