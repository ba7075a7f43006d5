// Package matcher clusters turns into patterns. It does no I/O, has no clock and
// knows no agent. docs/matching.md explains the method.
package matcher

import (
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher/failures"
	"spotter/matcher/feature"
	"spotter/matcher/index"
	"spotter/matcher/rules"
	"spotter/matcher/tasks"
)

// Version increases whenever a released index would be read or built differently, new weights included.
const Version = 4

// Matcher finds tasks, workflows, rules and failures.
type Matcher struct {
	tasks    *tasks.Clusterer
	rules    *rules.Clusterer
	failures *failures.Clusterer
}

// New opens a Matcher on the index in storage.
func New(storage index.Storage) *Matcher {
	taskClusterer := tasks.New(storage)
	return &Matcher{taskClusterer, rules.New(storage, taskClusterer.Frequencies), failures.New(storage)}
}

// TurnFeatures holds what can be computed from one turn alone.
type TurnFeatures struct {
	tasks    tasks.TurnFeatures
	rules    rules.TurnFeatures
	failures failures.TurnFeatures
}

// Extract does most of the work on a turn. It is safe for concurrent use.
func Extract(t turn.Turn) TurnFeatures {
	prompt := feature.NewPrompt(t)
	ruleFeatures := rules.Extract(t, &prompt)
	return TurnFeatures{tasks.Extract(t, prompt), ruleFeatures, failures.Extract(t)}
}

// Observe adds a turn, or replaces it with a more complete version.
func (m *Matcher) Observe(features TurnFeatures) {
	m.tasks.Observe(features.tasks)
	m.rules.Observe(features.rules, features.tasks.Request)
	m.failures.Observe(features.failures)
}

// Merge merges the groups that the online pass split. Its cost grows with the history.
func (m *Matcher) Merge() {
	m.tasks.Merge()
	m.rules.Merge()
}

// Flush writes the index, and returns the groups that changed since the last Flush.
func (m *Matcher) Flush() []pattern.Group {
	return slices.Concat(m.tasks.Flush(), m.rules.Flush(), m.failures.Flush())
}

// ListTurns lists every turn of the group with this key.
func (m *Matcher) ListTurns(key int64) []int64 {
	if key < 0 {
		return m.rules.ListTurns(key)
	}
	if failures.IsKey(key) {
		return m.failures.ListTurns(key)
	}
	return m.tasks.ListTurns(key)
}

// IsSamePattern reports whether two signatures of one kind identify the same pattern.
func IsSamePattern(a, b pattern.Signature) bool {
	if identity := failures.GetIdentity(a); identity != "" {
		return identity == failures.GetIdentity(b)
	}
	return feature.IsSamePattern(a, b)
}

// IsFailureCovered reports whether the instruction text markdown states the remedy of the failure g.
func IsFailureCovered(markdown string, g pattern.Group) bool { return failures.IsCovered(markdown, g) }

// ListFailedCommands returns the commands of t that failed for a cause that an instruction could prevent.
func ListFailedCommands(t turn.Turn) []string { return failures.ListFailedCommands(t) }

// IsRelatedTask reports whether the tasks with these signatures are variants of each other.
func IsRelatedTask(a, b pattern.Signature) bool {
	return feature.IsNearDuplicate(a, b) || feature.IsDeliveryVariant(a, b) || feature.IsDeliveryVariant(b, a)
}

// StripPastedText returns the normalized lines of prompt that the user typed.
func StripPastedText(prompt string) string {
	typed, _ := feature.StripPastedText(0, prompt)
	return typed
}

// Instructions is the text of instruction files, parsed once to be compared with many rules.
type Instructions = rules.Instructions

// ParseInstructions parses the Markdown of instruction files.
func ParseInstructions(markdown string) Instructions { return rules.ParseInstructions(markdown) }

// Skill is the text of a skill or slash command.
type Skill = feature.Skill

// SkillIndex finds the skill that does a pattern's task.
type SkillIndex = feature.SkillIndex

// NewSkillIndex parses skills once, to be compared with many patterns.
func NewSkillIndex(skills []Skill) *SkillIndex { return feature.NewSkillIndex(skills) }
