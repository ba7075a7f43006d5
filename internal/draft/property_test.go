package draft

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spotter/internal/markdown"
)

var shapePartRegexp = regexp.MustCompile(`\[.*?\]|[WNP]\b`)

// generateCommand instantiates shape: W is a word, N a number, P a list of paths, and a bracketed part is optional.
func generateCommand(random *rand.Rand, shape string) string {
	words := []string{"cart", "search", "billing", "avatar", "api", "api-eu", "main"}
	generateWord := func() string { return words[random.IntN(len(words))] }
	return shapePartRegexp.ReplaceAllStringFunc(shape, func(part string) string {
		switch part {
		case "W":
			return generateWord()
		case "N":
			return fmt.Sprint(100 + random.IntN(3))
		case "P":
			return strings.Join([]string{"src/" + generateWord() + ".go", "docs/" + generateWord() + ".md", "go.mod"}[:1+random.IntN(3)], " ")
		}
		if random.IntN(2) == 0 {
			return ""
		}
		return generateCommand(random, strings.Trim(part, "[]"))
	})
}

// Filling the parameters of a drafted command gives a command that succeeded in a run, and has the same subcommand.
func TestEveryCommandGeneralizesOneThatSucceeded(t *testing.T) {
	shapes := []string{
		"git worktree add ../app-W -b feat/W origin/main", "git add P", "git commit -qm 'update W'[ --no-verify]", "git push[ -u] origin W",
		"npm install[ W]", "npm i[ -D] W", "cp W.json backup/W.json", "gh pr view N[ --json title]", "go test[ -race] ./W/...[ -run W]",
		"kubectl[ -n W] rollout restart deploy/W", "./report.sh[ --since N] W W", "git tag[ -a] v1.N", "docker build -t acme/W:N .", "ruff check P",
	}
	placeholder := regexp.MustCompile(`<[\w-]+>`)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var texts, succeeded []string
		selected := random.Perm(len(shapes))[:3]
		for range 3 + random.IntN(4) {
			text := "do the usual"
			for _, index := range selected {
				if command := generateCommand(random, shapes[index]); random.IntN(6) == 0 {
					text += " ;; !" + command + " --failing"
				} else {
					text, succeeded = text+" ;; "+command, append(succeeded, command)
				}
			}
			texts = append(texts, text)
		}
		d := mustDraft(t, texts...)
		for line := range markdown.Lines(d.Body) {
			if line.Kind != markdown.FencedCode {
				continue
			}
			command := strings.TrimSpace(line.Text)
			// Only a list of paths may stand for several words, and a quoted parameter for the text in its quotes.
			expression := strings.NewReplacer("<files>", `.+`, "<paths>", `.+`, "'<message>'", `'[^']+'`).Replace(regexp.QuoteMeta(command))
			instance := regexp.MustCompile("^" + placeholder.ReplaceAllLiteralString(expression, `[^ ]+`) + "$")
			if !slices.ContainsFunc(succeeded, instance.MatchString) || regexp.MustCompile(`^(<|(git|npm|gh|go|docker) <)`).MatchString(command) {
				t.Fatalf("seed %d: %q generalizes no command of\n%s", seed, command, strings.Join(texts, "\n"))
			}
		}
		if unrecorded := FindUnrecordedCommands(d.Body, parseTestRuns(texts...)); len(unrecorded) > 0 {
			t.Fatalf("seed %d: drafted commands %q are reported as unrecorded in\n%s", seed, unrecorded, strings.Join(texts, "\n"))
		}
	}
}
