package rules

import (
	"slices"
	"strings"
)

// term is a stem that an instruction requires, "pnpm", or prohibits, "-npm". Signatures store terms in this form.
type term string

const negationPrefix = "-"

func (t term) isNegated() bool { return strings.HasPrefix(string(t), negationPrefix) }

func (t term) isPositive() bool { return !t.isNegated() }

func (t term) stem() string { return strings.TrimPrefix(string(t), negationPrefix) }

func (t term) negate() term {
	if t.isNegated() {
		return term(t.stem())
	}
	return negationPrefix + t
}

// isGeneric reports whether t occurs in all kinds of requests, and so identifies no instruction.
func (t term) isGeneric() bool { return isGenericStem(t.stem()) }

// isOption reports whether t is one of a few known alternatives, as pnpm and yarn are.
func (t term) isOption() bool { return t.optionGroup() != "" }

// excludes reports whether t and other are different options of one group.
func (t term) excludes(other term) bool {
	return t.isOption() && t.optionGroup() == other.optionGroup() && t.stem() != other.stem()
}

// shareProhibition reports whether two instructions prohibit the same thing.
func shareProhibition(a, b []term) bool {
	return slices.ContainsFunc(a, func(t term) bool { return t.isNegated() && !t.isGeneric() && slices.Contains(b, t) })
}

// isRepeated reports whether b has the term t of a. If both prohibit the same thing, the other terms
// are its scope, whatever their sign: "no emojis in commits", "commits must not have emojis".
func isRepeated(t term, a, b []term) bool {
	return slices.Contains(b, t) || !t.isOption() && slices.Contains(b, t.negate()) && shareProhibition(a, b)
}

// contradicts reports whether a requires something that b prohibits, or an alternative to what b requires.
func contradicts(a, b []term) bool {
	return slices.ContainsFunc(a, func(t term) bool {
		if isRepeated(t, a, b) {
			return false
		}
		isAlternative := func(other term) bool {
			return t.isPositive() && other.isPositive() && t.excludes(other) && !slices.Contains(a, other)
		}
		return slices.ContainsFunc(b, isAlternative) || !t.isGeneric() && slices.Contains(b, t.negate()) && !slices.Contains(a, t.negate())
	})
}
