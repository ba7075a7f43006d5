package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"spotter/internal/wordlist"
)

func compileLazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// prosePattern matches text non-greedily, and never ends inside a code span.
const prosePattern = "(?:`[^`]*`|[^`])*?"

var (
	stepsHeading    = compileLazily(`(?i)^(steps|instructions|(the )?(workflow|procedure|process)|手順|步骤|단계)$`)
	numberedHeading = compileLazily(`(?i)^(?:(?:step|phase) *(\d+)\b[.:) –—-]*|(\d+)[.)] +)`)

	// "If it fails, stop."
	leadingCondition = compileLazily(`(?i)^((?:only )?(?:if|when|unless|in case)\b` + prosePattern +
		`|otherwise|else|on failure)(?:[,:] +(?:then +)?| then | → |[,:.]?$)(.*)`)
	// "Run the tests, and stop if they fail."
	trailingCondition = compileLazily(`(?i)^(` + prosePattern + `),? \(?((?:only )?if|only when|unless) (.*?)\)?([.:;]?)$`)
	indirectQuestion  = compileLazily(`(?i)\b(check|see|ask|user|verify|determine|know|test|decide|even|as|only)$`)

	confirmation       = compileLazily(`(?i)\b(ask (the user|me|for|before|first|whether)|(confirm|check) with (the user|me)|confirm (before|first)|confirmation|(wait for|get|need|needs|without) .{0,30}(approval|go-ahead|permission|consent|\bok\b|\byes\b))`)
	approval           = compileLazily(`(?i)\b(user|I) (confirms?|approves?|agrees?|says? yes)\b`)
	confirmationWaiver = compileLazily(`(?i)\b(do not|don't|never|no need to) (ask|wait|confirm)|\bno confirmation`)
	negation           = compileLazily(`(?i)\b(never|do not|don't|must not)\b`)
	controlFlowClause  = compileLazily(`(?i)^ and (stop|abort|exit|go on|continue|proceed|ask|tell|report)\b`)
	stopVerb           = compileLazily(`(?i)\b(stop|abort|exit|give up|do not (continue|proceed))\b`)

	runVerb       = compileLazily(`(?i)(\b(run|rerun|re-run|running|execute|invoke)|!) *:? *$`)
	imperative    = compileLazily(`(?i)\b(run|rerun|re-run|execute|invoke|use) *:? *$`)
	commandSyntax = compileLazily(`^([A-Z_]+=\S* +)*(\./\S+|(\$\{\w+\}/|[a-z])[\w./-]* +[^ =:({])`)
)

// commonPrograms lists the programs that identify a code span as a command without any context.
const commonPrograms = "aws bash bun bunx bundle cargo cat cd cp curl deno docker dotnet echo gcloud gh git go gradle helm just " +
	"kubectl ls make mkdir mv mvn node npm npx pip pnpm poetry pytest python python3 rm ruff sh swift terraform touch uv yarn"

// splitSentences splits text after each period or semicolon that is outside a code span.
func splitSentences(text string) (parts []string) {
	start, inCode := 0, false
	for i := range len(text) {
		if text[i] == '`' {
			inCode = !inCode
		}
		if !inCode && strings.HasPrefix(text[i:], "。") {
			parts, start = append(parts, text[start:i+len("。")]), i+len("。")
		}
		isSentenceEnd := (text[i] == '.' || text[i] == ';') && strings.HasPrefix(text[i+1:], " ")
		if isSentenceEnd && !inCode && !strings.HasSuffix(text[:i], "e.g") && !strings.HasSuffix(text[:i], "i.e") {
			parts, start = append(parts, text[start:i+1]), i+2
		}
	}
	if start < len(text) {
		parts = append(parts, text[start:])
	}
	return parts
}

// splitCondition splits sentence into an unconditional clause, a condition and its
// consequent. If there is no condition, consequent is the whole sentence.
func splitCondition(sentence string) (unconditional, condition, consequent string) {
	if match := leadingCondition().FindStringSubmatch(sentence); match != nil {
		return "", match[1], match[2]
	}
	match := trailingCondition().FindStringSubmatch(sentence)
	if match == nil || indirectQuestion().MatchString(match[1]) || strings.Contains(match[3], ": ") {
		return "", "", sentence
	}
	condition, consequent = match[2]+" "+match[3], match[1]+match[4]
	// "Run `a`, and stop if it fails": the condition governs only the last clause.
	if index := strings.LastIndex(match[1], " and "); index >= 0 && strings.Count(consequent[:index], "`")%2 == 0 && controlFlowClause().MatchString(consequent[index:]) {
		unconditional, consequent = strings.TrimSuffix(consequent[:index], ",")+match[4], match[1][index+len(" and "):]
	}
	return unconditional, condition, consequent
}

// extractCommands returns the code spans that sentence instructs the agent to run.
func extractCommands(sentence string, role blockRole) (commands []string) {
	segments := strings.Split(sentence, "`")
	if len(segments) < 3 {
		return nil
	}
	// "Never run `x` without asking" still allows the command.
	hasException := sync.OnceValue(func() bool { return exception().MatchString(codeSpan().ReplaceAllString(sentence, "")) })
	// isProhibited applies to the current list of spans. It is lazy, since most spans are not commands.
	var isProhibited func() bool
	isPreviousCommand := false
	for i := 1; i < len(segments)-1; i += 2 {
		before, code, after := segments[i-1], strings.ReplaceAll(segments[i], innerBacktick, "`"), segments[i+1]
		isListItem := i > 1 && isListSeparator(before)
		if !isListItem || strings.Contains(before, "then") {
			end := i + 1
			for end+2 < len(segments) && isListSeparator(segments[end]) && !strings.Contains(segments[end], "then") {
				end += 2
			}
			isProhibited = sync.OnceValue(func() bool { return isWarning(before, segments[end], role, hasException()) })
		}
		hasRunVerb := runVerb().MatchString(before) || isListItem && isPreviousCommand
		isStandalone := (i == 1 && before == "" || strings.HasSuffix(before, ": ")) && strings.Trim(after, ".;") == ""
		isPreviousCommand = isCommand(code, hasRunVerb, isStandalone) && !isProhibited()
		if isPreviousCommand {
			commands = append(commands, code)
		}
	}
	return commands
}

// isListSeparator reports whether the text between two code spans makes them items of one list.
func isListSeparator(text string) bool {
	joiners := []string{",", "/", "、", "and", ", and", "or", ", or", "nor", ", nor", "then", ", then", "and then", ", and then"}
	return slices.Contains(joiners, strings.TrimSpace(text))
}

// isCommand distinguishes a command from a name or a value in a code span. hasRunVerb is true if a verb
// such as "run" precedes code, and isStandalone if code is a whole clause.
func isCommand(code string, hasRunVerb, isStandalone bool) bool {
	program, _, _ := strings.Cut(code, " ")
	isCommonProgram := wordlist.Has(commonPrograms, program)
	if !commandSyntax().MatchString(code) {
		isWord := code != "" && code[0] >= 'a' && strings.Trim(code, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
		isScript := strings.HasSuffix(code, ".sh")
		return hasRunVerb && (isWord || isScript || program != code) || isStandalone && (isCommonProgram || isScript)
	}
	return hasRunVerb || isStandalone || isCommonProgram || strings.Contains(code, " -") || strings.Contains(program, "/") || len(findDangerousParts(code)) > 0
}

func requiresConfirmation(sentence string) bool {
	_, after, found := strings.Cut(sentence, "without ")
	if found && (strings.HasPrefix(after, "asking") || confirmation().MatchString("without "+after)) {
		return negation().MatchString(sentence) // "never push without asking", but not "push without asking"
	}
	return confirmation().MatchString(sentence) && !confirmationWaiver().MatchString(sentence)
}
