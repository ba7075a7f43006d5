package nlp

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestExtractStems(t *testing.T) {
	for text, expected := range map[string]string{
		"Can you please update the CHANGELOG.md?":            "updat changelog",
		"updating @docs/changelog.md, don’t push":            "updat changelog push",
		"ＣＯＭＭＩＴ and push 3 PRs (v1.2, 9ae2d71) to s3":        "commit push pr s3",
		"added tests, run lint/test":                         "add test run lint test",
		"see https://github.com/a/b/pull/12.":                "see link:pr",
		"[it](https://linear.app/a/issue/X-1) http://x.io:8": "link:issue link:x.io",
		`open C:\app\src\Main.go:12`:                         "open main",
		"변경사항을 커밋하고 푸시해줘":                                    "변경사항 commit push",
		"변경사항 커밋 좀 해주세요":                                     "변경사항 commit",
		"항상 npm 말고 pnpm으로 설치해":                               "npm pnpm instal",
		"결과를 경로에":                                            "결과 경로",
		"コミットメッセージを英語で書いてください":                               "commit messag english write",
		"常にpnpmを使って":                                         "pnpm use",
		"幫我提交然後推送":                                           "commit push",
		"请整理一下縮放行為":                                          "整理 縮放 放行 行為",
		"Обнови зависимости, пожалуйста":                     "обнов зависим",
		"STRASSE und Straße":                                 "strass strass",
		"ทดสอบ":                                              "ทด ดส สอ อบ",
		"ok 👍 ... !":                                         "",
	} {
		if actual := strings.Join(ExtractStems(text), " "); actual != expected {
			t.Errorf("ExtractStems(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestEnglishTranslatesGlossaryTerms(t *testing.T) {
	var actual []string
	for _, word := range SplitContentWords("Updating @docs/Changes.md 배포해줘 リリース 整理") {
		actual = append(actual, word.English())
	}
	if expected := "updating,changes,deploy,release,"; strings.Join(actual, ",") != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func FuzzWords(f *testing.F) {
	f.Add("fix this: `a/b.go` 커밋해줘 コミット 提交𠀀\n```\nx")
	f.Fuzz(func(t *testing.T, text string) {
		for _, word := range Split(text) {
			if word.Stem == "" || !utf8.ValidString(word.Stem) || !utf8.ValidString(word.Text+word.English()) {
				t.Errorf("Split(%q) has %+v", text, word)
			}
		}
	})
}

func BenchmarkTypicalPrompt(b *testing.B) {
	for b.Loop() {
		SplitContentWords("can you look at the failing checks on this branch, fix them and update @docs/setup.md?")
	}
}
