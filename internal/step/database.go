package step

import (
	"slices"
	"strings"
)

func isDatabaseClient(step Step) bool { return containsWord(databaseClients, step.Template) }

// classifyDatabaseSteps sets the class of each database client in steps from the statement keywords in command.
func classifyDatabaseSteps(steps []Step, command string) {
	names := splitName(command)
	containsKeyword := func(keywords string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return containsWord(keywords, name) })
	}
	isDangerous := hasDestructiveStatement(command) || containsKeyword("update") && containsKeyword("set many one") || containsKeyword("alter") && containsKeyword("table") ||
		strings.Contains(command, ".remove(")
	hasQuery := containsKeyword("select show describe explain schema tables dt find get keys ping info scan") || strings.Contains(command, `\d`)
	isReadOnly := !isDangerous && hasQuery && !containsKeyword("insert update create alter grant set import copy")
	for i := range steps {
		if isDatabaseClient(steps[i]) {
			steps[i].Dangerous = steps[i].Dangerous || isDangerous
			if steps[i].Dangerous {
				steps[i].Class = Effect
			} else if isReadOnly {
				steps[i].Class = Reads
			}
		}
	}
}

func hasDestructiveStatement(statements string) bool {
	for name := range strings.FieldsFuncSeq(strings.ToLower(statements), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') }) {
		if containsWord("drop truncate delete del flushall flushdb dropdatabase deletemany deleteone", name) {
			return true
		}
	}
	return false
}
