package matcher_test

import (
	"fmt"
	"strings"
	"testing"

	"spotter/internal/pattern"
	"spotter/internal/skill/instructions"
	"spotter/matcher"
)

func findRule(t *testing.T, prompt string) pattern.Group {
	t.Helper()
	rules := newRuleHistory().send(nil, "{}. "+prompt, "{}. "+prompt, "{}. "+prompt).listRules()
	if len(rules) != 1 {
		t.Fatalf("%q gives %d rules, expected 1", prompt, len(rules))
	}
	return rules[0]
}

func TestInstructionsCoverOnlyTheRulesThatTheyState(t *testing.T) {
	var failures []string
	total := 0
	for _, test := range []struct {
		rule     string
		yes, not []string
	}{
		{
			"use pnpm, not npm",
			[]string{
				"- Use pnpm.", "Always use `pnpm` for package management.", "This project uses pnpm.", "Package manager: pnpm", "- **Package manager**: pnpm (never npm or yarn)",
				"We use pnpm instead of npm", "Install dependencies with pnpm.", "pnpm only", "| Package manager | pnpm |", "# Tools\r\n\r\n1. Prefer pnpm\r\n   over npm\r\n",
				"항상 pnpm을 사용하세요", "パッケージマネージャーはpnpmを使うこと", "The package manager is pnpm.",
			},
			[]string{
				"", "Use npm, not pnpm.", "Never use pnpm.", "Use yarn, never npm.", "The pnpm lockfile is checked in.", "We moved away from pnpm last year.",
				"```sh\n# always use pnpm\n```", "- `pnpm test` runs the tests", "## Don't\n- use pnpm", "Don't edit pnpm-lock.yaml.", "Publish to npm from CI.", "## pnpm",
			},
		},
		{"use httpx instead of requests", []string{"HTTP client: httpx"}, []string{"HTTP client: requests", "Known issue: httpx"}},
		{"don't push to main", []string{"Pushing to master is forbidden."}, []string{"Pushing to main is fine."}},
		{"no semicolons", []string{"Omit semicolons."}, []string{"Never omit semicolons.", "Don't omit semicolons."}},
		{"never use npm", []string{"Always use pnpm.", "## Never\n\n- Use npm", "npm is not allowed."}, []string{"Use npm.", "Don't publish to npm by hand."}},
		{
			"answer in Korean",
			[]string{"Respond in Korean.", "All responses must be in Korean.", "한국어로 답변할 것", "- Language: Korean", "Always communicate with the user in Korean"},
			[]string{"Answer in English.", "Write comments in Korean.", "The app is translated into Korean and Japanese.", "Never answer in Korean.", "Keep answers short."},
		},
		{
			"no emojis in commit messages",
			[]string{"Never use emojis.", "Commit messages must not contain emoji.", "- Commit messages: imperative mood, no emojis", "Emojis are forbidden in commits.", "❌ Emojis in commit messages"},
			[]string{"Start commit messages with an emoji.", "No emojis in the marketing copy.", "Write commit messages in English.", "The emoji picker lives in src/emoji.", "Never amend commit messages."},
		},
		{
			"did you run the tests?",
			[]string{"Always run the tests before you finish.", "- Run tests after every change", "Run the test suite before committing."},
			[]string{"Don't run the tests.", "Tests live in test/.", "Always run the linter.", "Run tests: `go test ./...`", "Tests run in CI."},
		},
		{"write the test first", []string{"We practise TDD.", "Write a failing test before the implementation.", "Follow test-driven development."}, []string{"Use table-driven tests.", "Run the tests first.", "Don't use TDD."}},
		{"did you add tests?", []string{"Every change needs tests.", "New code must have tests.", "Always write tests for new features."}, []string{"Tests are in test/.", "Don't add tests unless asked."}},
		{"ask me before you push", []string{"Never push without permission.", "Do not push unless asked."}, []string{"Always push after committing.", "Never force push."}},
		{"don't add comments", []string{"No code comments.", "Avoid comments unless they explain why."}, []string{"Comment every function.", "Don't remove comments.", "The bundle is built without comments.", "No comments in the old parser code were kept."}},
		{"never commit directly to main", []string{"Do not commit to `main`.", "NEVER commit or push to master"}, []string{"Never commit secrets.", "The main branch is protected by CI."}},
		{"커밋 메시지는 영어로 작성해줘", []string{"Write commit messages in English.", "커밋 메시지는 영어로 작성한다."}, []string{"커밋 메시지는 한국어로 작성한다."}},
		{"不要使用分号", []string{"- 禁止使用分号"}, []string{"- 必须使用分号"}},
	} {
		rule := findRule(t, test.rule)
		total += len(test.yes) + len(test.not)
		for _, text := range test.yes {
			if !matcher.ParseInstructions(text).Covers(rule) {
				failures = append(failures, fmt.Sprintf("%q is not found in %q", test.rule, text))
			}
		}
		for _, text := range test.not {
			if matcher.ParseInstructions(text).Covers(rule) {
				failures = append(failures, fmt.Sprintf("%q is found in %q", test.rule, text))
			}
		}
	}
	assertShare(t, failures, total, 0.85)
}

func TestSavedSentenceStatesItsRule(t *testing.T) {
	for _, prompts := range readPrompts(t, "triples-rules") {
		for _, rule := range newRuleHistory().send(nil, prompts...).listReadyRules() {
			line, err := instructions.FormatRule(rule.Sentence)
			if err != nil || !matcher.ParseInstructions("# Rules\n\n- Be kind.\n"+line+"\n").Covers(rule) {
				t.Errorf("%q does not state %q: %v", line, rule.Signature.Terms, err)
			}
		}
	}
}

func BenchmarkStatedIn100KB(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < 100_000; i++ {
		fmt.Fprintf(&text, "- The handler in `api/route%d.go` checks its input, and must not log a secret. Run `pnpm test` on step%d.\n", i, i%50)
	}
	rule := pattern.Group{Signature: pattern.Signature{Terms: []string{"-emoji", "-commit"}}}
	for b.Loop() {
		matcher.ParseInstructions(text.String()).Covers(rule)
	}
}
