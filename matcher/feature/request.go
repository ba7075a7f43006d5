package feature

import (
	"cmp"
	"slices"
	"strings"

	"spotter/internal/codec"
	"spotter/internal/nlp"
	"spotter/internal/wordlist"
	"spotter/matcher/model"
)

// Request is the features of a turn together with the turns that complete it.
type Request struct {
	Steps
	Terms
	// Command is the slash command or skill that did the work, if that work is its purpose.
	Command string
	// IsSlashCommand is true if the request was only an invocation of Command.
	IsSlashCommand bool
	IsRoutine      bool
	// Reusable is the probability that one written procedure could serve this request and others.
	Reusable model.Probability
	// Common is the same probability according to model-written examples alone.
	Common model.Probability
	// CategoryProbability is that of likeliestCategory.
	CategoryProbability model.Probability
	likeliestCategory   category
	hasPaste            bool
	hasSpecificTerm     bool
}

// Serialize lists the fields for the index.
func (r *Request) Serialize(c *codec.Codec) {
	r.Steps.Serialize(c)
	r.Terms.Serialize(c)
	codec.String(c, &r.Command)
	codec.Bool(c, &r.IsSlashCommand)
	codec.Bool(c, &r.IsRoutine)
	codec.Int(c, &r.Reusable)
	codec.Int(c, &r.Common)
	codec.Int(c, &r.CategoryProbability)
	codec.Int(c, &r.likeliestCategory)
	codec.Bool(c, &r.hasPaste)
	codec.Bool(c, &r.hasSpecificTerm)
}

// ExtractRequest returns the request that head starts and that the turns with
// laterSteps complete. It returns nil if the request cannot be a run of a task.
func ExtractRequest(head *Turn, laterSteps []Steps) *Request {
	p, steps := &head.Prompt, head.Steps
	if p.Role == Continuation || p.Role == SessionCommand || p.Command == planCommand {
		return nil
	}
	for _, later := range laterSteps {
		steps = steps.concat(later)
	}
	parsed := p.parse()
	if len(parsed.terms) == 0 && p.Role != Routine {
		return nil
	}
	r := &Request{Steps: *steps.markMentioned(p), Terms: NewTerms(parsed.terms, p.getRequestText()), IsRoutine: p.Role == Routine, hasPaste: p.HasPaste}
	r.hasSpecificTerm = slices.ContainsFunc(parsed.tokens, func(token nlp.Word) bool {
		return token.Kind == nlp.Plain && !isGeneric(token.Stem) && !isGenericVerb(token.Stem)
	})
	subject := model.Subject{Turn: head.ID}
	var v model.Vector
	if r.IsRoutine {
		v.Add("routine")
	} else {
		p.addFeatures(&v)
	}
	r.addFeatures(&v, parsed.topics)
	categoryInput, commonInput := v, v
	r.Common = model.Quantize(commonInput.Predict(model.CommonTask, subject))
	r.Reusable = model.Quantize(v.Predict(model.Reusable, subject))
	class, probability := categoryInput.Classify(model.Category, len(categories), subject)
	r.likeliestCategory, r.CategoryProbability = category(class), model.Quantize(probability)
	r.attributeCommand(p)
	return r
}

// attributeCommand sets Command if the request's slash command, or the skill
// that the agent loaded first, exists for this task. Some serve any: "/do", "brainstorm".
func (r *Request) attributeCommand(p *Prompt) {
	name := cmp.Or(p.Command, r.skill)
	if name == "" {
		return
	}
	nameTokens, c := tokenize(splitName(name)), r.category()
	switch {
	case c != noCategory && c.isMentioned(findTopics(nameTokens)):
	case c != noCategory && (p.Command == "" || c.isMentioned(findTopics(tokenize(p.Text)))):
		return
	case p.Command != "":
		r.CategoryProbability = 0
	}
	r.Command, r.IsSlashCommand = name, p.Command != ""
}

// minCategoryProbability is the probability from which a request belongs to its likeliest category.
const minCategoryProbability = 0.5

func (r *Request) category() category {
	if r.CategoryProbability.Float() < minCategoryProbability || r.likeliestCategory.isPerProject() {
		return noCategory
	}
	return r.likeliestCategory
}

// Equal reports whether two versions of a request have the same features. Either may be nil.
func (r *Request) Equal(other *Request) bool {
	if r == nil || other == nil {
		return r == other
	}
	return r.CallCount == other.CallCount && r.Reusable == other.Reusable && r.CategoryProbability == other.CategoryProbability &&
		r.Command == other.Command && slices.Equal(r.Stems, other.Stems) && slices.Equal(r.list, other.list)
}

// IsPerProject reports whether the request is of a category that is one task in each project.
func (r *Request) IsPerProject() bool {
	// These categories border on personal tasks, which a wrong one would merge with each other.
	const minProbability = 0.7
	return !r.IsSlashCommand && r.likeliestCategory.isPerProject() && r.CategoryProbability.Float() >= minProbability
}

// TaskName names the task of a request that needs no comparison, because its category or slash command determines it. It is empty for any other.
func (r *Request) TaskName() string {
	switch {
	case r.IsUniversal(), r.IsPerProject():
		return r.likeliestCategory.String()
	case r.IsSlashCommand && r.category() == noCategory:
		return commandPrefix + r.Command
	}
	return ""
}

// StepName is TaskName within a workflow. There, a slash command is one step whatever it did,
// and committing and pushing are one step, because users ask for whichever remains to be done.
func (r *Request) StepName() string {
	switch {
	case r.category().isDelivery():
		return commit.String()
	case r.IsSlashCommand:
		return commandPrefix + r.Command
	}
	return r.TaskName()
}

// IsUniversal reports whether the request's category is the same task in every project.
func (r *Request) IsUniversal() bool { return r.category().isUniversal() }

// IsDelivery reports whether the request is to commit or push.
func (r *Request) IsDelivery() bool { return r.category().isDelivery() }

// NamesItsWork reports whether the request has a category, or a step that its prompt mentions.
func (r *Request) NamesItsWork() bool {
	return r.CategoryProbability.Float() >= minCategoryProbability || slices.ContainsFunc(r.list, func(s weightedStep) bool { return s.mentioned })
}

// IsPush reports whether the request is only to push.
func (r *Request) IsPush() bool { return r.category() == push }

// IndexKeys returns a few hashed keys, one of which another run of the same task most likely has.
func (r *Request) IndexKeys(frequencies *DocumentFrequencies) []int64 {
	const maxStepKeys, maxTermKeys = 3, 5 // each key is a row that is written for every request
	keys := make([]int64, 0, maxStepKeys+maxTermKeys+2)
	if r.CategoryProbability.Float() >= minCategoryProbability/2 {
		keys = append(keys, codec.Hash(categoryPrefix, r.likeliestCategory.String()))
	}
	steps := slices.Clone(r.list)
	slices.SortFunc(steps, func(a, b weightedStep) int {
		return cmp.Or(cmp.Compare(b.weigh(frequencies), a.weigh(frequencies)), strings.Compare(a.template, b.template))
	})
	for _, s := range steps[:min(len(steps), maxStepKeys)] {
		if s.isDiscriminative() || r.editCount == 0 {
			keys = append(keys, int64(s.hash))
		}
	}
	return r.AppendKeys(keys, maxTermKeys, frequencies)
}

// EstimateRestatement returns the probability that a clause of the prompt of r, which has these terms,
// states the task that r requests and so is no instruction on how to do it. r may be nil.
func (r *Request) EstimateRestatement(clause *Terms) model.Probability {
	if r == nil {
		return 0
	}
	var probability model.Probability
	if slices.ContainsFunc(clause.Stems, func(stem string) bool { return r.likeliestCategory.isMentioned(lookUpTopics(canonicalize(stem))) }) {
		probability = r.CategoryProbability
	}
	if 2*wordlist.CountShared(r.hashes[:min(len(r.hashes), leadingTermCount)], clause.hashes) > min(len(r.hashes), leadingTermCount) {
		probability = max(probability, r.Reusable)
	}
	return probability
}

// IsSpecific reports whether the prompt has a word that is neither generic nor a file name. r may be nil.
func (r *Request) IsSpecific() bool { return r != nil && r.hasSpecificTerm }
