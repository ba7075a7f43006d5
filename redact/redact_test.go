package redact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

const secretsFile, lookalikesFile = "testdata/secrets.txt", "testdata/lookalikes.txt"

// These samples are whole messages, and are not grouped by rule.
const pastedSecretsFile, pastedLookalikesFile = "testdata/pasted_secrets.txt", "testdata/pasted_lookalikes.txt"

// These samples were written without reading the rules. docs/redaction.md reports their first run.
const blindSecretsFile, blindLookalikesFile = "testdata/blind_secrets.txt", "testdata/blind_lookalikes.txt"

func TestOnlySecretsAreRedacted(t *testing.T) {
	for _, s := range slices.Concat(readSamples(t, secretsFile, 1), readSamples(t, pastedSecretsFile, 1), readSamples(t, blindSecretsFile, 1)) {
		for _, around := range [][2]string{{"", ""}, {"First line.\n\n", "\n\n(Last line.)"}, {"다음:\r\n", "\r\n"}} {
			text := around[0] + s.inputText() + around[1]
			if actual, expected := Text(text), around[0]+s.expectedText()+around[1]; actual != expected {
				t.Errorf("%s: %q\n got %q", s.section, text, actual)
				break
			}
		}
	}
}

// A token with no prefix or label occasionally resembles words.
func TestRandomTokenMissRate(t *testing.T) {
	const seeds = 100
	var missed []string
	for seed := range uint64(seeds) {
		for _, s := range readSamples(t, secretsFile, seed) {
			if actual := Text(s.inputText()); actual != s.expectedText() {
				missed = append(missed, actual)
			}
		}
	}
	if len(missed) > seeds/20 {
		t.Errorf("missed %q", missed)
	}
}

func TestLookalikesAreUnchanged(t *testing.T) {
	for _, s := range slices.Concat(readSamples(t, lookalikesFile, 1), readSamples(t, pastedLookalikesFile, 1), readSamples(t, blindLookalikesFile, 1)) {
		if actual := Text(s.inputText()); actual != s.inputText() {
			t.Errorf("%s: %q\n got %q", s.section, s.inputText(), actual)
		}
	}
}

func TestEveryRuleHasSamples(t *testing.T) {
	samples := readSamples(t, secretsFile, 1)
	var names []string
	for _, r := range keywordRules {
		names = append(names, r.name)
	}
	for _, r := range nameRules {
		names = append(names, r.name)
	}
	for _, r := range commandRules {
		names = append(names, r.name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(samples, func(s sample) bool { return s.section == name }) {
			t.Errorf("%s has no section %q", secretsFile, name)
		}
	}
}

func TestRedactedCommandsStillParse(t *testing.T) {
	for _, s := range readSamples(t, secretsFile, 1) {
		if !s.shell {
			continue
		}
		if _, err := syntax.NewParser().Parse(strings.NewReader(Text(s.inputText())), ""); err != nil {
			t.Errorf("%q: %v", Text(s.inputText()), err)
		}
	}
}

func TestGeneratedSecretsAreRedacted(t *testing.T) {
	// These two values can be replaced with any password.
	forms := slices.DeleteFunc(readSamples(t, secretsFile, 1), func(s sample) bool {
		return !strings.Contains(s.marked, "⟦swordfish⟧") && !strings.Contains(s.marked, "⟦hunter2⟧")
	})
	noise := readSamples(t, lookalikesFile, 1)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var lines, secrets []string
		for range 1 + rng.IntN(4) {
			secret := generateRandomString(rng, "bcdfgjkmqwzBCDFGJKMQWZ", 3) + generateRandomString(rng, "bcdwzQWZ0123456789_-!@", 3+rng.IntN(20)) + "7q"
			secrets = append(secrets, secret)
			form := forms[rng.IntN(len(forms))]
			form.marked = strings.NewReplacer("⟦swordfish⟧", secret, "⟦hunter2⟧", secret).Replace(form.marked)
			lines = append(lines, noise[rng.IntN(len(noise))].inputText(), form.inputText())
		}
		text := strings.Join(lines, "\n")
		actual := Text(text)
		for _, secret := range secrets {
			if strings.Contains(actual, secret[:5]) || strings.Contains(actual, secret[len(secret)-5:]) {
				t.Fatalf("%s is not redacted in\n%s", secret, actual)
			}
		}
		if again := Text(actual); again != actual {
			t.Fatalf("not idempotent:\n%s\n%s", actual, again)
		}
	}
}

func TestLongTextWithoutSecretsIsUnchanged(t *testing.T) {
	var page strings.Builder
	for _, s := range readSamples(t, lookalikesFile, 1) {
		page.WriteString(s.inputText() + "\n\n")
	}
	text := strings.Repeat(page.String(), 1+(64<<10)/page.Len())
	if before, _, found := strings.Cut(Text(text), Mark); found {
		t.Errorf("text was redacted after %q", before[max(0, len(before)-100):])
	}
}

func TestSecretAfterReadLimitIsRedacted(t *testing.T) {
	if actual := Text(strings.Repeat("curl ", 13000) + "\nPGPASSWORD=hunter2"); strings.Contains(actual, "hunter2") {
		t.Error("the secret is not redacted")
	}
}

func FuzzText(f *testing.F) {
	for _, s := range slices.Concat(readSamples(f, secretsFile, 1), readSamples(f, lookalikesFile, 1)) {
		f.Add(s.inputText())
	}
	f.Fuzz(assertInvariants)
}

func TestSplicedTextKeepsInvariants(t *testing.T) {
	samples := slices.Concat(readSamples(t, secretsFile, 1), readSamples(t, lookalikesFile, 1), readSamples(t, pastedSecretsFile, 1))
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		var text string
		for range 1 + rng.IntN(4) {
			runes := []rune(samples[rng.IntN(len(samples))].inputText())
			end := rng.IntN(len(runes) + 1)
			text += string(runes[rng.IntN(end+1)*rng.IntN(2) : end])
		}
		assertInvariants(t, text)
	}
}

func assertInvariants(t *testing.T, s string) {
	actual := Text(s)
	if again := Text(actual); again != actual {
		t.Errorf("not idempotent: %q, then %q", actual, again)
	}
	if utf8.ValidString(s) && !utf8.ValidString(actual) {
		t.Errorf("a character was split: %q", actual)
	}
}

func BenchmarkCommand(b *testing.B) {
	for b.Loop() {
		Text(`cd /home/dev/app && go test ./internal/store/... -run TestMigrate -count=1 2>&1 | tail -20`)
	}
}

func BenchmarkWorstCases(b *testing.B) {
	for _, unit := range []string{
		"password ", "token=$a", "curl ", "a://", `key="`, "a.", "a@", "密码", "echo $(", "<key ", "A1/",
		"a,password\n", "key\n", "able ", "secret data:\n", "1111 ", "htpasswd\n",
	} {
		text := strings.Repeat(unit, (64<<10)/len(unit))
		b.Run(unit, func(b *testing.B) {
			for b.Loop() {
				Text(text)
			}
		})
	}
}
