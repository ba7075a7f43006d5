package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/sjson"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

// toolOutput gives a tool event a typical payload size.
var toolOutput = strings.Repeat("a line of what the tool printed\n", 60)

// hookTimes holds the process times of one replayTurns call, with or without the daemon.
type hookTimes struct {
	empty, prompt, tool samples
	stops               []samples // indexed like homes
	// repeatedStop is the second Stop event of a turn, which Claude Code sends after the plugin's banner has sent the first.
	repeatedStop samples
	// turns holds the sum of the events of each turn with 6 to 10 calls, without repeatedStop.
	turns samples
}

func (b benchmark) timeHooks(homes []benchHome, probeCount int) {
	withoutDaemon := b.replayTurns(homes, 0, probeCount)
	for _, h := range homes {
		h.runProcess("", "spotter", "daemon", "start")
		defer h.runProcess("", "spotter", "daemon", "stop")
	}
	withDaemon := b.replayTurns(homes, probeCount, probeCount)

	printHeader("hook event", "median", "times the empty program", "CPU, times the empty program", "goal", "99th percentile")
	printTimes := func(name string, times, empty samples, goal string) {
		if len(times) > 0 {
			median, baseline := times.median(), empty.median()
			printRow(name, formatDuration(median.wall), formatRatio(median.wall, baseline.wall), formatRatio(median.cpu, baseline.cpu),
				goal, formatDuration(times.percentile(99).wall))
		}
	}
	printTimes("empty Go program", withoutDaemon.empty, withoutDaemon.empty, "")
	printTimes("prompt", withoutDaemon.prompt, withoutDaemon.empty, "2.2")
	printTimes("tool call", withoutDaemon.tool, withoutDaemon.empty, "2.2")
	printStops := func(mode string, times hookTimes, goal string) {
		for i, h := range homes {
			printTimes(fmt.Sprintf("Stop, %d turns stored, %s", h.turnCount, mode), times.stops[i], times.empty, goal)
		}
		printTimes("Stop after the banner's, "+mode, times.repeatedStop, times.empty, "")
		printTimes("turn of 6 to 10 tool calls, "+mode, times.turns, times.empty, "16")
	}
	printStops("with the daemon", withDaemon, "6")
	printStops("without the daemon", withoutDaemon, "7")

	b.measureHookMemory(homes[len(homes)-1], 2*probeCount)
}

// measureHookMemory prints the peak memory of the hook over the probe turns that start at index first.
func (b benchmark) measureHookMemory(h benchHome, first int) {
	const turnCount = 21
	var prompts, stops []int64
	loggedOutput := b.generateLoggedOutput()
	for n := first; n < first+turnCount; n++ {
		var peaks []int64
		for _, payload := range h.startTurn(b.newProbeTurn(n), loggedOutput) {
			peaks = append(peaks, h.measurePeakMemory(payload, "spotter-hook", "claude"))
		}
		prompts, stops = append(prompts, peaks[0]), append(stops, peaks[len(peaks)-1])
	}
	printHeader("hook event", "peak memory, median", "maximum", "goal")
	printPeaks := func(name string, peaks []int64, goal string) {
		slices.Sort(peaks)
		printRow(name, formatMegabytes(peaks[turnCount/2]), formatMegabytes(peaks[turnCount-1]), goal)
	}
	printPeaks("prompt", prompts, "")
	printPeaks("Stop", stops, "12 MB")
}

func (b benchmark) newProbeTurn(n int) turn.Turn {
	// A prime stride distributes a small number of probes over all projects.
	const turnsPerSession, prime = 5, 37
	t := b.turns.heldOut[(n/turnsPerSession*turnsPerSession*prime+n%turnsPerSession)%len(b.turns.heldOut)]
	t.ID, t.Session, t.Time = int64(n), fmt.Sprint("probe-", n/turnsPerSession), time.Now()
	return t
}

// startTurn appends t to its transcript, and returns the hook payloads of t, which name that transcript.
func (h benchHome) startTurn(t turn.Turn, loggedOutput string) []string {
	path := h.appendTranscript(t, loggedOutput)
	payloads := agenttest.BuildClaudeHookPayloads(t, toolOutput)
	for i, payload := range payloads {
		payloads[i] = must(sjson.Set(payload, "transcript_path", path))
	}
	return payloads
}

// replayTurns sends count probe turns, starting at index first, to each of homes.
// Interleaving exposes all homes to the same system noise.
func (b benchmark) replayTurns(homes []benchHome, first, count int) hookTimes {
	times := hookTimes{stops: make([]samples, len(homes))}
	loggedOutput := b.generateLoggedOutput()
	for n := first; n < first+count; n++ {
		t := b.newProbeTurn(n)
		for i, h := range homes {
			payloads := h.startTurn(t, loggedOutput)
			var events samples
			for _, payload := range payloads {
				times.empty = append(times.empty, h.runProcess(payload, "empty"))
				events = append(events, h.runProcess(payload, "spotter-hook", "claude"))
			}
			last := len(events) - 1
			times.prompt, times.tool = append(times.prompt, events[0]), append(times.tool, events[1:last]...)
			times.stops[i] = append(times.stops[i], events[last])
			times.repeatedStop = append(times.repeatedStop, h.runProcess(payloads[last], "spotter-hook", "claude"))
			if callCount := len(t.Calls); 6 <= callCount && callCount <= 10 {
				times.turns = append(times.turns, events.sum())
			}
		}
	}
	return times
}
