package draft

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/skill"
	"spotter/internal/step"
)

// describeEdit sets the purpose and the instruction of it from the files that the runs of shared edit.
func (it *item) describeEdit(shared sharedStep) {
	a := shared.lastAction()
	file, hasFile := strings.CutPrefix(a.Template, step.EditSource+" ")
	if a.File != "" && !slices.ContainsFunc(shared.actions, func(other action) bool { return other.File != a.File }) && len(groupByRun(shared.actions)) > 1 {
		file, hasFile = a.File, true
	}
	// A file that only some runs edit, each because its request names it, is an argument of the task.
	isArgument := !shared.isUsual && !slices.ContainsFunc(shared.actions, func(other action) bool { return !strings.Contains(other.request, path.Base(file)) })
	if !hasFile || isArgument || strings.HasSuffix(file, "/") {
		it.purpose, it.note = purposeMakeChanges, describeEditedFiles(shared.actions)
		if !slices.ContainsFunc(shared.actions, func(other action) bool { return !isDocument(other.File) }) {
			it.text = "write or correct what the request describes, in the style of the existing pages"
		}
		return
	}
	it.purpose, it.file, it.text = "update "+path.Base(file), file, "update "+skill.FormatCodeSpan(file)+" as the request describes"
	if name := nlp.Slugify(path.Base(file)); strings.HasPrefix(name, "change") || strings.HasPrefix(name, "release-notes") {
		it.text = "describe the changes in " + skill.FormatCodeSpan(file) + ", in the style of its other entries"
	} else if isDocument(file) {
		it.text = "read " + skill.FormatCodeSpan(file) + ", then add or correct what the request describes, in the section and style that fit"
	}
}

func isDocument(file string) bool { return isOneOf(path.Ext(file), ".md .mdx .rst .adoc") }

// describeEditedFiles returns a sentence that names the files or the directory that most runs of actions edit, or "".
func describeEditedFiles(actions []action) string {
	const maxFileCount = 4
	runs := groupByRun(actions)
	counts := countRunsByKey(runs, func(a action) []string { return []string{a.File} })
	var files []string
	for _, file := range slices.Sorted(maps.Keys(counts)) {
		if file != "" && counts[file] > 1 && isSupermajority(counts[file], len(runs)) && !isRunSpecificPath(file) {
			files = append(files, skill.FormatCodeSpan(file))
		}
	}
	if len(files) > 0 && len(files) <= maxFileCount {
		return "Earlier runs changed " + joinList(files, "and") + "."
	}
	if dir := cmp.Or(findFrequentDirectory(actions), findCommonDirectory(actions)); dir != "" && len(runs) > 1 && !isRunSpecificPath(dir) {
		return "Earlier runs changed files in " + skill.FormatCodeSpan(dir) + "."
	}
	return ""
}

// isRunSpecificPath reports whether file is outside the project or in a worktree.
func isRunSpecificPath(file string) bool {
	return path.IsAbs(file) || strings.HasPrefix(file, "..") || strings.ContainsAny(file, "$~") || strings.Contains(file, ".git/") || strings.Contains(file, "worktrees/")
}

// findFrequentDirectory returns a directory in which a supermajority of at least three runs edit a file, or "".
func findFrequentDirectory(actions []action) string {
	runs := groupByRun(actions)
	counts := countRunsByKey(runs, func(a action) []string { return []string{path.Dir(a.File)} })
	for _, a := range slices.Backward(actions) {
		if dir := path.Dir(a.File); dir != "." && len(runs) > 2 && isSupermajority(counts[dir], len(runs)) {
			return dir + "/"
		}
	}
	return ""
}

// findCommonDirectory returns the deepest directory that contains the files of all actions.
func findCommonDirectory(actions []action) string {
	dir, _ := path.Split(actions[0].File)
	for _, a := range actions {
		for !strings.HasPrefix(a.File, dir) {
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
		}
	}
	return dir
}

// describeMCPCall returns an instruction for the MCP call shared that is independent of the agent and of the service's client.
func describeMCPCall(shared sharedStep) (purpose, text string) {
	server, tool, _ := strings.Cut(shared.lastAction().call.Target, "/")
	if slices.ContainsFunc(nlp.SplitIdentifier(server), func(word string) bool { return isOneOf(word, "playwright puppeteer chrome browser") }) {
		// Single calls mean nothing without their URLs and selectors, which are not recorded.
		return purposeUseBrowser, "use the browser to open the page that the request concerns, and to do or check what it asks for"
	}
	runs := groupByRun(shared.actions)
	counts := countRunsByKey(runs, func(a action) []string { return a.call.Args })
	var fields []string
	for _, a := range slices.Backward(shared.actions) {
		for _, name := range a.call.Args {
			if isMajority(counts[name], len(runs)) && !slices.Contains(fields, skill.FormatCodeSpan(name)) {
				fields = append(fields, skill.FormatCodeSpan(name))
			}
		}
	}
	service := slices.DeleteFunc(strings.Split(nlp.Slugify(server), "-"), func(word string) bool { return isOneOf(word, "mcp server plugin claude ai") })
	service = slices.Compact(service)
	words := slices.DeleteFunc(strings.Split(nlp.Slugify(tool), "-"), func(word string) bool { return slices.Contains(service, word) })
	if len(words) > 1 && isOneOf(words[0], "get create update delete add send post close list search read") {
		words = slices.Insert(words, 1, "the")
	}
	instruction := cmp.Or(strings.Join(words, " "), tool) + " in " + capitalize(cmp.Or(strings.Join(service, " "), server))
	purpose, text = instruction, skill.EscapeText(instruction)+" ("+skill.FormatCodeSpan(tool)+")"
	if inferPurposeFromName(shared.lastAction()) == purposeReadIssue {
		purpose = purposeReadIssue
	}
	if len(fields) > 0 {
		text += ", giving " + joinList(fields, "and")
	}
	return purpose, text
}
