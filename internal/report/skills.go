package report

import (
	"bufio"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"spotter/internal/display"
	"spotter/internal/library"
	"spotter/internal/skill"
	"spotter/store"
)

// Skills is the result of `skills list`: the library's entries without their bodies.
type Skills struct {
	Skills     []Skill  `json:"skills"`
	Unreadable []string `json:"unreadable,omitempty"`

	nameConflicts [][]*library.Entry
	checkout      string
}

// Skill is the JSON representation of a library entry.
type Skill struct {
	Name         string        `json:"name"`
	Description  string        `json:"description"`
	Scope        library.Scope `json:"scope"`
	Path         string        `json:"path"`
	Copies       []string      `json:"copies,omitempty"`
	Agents       []string      `json:"agents"`
	HiddenIn     []string      `json:"hidden_in,omitempty"`
	ShadowedBy   string        `json:"shadowed_by,omitempty"`
	IsManualOnly bool          `json:"manual_only"`
	UseCount     int           `json:"uses"`
	LastUsed     time.Time     `json:"last_used,omitzero"`
}

// NewSkills builds the listing of lib for the worktree at checkout. uses maps skill names to their usage.
func NewSkills(lib *library.Library, checkout string, uses map[string]store.Usage) Skills {
	list := Skills{Skills: make([]Skill, 0, len(lib.Entries)), nameConflicts: lib.FindNameConflicts(), checkout: checkout}
	for _, e := range lib.Entries {
		s := Skill{
			Name: e.Name, Description: e.Description, Scope: e.Scope, Path: e.Path, Copies: e.CopyPaths,
			Agents: append([]string{}, e.Agents...), HiddenIn: e.ShadowedAgents, IsManualOnly: e.IsManual,
		}
		if e.ShadowedBy != nil {
			s.ShadowedBy = cmp.Or(e.ShadowedBy.Path, string(library.Bundled))
		} else {
			// Uses are recorded by skill name, so they are attributed to the entry that is not shadowed.
			for _, name := range e.Aliases() {
				s.UseCount += uses[name].Count
				if uses[name].LastUsedAt.After(s.LastUsed) {
					s.LastUsed = uses[name].LastUsedAt
				}
			}
		}
		list.Skills = append(list.Skills, s)
	}
	for _, err := range lib.ReadErrors {
		list.Unreadable = append(list.Unreadable, err.Error())
	}
	return list
}

// Print prints one row for each skill, followed by the resolution of each name conflict.
func (list Skills) Print(s Screen) {
	// Buffer the output, which may have thousands of rows.
	out := bufio.NewWriterSize(s.Writer, 64<<10)
	defer out.Flush()
	s.Writer = out
	var rows [][]string
	for _, entry := range list.Skills {
		name, location := display.FormatLine(entry.Name, skill.MaxNameLength), "built in"
		if entry.Scope != library.Bundled {
			location = list.formatLocation(entry.Path)
		}
		if len(entry.Copies) > 0 {
			location += " +" + strconv.Itoa(len(entry.Copies))
		}
		description := display.FormatLine(fmt.Sprintf("%.*s", s.Width+1, entry.Description), s.Width+1)
		if entry.IsManualOnly {
			description = "(manual) " + description
		}
		if entry.ShadowedBy != "" {
			description = "(shadowed) " + description
		}
		rows = append(rows, []string{s.renderAccent(name), strconv.Itoa(entry.UseCount), location, description})
	}
	s.printTable([]string{"NAME", "USES", "WHERE", "DESCRIPTION"}, rows)
	for _, entries := range list.nameConflicts {
		list.printNameConflict(s, entries)
	}
	if !slices.ContainsFunc(list.Skills, func(entry Skill) bool { return entry.Scope != library.Bundled }) {
		s.PrintLine("\nYou have no skills of your own here yet. `spotter status` lists the tasks worth saving.")
	}
}

// formatLocation returns the skills or commands directory that contains path, abbreviated.
func (list Skills) formatLocation(path string) string {
	dir, file := filepath.Split(path)
	dir = filepath.Clean(dir)
	if strings.EqualFold(file, skill.FileName) {
		dir = filepath.Dir(dir)
	}
	return formatRelativePath(list.checkout, dir)
}

// formatRelativePath returns path relative to base if it is below base and base is
// not the home directory, or else display.FormatPath(path).
func formatRelativePath(base, path string) string {
	if rest, ok := strings.CutPrefix(path, base+string(filepath.Separator)); ok && display.FormatPath(base) != "~" {
		return display.EscapeText(rest)
	}
	return display.FormatPath(path)
}

func (list Skills) printNameConflict(s Screen, entries []*library.Entry) {
	s.PrintLine("\n%s %d different skills are named %s", s.renderWarning("Name clash:"), len(entries), display.FormatLine(entries[0].Name, skill.MaxNameLength))
	for _, e := range entries {
		location, resolutions := "spotter's own", []string(nil)
		if e.Scope != library.Bundled {
			location = formatRelativePath(list.checkout, e.Path)
		}
		var exclusiveAgents, sharedAgents []string
		if e.ShadowedBy == nil {
			exclusiveAgents = append(exclusiveAgents, "spotter")
		}
		for _, agent := range e.Agents {
			switch {
			case agent == library.SharedTargetName: // the precedence rules of the agents that read it are unknown
			case slices.ContainsFunc(entries, func(other *library.Entry) bool { return other != e && slices.Contains(other.Agents, agent) }):
				sharedAgents = append(sharedAgents, agent)
			default:
				exclusiveAgents = append(exclusiveAgents, agent)
			}
		}
		addResolution := func(verdict string, agents []string) {
			if len(agents) > 0 {
				resolutions = append(resolutions, verdict+" "+strings.Join(agents, ", "))
			}
		}
		addResolution("wins in", exclusiveAgents)
		addResolution("is listed together with the other in", sharedAgents)
		addResolution("loses in", e.ShadowedAgents)
		s.PrintLine("  %s %s", location, strings.Join(resolutions, "; "))
	}
}
