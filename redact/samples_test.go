package redact

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// sample is a line of a file in testdata. There, "## name" starts a section,
// "$ " starts a shell command, ⟦⟧ encloses a secret and ␤ is a line break. «hex32»
// expands to 32 random hexadecimal digits, so that the repository contains nothing
// that a secret scanner would report.
type sample struct {
	section string
	shell   bool
	marked  string
}

var (
	secretPattern = regexp.MustCompile(`(?s)⟦.*?⟧`)
	randomPattern = regexp.MustCompile(`«(b62-|b64-|hex|low|up|num|)(\d*)»`)
)

func (s sample) inputText() string {
	return strings.NewReplacer("⟦", "", "⟧", "").Replace(s.marked)
}
func (s sample) expectedText() string { return secretPattern.ReplaceAllString(s.marked, Mark) }

func readSamples(tb testing.TB, path string, seed uint64) []sample {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabets := map[string]string{
		"b62-": digits + lower + upper, "b64-": digits + lower + upper + "+/", "hex": digits + "abcdef",
		"low": digits + lower, "up": digits + upper, "num": digits,
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	expanded := randomPattern.ReplaceAllStringFunc(string(data), func(match string) string {
		parts := randomPattern.FindStringSubmatch(match)
		n, _ := strconv.Atoi(parts[2])
		return generateRandomString(rng, alphabets[parts[1]], n)
	})
	var samples []sample
	var section string
	for line := range strings.Lines(expanded) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "␤", "\n")
		if name, ok := strings.CutPrefix(line, "## "); ok {
			section = name
			continue
		}
		marked, shell := strings.CutPrefix(line, "$ ")
		samples = append(samples, sample{section, shell, marked})
	}
	return samples
}

func generateRandomString(rng *rand.Rand, alphabet string, n int) string {
	s := make([]byte, n)
	for i := range s {
		s[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(s)
}

// ShellSamples maps each shell sample to its secrets, excluding those that also occur in its other words.
func ShellSamples(tb testing.TB) map[string][]string {
	commands := map[string][]string{}
	for _, s := range readSamples(tb, secretsFile, 1) {
		for _, marked := range secretPattern.FindAllString(s.marked, -1) {
			if secret := strings.Trim(marked, "⟦⟧"); s.shell && !strings.Contains(s.expectedText(), secret[:min(4, len(secret))]) {
				commands[s.inputText()] = append(commands[s.inputText()], secret)
			}
		}
	}
	return commands
}
