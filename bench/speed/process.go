package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"spotter/internal/app"
	"spotter/internal/config"
	"spotter/internal/turn"
	"spotter/recorder"
)

// benchHome is a temporary home directory whose store has turnCount turns.
type benchHome struct {
	dir, binDir string
	turnCount   int
}

func (b benchmark) newEmptyHome(name string) benchHome {
	h := benchHome{dir: filepath.Join(b.dir, name), binDir: filepath.Join(b.dir, "bin")}
	panicOnError(os.RemoveAll(h.dir))
	panicOnError(os.MkdirAll(h.dir, 0o700))
	return h
}

func (b benchmark) newPopulatedHome(name string, turnCount int) benchHome {
	h := b.newEmptyHome(fmt.Sprint(name, "-", turnCount))
	h.turnCount = turnCount
	application := must(app.Open(h.dataDir()))
	defer application.Close()
	// Redacting each source turn once, instead of in every cycle, saves most of the time for a large store.
	sanitizer := recorder.NewSanitizer(application.Settings)
	var sanitized [][]turn.Event
	for _, t := range b.turns.stored[:min(turnCount, len(b.turns.stored))] {
		sanitized = append(sanitized, sanitizer.SanitizeEvents(t.ToEvents()))
	}
	defer must(application.Store.BeginBulkMode())()
	var events []turn.Event
	for n := range turnCount {
		t := cycleTurn(b.turns.stored, n, turnCount)
		for i, event := range sanitized[n%len(sanitized)] {
			event.Session, event.Time = t.Session, t.Time
			event.ID, event.PromptID = fmt.Sprint("stored-", n, "-", i), fmt.Sprint(n)
			events = append(events, event)
		}
		if len(events) > 100_000 || n == turnCount-1 {
			panicOnError(application.Store.Write(func() error { return recorder.IngestLogEvents(application.Store, events) }))
			events = nil
		}
	}
	panicOnError(application.RunMaintenance())
	return h
}

func (h benchHome) dataDir() config.Home { return config.Home(filepath.Join(h.dir, "data")) }

func (h benchHome) newCommand(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = filepath.Join(h.binDir, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = h.dir, []string{"HOME=" + h.dir, "SPOTTER_HOME=" + string(h.dataDir()), "SPOTTER_NO_DAEMON=1"}
	return cmd
}

// processTimes is the wall-clock time and CPU time of one process.
type processTimes struct{ wall, cpu time.Duration }

func (h benchHome) runProcess(stdin, program string, args ...string) processTimes {
	cmd := h.newCommand(program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	start := time.Now()
	// A nonzero exit status without output on standard error, as from doctor, is not a failure.
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || stderr.Len() > 0) {
		panicOnError(fmt.Errorf("%s %v: %w: %s", program, args, err, &stderr))
	}
	return processTimes{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

// measurePeakMemory runs program, and returns its peak resident set size in bytes.
func (h benchHome) measurePeakMemory(stdin, program string, args ...string) int64 {
	cmd := h.newCommand("peak", append([]string{filepath.Join(h.binDir, program)}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	return must(strconv.ParseInt(string(must(cmd.Output())), 10, 64))
}

func formatMegabytes(byteCount int64) string { return fmt.Sprintf("%.1f MB", float64(byteCount)/1e6) }

type samples []processTimes

// percentile returns the percentile p of the wall-clock times and, independently, of the CPU times.
func (s samples) percentile(p int) processTimes {
	var wall, cpu []time.Duration
	for _, sample := range s {
		wall, cpu = append(wall, sample.wall), append(cpu, sample.cpu)
	}
	slices.Sort(wall)
	slices.Sort(cpu)
	return processTimes{wall[len(s)*p/100], cpu[len(s)*p/100]}
}

func (s samples) median() processTimes { return s.percentile(50) }

func (s samples) sum() (total processTimes) {
	for _, sample := range s {
		total = processTimes{total.wall + sample.wall, total.cpu + sample.cpu}
	}
	return total
}

func (h benchHome) measureOnce(args ...string) string {
	return formatDuration(h.runProcess("", "spotter", args...).wall)
}

// measureMedian runs spotter with args up to 15 times or for one second, and returns the formatted median wall-clock time.
func (h benchHome) measureMedian(args ...string) string {
	var runs samples
	for start := time.Now(); len(runs) < 15 && time.Since(start) < time.Second; {
		runs = append(runs, h.runProcess("", "spotter", args...))
	}
	return formatDuration(runs.median().wall)
}

func formatDuration(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

func formatRatio(d, baseline time.Duration) string {
	return fmt.Sprintf("%.2f", d.Seconds()/baseline.Seconds())
}
