package routine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/turn"
)

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// buildHistory returns one shell session per element of items, one day apart.
// Commands within a session are separated by "; ".
func buildHistory(items ...string) []turn.ShellCommand {
	var commands []turn.ShellCommand
	for day, session := range items {
		for i, text := range strings.Split(session, "; ") {
			commands = append(commands, turn.ShellCommand{Text: text, Time: epoch.AddDate(0, 0, day).Add(time.Duration(i) * time.Second)})
		}
	}
	return commands
}

func stripTimestamps(commands []turn.ShellCommand) []turn.ShellCommand {
	untimed := make([]turn.ShellCommand, len(commands))
	for i, command := range commands {
		untimed[i].Text = command.Text
	}
	return untimed
}

func repeatSession(n int, session string) []string { return slices.Repeat([]string{session}, n) }

// summarizeRoutines formats the run count and the latest run of each of routines.
func summarizeRoutines(routines []Routine) []string {
	var lines []string
	for _, r := range routines {
		var texts []string
		for _, command := range r.Runs[len(r.Runs)-1].Commands {
			texts = append(texts, command.Text)
		}
		lines = append(lines, fmt.Sprintf("%d× %s", len(r.Runs), strings.Join(texts, "; ")))
	}
	return lines
}

func TestFindRoutinesReturnsEachCompleteRoutineOnce(t *testing.T) {
	const release, save = "npm version patch; git add .; git commit -m v; git push; npm publish; git push --tags", "git add .; git commit -m x; git push"
	for name, test := range map[string]struct{ history, expected []string }{
		"noise and arguments that vary": {
			[]string{
				"ls; docker build -t a:1 .; git status; docker push a:1; cd ..; kubectl apply -f one.yml",
				"docker build -t a:2 .; dcoker push a:2; docker push a:2; vim main.go; kubectl apply -f two.yml; clear",
				"cd app; docker build -t a:3 .; mkdir x; docker push a:3; gst; kubectl apply -f three.yml",
			},
			[]string{"3× docker build -t a:3 .; docker push a:3; kubectl apply -f three.yml"},
		},
		"no noise":        {repeatSession(3, "make; make install"), []string{"3× make; make install"}},
		"one line":        {repeatSession(3, "git pull && npm ci && npm test"), []string{"3× git pull && npm ci && npm test"}},
		"a repeated step": {repeatSession(4, release), []string{"4× " + release}},
		"a subset that is also a routine": {
			slices.Concat(repeatSession(2, release), repeatSession(9, save+"; exit"), repeatSession(2, release)), []string{"9× " + save, "4× " + release},
		},
		"aborted runs": {
			slices.Concat(repeatSession(3, "terraform init; terraform plan; exit"), repeatSession(8, "terraform init; terraform plan; terraform apply")),
			[]string{"8× terraform init; terraform plan; terraform apply"},
		},
		"a step that is skipped": {
			slices.Concat(repeatSession(3, "git pull; npm ci; npm run build; exit"), repeatSession(5, "git pull; npm ci; npm run build; ./deploy.sh")),
			[]string{"8× git pull; npm ci; npm run build; ./deploy.sh"},
		},
		"a variable first argument": {
			[]string{"make; ./deploy.sh staging", "make; ./deploy.sh qa", "make; ./deploy.sh live"}, []string{"3× make; ./deploy.sh live"},
		},
		"retries": {repeatSession(3, "make; make; make; make install"), []string{"3× make; make install"}},
		"setup commands": {
			repeatSession(3, "cd ~/api; source .venv/bin/activate; ls; alembic upgrade head; pytest"),
			[]string{"3× cd ~/api; source .venv/bin/activate; alembic upgrade head; pytest"},
		},
		"a recurring typo":      {slices.Concat(repeatSession(3, "gti push; git push"), repeatSession(9, "git push")), nil},
		"a password after sudo": {repeatSession(4, "sudo apt update; swordfish; Hunter2"), nil},
		"read-only commands":    {repeatSession(9, "ls; cd ..; git status; git diff; git log; cat a.txt; docker ps; kubectl get pods"), nil},
		"version checks":        {repeatSession(5, "deno --version; bun -v"), nil},
		"variants that differ in a read-only step": {
			slices.Concat(repeatSession(3, "make; ./deploy.sh; docker ps; exit"), repeatSession(5, "make; ./deploy.sh; kubectl get pods; exit")),
			[]string{"8× make; ./deploy.sh; kubectl get pods"},
		},
		"a single command": {repeatSession(9, "ls; make; git status"), nil},
		"twice":            {repeatSession(2, release), nil},
		"distant steps":    {repeatSession(3, "make; "+strings.Repeat("ls; ", 20)+"./deploy.sh; exit"), nil},
	} {
		commands := buildHistory(test.history...)
		if actual := summarizeRoutines(FindRoutines(commands)); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: got %q", name, actual)
		}
		if actual := summarizeRoutines(FindRoutines(stripTimestamps(commands))); !slices.Equal(actual, test.expected) {
			t.Errorf("%s, without times: got %q", name, actual)
		}
	}
}

func TestLoopWithinOneSessionIsNotRoutine(t *testing.T) {
	if actual := summarizeRoutines(FindRoutines(buildHistory(strings.Repeat("make; ./server; ", 9) + "ls"))); actual != nil {
		t.Errorf("got %q", actual)
	}
}

func TestFrequentPairOfCommonCommandsIsFound(t *testing.T) {
	var sessions []string
	for range 70 {
		sessions = append(sessions, "git pull; make", "git pull", "make", "git pull", "make", "./a.sh", "./b.sh", "./c.sh", "./d.sh")
	}
	if actual := summarizeRoutines(FindRoutines(buildHistory(sessions...))); !slices.Equal(actual, []string{"70× git pull; make"}) {
		t.Errorf("got %q", actual)
	}
}

func TestTrialAndErrorIsNotRoutine(t *testing.T) {
	commands := buildHistory(repeatSession(2, strings.Repeat("./install.sh; ./install.sh; ./server; ./server; ", 3)+"exit")...)
	for i := range commands {
		commands[i].Failed = i%4 != 1
	}
	if actual := summarizeRoutines(FindRoutines(commands)); actual != nil {
		t.Errorf("got %q", actual)
	}
}

func TestInterleavedTerminalsAreSeparated(t *testing.T) {
	commands := buildHistory(repeatSession(3, "make; terraform plan; make install; terraform apply")...)
	for i := range commands {
		commands[i].Terminal = fmt.Sprint(i % 2)
	}
	if actual := summarizeRoutines(FindRoutines(commands)); !slices.Equal(actual, []string{"3× make; make install", "3× terraform plan; terraform apply"}) {
		t.Errorf("got %q", actual)
	}
}

// In these commands, # is replaced by a random argument.
var (
	injectedRoutines = []string{
		"git checkout main; git pull; npm install; npm test",
		"docker build -t api:# .; docker push api:#; kubectl set image deploy/api api=api:#; kubectl rollout status deploy/api",
		"pg_dump app > #.sql; gzip #.sql; aws s3 cp #.sql.gz s3://backups/",
		"git add -A; git commit -m #; git push",
		"python manage.py makemigrations; python manage.py migrate",
	}
	readOnlyCommands  = strings.Split("ls; ls -la #; cd #; git status; git diff; clear; cat #.txt; vim #.go; gti status; grep -r # .", "; ")
	unrelatedCommands = strings.Split("mkdir #; rm #; docker ps; make; npm test; git pull; curl localhost/#; brew install #; python #.py; go vet; git stash", "; ")
)

// generateHistory returns at least size commands of random noise, with one of routines in each shell session.
func generateHistory(seed uint64, size int, routines []string) (commands []turn.ShellCommand, runCounts []int) {
	rng := rand.New(rand.NewPCG(seed, 0))
	runCounts = make([]int, len(routines))
	var sessions []string
	for total := 0; total < size; {
		var lines []string
		addNoise := func(n int) {
			for range n {
				items := [][]string{readOnlyCommands, readOnlyCommands, unrelatedCommands}[rng.IntN(3)]
				lines = append(lines, items[rng.IntN(len(items))])
			}
		}
		addNoise(1 + rng.IntN(20))
		if len(routines) > 0 {
			routineIndex := len(sessions) % len(routines)
			runCounts[routineIndex]++
			for text := range strings.SplitSeq(routines[routineIndex], "; ") {
				lines = append(lines, text)
				addNoise(rng.IntN(3))
			}
		}
		for i := range lines {
			lines[i] = strings.ReplaceAll(lines[i], "#", fmt.Sprint("x", rng.Uint32()))
		}
		sessions, total = append(sessions, strings.Join(lines, "; ")), total+len(lines)
	}
	return buildHistory(sessions...), runCounts
}

func TestInjectedRoutinesAreFoundInNoise(t *testing.T) {
	for seed := range uint64(20) {
		commands, runCounts := generateHistory(seed, 800+int(seed)*100, injectedRoutines)
		for _, history := range [][]turn.ShellCommand{commands, stripTimestamps(commands)} {
			found := FindRoutines(history)
			if len(found) != len(injectedRoutines) {
				t.Fatalf("seed %d: got %q", seed, summarizeRoutines(found))
			}
			for i, routine := range injectedRoutines {
				var expected []string
				for _, s := range parseDiscriminativeSteps(strings.ReplaceAll(routine, "#", "x123")) {
					expected = append(expected, s.Template)
				}
				slices.Sort(expected)
				if !slices.ContainsFunc(found, func(r Routine) bool {
					return slices.Equal(slices.Sorted(slices.Values(r.Steps)), expected) && len(r.Runs) >= runCounts[i]*4/5 && len(r.Runs) <= runCounts[i]*6/5
				}) {
					t.Fatalf("seed %d: %d× %q is not among %q", seed, runCounts[i], routine, summarizeRoutines(found))
				}
			}
		}
	}
}

func TestNoiseAloneHasNoRoutine(t *testing.T) {
	for seed := range uint64(40) {
		commands, _ := generateHistory(seed, 50+int(seed*seed)*3, nil)
		if actual := summarizeRoutines(FindRoutines(stripTimestamps(commands))); actual != nil {
			t.Errorf("seed %d: got %q", seed, actual)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			commands, _ := generateHistory(1, size, injectedRoutines)
			for b.Loop() {
				FindRoutines(commands)
			}
		})
	}
}
