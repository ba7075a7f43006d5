package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"spotter/internal/display"
	"spotter/internal/library"
	"spotter/internal/skill"
)

// findSkill resolves name in the current checkout's library, and warns if other skills have the same name.
func findSkill(cmd *cobra.Command, name string) (skill.Skill, error) {
	if err := library.ValidateName(name); err != nil {
		return skill.Skill{}, withSkillHint(err)
	}
	lib := library.Open(getCheckoutDir())
	entry, err := lib.Lookup(name)
	if err != nil {
		return skill.Skill{}, withSkillHint(err)
	}
	warnOnNameConflict(cmd, lib, entry)
	return entry.Skill, nil
}

func warnOnNameConflict(cmd *cobra.Command, lib *library.Library, entry *library.Entry) {
	for _, other := range lib.ListByName(entry.Name) {
		if other != entry {
			printWarning(cmd, fmt.Errorf("name clash: %s wins over %s", entry.Origin(), other.Origin()))
		}
	}
}

const skillHint = "`spotter skills list` lists the names"

func withSkillHint(err error) error {
	if errors.Is(err, library.ErrNotFound) {
		return withHint(err, skillHint)
	}
	return err
}

// requireSkillName returns a validator that requires a skill name as the first argument and then calls validateRest.
func requireSkillName(validateRest cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return withHint(fmt.Errorf("%s needs the name of a skill", cmd.Name()), skillHint)
		}
		return validateRest(cmd, args)
	}
}

// completeSkills completes a command's first argument with the names of skills.
func completeSkills(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	const hintLength = 50
	if len(args) == 0 {
		for _, s := range library.Open(getCheckoutDir()).ListUserSkills() {
			names = append(names, cobra.CompletionWithDesc(display.FormatLine(s.Name, skill.MaxNameLength), display.FormatLine(s.Description, hintLength)))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeSkillsAndPaths(cmd *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, _ := completeSkills(cmd, nil, prefix)
	return names, cobra.ShellCompDirectiveDefault
}
