package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"spotter/internal/app"
)

func (b benchmark) timeCommands(homes []benchHome) {
	titles := []string{"command"}
	var arguments []*strings.Replacer
	for _, h := range homes {
		titles, arguments = append(titles, fmt.Sprint(h.turnCount, " turns")), append(arguments, h.newArgumentReplacer())
	}
	printHeader(titles...)
	timeRow := func(title, line string, measure func(h benchHome, args ...string) string) {
		cells := []string{"`" + line + "`" + title}
		for i, h := range homes {
			cells = append(cells, measure(h, strings.Fields(arguments[i].Replace(line))...))
		}
		printRow(cells...)
	}
	for _, line := range []string{
		"status --project DIR", "status --project DIR --json", "status --all", "show ID", "draft ID", "rule RULE",
		"search --all commit push", "search --all the", "stats", "snooze ID", "config", "doctor",
	} {
		timeRow("", line, benchHome.measureMedian)
	}
	timeRow(", once after `train`", "status --project DIR --json", func(h benchHome, args ...string) string {
		h.runProcess("", "spotter", "train")
		return h.measureOnce(args...)
	})
	for _, h := range homes {
		b.writeSkills(h, 100)
		b.writeInstructions(h, 20_000)
	}
	for _, line := range []string{"status --project DIR", "status --all"} {
		timeRow(", with 100 skills and 20 KB of instructions", line, benchHome.measureMedian)
	}
	timeRow("", "forget --yes", func(h benchHome, args ...string) string { return h.clone().measureOnce(args...) })
}

// timeTraining prints the cost of train for each of homes. The CPU time per turn is constant if train is linear.
func timeTraining(homes []benchHome) {
	printHeader("`train`", "time", "CPU", "CPU per turn", "peak memory")
	for _, h := range homes {
		elapsed := h.runProcess("", "spotter", "train")
		printRow(fmt.Sprint(h.turnCount, " turns"), formatDuration(elapsed.wall), formatDuration(elapsed.cpu),
			formatDuration(elapsed.cpu/time.Duration(h.turnCount)), formatMegabytes(h.measurePeakMemory("", "spotter", "train")))
	}
}

// newArgumentReplacer returns a replacer of ID and DIR with the top-ranked task
// and its project, and of RULE with the top-ranked rule.
func (h benchHome) newArgumentReplacer() *strings.Replacer {
	var status app.Status
	panicOnError(json.Unmarshal(must(h.newCommand("spotter", "status", "--all", "--json").Output()), &status))
	taskIndex := slices.IndexFunc(status.Patterns, func(p app.Pattern) bool { return p.Kind == "skill" && p.Project != "" })
	ruleIndex := slices.IndexFunc(status.Patterns, func(p app.Pattern) bool { return p.Kind == "rule" })
	if taskIndex < 0 || ruleIndex < 0 {
		panicOnError(fmt.Errorf("the store of %d turns has no task pattern or no rule pattern", h.turnCount))
	}
	return strings.NewReplacer("ID", status.Patterns[taskIndex].ID, "DIR", status.Patterns[taskIndex].Project, "RULE", status.Patterns[ruleIndex].ID)
}

func (h benchHome) clone() benchHome {
	cloned := benchHome{dir: h.dir + "-copy", binDir: h.binDir}
	panicOnError(os.RemoveAll(cloned.dir))
	panicOnError(os.CopyFS(cloned.dir, os.DirFS(h.dir)))
	return cloned
}

func (b benchmark) timeImport(megabytes int) {
	h := b.newEmptyHome("import")
	logs := b.writeTranscripts(h, megabytes)
	printHeader(fmt.Sprintf("%d MB of transcripts", megabytes), "time", "CPU", "goal")
	printTimes := func(name string, elapsed processTimes, goal string) {
		printRow(name, formatDuration(elapsed.wall), formatDuration(elapsed.cpu), goal)
	}
	goal := "half of jq's time"
	if jq, err := exec.LookPath("jq"); err == nil {
		elapsed := h.runProcess("", jq, append([]string{"-c", ".type"}, logs...)...)
		printTimes("`jq -c .type`", elapsed, "")
		goal = formatDuration(elapsed.wall / 2)
	}
	printTimes("`import`, matching included", h.runProcess("", "spotter", "import"), goal)
	printTimes("`import` again", h.runProcess("", "spotter", "import"), "")
	panicOnError(os.RemoveAll(string(h.dataDir())))
	printRow("`import`, peak memory", formatMegabytes(h.measurePeakMemory("", "spotter", "import")), "", "150 MB")
}

// timeFileInputs times the commands whose work depends on other files than the store.
func (b benchmark) timeFileInputs() {
	stored := b.newPopulatedHome("files", 2000)
	printHeader("command", "input", "time")
	printRow("`demo`", "", b.newEmptyHome("demo").measureMedian("demo"))
	for _, lineCount := range []int{100_000, 1_000_000} {
		h := b.newEmptyHome("shell")
		h.appendFile("history", b.generateShellHistory(lineCount))
		printRow("`scan-shell`", fmt.Sprint(lineCount, " lines"), h.measureOnce("scan-shell", "history"))
	}
	for _, skillCount := range []int{100, 1000} {
		h := b.newEmptyHome("skills")
		b.writeSkills(h, skillCount)
		printRow("`skills list`", fmt.Sprint(skillCount, " skills"), h.measureMedian("skills", "list"))
		panicOnError(os.RemoveAll(string(h.dataDir())))
		panicOnError(os.CopyFS(string(h.dataDir()), os.DirFS(string(stored.dataDir()))))
		printRow("`status --all`", fmt.Sprint(skillCount, " skills, ", stored.turnCount, " turns"), h.measureMedian("status", "--all"))
	}
}
