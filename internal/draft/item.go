package draft

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"spotter/internal/skill"
	"spotter/internal/skill/outline"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// item is one numbered step of a skill.
type item struct {
	template string
	class    step.Class
	// purpose is a short lower-case imperative phrase in plain text, or empty if it is unknown.
	purpose string
	// text is the instruction as Markdown, if it is more detailed than purpose.
	text string
	// note is a sentence on the files that the runs edited or on optional flags, or empty.
	note string
	// file is the file that most runs edit in this step, or empty.
	file              string
	dir               string
	commands          []string
	needsConfirmation bool
	// condition is a clause that says when the step applies, or empty if it always does.
	condition string
	// isUsual and isPrerequisite are those of the sharedStep.
	isUsual, isPrerequisite bool
	// isReport is true for a task's main step that changes no file.
	isReport bool
}

func (it item) isSkill() bool { return strings.HasPrefix(it.template, string(turn.Skill)+" ") }

func (it item) isSubagent() bool { return strings.HasPrefix(it.template, string(turn.Subagent)+" ") }

func (it item) isMCPCall() bool { return strings.HasPrefix(it.template, string(turn.MCP)+" ") }

// isGeneric reports whether it leaves to the request what is to be done.
func (it item) isGeneric() bool {
	return it.purpose == purposeMakeChanges || it.purpose == purposeFollowRequest
}

func (it item) requiresConfirmation() bool { return it.needsConfirmation }

func (it item) isProseEdit() bool { return it.class == step.Edits && len(it.commands) == 0 }

func (it item) isDelivery() bool {
	return it.purpose == purposeStage || it.getDeliveryTerm() != "" || it.class == step.Effect && isOneOf(getFirstWord(it.template), "gh glab") && !strings.HasSuffix(it.template, " checkout")
}

func (it item) isCheck() bool { return it.purpose == purposeRunChecks || it.purpose == purposeRunTests }

func (it item) isRebaseOrMerge() bool {
	return it.purpose == purposeRebase || it.purpose == purposeMerge
}

func buildItems(sharedSteps []sharedStep, summary promptSummary, params *parameters) []item {
	var items []item
	// Edit contents are not recorded, so a version parameter for an edit is inferred from the requests.
	version := ""
	if summary.versions != nil && slices.ContainsFunc(sharedSteps, func(shared sharedStep) bool { return shared.lastAction().Class == step.Edits }) {
		version = params.add(parameter{name: "version", values: summary.versions, isInRequest: true})
	}
	for _, shared := range sharedSteps {
		if isIncidentalInspection(shared, *params, len(items) == 0 && !slices.ContainsFunc(sharedSteps, isParameterlessInspection)) ||
			!summary.isRoutine && len(sharedSteps) > 1 && isIncidentalCommand(shared, *params) || isPartOfEarlierItem(shared, items) {
			continue
		}
		it := buildItem(shared, params)
		if version != "" && it.isProseEdit() && it.text != "" && !strings.Contains(it.text, version) {
			it.text = "for `" + version + "`, " + it.text
		}
		if last := len(items) - 1; last < 0 || !items[last].tryMerge(it) {
			items = append(items, it)
		}
	}
	refineItems(items)
	return items
}

// isPartOfEarlierItem reports whether shared is the conflict resolution of the last of items, or a read or subagent of a skill among them.
func isPartOfEarlierItem(shared sharedStep, items []item) bool {
	a := shared.lastAction()
	return a.Class == step.Edits && len(items) > 0 && items[len(items)-1].isRebaseOrMerge() ||
		(a.call.Tool == turn.Read || a.call.Tool == turn.Subagent) && !shared.hasDangerousAction() && slices.ContainsFunc(items, item.isSkill)
}

// refineItems adapts the purpose, commands and text of each of items to the others.
func refineItems(items []item) {
	for i, it := range items {
		if it.purpose == purposeReviewChanges &&
			!slices.ContainsFunc(it.commands, func(command string) bool { return !strings.Contains(command, " log") }) {
			items[i].purpose = purposeReadCommits
		}
		if it.purpose == purposeReadCI && slices.ContainsFunc(items[:i], item.isDelivery) && !slices.ContainsFunc(items[i:], item.isProseEdit) {
			items[i].purpose = "check the status of CI"
		}
		if it.isCheck() {
			items[i].commands = dropNarrowerChecks(it.commands)
		}
		items[i].text = cmp.Or(items[i].text, skill.EscapeText(items[i].purpose)) + describeResultHandling(items, i)
	}
}

// dropNarrowerChecks removes from commands each test command with parameters, if the same runner also runs without any.
func dropNarrowerChecks(commands []string) []string {
	hasParameters := placeholderRegexp().MatchString
	getPrefix := func(command string) []string { return strings.SplitN(command+"  ", " ", 3)[:2] }
	return slices.DeleteFunc(slices.Clone(commands), func(command string) bool {
		return hasParameters(command) && slices.ContainsFunc(commands, func(other string) bool {
			return !hasParameters(other) && getPrefix(other)[1] == "test" && slices.Equal(getPrefix(other), getPrefix(command))
		})
	})
}

// describeResultHandling returns the clause that tells the agent how to handle the result of items[index], or "".
func describeResultHandling(items []item, index int) string {
	isEdit := item.isProseEdit
	switch it, later := items[index], items[index+1:]; {
	case it.isRebaseOrMerge():
		return ", and resolve any conflicts"
	case !it.isCheck() || slices.ContainsFunc(later, isEdit) && !slices.ContainsFunc(items[:index], isEdit):
		return ""
	case len(later) > 0:
		return ", and go on only when they pass"
	case slices.ContainsFunc(items, isEdit):
		return ", and fix what they report"
	}
	return ", and report the result"
}

// tryMerge merges next into it if both have a compatible purpose, and reports whether it did.
func (it *item) tryMerge(next item) bool {
	switch {
	case it.template == string(turn.Read) && next.template == it.template:
		it.text += ", " + strings.TrimPrefix(next.text, "read ")
	case it.isProseEdit() && next.isProseEdit() && it.file == "" && next.file == "" && !next.needsConfirmation:
		it.note = cmp.Or(it.note, next.note)
	case it.purpose == purposeUseBrowser && next.purpose == it.purpose && !next.needsConfirmation:
		it.class = max(it.class, next.class)
	case len(it.commands) == 0 || len(next.commands) == 0 || it.dir != next.dir ||
		it.needsConfirmation != next.needsConfirmation || it.needsConfirmation && it.purpose == "":
		return false
	case it.isCheck() && next.isCheck() && it.purpose != next.purpose:
		it.purpose = purposeRunChecks
	case it.purpose == purposeStage && next.purpose == purposeCommit:
		it.purpose, it.isUsual, it.isPrerequisite = purposeStageAndCommit, next.isUsual, next.isPrerequisite
	case it.purpose != next.purpose || it.purpose == "" && (it.class != next.class || getFirstWord(it.template) != getFirstWord(next.template)):
		return false
	}
	for _, command := range next.commands {
		if !slices.Contains(it.commands, command) {
			it.commands = append(it.commands, command)
		}
	}
	return true
}

func buildItem(shared sharedStep, params *parameters) item {
	a := shared.lastAction()
	it := item{template: a.Template, class: a.Class, needsConfirmation: a.Dangerous, isUsual: shared.isUsual, isPrerequisite: shared.isPrerequisite}
	switch {
	case a.Class == step.Edits && !isScriptedEdit(shared):
		it.describeEdit(shared)
	case a.call.Tool == turn.Read:
		it.purpose, it.text = "read "+path.Base(a.File), "read "+skill.FormatCodeSpan(a.File)
	case a.call.Tool == turn.Web:
		it.purpose = "consult " + a.call.Target
	case a.call.Tool == turn.Skill:
		return newSkillItem(a.call.Target, a.Dangerous)
	case a.call.Tool == turn.Subagent:
		it.purpose = "consult the " + a.call.Target[strings.LastIndexByte(a.call.Target, ':')+1:] + " agent"
		it.text = "hand the work to the " + skill.FormatCodeSpan(a.call.Target) + " agent, or take its role yourself if there is none, and report its result"
	case a.call.Tool == turn.MCP:
		it.purpose, it.text = describeMCPCall(shared)
	default:
		representative, peers := selectRepresentative(preferGenericInspections(shared))
		it.dir = renderWorkingDirectory(representative, peers, params)
		it.purpose, it.commands = inferPurpose(representative), []string{parameterizeCommand(representative, peers, params)}
		it.needsConfirmation = isDangerousCommand(it.commands[0], representative, peers)
		it.note = describeOptionalFlags(it.commands[0], shared.variants)
	}
	return it
}

// describeOptionalFlags returns a sentence on the long flags that command lacks, and that
// several runs passed because their requests named them, as "open a draft PR" names --draft.
func describeOptionalFlags(command string, actions []action) string {
	runsByFlag, commandWords := map[string][]int{}, strings.Fields(command)
	var flags []string
	for _, a := range actions {
		if a.Failed || a.Dangerous {
			continue
		}
		for word := range strings.FieldsSeq(a.Command) {
			name, isLongFlag := strings.CutPrefix(word, "--")
			if !isLongFlag || slices.Contains(commandWords, word) || slices.Contains(runsByFlag[word], a.runIndex) ||
				!slices.Contains(strings.Fields(strings.ToLower(a.request)), name) {
				continue
			}
			if runsByFlag[word] = append(runsByFlag[word], a.runIndex); len(runsByFlag[word]) == 2 {
				flags = append(flags, skill.FormatCodeSpan(word))
			}
		}
	}
	if len(flags) == 0 {
		return ""
	}
	return "Add " + joinList(flags, "or") + " if the request asks for it."
}

// isDangerousCommand reports whether command is dangerous, including with a peer's values for its parameters.
func isDangerousCommand(command string, representative action, peers []action) bool {
	isDangerousByValue := func(peer action) bool {
		return peer.Dangerous && !slices.ContainsFunc(peer.tokens, func(t step.Token) bool {
			return isFlag(t.Text) && !slices.Contains(representative.tokens, t)
		})
	}
	// The same command may run a dangerous script in a peer's project.
	isDangerousByScript := func(peer action) bool { return peer.Dangerous && peer.call.Target == representative.call.Target }
	return representative.Dangerous || placeholderRegexp().MatchString(command) && slices.ContainsFunc(peers, isDangerousByValue) ||
		slices.ContainsFunc(peers, isDangerousByScript) || slices.ContainsFunc(outline.ParseCommand(command), func(s step.Step) bool { return s.Dangerous })
}

func newSkillItem(name string, isDangerous bool) item {
	return item{
		template: string(turn.Skill) + " " + name, class: step.Effect, needsConfirmation: isDangerous,
		purpose: "follow the " + name + " skill", text: "follow the " + skill.FormatCodeSpan(name) + " skill",
	}
}

// isScriptedEdit reports whether several runs made the edit shared, all with untruncated non-interactive shell commands.
func isScriptedEdit(shared sharedStep) bool {
	scripted := slices.DeleteFunc(slices.Clone(shared.actions), func(a action) bool {
		return a.Command == "" || slices.ContainsFunc(a.tokens, isOmitted) || a.key == step.EditSource ||
			isOneOf(a.tokens[0].Text, "vi vim nvim nano emacs hx micro apply_patch")
	})
	return len(scripted) == len(shared.actions) && len(groupByRun(scripted)) > 1
}

// renderWorkingDirectory returns the parameterized working directory of representative, or "" for the project root.
func renderWorkingDirectory(representative action, peers []action, params *parameters) string {
	s := argumentSlot{argument{Text: representative.Dir, label: "--dir"}, representative, map[int]string{}, 0}
	for _, peer := range peers {
		if peer.Dir != "" {
			s.peerValues[peer.runIndex] = peer.Dir
		}
	}
	if representative.Dir == "" || strings.Contains(representative.Dir, ".git/") || strings.Contains(representative.Dir, "worktrees/") ||
		!isMajority(len(s.peerValues)+1, len(peers)+1) { // a worktree path is specific to one run
		return ""
	}
	return s.renderValue(params)
}
