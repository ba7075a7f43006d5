package main

import (
	"fmt"
	"os"
	"strings"

	"spotter/bench/corpus"
	"spotter/internal/pattern"
	"spotter/matcher"
	"spotter/matcher/index"
)

// findGroup replays sessions, one a day, and returns the longest group that isExpected accepts.
func findGroup(sessions []string, isExpected func(pattern.Group) bool) (found pattern.Group, err error) {
	var script strings.Builder
	for i, session := range sessions {
		fmt.Fprintf(&script, "## app 03-%02d\n%s\n", i+1, session)
	}
	h, _, err := corpus.ParseScript(script.String())
	if err != nil {
		return found, err
	}
	m := matcher.New(index.Memory{})
	for _, entry := range h.Entries {
		m.Observe(matcher.Extract(entry.Turn))
	}
	for _, g := range m.Flush() {
		if isExpected(g) && len(g.Signature.Terms) > len(found.Signature.Terms) {
			found = g
		}
	}
	if found.Count == 0 {
		fmt.Fprintf(os.Stderr, "train: skipping %q, which forms no pattern\n", sessions[0])
	}
	return found, nil
}

// bindRuleCases binds a group whose subject is an instruction in a prompt, and whose examples are Markdown passages.
func bindRuleCases(g caseGroup) ([]labelledCase, error) {
	rule, err := findGroup([]string{"Speed up the image upload. " + g.subject, "Fix the crash in the cart. " + g.subject, "Add a dark theme. " + g.subject},
		func(group pattern.Group) bool { return group.Kind == pattern.Rule })
	if err != nil || rule.Count == 0 {
		return nil, err
	}
	for i, c := range g.cases {
		g.cases[i].predict = func() bool { return matcher.ParseInstructions(c.text).Covers(rule) }
	}
	return g.cases, nil
}

// bindSkillCases binds a group whose subject is turns of a history script, separated
// by " → ", and whose examples are skills of the form NAME|DESCRIPTION|BODY.
func bindSkillCases(g caseGroup) ([]labelledCase, error) {
	session := strings.ReplaceAll(g.subject, " → ", "\n")
	task, err := findGroup([]string{session, session, session}, func(group pattern.Group) bool {
		return group.Kind != pattern.Rule && (group.Kind == pattern.Workflow) == (session != g.subject)
	})
	if err != nil || task.Count == 0 {
		return nil, err
	}
	// In a body, … stands for several paragraphs of other instructions.
	padding := strings.Repeat("Consider the requirements and ask about anything unclear.\n", 40)
	for i, c := range g.cases {
		fields := strings.SplitN(c.text+"||", "|", 4)
		skill := matcher.Skill{Name: fields[0], Description: fields[1], Body: strings.ReplaceAll(fields[2], "…", padding)}
		g.cases[i].predict = func() bool { return matcher.NewSkillIndex([]matcher.Skill{skill}).FindCovering(task.Signature) >= 0 }
	}
	return g.cases, nil
}
