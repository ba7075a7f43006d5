package draft

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"spotter/internal/draft/script"
	"spotter/internal/markdown"
	"spotter/internal/skill"
	"spotter/internal/skill/outline"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// DriftRunCount is the number of consecutive uses that must differ from a skill in the same way.
const DriftRunCount = 3

// HasDrifted reports whether Revise would change the body of s for latestUses.
func HasDrifted(s skill.Skill, latestUses []turn.Turn) bool {
	return Revise(s, latestUses, nil).Body != s.Body
}

// Revise returns s with the steps that all of latestUses add. It replaces a command or
// inserts a step, and never deletes or changes other text.
func Revise(s skill.Skill, latestUses []turn.Turn, scripts *script.Inspector) skill.Skill {
	runs := extractLatestRuns(s.Name, latestUses, scripts)
	if len(runs) < DriftRunCount {
		return s
	}
	r := revision{blocks: splitBlocks(s.Body + "\n\n")}
	r.collectCommands(runs, s.Body)
	if len(r.commands) == 0 {
		return s // a skill without commands has nothing to compare
	}
	r.addedItems = make([][]item, len(r.blocks))
	afterIndex := r.commands[0].blockIndex - 1
	if afterIndex >= 0 && (!isNumbered(r.blocks[afterIndex]) || !isNumbered(r.blocks[afterIndex+1])) {
		afterIndex = -1
	}
	var params parameters
	for _, shared := range inferProcedure(runs, func() [][]action { return nil }) {
		if index := slices.IndexFunc(r.commands, func(documented documentedCommand) bool { return documented.Template == shared.lastAction().Template }); index >= 0 {
			afterIndex = max(afterIndex, r.commands[index].blockIndex)
		} else if it := buildItem(shared, &params); len(groupByRun(shared.actions)) == len(runs) && r.isStepMissing(shared.lastAction(), it) {
			afterIndex = r.addItem(it, afterIndex)
		}
	}
	if body := r.renderBody(); body != strings.TrimRight(s.Body, "\n") {
		s.Body, s.IsManual = body, s.IsManual || r.addsDangerousStep
	}
	return s
}

// extractLatestRuns returns the actions of the last DriftRunCount uses that are not
// read-only, without the invocation of the skill name.
func extractLatestRuns(name string, uses []turn.Turn, scripts *script.Inspector) [][]action {
	uses = slices.Clone(uses)
	slices.SortStableFunc(uses, func(a, b turn.Turn) int { return a.Time.Compare(b.Time) })
	var runs [][]action
	for i, use := range uses {
		run := slices.DeleteFunc(extractActions(i, []turn.Turn{use}, scripts), func(a action) bool {
			return a.call.Tool == turn.Skill && a.call.Target == name
		})
		if slices.ContainsFunc(run, func(a action) bool { return a.Class > step.Reads }) {
			runs = append(runs, run)
		}
	}
	return runs[max(0, len(runs)-DriftRunCount):]
}

// documentedCommand is a command in a skill's body, with the index of its Markdown block.
type documentedCommand struct {
	step.Step
	blockIndex int
	// isStale is true if the command is unconditional and no recent run executed it.
	isStale bool
}

// revision is the state of one Revise call.
type revision struct {
	blocks            []string
	commands          []documentedCommand
	leadingItems      []item   // the steps to add before the first command
	addedItems        [][]item // the steps to add after each block
	addsDangerousStep bool
}

func (r *revision) collectCommands(runs [][]action, body string) {
	// Parse the whole body, because a prohibition in a heading or an introduction is not visible in a single block.
	isPrescribed := map[string]bool{}
	for _, a := range parseOutlineActions(body) {
		for line := range strings.Lines(strings.Join(a.Commands, "\n")) {
			isPrescribed[strings.TrimSpace(line)] = true
		}
	}
	runCountByTemplate := countRunsByKey(runs, func(a action) []string { return []string{a.Template} })
	// A recorded use ends at a confirmation prompt, so there is no data for the later steps.
	isAfterConfirmation, hasNumberedList := false, slices.ContainsFunc(r.blocks, isNumbered)
	for index, block := range r.blocks {
		for _, a := range parseOutlineActions(block) {
			isAfterConfirmation = isAfterConfirmation || a.NeedsConfirmation
			for line := range strings.Lines(strings.Join(a.Commands, "\n")) {
				if !isPrescribed[strings.TrimSpace(line)] {
					continue
				}
				steps := outline.ParseCommand(skill.Unescape(line))
				isUnused := !slices.ContainsFunc(steps, func(s step.Step) bool { return runCountByTemplate[s.Template] > 0 })
				isStep := a.Condition == "" && !isAfterConfirmation && (listMarkerRegexp().MatchString(block) || !hasNumberedList)
				for _, s := range steps {
					isStale := isUnused && isStep && len(steps) == 1 && s.Class > step.Reads && !strings.Contains(block, "\\\n") && !strings.Contains(block, "<<")
					r.commands = append(r.commands, documentedCommand{s, index, isStale})
				}
			}
		}
	}
}

func isNumbered(block string) bool {
	match := listMarkerRegexp().FindStringSubmatch(block)
	return match != nil && match[1] != ""
}

// isStepMissing reports whether a has side effects, and the skill has it neither as a command nor in prose.
func (r *revision) isStepMissing(a action, it item) bool {
	if a.Class == step.Reads || a.Template == step.EditSource || strings.HasSuffix(a.Template, step.InlineSuffix) {
		return false
	}
	subject := cmp.Or(path.Base(cmp.Or(a.File, a.call.Target)), a.Template)
	if a.Command != "" && a.File == "" {
		subject = a.Template
	}
	for index, block := range r.blocks {
		isDescribedInProse := it.purpose != "" && strings.Contains(strings.ToLower(block), it.purpose) && !strings.HasPrefix(block, "#") &&
			!slices.ContainsFunc(r.commands, func(documented documentedCommand) bool { return documented.blockIndex == index })
		if isDescribedInProse || strings.Contains(block, subject) || strings.Contains(block, strings.TrimPrefix(a.Template, step.EditSource+" ")) {
			return false
		}
	}
	return true
}

// addItem replaces a stale command that has the same purpose as it, or else inserts it after
// the block at afterIndex. It returns the index for the next step.
func (r *revision) addItem(it item, afterIndex int) int {
	r.addsDangerousStep = r.addsDangerousStep || it.needsConfirmation
	for i, documented := range r.commands {
		// A newly dangerous command needs a confirmation, so it is inserted as a separate step.
		isReplaceable := documented.isStale && len(it.commands) == 1 && it.dir == "" && (documented.Dangerous || !it.needsConfirmation)
		if !isReplaceable || it.purpose == "" || inferPurpose(action{Step: documented.Step, tokens: step.TokenizeCommand(documented.Command)}) != it.purpose {
			continue
		}
		if replaced, ok := replaceCommand(r.blocks[documented.blockIndex], documented, it.commands[0]); ok {
			r.blocks[documented.blockIndex], r.commands[i].isStale = replaced, false
			return max(afterIndex, documented.blockIndex)
		}
	}
	if afterIndex < 0 {
		r.leadingItems = append(r.leadingItems, it)
	} else {
		r.addedItems[afterIndex] = append(r.addedItems[afterIndex], it)
	}
	return afterIndex
}

// replaceCommand replaces old with command in the only code span or code line of block that
// consists of old. It keeps a shell comment after the command.
func replaceCommand(block string, old documentedCommand, command string) (replaced string, ok bool) {
	var out strings.Builder
	matchCount := 0
	for kind, segment := range markdown.Segments(block) {
		code := strings.TrimPrefix(strings.Trim(segment, "` \t\n"), "$ ")
		if (kind == markdown.CodeSpan || kind == markdown.FencedCode) && strings.HasPrefix(code+" ", old.Command+" ") {
			if rest := strings.TrimSpace(code[len(old.Command):]); rest == "" || rest[0] == '#' {
				matchCount++
				if kind == markdown.CodeSpan && rest == "" {
					segment = skill.FormatCodeSpan(command)
				} else {
					segment = strings.Replace(segment, old.Command, skill.EscapeCommand(command), 1)
				}
			}
		}
		out.WriteString(segment)
	}
	return out.String(), matchCount == 1 && !strings.Contains(command, "\n")
}

// renderBody joins the blocks and the added steps. A step inside a numbered list becomes a
// paragraph of the preceding item, so that no number changes.
func (r *revision) renderBody() string {
	var out strings.Builder
	insert := func(step string) {
		if text := out.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
			out.WriteByte('\n')
		}
		out.WriteString(step + "\n\n")
	}
	for index, block := range r.blocks {
		if index == r.commands[0].blockIndex && len(r.leadingItems) > 0 {
			if heading, rest, _ := strings.Cut(block, "\n"); markdown.HeadingLevel(heading) > 0 {
				out.WriteString(heading + "\n")
				block = strings.TrimPrefix(rest, "\n")
			}
			for _, it := range r.leadingItems {
				insert(it.renderMarkdown(""))
			}
		}
		out.WriteString(block)
		if len(r.addedItems[index]) == 0 {
			continue
		}
		if _, isUnclosed := markdown.FindUnclosed(block); isUnclosed {
			break // the block extends to the end of the body, and would enclose the step
		}
		match := append(listMarkerRegexp().FindStringSubmatch(block), "", "")
		marker, digits := match[0], match[1]
		for count, it := range r.addedItems[index] {
			switch number, _ := strconv.Atoi(digits); {
			case digits == "":
				insert(it.renderMarkdown(marker))
			case continuesNumberedList(r.blocks[index+1:]):
				insert(indentLines(it.renderMarkdown(""), len(marker)))
			default:
				insert(it.renderMarkdown(strconv.Itoa(number+count+1) + marker[len(digits):]))
			}
		}
	}
	return strings.TrimRight(out.String(), "\n")
}

// continuesNumberedList reports whether blocks has a numbered item before its first heading.
func continuesNumberedList(blocks []string) bool {
	index := slices.IndexFunc(blocks, func(block string) bool { return isNumbered(block) || strings.HasPrefix(block, "#") })
	return index >= 0 && isNumbered(blocks[index])
}
