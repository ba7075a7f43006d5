// Package feature extracts the classifiers' inputs from a prompt and its tool
// calls, and derives a task's signature and name. It keeps no state.
package feature

import (
	"slices"
	"strings"

	"spotter/internal/codec"
	"spotter/internal/nlp"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
	"spotter/matcher/model"
)

// Role is the function of a turn in its session.
type Role uint8

// The roles.
const (
	NewRequest     Role = iota
	Continuation        // "yes", "go with option 2", "still broken"
	SessionCommand      // "/context", "/clear"
	Routine             // no prompt: the user ran the steps in a shell
)

// maxTokens is how many tokens of a prompt are used. Its beginning states its purpose.
const maxTokens = 64

// Prompt is the typed part of a prompt.
type Prompt struct {
	Role    Role
	Text    string // without pasted text; a slash command's arguments
	Command string // a slash command's name
	// Request is Text without its standing instructions, if anything else remains.
	// The same instruction appended to three requests does not make them one task.
	Request           string
	HasPaste          bool
	IsOnlyInstruction bool

	parsed *parsedPrompt // a cache
}

// parsedPrompt is the tokenized form of a Prompt.
type parsedPrompt struct {
	tokens []nlp.Word
	terms  []string // the distinct content stems, in order
	topics topicSet
	// operands is a hash of the numbers and links, which distinguish "fix #12" from "fix #13".
	operands int64
}

// Serialize lists the fields for the index.
func (p *Prompt) Serialize(c *codec.Codec) {
	codec.Int(c, &p.Role)
	codec.String(c, &p.Text)
	codec.String(c, &p.Command)
	codec.String(c, &p.Request)
	codec.Bool(c, &p.HasPaste)
	codec.Bool(c, &p.IsOnlyInstruction)
}

// NewPrompt returns the prompt of t. Its Role is never Continuation, which depends on the previous turn.
func NewPrompt(t turn.Turn) Prompt {
	if t.Prompt == "" {
		return Prompt{Role: Routine}
	}
	var p Prompt
	text := t.Prompt
	if name, arguments := turn.ParseSlashCommand(text); isSessionCommand(name) {
		return Prompt{Role: SessionCommand}
	} else if name != "" {
		p.Command, text = name, arguments
	}
	p.Text, p.HasPaste = StripPastedText(t.ID, text)
	return p
}

// Display returns the prompt as the user typed it.
func (p *Prompt) Display() string {
	if p.Command == "" {
		return p.Text
	}
	return strings.TrimSpace("/" + p.Command + " " + p.Text)
}

// getRequestText returns Request, which is stored only if it differs from Text.
func (p *Prompt) getRequestText() string {
	if p.Request != "" {
		return p.Request
	}
	return p.Text
}

func (p *Prompt) parse() *parsedPrompt {
	if p.parsed != nil {
		return p.parsed
	}
	const maxBytes = 10 * maxTokens
	text := strings.ReplaceAll(p.getRequestText(), "[Image #", "#")
	tokens := tokenize(splitName(p.Command) + " " + text[:min(len(text), maxBytes)])
	p.parsed = &parsedPrompt{tokens: tokens[:min(len(tokens), maxTokens)]}
	p.parsed.topics = findTopics(p.parsed.tokens)
	for _, token := range p.parsed.tokens {
		if token.Kind == nlp.Number || token.Kind == nlp.Link {
			p.parsed.operands += codec.Hash(token.Text) >> 8
		}
		if isContent(token) && len(p.parsed.terms) < maxTerms && !slices.Contains(p.parsed.terms, token.Stem) {
			p.parsed.terms = append(p.parsed.terms, token.Stem)
		}
	}
	return p.parsed
}

// TermCount returns the number of distinct content words.
func (p *Prompt) TermCount() int { return len(p.parse().terms) }

// addFeatures adds the features of the prompt's text.
func (p *Prompt) addFeatures(v *model.Vector) {
	const openingLength = 12
	parsed := p.parse()
	previous := ""
	for i, token := range parsed.tokens[:min(len(parsed.tokens), 2*openingLength)] {
		name := TokenName(token)
		if i >= openingLength {
			v.AddValue(0.3, "token", name)
			continue
		}
		v.AddValue(0.7, "token", name)
		v.AddValue(0.7, "bigram", previous, name)
		previous = name
	}
	for i, term := range parsed.terms[:min(len(parsed.terms), 2)] {
		if v.Add("leading term", term); i == 0 {
			v.AddIf("starts with verb", isActionVerb(term))
		}
	}
	v.AddBits("topic", uint64(parsed.topics))
	v.AddCount("terms", len(parsed.terms))
	v.AddCount("specific terms", countFunc(parsed.terms, func(term string) bool { return !isGeneric(term) && !isGenericVerb(term) }))
	v.AddCount("length", len(p.Text)/16)
	v.AddIf("question", strings.Contains(p.Text, "?"))
	v.AddIf("paste", p.HasPaste)
	v.AddIf("command", p.Command != "")
	v.AddIf("only instruction", p.IsOnlyInstruction)
}

// TokenName returns the name of a token in a feature: its stem, or its kind where the stem differs on every use.
func TokenName(token nlp.Word) string {
	switch token.Kind {
	case nlp.Number:
		return "<number>"
	case nlp.File:
		return "<file>"
	default:
		return token.Stem
	}
}

// Repeats reports whether p is the prompt earlier again, possibly with additions.
func (p *Prompt) Repeats(earlier *Prompt) bool {
	if earlier.Role != NewRequest || p.Command != earlier.Command {
		return false
	}
	a, b := p.parse(), earlier.parse()
	switch {
	case len(b.terms) == 0 || b.operands != 0 && a.operands != b.operands:
		return false
	case len(b.terms) < 3:
		return slices.Equal(a.terms, b.terms)
	}
	return float64(wordlist.CountShared(a.terms, b.terms)) >= duplicateThreshold*float64(len(b.terms))
}

func isContent(token nlp.Word) bool { return token.Kind != nlp.Stop && token.Kind != nlp.Number }

func countFunc[T any](items []T, matches func(T) bool) int {
	count := 0
	for _, item := range items {
		if matches(item) {
			count++
		}
	}
	return count
}

// splitName replaces the separators in the name of a command or skill with spaces.
func splitName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_:/.", r) {
			return ' '
		}
		return r
	}, name)
}

// planCommand stands for work on an approved plan, which differs every time.
const planCommand = "plan"

// isSessionCommand lists the slash commands with which the agents, and spotter, manage a session.
func isSessionCommand(command string) bool {
	switch command {
	case "about", "add-dir", "agents", "approvals", "auth", "btw", "chat", "clear", "compact", "compress", "config", "context",
		"copy", "cost", "diff", "doctor", "effort", "exit", "export", "extensions", "fast", "feedback", "fork", "help", "hooks",
		"ide", "login", "logout", "mcp", "memory", "model", "new", "permissions", "plugin", "plugins", "quit", "reload-plugins",
		"rename", "resume", "rewind", "sandbox", "settings", "skills", "stats", "status", "statusline", "tasks", "theme",
		"todos", "tools", "usage", "vim":
		return true
	}
	return strings.HasPrefix(command, "spotter:") || strings.HasPrefix(command, "spotter-")
}
