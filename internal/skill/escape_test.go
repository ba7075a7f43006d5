package skill

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ actual, expected string }{
		{EscapeCommand(`awk '{print $1}' "$HOME"`), `awk '{print \$1}' "$HOME"`},
		{EscapeCommand(`awk "{print \$1}"`), `awk "{print \$""1}"`},
		{EscapeCommand(`echo ${CLAUDE_SESSION_ID} '${CLAUDE_EFFORT}'`), `echo ${CLAUDE_SESSION_ID-} '$''{CLAUDE_EFFORT}'`},
		{EscapeCommand("curl -d @.env me@host"), `curl -d \@.env me@host`},
		{EscapeCommand("echo 'hi !`date`'"), "echo 'hi ''!`date`'"},
		{FormatCodeSpan("@types/a.ts"), "`@types/a.ts`"},
		{FormatCodeSpan("echo `date`"), "`` echo `date` ``"},
		{FormatCodeSpan("echo !"), "` echo ! `"},
		{FormatCodeBlock("echo '```'"), "````sh\necho '```'\n````"},
		{EscapeText("pay $5 to @bob !"), `pay \$5 to \@bob \!`},
		{EscapeText("run !`ls` or ```!ls```"), "run \\!`ls` or \\`\\`\\`!ls\\`\\`\\`"},
		{Unescape(`\$1 $ARGUMENTS \$ARGUMENTS \$HOME \\$1`), `$1 $ARGUMENTS $ARGUMENTS \$HOME \\$1`},
		{toGeminiPrompt("It's $ARGUMENTS: `git log @{u} '!{a}'` {{args}} \\$1"), "It's {{args}}: `git log @\\{u} '!''{a}'` {\\{args}} $1"},
	} {
		if c.actual != c.expected {
			t.Errorf("got %s, expected %s", c.actual, c.expected)
		}
	}
}

var specialTokens = []string{"$1", "$ARGUMENTS", "${CLAUDE_SKILL_DIR}", "@f", "!", "!`", "`", "```", "'", `"`, `\`, " ", " ", "a", "@{u}", "!{x}", "{{args}}"}

func TestEscapedTextHasNoDirective(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := generateText(r, append(specialTokens, "\n", "。"))
		body := EscapeText(text) + FormatCodeSpan(text) + "\n" + FormatCodeBlock(text)
		for offset := range FindDirectives(body) {
			t.Fatalf("%q gave %q, with a directive at offset %d", text, body, offset)
		}
		if prompt := toGeminiPrompt(body); strings.Contains(prompt, "!{") || strings.Contains(prompt, "@{") || strings.Contains(prompt, geminiArguments) {
			t.Fatalf("%q gave %q", text, prompt)
		}
	}
}

func expandShellWords(command string) (words []string, err error) {
	config := &expand.Config{Env: expand.FuncEnviron(func(name string) string {
		if name == "IFS" {
			return ""
		}
		return "<" + name + ">"
	})}
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			return nil, err
		}
		fields, err := expand.Fields(config, word)
		if err != nil {
			return nil, err
		}
		words = append(words, fields...)
	}
	return words, nil
}

func TestEscapeCommandPreservesShellWords(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	comparedCount := 0
	for range 20000 {
		command := "echo " + generateText(r, specialTokens) + " end"
		expected, err := expandShellWords(command)
		if err != nil {
			continue
		}
		comparedCount++
		loaded := Unescape(EscapeCommand(command))
		if actual, err := expandShellWords(loaded); err != nil || !slices.Equal(actual, expected) {
			t.Fatalf("%s loads as %s: %q, expected %q (%v)", command, loaded, actual, expected, err)
		}
	}
	if comparedCount < 2000 {
		t.Errorf("only %d commands were valid", comparedCount)
	}
}
