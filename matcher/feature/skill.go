package feature

import (
	"slices"
	"strings"
	"sync"

	"spotter/internal/markdown"
	"spotter/internal/nlp"
	"spotter/internal/step"
	"spotter/internal/turn"
)

// Skill is the text of a skill or slash command.
type Skill struct{ Name, Description, Body string }

// parsedSkill is the features of a Skill.
type parsedSkill struct {
	body          string
	name, purpose phrase // purpose is the main clause of the description
	terms         []string
	topics        topicSet // of the name and the whole description
	loadSteps     func() Steps
	mentions      sync.Map // caches findMention by template, since many tasks have the same steps
}

func parseSkill(source Skill) *parsedSkill {
	s := &parsedSkill{body: source.Body, name: parsePhrase(splitName(source.Name)), purpose: parsePhrase(source.Description)}
	s.terms, s.topics = slices.Concat(s.name.terms, extractStems(source.Description)), s.name.topics|findTopics(tokenize(source.Description))
	s.loadSteps = sync.OnceValue(s.parseCommands)
	return s
}

// phrase is the features of a skill's name, or of the main clause of its description.
type phrase struct {
	terms, objects []string
	topics         topicSet
	category       category
}

// parsePhrase parses the first sentence of text up to a subordinate clause: "Commit the changes | before a PR is opened".
func parsePhrase(text string) phrase {
	for _, end := range [...]string{". ", "。", ".\n", "; "} {
		text, _, _ = strings.Cut(text, end)
	}
	var p phrase
	var words []nlp.Word
loop:
	for _, word := range tokenize(text) {
		switch word.Stem {
		case "not", "never", "dont", "without":
			break loop
		case "when", "whenever", "before", "after", "once", "so", "if", "because", "for", "from", "since", "that", "which":
			if len(words) > 1 {
				break loop
			}
		case "use", "skill", "command", "workflow", "helper", "tool", "user", "ask", "say", "git", "gh", "github", "gitlab", "auto", "smart", "quick":
		default:
			if isContent(word) {
				words, p.terms = append(words, word), append(p.terms, word.Stem)
			}
		}
	}
	p.objects, p.topics = selectObjects(p.terms), findTopics(words)
	p.category = inferCategory(p.topics)
	return p
}

// selectObjects returns the terms that are neither generic nor common verbs.
func selectObjects(terms []string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(stem string) bool { return isGenericVerb(stem) || isGeneric(stem) })
}

// The verb classes.
const (
	createVerb = 1 << iota
	runVerb
	deleteVerb
	inspectVerb
)

// classifyVerbs returns the set of verb classes among terms.
func classifyVerbs(terms []string) (classes int) {
	for _, stem := range terms {
		switch stem {
		case "add", "creat", "write", "generat", "draft", "new", "prepar", "make", "build", "updat", "edit", "append":
			classes |= createVerb
		case "run", "appli", "start", "check", "verifi":
			classes |= runVerb
		case "delet", "clean", "stop", "drop", "undo", "revert", "rollback", "roll", "squash", "split":
			classes |= deleteVerb
		case "titl", "templat", "style", "guid", "guidelin", "hook", "status", "histori", "search", "label", "lint", "explain", "show", "list", "read", "valid", "summar":
			classes |= inspectVerb
		}
	}
	return classes
}

// listMentionParts returns the strings that a line contains if it mentions the step template. The first is its index key.
func listMentionParts(template string) []string {
	program, rest, _ := strings.Cut(template, " ")
	switch {
	case program == "mcp":
		return []string{rest[strings.LastIndexByte(rest, '/')+1:]}
	case program == step.EditSource || program == string(turn.Subagent) || program == string(turn.Web):
		return []string{rest}
	case rest == "" || strings.Contains(program, "."):
		return []string{program} // a script, whose argument the skill may leave open
	}
	return append(strings.Split(rest, " "), program)
}

// hasMention reports whether a line of the body mentions the step template.
func (s *parsedSkill) hasMention(template string) bool {
	isMentioned, ok := s.mentions.Load(template)
	if !ok {
		isMentioned = s.findMention(template)
		s.mentions.Store(template, isMentioned)
	}
	return isMentioned.(bool)
}

func (s *parsedSkill) findMention(template string) bool {
	parts := listMentionParts(template)
	hasParts := func(text string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	}
	if parts[0] == "" || !hasParts(s.body) {
		return false
	}
	for line := range strings.Lines(s.body) {
		if hasParts(line) && (!strings.HasPrefix(template, step.EditSource+" ") || classifyVerbs(extractStems(line))&createVerb != 0) {
			return true
		}
	}
	return false
}

// parseCommands returns the steps of the commands in the body's code spans and code blocks.
func (s *parsedSkill) parseCommands() Steps {
	var calls []turn.Call
	for kind, code := range markdown.Segments(s.body) {
		if kind == markdown.CodeSpan {
			code = strings.Trim(code, "`")
		} else if kind != markdown.FencedCode {
			continue
		}
		// A single word is an identifier.
		if line := strings.TrimPrefix(strings.TrimSpace(code), "$ "); strings.Contains(line, " ") || strings.HasPrefix(line, "./") {
			calls = append(calls, turn.Call{Tool: turn.Shell, Target: line})
		}
	}
	return parseCalls(calls)
}

// inferCategory returns the category of a name or short description with the topics t.
// Of several categories it returns the one that includes the others.
func inferCategory(t topicSet) category {
	has := func(some topicSet) bool { return t&some != 0 }
	switch {
	case has(aboutComments) && has(aboutPR|aboutReview):
		return addressComments
	case has(aboutCI) && has(aboutFixing|aboutFailure):
		return fixCI
	case has(aboutReview) && has(aboutSecurity):
		return reviewSecurity
	case has(aboutReview) && has(aboutTests):
		return reviewTests
	case has(aboutReview) && !has(aboutDocs|aboutIssue|aboutDependencies):
		return reviewChanges
	case has(aboutConflict), has(aboutSync) && has(aboutChanges|aboutMerge) && !has(aboutPR|aboutPush|aboutDocs):
		return syncBranch
	case has(aboutChangelog) && !has(aboutPublishing):
		return updateChangelog
	case has(aboutRelease):
		return cutRelease
	case has(aboutPR) && has(aboutMerge):
		return mergePR
	case has(aboutIssue) && has(aboutFixing):
		return fixIssue
	case has(aboutPR) && has(aboutDescription) && !has(aboutFiling|aboutPush):
		return describePR
	case has(aboutPR):
		return openPR
	case has(aboutIssue) && has(aboutClosing):
		return closeIssue
	case has(aboutIssue) && has(aboutAdding|aboutFiling):
		return fileIssue
	case has(aboutCommit) && has(aboutPush):
		return commitAndPush
	case has(aboutCommit):
		return commit
	case has(aboutPush):
		return push
	case has(aboutDependencies) && has(aboutUpdate):
		return updateDependencies
	case has(aboutDocs) && has(aboutUpdate|aboutSync):
		return updateDocs
	}
	return noCategory
}
