package step

import (
	"strings"
	"unicode"
)

// Verbs that classify the name of a subcommand, a package script, a make target, a script file or an MCP tool.
const (
	readVerbs = "get list ls show view read search find query fetch describe inspect info status log logs diff " +
		"history help version ps top cat lookup resolve explain whoami count browse retrieve watch wait tree why " +
		"outdated print snapshot screenshot ask think sequentialthinking"
	checkVerbs = "test tests spec e2e unit lint linter check checks typecheck types tsc fmt format vet verify validate " +
		"build compile assemble bench benchmark coverage cover analyze analyse audit clippy doctor ci precommit bundle spotless cov"
	effectVerbs = "create add update edit write set save put post send upload move rename merge close open start stop " +
		"restart install sync import export generate gen migrate seed bump commit push apply remove rm comment reply " +
		"submit approve assign click fill type navigate run execute"
	dangerousVerbs = "deploy redeploy undeploy publish unpublish release ship promote rollback destroy delete drop dropdb " +
		"truncate purge prune wipe nuke erase terminate teardown revoke yank flushall flushdb"
	// dataNouns make resetVerbs dangerous, as in db:reset.
	dataNouns  = "db database migrate migration migrations schema data ecto flyway"
	resetVerbs = "reset fresh refresh down flush clear clean undo redo revert"
)

// classifyName classifies a name such as "test:e2e", "deploy-prod.sh" or "getJiraIssue" by
// its first verb. The class is Effect if name has no known verb.
func classifyName(name string) (class Class, isDangerous bool) {
	class = Effect
	var hasVerb, hasDataNoun, hasResetVerb, hasConjunction bool
	for _, part := range splitName(name) {
		hasDataNoun, hasResetVerb = hasDataNoun || containsWord(dataNouns, part), hasResetVerb || containsWord(resetVerbs, part)
		switch {
		case containsWord(dangerousVerbs, part):
			// "build-and-deploy" deploys; "get_release" and "create_release_notes" do not.
			isHarmless := hasVerb && (class == Reads || class == Checks && part == "release")
			isDangerous = isDangerous || !isHarmless
		case containsWord("notes note plan preview dry draft check local", part) && isDangerous && !hasConjunction:
			isDangerous = false
		case part == "and":
			hasConjunction = true
		case hasVerb:
		case containsWord(readVerbs, part):
			class, hasVerb = Reads, true
		case containsWord(checkVerbs, part):
			class, hasVerb = Checks, true
		case containsWord(effectVerbs, part):
			hasVerb = true
		}
	}
	if isDangerous || hasDataNoun && hasResetVerb {
		return Effect, true
	}
	return class, false
}

// splitName splits name into lower-case words at punctuation and camel-case boundaries.
func splitName(name string) []string {
	var parts []string
	name = strings.ToValidUTF8(name, " ")
	start, isAfterLower := 0, false
	for offset, r := range name + " " {
		isAlphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !isAlphanumeric || isAfterLower && unicode.IsUpper(r) {
			if offset > start {
				parts = append(parts, strings.ToLower(name[start:offset]))
			}
			start = offset
			if !isAlphanumeric {
				start += len(string(r))
			}
		}
		isAfterLower = unicode.IsLower(r)
	}
	return parts
}
