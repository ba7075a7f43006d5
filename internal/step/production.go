package step

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// pushesTag reports whether args of `git push` include a tag. That is hard to undo,
// because others fetch it and CI pipelines release it.
func pushesTag(args words) bool {
	return slices.ContainsFunc(args.skipWords(args.indexAny("push")+1).listOperands("-o --push-option").skipWords(1), func(w word) bool {
		version, hasVPrefix := strings.CutPrefix(w.text, "v")
		name := strings.ToLower(strings.Trim(version, "${}‹›"))
		switch {
		case w.text == "tag" || strings.HasPrefix(w.text, "refs/tags/"):
			return true
		case strings.IndexAny(version, "$‹") == 0:
			return hasVPrefix || strings.HasSuffix(name, "tag") || strings.HasSuffix(name, "version")
		}
		// "1.2" and "v2.x" are more often branches.
		numbers, _, _ := strings.Cut(version, "-")
		dotCount := strings.Count(numbers, ".")
		return strings.Trim(numbers, "0123456789.") == "" && (dotCount > 1 || hasVPrefix && dotCount == 1)
	})
}

// isProductionAssignment recognises an assignment such as RAILS_ENV=production or AWS_PROFILE=prod.
func isProductionAssignment(w word) bool {
	name, value, ok := strings.Cut(w.text, "=")
	return ok && isName(name) && containsWord("prod production", strings.Trim(value, `"'`)) &&
		containsWord("ENV ENVIRONMENT STAGE PROFILE", name[strings.LastIndexByte(name, '_')+1:])
}

func (w *stepCollector) hasProductionAssignment(assignments []*syntax.Assign) bool {
	return slices.ContainsFunc(assignments, func(a *syntax.Assign) bool { return isProductionAssignment(word{text: extractSourceText(w.source, a)}) })
}

// markProductionSteps marks the steps that modify a production system as dangerous. Build and serve
// commands are exempt, because the same variables only select their mode.
func markProductionSteps(steps []Step) {
	const localVerbs = "install ci i add prune deps precompile assets generate gen collectstatic export start serve server s dev preview webpack vite"
	for i, step := range steps {
		program, _, _ := strings.Cut(step.Template, " ")
		isLocal := slices.ContainsFunc(splitName(step.Template), func(part string) bool { return containsWord(localVerbs, part) })
		steps[i].Dangerous = step.Dangerous || step.Class == Effect && step.File == "" && !isLocal && !containsWord("git gh glab "+simpleEffectPrograms, program)
	}
}

// markDatabaseRestore marks each database client in steps as dangerous. It applies when the
// statements come from a file or another program, as in a restore.
func markDatabaseRestore(steps []Step) {
	for i, step := range steps {
		steps[i].Dangerous = step.Dangerous || isDatabaseClient(step)
	}
}

// isDumpFileName reports whether file is named like a backup, as in `psql -f dump.sql`.
func isDumpFileName(file string) bool {
	return slices.ContainsFunc(splitName(file), func(part string) bool { return containsWord("dump backup bak restore snapshot", part) })
}

// hasLiteralOutput reports whether the output of command, the first in a pipeline, is literal text in its source.
func hasLiteralOutput(command string) bool {
	return strings.HasPrefix(command, "echo ") || strings.HasPrefix(command, "printf ") || strings.Contains(command, "<<")
}
