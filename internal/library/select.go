package library

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"spotter/internal/fsutil"
	"spotter/internal/skill"
)

// Select reads the skills that arguments identify, without duplicates. An argument is tried as a path
// and then as a skill name. readErrs has an error for each unreadable file.
func (l *Library) Select(arguments ...string) (selected []skill.Skill, readErrs []error, err error) {
	seen := map[string]bool{}
	isDuplicate := func(key string) bool {
		wasSeen := seen[key]
		seen[key] = true
		return wasSeen
	}
	for _, argument := range arguments {
		skills, errs, err := l.selectArgument(argument)
		if err != nil {
			return nil, nil, err
		}
		selected = append(selected, slices.DeleteFunc(skills, func(s skill.Skill) bool { return isDuplicate(s.Path) })...)
		readErrs = append(readErrs, slices.DeleteFunc(errs, func(err error) bool { return isDuplicate(err.Error()) })...)
	}
	return selected, readErrs, nil
}

func (l *Library) selectArgument(argument string) (selected []skill.Skill, readErrs []error, err error) {
	isPath := strings.ContainsAny(argument, `/\`) || strings.HasPrefix(argument, ".")
	if err := ValidateName(argument); err != nil && !isPath && !fsutil.Exists(argument) {
		return nil, nil, err
	}
	selected, readErrs = collectSkills(argument)
	if len(readErrs) == 1 && errors.Is(readErrs[0], fs.ErrNotExist) {
		readErrs = nil
	}
	switch {
	case len(selected)+len(readErrs) > 0:
		return selected, readErrs, nil
	case isPath && fsutil.Exists(argument):
		return nil, nil, fmt.Errorf("%s: found no %s there", argument, skill.FileName)
	case isPath:
		return nil, nil, fmt.Errorf("%s: no such directory", argument)
	}
	entry, err := l.Lookup(argument)
	if fileErr, ok := errors.AsType[*skill.FileError](err); ok {
		return nil, []error{fileErr}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	return []skill.Skill{entry.Skill}, nil, nil
}
