package agents

import (
	"fmt"
	"strings"
	"unicode"

	"spotter/internal/step"
)

// Shell is the command language of a hook entry.
type Shell int

// The shells in which agents run hook entries.
const (
	POSIXShell Shell = iota
	PowerShell
	// CmdOrPowerShell means that the entry must be valid in both cmd.exe and PowerShell.
	CmdOrPowerShell
)

const cmdPrefix = "cmd /d /c if exist "

// formatHookCommand returns a command that runs program with the argument agent. It succeeds without
// output when program is missing, because a "not found" error makes Gemini CLI refuse the user's prompt.
func formatHookCommand(shell Shell, program, agent string) string {
	// Gemini CLI substitutes $NAME anywhere in its settings, so a dollar sign is separated from what follows it.
	switch {
	case shell == POSIXShell:
		return strings.ReplaceAll(QuoteProgram(program), "$", "$''") + formatPOSIXSuffix(agent)
	case shell == PowerShell:
		return "try { & (" + strings.ReplaceAll(quotePowerShell(program), "$", "$'+'") + ")" + formatPowerShellSuffix(agent)
	case !strings.ContainsFunc(program, isSpecialOnWindows):
		return cmdPrefix + `"` + program + `" "` + program + `" ` + agent
	}
	// No quoting of these characters is valid in both shells, so a nested PowerShell builds them from their code points.
	var expression strings.Builder
	for _, character := range program {
		if isSpecialOnWindows(character) {
			fmt.Fprintf(&expression, "'+[char]%d+'", character)
		} else {
			expression.WriteRune(character)
		}
	}
	return `powershell -NoProfile -Command "try { & ('` + expression.String() + "')" + formatPowerShellSuffix(agent) + `"`
}

func isSpecialOnWindows(character rune) bool {
	return strings.ContainsRune("\"$%&'()!,;=^`", character) || unicode.Is(unicode.Quotation_Mark, character)
}

// formatPOSIXSuffix consumes the input of a missing program, because Codex reports a hook that leaves it unread.
func formatPOSIXSuffix(agent string) string { return " " + agent + " 2>/dev/null || cat >/dev/null" }

func formatPowerShellSuffix(agent string) string { return " " + agent + " } catch {}; exit 0" }

// isHookCommand reports whether command is an entry of any spotter installation for agent.
func isHookCommand(command, agent string) bool {
	return strings.Contains(command, "spotter-hook") && (strings.HasSuffix(command, formatPOSIXSuffix(agent)) ||
		strings.HasSuffix(strings.TrimSuffix(command, `"`), formatPowerShellSuffix(agent)) ||
		strings.HasPrefix(command, cmdPrefix) && strings.HasSuffix(command, `" `+agent))
}

// isEquivalentHookCommand reports whether command differs from formatHookCommand in its quoting at most.
// Such an entry is not rewritten, because Codex would ask for approval again.
func isEquivalentHookCommand(command string, shell Shell, program, agent string) bool {
	if word, ok := strings.CutSuffix(command, formatPOSIXSuffix(agent)); ok && shell == POSIXShell {
		path, ok := step.ShellUnquote(word)
		return ok && path == program
	}
	return command == formatHookCommand(shell, program, agent)
}

// QuoteProgram quotes the path of a program for a POSIX shell. It never uses double quotes, so a caller can
// insert an empty pair of single quotes next to a character that an agent would otherwise expand.
func QuoteProgram(path string) string {
	segments := strings.Split(path, "'")
	for i, segment := range segments {
		segments[i] = step.ShellQuote(segment)
	}
	return strings.Join(segments, `\'`)
}

// quotePowerShell also doubles typographic quotes, which PowerShell treats as apostrophes.
func quotePowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(text) + "'"
}
