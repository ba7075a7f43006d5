package draft

import (
	"path"
	"slices"
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/skill"
	"spotter/internal/step"
	"spotter/internal/wordlist"
)

// taskStep is the step of a well-known task that leaves no command in the record: the agent's reasoning.
type taskStep struct {
	// purpose is the step's phrase in the description, and text its instruction.
	purpose, text string
	// isReport is true if the step changes no file.
	isReport bool
}

// getTaskStep returns the main step of a task category. It is the zero value for any other task.
func getTaskStep(category string) taskStep {
	const report = "Verify each finding against the code, and report them by severity with file and line"
	switch category {
	case "fix-ci":
		return taskStep{"fix the cause", "find the cause in the logs, reproduce it locally where possible, and fix it", false}
	case "address-pr-comments":
		return taskStep{"fix the valid ones", "check each comment against the current code. Fix the valid ones, and say why the others do not apply", false}
	case "fix-issue":
		return taskStep{"resolve the issue", "find the code that the issue concerns, and explain the cause. Unless only an analysis was requested, make the change and test it", false}
	case "add-tests":
		return taskStep{"add tests", "find the behaviour that the request or the latest change concerns, and the tests that it has. Add the missing cases in the style of those tests", false}
	case "update-docs":
		return taskStep{"bring the documentation up to date", "find what changed, from the request or else from this session and the branch's diff. " +
			"Read the pages that it concerns, add what is missing and correct what is no longer true, in their existing style", false}
	case "update-changelog":
		return taskStep{"update the changelog", "find the changes that the changelog does not have yet, and describe them in the style of its other entries", false}
	case "update-changesets":
		return taskStep{"add a changeset", "find the changes that no changeset describes yet, and add a changeset file for them in the style of the others", false}
	case "describe-pr":
		return taskStep{"describe the branch's changes for a pull request", "from the branch's commits and its diff against the base branch, write what changed and why, as Markdown for the pull request", true}
	case "review-changes", "review-pr":
		return taskStep{"review the changes for bugs", "read the changed code and its callers, and look for bugs and regressions. " + report, true}
	case "review-tests":
		return taskStep{"review the tests", "compare the changed behaviour with its tests, and look for missing and redundant cases. " + report, true}
	case "review-security":
		return taskStep{"review the changes for vulnerabilities", "follow untrusted input and secrets through the changed code, and look for vulnerabilities. " + report, true}
	}
	return taskStep{}
}

// inferCategoryFromName returns the category whose main step suits a task called name, or "".
func inferCategoryFromName(name string) string {
	words := strings.Split(name, "-")
	switch {
	case getTaskStep(name).text != "":
		return name
	case words[0] == "update" && isOneOf(words[len(words)-1], "docs document documentation readme"):
		return "update-docs"
	case isOneOf(words[0], "add write") && len(words) > 1 && (isOneOf(words[1], "test tests") || words[len(words)-1] == "tests"):
		return "add-tests"
	}
	return ""
}

// inferCategoryFromInput returns the category of a task that makes its edit after items, or "".
func inferCategoryFromInput(items []item) string {
	for _, it := range items {
		switch it.purpose {
		case purposeReadComments:
			return "address-pr-comments"
		case purposeReadCI:
			return "fix-ci"
		}
	}
	return ""
}

// isCommandOnlyCategory reports whether a task of category consists of commands, so that an edit in its runs is other work.
func isCommandOnlyCategory(category string) bool {
	return isOneOf(category, "commit push commit-and-push open-pr merge-pr sync-branch file-issue close-issue")
}

// addTaskStep ensures that the items of st include the task itself, if no command performs it.
// That step is the category's, or else the user's instruction, or else a reference to the request.
func (st *stage) addTaskStep(p procedure, params *parameters) {
	if isCommandOnlyCategory(st.category) {
		st.dropOtherWork()
		st.addDefiningStep(p, params)
	} else if task := st.selectTaskStep(); task.text != "" {
		st.insertTaskStep(task)
	}
	if len(st.items) == 0 || !st.isRoutine && !slices.ContainsFunc(st.items, func(it item) bool { return it.class > step.Reads }) {
		st.items = append(st.items, item{purpose: purposeFollowRequest})
	}
}

// dropOtherWork removes from a command-only task the edits, and the steps that belong to the next request.
func (st *stage) dropOtherWork() {
	st.items = slices.DeleteFunc(st.items, func(it item) bool { return it.isProseEdit() && it.file == "" && !it.needsConfirmation })
	if index := slices.IndexFunc(st.items, func(it item) bool { return it.template == "git push" }); st.category == "push" && index >= 0 &&
		!slices.ContainsFunc(st.items[index+1:], item.requiresConfirmation) {
		st.items = st.items[:index+1]
	}
}

// addDefiningStep appends the step that defines a command-only task, if too few runs agree on it.
// It has the command of any run in which it succeeded, or else is in words.
func (st *stage) addDefiningStep(p procedure, params *parameters) {
	it := item{class: step.Effect}
	switch st.category {
	case "commit":
		it.template, it.purpose = "git commit", purposeCommit
	case "push", "commit-and-push":
		it.template, it.purpose = "git push", purposePush
	case "open-pr":
		it.template, it.purpose = "gh pr create", purposeOpenPR
	case "sync-branch":
		it.template, it.purpose = "git rebase", "bring the branch up to date"
		it.text = "rebase the branch onto its base or merge the base into it, as the request says, and resolve any conflicts"
	default:
		return
	}
	// A step of unknown purpose, such as a script, a skill or a service, may be the defining one.
	if slices.ContainsFunc(st.items, func(other item) bool {
		isSync := st.category == "sync-branch" && (other.template == "git pull" || other.isRebaseOrMerge())
		isSameDelivery := other.getDeliveryTerm() != "" && other.getDeliveryTerm() == it.getDeliveryTerm()
		return other.class == step.Effect && (other.purpose == "" || len(other.commands) == 0) || isSync || isSameDelivery || other.template == it.template
	}) {
		return
	}
	for _, shared := range collectSteps(p.runs, nil, it.template) {
		if recorded := buildItem(shared, params); !recorded.needsConfirmation {
			it.commands = recorded.commands
		}
	}
	st.items = append(slices.DeleteFunc(st.items, func(other item) bool { return other.purpose == purposeFastForward }), it)
	st.lacksCommand = len(it.commands) == 0
}

// findMainEdit returns the index of the edit that the task step replaces, or -1.
func (st *stage) findMainEdit() int {
	return slices.IndexFunc(st.items, func(it item) bool {
		return it.isProseEdit() && (it.file == "" || strings.HasPrefix(st.category, "update-"))
	})
}

// selectTaskStep returns the main step of st, or the zero value. It clears an instruction that the step replaces.
func (st *stage) selectTaskStep() taskStep {
	if task := getTaskStep(st.category); task.text != "" || st.isRoutine {
		return task
	}
	editIndex, hasCheck := st.findMainEdit(), slices.ContainsFunc(st.items, item.isCheck)
	isCodeFix := editIndex >= 0 && hasCheck && len(st.instructionStems) < minDetailedStemCount
	// An instruction that also covers an earlier side effect stays above the steps.
	isFirstChange := editIndex >= 0 && !slices.ContainsFunc(st.items[:editIndex], func(it item) bool { return it.class == step.Effect || it.isProseEdit() })
	var task taskStep
	switch {
	case st.reportsFailure && (isCodeFix || len(st.instructionStems) < 3):
		task = taskStep{purpose: "fix the failure", text: "reproduce the failure, find its cause and fix it"}
	case st.instruction == "" && editIndex >= 0 && inferCategoryFromInput(st.items[:editIndex]) != "":
		st.category = inferCategoryFromInput(st.items[:editIndex])
		return getTaskStep(st.category)
	case st.hasPastedText && isCodeFix && (st.instruction == "" || slices.ContainsFunc(st.instructionStems, func(stem string) bool { return isOneOf(stem, "feedback comment review") })):
		task = taskStep{purpose: "fix the pasted findings", text: "check each finding or error in the request against the current code. Fix the valid ones, and say why the others do not apply"}
	case isFirstChange || !slices.ContainsFunc(st.items, func(it item) bool { return it.class >= step.Checks }):
		task.text = skill.EscapeText(st.instruction)
	default:
		return task
	}
	st.instruction = ""
	return task
}

// mergeSourceEdits replaces the edits of st to files other than documents with one that names no file, because the files depend on the request.
func (st *stage) mergeSourceEdits() {
	isSourceEdit := func(it item) bool { return it.isProseEdit() && !isDocument(it.file) && !it.needsConfirmation }
	if index := slices.IndexFunc(st.items, isSourceEdit); index >= 0 {
		st.items = slices.Insert(slices.DeleteFunc(st.items, isSourceEdit), index, item{class: step.Edits})
	}
}

func (st *stage) insertTaskStep(task taskStep) {
	if task.purpose != "" && !strings.HasPrefix(st.category, "update-") {
		st.mergeSourceEdits()
	}
	editIndex := st.findMainEdit()
	if editIndex >= 0 && !task.isReport {
		edit := &st.items[editIndex]
		edit.purpose, edit.text = task.purpose, task.text
		if edit.file != "" {
			edit.purpose = "bring " + path.Base(edit.file) + " up to date"
			edit.text = strings.NewReplacer("the pages that it concerns", skill.FormatCodeSpan(edit.file), "their existing", "its existing",
				"the changelog", skill.FormatCodeSpan(edit.file)).Replace(task.text)
		}
		return
	}
	it := item{class: step.Edits, purpose: task.purpose, text: task.text, isReport: task.isReport}
	if editIndex >= 0 {
		edit := &st.items[editIndex]
		edit.purpose, edit.text, edit.note, edit.condition = "", "fix the confirmed findings", "", "unless the user asked only for a report"
	}
	if st.category == "describe-pr" {
		st.items = slices.DeleteFunc(st.items, func(other item) bool { return other.isProseEdit() && !other.needsConfirmation }) // the file is the description
	}
	if index := slices.IndexFunc(st.items, item.isSubagent); index >= 0 && task.isReport && !st.items[index].needsConfirmation {
		_, agent, _ := strings.Cut(st.items[index].template, " ")
		it.note, st.items = "Use the "+skill.FormatCodeSpan(agent)+" agent for this, if there is one.", slices.Delete(st.items, index, index+1)
	}
	// The step follows the input that it needs, and precedes checks and delivery.
	index := slices.IndexFunc(st.items, func(other item) bool {
		return other.class > step.Reads && (other.isCheck() && !task.isReport || other.isProseEdit() || other.isDelivery())
	})
	if index < 0 {
		index = len(st.items)
	}
	st.items = slices.Insert(st.items, index, it)
}

// addOccasionalCommands lists some runs' commands after the first step of st that is in words, if no command of st performs the task.
func (st *stage) addOccasionalCommands(p procedure, params *parameters) {
	const maxCommandCount = 4
	index := slices.IndexFunc(st.items, func(it item) bool { return it.isGeneric() || it.isProseEdit() })
	if index < 0 || st.category != "" || st.isRoutine || st.hasTaskCommand() {
		return
	}
	list := item{text: "use these commands of earlier runs", condition: "where the request needs them"}
	for _, shared := range p.selectOccasionalSteps() {
		extended := slices.Clone(*params)
		it := buildItem(shared, &extended)
		isVague := len(extended) > len(*params)+1 || slices.ContainsFunc(extended[len(*params):], func(p parameter) bool { return p.isSecret || p.name == restName })
		isRedundant := it.class == step.Checks && (st.items[index].file != "" || slices.ContainsFunc(st.items, item.isCheck))
		if len(list.commands) < maxCommandCount && !it.needsConfirmation && it.dir == "" && !isVague && !isRedundant && !strings.ContainsAny(it.commands[0], "$\n") {
			list.commands, *params = append(list.commands, it.commands...), extended
		}
	}
	if len(list.commands) > 0 {
		st.items = slices.Insert(st.items, index+1, list)
	}
}

// hasTaskCommand reports whether a command of st has a side effect other than delivering the work.
func (st *stage) hasTaskCommand() bool {
	return slices.ContainsFunc(st.items, func(it item) bool { return it.class == step.Effect && len(it.commands) > 0 && !it.isDelivery() })
}

// describeGenericStep makes the generic step of st refer to the instruction. Without one, the step
// is title if the typical request has its verb, and is followed by typical requests.
func (st *stage) describeGenericStep(title string) {
	index := slices.IndexFunc(st.items, item.isGeneric)
	if index < 0 || isCommandOnlyCategory(st.category) {
		return
	}
	if st.instruction != "" {
		st.items[index].text = "carry out the rest of the instruction above"
		return
	}
	if verb := getFirstWord(title); isImperativeVerb(verb) && !st.hasTaskCommand() && !strings.Contains(title, " then ") &&
		wordlist.CountShared(nlp.ExtractStems(verb), nlp.ExtractStems(st.typicalRequest)) > 0 {
		st.items[index].text = title + ", as the request describes"
	}
	if len(st.examples) > 0 {
		st.items[index].note = strings.TrimSpace(skill.EscapeText(`Earlier requests were like "`+strings.Join(st.examples, `" and "`)+`". `) + st.items[index].note)
	}
}

// dropRedundantInstruction removes the instruction of st if it adds too little to name and the step titles.
func (st *stage) dropRedundantInstruction(name string) {
	known := nlp.ExtractStems(strings.ReplaceAll(name, "-", " "))
	for _, it := range st.items {
		known = append(known, nlp.ExtractStems(it.template+" "+it.purpose)...)
	}
	// A well-known task needs no restatement, only the user's additions to it.
	minNewStemCount := 1
	if isCommandOnlyCategory(st.category) {
		minNewStemCount = 4
	} else if st.category != "" || st.slashCommand != "" {
		minNewStemCount = 3
	}
	if stems := extractDistinctStems(st.instruction); len(stems)-wordlist.CountShared(stems, known) < minNewStemCount {
		st.instruction = ""
	}
}

// minDetailedStemCount is the length from which an instruction describes its task.
const minDetailedStemCount = 6

// isThin reports whether stages amount to a single line, lack their main command, or have an edit or result that nothing describes.
func isThin(stages []stage, ruleCount int) bool {
	detailCount := ruleCount
	for _, st := range stages {
		isDescribed := getTaskStep(st.category).text != "" || len(st.instructionStems) >= minDetailedStemCount
		if st.lacksCommand {
			return true
		}
		if isDescribed {
			detailCount++
		}
		for _, it := range st.items {
			isVagueEdit := it.isProseEdit() && (it.purpose == "" || it.file != "") && st.category == "" && !st.isRoutine && !st.hasTaskCommand()
			isVagueCall := it.isMCPCall() && st.category == "" && len(st.instructionStems) == 0 // its arguments are not recorded
			if isVagueCall || it.isGeneric() && (st.instruction == "" || !isDescribed && !st.hasTaskCommand()) || isVagueEdit && !isDescribed {
				return true
			}
			detailCount += max(len(it.commands), 1)
		}
	}
	return detailCount < 2
}
