package feature

import (
	"path"
	"slices"
	"strings"

	"spotter/internal/codec"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/matcher/model"
)

// stepKind orders steps by how much they indicate which task a turn was.
type stepKind uint8

const (
	commonStep    stepKind = iota // part of all work: editing source, committing, moving files
	checkStep                     // building, testing or linting, with which most turns end
	auxiliaryStep                 // accompanies much other work: a subagent, an install, an edit to the README
	queryStep                     // reads something outside the checkout: a pull request, a dashboard
	documentStep                  // edits a named document or configuration file
	effectStep                    // has an effect of its own: a deployment, a ticket
)

// weightedStep is a step that a turn took at least once.
type weightedStep struct {
	template string
	hash     uint32
	kind     stepKind
	// mentioned is true if the prompt names the step: "deploy" names deploy.sh.
	mentioned bool
	// parameterized is true for a script whose argument comes from the prompt: "provision.sh acme".
	parameterized bool
}

// key returns the part of the template that is the same in every run.
func (s weightedStep) key() string {
	if s.parameterized {
		return s.template[:strings.IndexByte(s.template, ' ')]
	}
	return s.template
}

func (s weightedStep) isDiscriminative() bool { return s.kind >= queryStep }

// weigh returns a weight in (0, 1] from the step's kind and its rarity for this user.
func (s weightedStep) weigh(frequencies *DocumentFrequencies) float64 {
	const commonStepWeight = 0.4
	if s.isDiscriminative() || s.mentioned {
		return frequencies.rarity(s.hash)
	}
	return commonStepWeight * frequencies.rarity(s.hash)
}

// maxSteps bounds the steps, and the edited files, that are kept of a turn.
const maxSteps = 24

// Steps is the features of a turn's tool calls.
type Steps struct {
	CallCount   int
	IsDangerous bool           // a step is hard to undo
	list        []weightedStep // in order, without those that only read the checkout
	operations  operationSet
	// initialOperations precede the first edit to source, and show what the turn set out to do.
	initialOperations operationSet
	editCount         int      // of source files
	readCount         int      // without status checks such as pwd
	files             []uint32 // hashes of the edited files
	lastCallFailed    bool
	skill             string // the skill that the agent loaded before any other step
}

// Serialize lists the fields for the index.
func (s *Steps) Serialize(c *codec.Codec) {
	codec.Int(c, &s.CallCount)
	codec.Bool(c, &s.IsDangerous)
	codec.Slice(c, &s.list, func(c *codec.Codec, s *weightedStep) {
		codec.String(c, &s.template)
		codec.Int(c, &s.kind)
		codec.Bool(c, &s.mentioned)
		codec.Bool(c, &s.parameterized)
		s.hash = hashToken(s.key())
	})
	codec.Int(c, &s.operations)
	codec.Int(c, &s.initialOperations)
	codec.Int(c, &s.editCount)
	codec.Int(c, &s.readCount)
	codec.Slice(c, &s.files, codec.Int)
	codec.Bool(c, &s.lastCallFailed)
	codec.String(c, &s.skill)
}

func parseCalls(calls []turn.Call) Steps {
	var buffer [maxSteps]weightedStep
	s := Steps{CallCount: len(calls), list: buffer[:0]}
	for _, call := range calls {
		steps := step.ParseCall(call)
		s.IsDangerous = s.IsDangerous || slices.ContainsFunc(steps, func(parsed step.Step) bool { return parsed.Dangerous })
		if s.lastCallFailed = call.Failed; call.Tool == turn.Skill {
			// A skill that the agent loads late is a means to the task, not the task.
			if !call.Failed && s.skill == "" && len(s.list) == 0 && s.readCount == 0 {
				s.skill = call.Target
			}
			continue
		}
		if file := hashToken(call.Target) >> 12; call.Tool == turn.Edit && len(s.files) < maxSteps && !slices.Contains(s.files, file) {
			s.files = append(s.files, file)
		}
		for _, parsed := range steps {
			if !isOutputRedirection(parsed, steps) {
				s.add(parsed)
			}
		}
	}
	s.list = slices.Clone(s.list)
	return s
}

// isOutputRedirection distinguishes the file of "pg_dump > a.sql" from an edit to source.
func isOutputRedirection(s step.Step, call []step.Step) bool {
	return s.Template == step.EditSource && s.Command != "" && slices.ContainsFunc(call, func(other step.Step) bool {
		return other.Command == s.Command && (other.Class == step.Effect || other.Class == step.Checks && !strings.HasSuffix(other.Template, step.InlineSuffix))
	})
}

func (s *Steps) add(parsed step.Step) {
	if tool, ok := strings.CutPrefix(parsed.Template, "mcp "); ok && isEditorTool(tool) {
		if parsed.Template = step.EditSource; parsed.Class == step.Reads {
			parsed.Template = string(turn.Read)
		}
	}
	operations := classifyOperation(parsed)
	if s.operations |= operations; s.editCount == 0 {
		s.initialOperations |= operations
	}
	if parsed.Template == step.EditSource {
		s.editCount++
	}
	if parsed.Class == step.Reads && !isStatusCheck(parsed.Template) {
		s.readCount++
	}
	if parsed.Class == step.Edits && parsed.Template != step.EditSource {
		parsed.Template = generalizeDocument(parsed)
	}
	if kind := classifyStep(parsed); parsed.Class != step.Reads || kind == queryStep {
		s.insert(weightedStep{template: parsed.Template, hash: hashToken(parsed.Template), kind: kind})
	}
}

func classifyStep(s step.Step) stepKind {
	program, _, hasSubcommand := strings.Cut(s.Template, " ")
	switch {
	case s.Class == step.Reads && hasSubcommand && program != "git" && program != string(turn.Subagent):
		return queryStep
	case s.Class == step.Checks:
		return checkStep
	case s.Class == step.Reads || isCommonStep(s.Template):
		return commonStep
	case isAuxiliaryStep(s.Template):
		return auxiliaryStep
	case s.Class == step.Edits:
		return documentStep
	}
	return effectStep
}

// generalizeDocument returns a template that names a dated or numbered document by its directory.
func generalizeDocument(s step.Step) string {
	directory, name := path.Split(s.File)
	if directory != "" && hasSerialNumber(name) && (strings.HasSuffix(s.Template, name) || classifyOperation(s) == editsDocs) {
		return step.EditSource + " " + path.Base(directory) + "/"
	}
	return s.Template
}

// hasSerialNumber recognises a year or a serial number, which are longer than the number of a chapter.
func hasSerialNumber(name string) bool {
	const minDigits = 3
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r < '0' || r > '9' }), func(number string) bool { return len(number) >= minDigits })
}

func (s *Steps) insert(added weightedStep) {
	if len(s.list) < maxSteps && s.findMatch(added) < 0 {
		s.list = append(s.list, added)
	}
}

// findMatch returns the index of the step that equals other, or -1.
func (s *Steps) findMatch(other weightedStep) int {
	for i := range s.list {
		if s.list[i].hash == other.hash {
			return i
		}
	}
	return -1
}

// markMentioned returns a copy of s in which the steps that p names are marked.
func (s Steps) markMentioned(p *Prompt) *Steps {
	const minLength = 4    // shorter words occur inside other words
	const prefixLength = 5 // the letters that "migración" shares with makemigrations
	terms := p.parse().terms
	s.list = slices.Clone(s.list)
	for i := range s.list {
		own := &s.list[i]
		own.mentioned = own.kind >= checkStep && slices.ContainsFunc(splitTemplate(own.template), func(part string) bool {
			return len(part) >= minLength-1 && !isGenericVerb(part) && slices.ContainsFunc(terms, func(term string) bool {
				return term == part || len(term) >= minLength && strings.HasPrefix(part, term) || len(term) > prefixLength && strings.Contains(part, term[:prefixLength])
			})
		})
		if own.kind == effectStep && hasArgumentFrom(own.template, p.Text) {
			own.parameterized = true
			own.hash = hashToken(own.key())
		}
	}
	return &s
}

// hasArgumentFrom reports whether template is a script whose argument occurs in prompt.
// A subcommand or an environment is no such argument, because it selects another task.
func hasArgumentFrom(template, prompt string) bool {
	script, argument, ok := strings.Cut(template, " ")
	switch argument {
	case "dev", "development", "local", "test", "qa", "preview", "stage", "staging", "prod", "production":
		return false
	}
	return ok && strings.Contains(script, ".") && !isActionVerb(argument) && strings.Contains(strings.ToLower(prompt), argument)
}

// addFeatures adds the features of the steps, alone and crossed with the topics of their prompt.
func (s *Steps) addFeatures(v *model.Vector, topics topicSet) {
	var kindCounts [effectStep + 1]int
	mentionedCount := 0
	for i, own := range s.list {
		if i < maxSteps/2 {
			v.AddValue(0.5, "step", own.key())
		}
		if kindCounts[own.kind]++; own.mentioned {
			mentionedCount++
			v.AddIndex("mentioned kind", int(own.kind), 0.5)
		}
	}
	for kind, count := range kindCounts {
		v.AddIndex("steps of kind", kind, float64(min(count, 3))/2)
	}
	if len(s.list) > 0 {
		v.AddIndex("first kind", int(s.list[0].kind), 1)
		v.Add("first step", s.list[0].key())
	}
	v.AddCount("mentioned steps", mentionedCount)
	v.AddCount("calls", s.CallCount)
	v.AddCount("edits", s.editCount)
	v.AddCount("reads", s.readCount)
	v.AddBits("operation", uint64(s.operations))
	v.AddBits("initial operation", uint64(s.initialOperations))
	v.AddIf("skill", s.skill != "")
	var confirmed uint64 // the categories whose topic and operation both occur
	for c := range categories {
		if category(c).isMentioned(topics) && categories[c].operation&s.operations != 0 {
			confirmed |= 1 << c
		}
	}
	v.AddBits("confirmed category", confirmed)
	v.AddIf("any confirmed category", confirmed != 0)
	v.AddBitPairs("confirmed categories", confirmed, confirmed)
	if s.editCount == 0 {
		v.AddBits("confirmed without edits", confirmed)
	}
}

// concat returns s followed by the steps of a later turn.
func (s Steps) concat(later Steps) Steps {
	s.list = slices.Clone(s.list)
	for _, added := range later.list {
		s.insert(added)
	}
	if s.editCount == 0 {
		s.initialOperations |= later.initialOperations
	}
	s.IsDangerous, s.operations = s.IsDangerous || later.IsDangerous, s.operations|later.operations
	s.CallCount, s.editCount, s.readCount = s.CallCount+later.CallCount, s.editCount+later.editCount, s.readCount+later.readCount
	return s
}

// IsIdle reports whether the turn did no more than look something up.
func (s *Steps) IsIdle() bool {
	const maxReads = 2 // find the file, read it
	return len(s.list) == 0 && s.skill == "" && s.readCount <= maxReads
}

// IsReadOnly reports whether the turn changed and ran nothing.
func (s *Steps) IsReadOnly() bool {
	return !slices.ContainsFunc(s.list, func(own weightedStep) bool { return own.kind != queryStep })
}

// EditsSource reports whether the turn edited a source file.
func (s *Steps) EditsSource() bool { return s.editCount > 0 }

// Completes reports whether s completes the attempt earlier, which failed or was interrupted.
func (s *Steps) Completes(earlier *Steps) bool {
	doneCount := len(earlier.list)
	switch {
	case earlier.lastCallFailed:
		return true
	case doneCount == 0:
		return len(s.list) > 0 || 2*earlier.CallCount <= s.CallCount && s.CallCount > 0
	case doneCount >= len(s.list) || !slices.Equal(earlier.list, s.list[:doneCount]):
		return false
	}
	// Checks that pass once and need a fix the next time were complete both times.
	return slices.ContainsFunc(s.list[doneCount:], func(own weightedStep) bool { return own.template != step.EditSource })
}

func (s *Steps) listTemplates() []string {
	templates := make([]string, len(s.list))
	for i, own := range s.list {
		templates[i] = own.template
	}
	return templates
}

// Summarize renders the steps in one line.
func (s *Steps) Summarize() string {
	return strings.Join(slices.DeleteFunc(s.listTemplates(), func(template string) bool { return template == step.EditSource }), ", ")
}
