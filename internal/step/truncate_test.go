package step

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func redactNothing(text string) string { return text }

func TestTruncateCommandOmitsFileContent(t *testing.T) {
	for command, expected := range map[string]string{
		"cat > .env <<EOF\nbody\nEOF\nls":                       "cat > .env <<EOF\nEOF\nls",
		"cat <<-'A' <<B\n\tbody\n\tA\nbody\nB":                  "cat <<-'A' <<B\nA\nB",
		"cat > a <<EOF\r\nbody\r\nEOF\r\nls":                    "cat > a <<EOF\r\nEOF\nls",
		"cat > a <<EOF\n  EOF\nbody\nEOF":                       "cat > a <<EOF\nEOF",
		"cat > a << eof\nbody, and cut":                         "cat > a << eof\neof",
		") it's broken <<EOF\nbody\nEOF":                        ") it's broken <<EOF\nEOF",
		"bash -lc 'cat > a <<EOF\nbody\nEOF'":                   "bash -lc 'cat > a <<EOF\nEOF'",
		"@'\nbody\n'@ | Set-Content a":                          "@'\n'@ | Set-Content a",
		"echo $((1<<3))\nls":                                    "echo $((1<<3))\nls",
		`echo "body" body >> a && echo ok`:                      `echo '…' >> a && echo ok`,
		`printf '%s' body | base64 -d | sudo tee a > /dev/null`: `printf '…' | base64 -d | sudo tee a > /dev/null`,
		`{ echo body; echo body; } > a`:                         `{ echo '…'; echo '…'; } > a`,
		`cat > a <<< body`:                                      `cat > a <<< '…'`,
		`sh -c "echo body > a"`:                                 `sh -c 'echo '\''…'\'' > a'`,
		`Set-Content -Path a -Value body`:                       `Set-Content -Path a -Value '…'`,
		`ls ) ; echo body > a`:                                  `ls ) ; echo …`,
		`echo ok 2>/dev/null | grep o`:                          `echo ok 2>/dev/null | grep o`,
	} {
		if actual := TruncateCommand(command, redactNothing); actual != expected {
			t.Errorf("%q\n got %q\nexpected %q", command, actual, expected)
		}
	}
}

func TestTruncationPreservesStepsAfterLongLiteral(t *testing.T) {
	longText := strings.Repeat("長い text ", 300)
	for _, command := range []string{
		`git commit -m "` + longText + `" && git push -f`,
		`git commit -m '` + longText + `' && git push -f`,
		`bash -lc 'git commit -m "` + longText + `" && git push -f'`,
		"git commit " + strings.Repeat("src/a/file.go ", 90) + "&& git push -f",
		"git commit -F - <<EOF\n" + strings.Repeat(longText+"\n", 2000) + "EOF\ngit push -f",
	} {
		stored := TruncateCommand(command, redactNothing)
		if actual := formatSteps(parseShellCall(stored)); actual != "git commit:effect, git push:effect!" {
			t.Errorf("%q gives %s", stored, actual)
		}
	}
}

func TestRedactionPrecedesTruncation(t *testing.T) {
	redact := strings.NewReplacer("hunter2hunter2", "[REDACTED]").Replace
	for paddingLength := range MaxCommandLength + 20 {
		for _, quote := range []string{"", "'"} {
			command := "run " + quote + strings.Repeat("x", paddingLength) + "hunter2hunter2" + strings.Repeat(" y", 300) + quote
			if actual := TruncateCommand(command, redact); strings.Contains(actual, "hun") {
				t.Fatalf("leaked: %s", actual)
			}
		}
	}
}

func buildOversizedCommands() map[string]string {
	commands := map[string]string{"content": `echo "` + strings.Repeat("body ", 1<<20) + `" > a`}
	for _, unit := range []string{"$(", "(", "{ ", "if ", "${a:-", "$((", "a|", "a&&", "a;", "a ", "x", "sudo ", "eval ", "<<a ", "<<a\n", "<<a\na'\n", `"$(: ")" `, "\\\n"} {
		commands[unit] = "echo > a; " + strings.Repeat(unit, 5<<20/len(unit))
		commands[unit+" within the limit"] = "echo > a; " + strings.Repeat(unit, 60<<10/len(unit))
	}
	return commands
}

func TestOversizedCommandsAreTruncated(t *testing.T) {
	for name, command := range buildOversizedCommands() {
		parseShellCall(command)
		if actual := TruncateCommand(command, redactNothing); utf8.RuneCountInString(actual) > MaxCommandLength || strings.Contains(actual, "body") {
			t.Errorf("%q: kept %q", name, actual)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		"cd x && git -C y push --force | tee a", "cat > a <<EOF\nb\nEOF", `bash -c "echo $(ls) > a"`,
		"for a in b; do curl -X POST x/y; done", `gh api -f a="` + strings.Repeat("é", 600),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		stored := TruncateCommand(command, redactNothing)
		if !utf8.ValidString(stored) || utf8.RuneCountInString(stored) > MaxCommandLength {
			t.Errorf("stored %q", stored)
		}
		for _, s := range parseShellCall(command) {
			if s.Template == "" {
				t.Errorf("no template: %+v", s)
			}
		}
	})
}

func BenchmarkParseCall(b *testing.B) {
	for b.Loop() {
		parseShellCall(`cd web && pnpm --filter api run test 2>&1 | tail -20 && git push`)
	}
}

func BenchmarkTruncateCommand(b *testing.B) {
	commands := buildOversizedCommands()
	commands["plain"] = "git push -u origin main 2>&1"
	for name, command := range commands {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parseShellCall(TruncateCommand(command, redactNothing))
			}
		})
	}
}
