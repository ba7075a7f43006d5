package rules

import (
	"fmt"
	"testing"

	"spotter/internal/nlp"
)

func parseLastClause(t *testing.T, text string) clause {
	t.Helper()
	clauses := splitClauses(nlp.Normalize(text))
	if len(clauses) == 0 {
		t.Fatalf("%q has no clause", text)
	}
	return clauses[len(clauses)-1]
}

func TestTermsHaveTheIntendedSign(t *testing.T) {
	for text, expected := range map[string]string{
		"use pnpm, not npm":                 "[pnpm -npm]",
		"instead of npm, use pnpm":          "[-npm pnpm]",
		"Don't use npm. Use pnpm.":          "[-npm pnpm]",
		"no, use pnpm":                      "[pnpm]",
		"don't forget to lint":              "[lint]",
		"why do you always forget to lint?": "[lint]",
		"you never lint":                    "[lint]",
		"did you not lint?":                 "[lint]",
		"you always add emojis":             "[-add -emoji]",
		"you always need to lint":           "[lint]",
		"make sure you always lint":         "[lint]",
		"make sure you never log tokens":    "[-log -token]",
		"never push without linting":        "[push lint]",
		"never push without asking":         "[-push]",
		"don't mock unless it is slow":      "[-mock slow]",
		"be less verbose":                   "[short]",
		"use the debugger to find the leak": "[debugg]",
		"npm 말고 pnpm 써":                     "[-npm pnpm]",
		"린트 잊지 마":                           "[lint]",
		"npmではなくpnpmを使って":                   "[-npm pnpm]",
		"lintを忘れないで":                        "[lint]",
		"别忘了lint":                           "[lint]",
		"不要用npm，用pnpm":                      "[-npm pnpm]",
	} {
		if got := fmt.Sprint(parseLastClause(t, text).parseTerms()); got != expected {
			t.Errorf("%q has the terms %s, expected %s", text, got, expected)
		}
	}
}

func TestSentenceIsOnePlainOrder(t *testing.T) {
	for text, expected := range map[string]string{
		"ok and please use pnpm not npm!!":            "Use pnpm, not npm.",
		"pnpm, not npm":                               "Use pnpm, not npm.",
		"we use uv here":                              "Use uv.",
		"why did you use npm again? use pnpm":         "Don't use npm; use pnpm.",
		"did you run the tests?":                      "Always run the tests.",
		"have you updated the changelog?":             "Always update the changelog.",
		"you forgot to run `make gen` again":          "Always run `make gen`.",
		"also bump the version":                       "Always bump the version.",
		"stop adding comments":                        "Don't add comments.",
		"no git add -A":                               "No git add -A.",
		"you forgot --context on kubectl":             "Don't forget --context on kubectl.",
		"怎么又用 var 了":                                  "不要用 var。",
		"stop yapping":                                "Avoid yapping.",
		"why do you keep using lodash?":               "Don't use lodash.",
		"I told you not to use emojis":                "Don't use emojis.",
		"how many times do I have to say it: no vars": "No vars.",
		"DO NOT HALLUCINATE":                          "Don't hallucinate.",
		"can you answer in Korean from now on?":       "Answer in Korean.",
		"before you commit, please run the linter":    "Before you commit, run the linter.",
		"remember, never edit .env files":             "Never edit .env files.",
		"alwaays use --frozen-lockfile":               "Always use --frozen-lockfile.",
		"commit messages should be in English":        "Commit messages should be in English.",
		"no need to keep backwards compatibility":     "Don't keep backwards compatibility.",
		"always add tests for API endpoints":          "Always add tests for API endpoints.",
		"also update the README":                      "Always update the README.",
		"show me a plan before you change any code":   "Show me a plan before you change any code.",
		"제발 한국어로 대답해":                                 "한국어로 대답하세요.",
		"테스트 돌렸어?":                                    "테스트 돌리세요.",
		"왜 자꾸 npm 써?":                                 "npm 쓰지 마세요.",
		"이모지 쓰지 말라고 했잖아":                              "이모지 쓰지 마세요.",
		"pnpm 쓰라고 했잖아":                                "pnpm 쓰세요.",
		"日本語で答えてって言ったよね":                              "日本語で答えてください。",
		"lintを実行した？":                                  "lintを実行してください。",
		"なんでまたnpmを使ってるの？":                             "npmを使わないでください。",
		"跑测试了吗？":                                      "每次都要跑测试。",
		"怎么又用npm了":                                    "不要用npm。",
		"请用pnpm，不要用npm":                               "用pnpm，不要用npm。",
	} {
		if got := formatSentence(parseLastClause(t, text).Text, noPractice); got != expected {
			t.Errorf("%q gives %q, expected %q", text, got, expected)
		}
	}
}

func TestNameAbbreviatesTheStatement(t *testing.T) {
	for text, expected := range map[string]string{
		"use pnpm, not npm":                                   "use-pnpm",
		"don't add comments":                                  "no-comments",
		"한국어로 대답해":                                            "reply-in-korean",
		"lint before you push":                                "lint-before-push",
		"삼항연산자 쓰지 마":                                          "",
		`never say "great point"`:                             "never-say-great-point",
		"never mock the payment gateway client in unit tests": "never-mock-payment-gateway-client-unit",
	} {
		if got := formatName(parseLastClause(t, text).Text); got != expected {
			t.Errorf("%q is named %q, expected %q", text, got, expected)
		}
	}
}

func TestPracticeHasAStockSentenceUnlessItsStatementIsSelfExplanatory(t *testing.T) {
	for _, test := range []struct {
		text     string
		practice practice
		expected string
	}{
		{"can we add a test for this", addTests, "Always add tests for new or changed behaviour."},
		{"always add tests for API endpoints", addTests, "Always add tests for API endpoints."},
		{"fix the login page on a new branch", newBranch, "Always start new work on a new branch."},
		{"also update the README", updateDocs, "Always update the README."},
	} {
		if got := formatSentence(test.text, test.practice); got != test.expected {
			t.Errorf("%q gives %q, expected %q", test.text, got, test.expected)
		}
	}
}
