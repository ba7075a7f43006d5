package redact

import "strings"

// bindingStrength is how closely the text binds a value to the name before it.
type bindingStrength uint8

const (
	bindingDistant  bindingStrength = iota // the password for the staging box, x
	bindingAdjacent                        // password x
	bindingLabelled                        // password: x
	bindingStated                          // the password is x
	bindingAssigned                        // password=x
)

// secretLikelihood is how much a value resembles a secret, regardless of its context.
type secretLikelihood uint8

const (
	likelihoodNone       secretLikelihood = iota // a reference, a placeholder, a path or code
	likelihoodCommonWord                         // "required", "sha256", "42"
	likelihoodWord                               // "swordfish", in the middle of a clause
	likelihoodFinalWord                          // "swordfish", at the end of a clause
	likelihoodMixed                              // "build-42"
	likelihoodPassword                           // "hunter2"
	likelihoodRandom                             // "9f8e7d6c5b4a3f21"
)

// minLikelihood is the threshold for redaction, by binding strength and name kind.
var minLikelihood = [...][namePassword + 1]secretLikelihood{
	bindingAssigned: {nameWeak: likelihoodRandom, nameAmbiguous: likelihoodWord, nameToken: likelihoodWord, namePassword: likelihoodCommonWord},
	bindingStated:   {nameWeak: likelihoodRandom, nameAmbiguous: likelihoodFinalWord, nameToken: likelihoodFinalWord, namePassword: likelihoodWord},
	bindingLabelled: {nameWeak: likelihoodRandom, nameAmbiguous: likelihoodFinalWord, nameToken: likelihoodFinalWord, namePassword: likelihoodFinalWord},
	bindingAdjacent: {nameWeak: likelihoodRandom, nameAmbiguous: likelihoodPassword, nameToken: likelihoodPassword, namePassword: likelihoodMixed},
	bindingDistant:  {nameWeak: likelihoodRandom, nameAmbiguous: likelihoodRandom, nameToken: likelihoodRandom, namePassword: likelihoodPassword},
}

// redactIfSecret redacts v if its likelihood reaches minLikelihood[binding][n], and reports whether it did.
func (t *scanner) redactIfSecret(v value, n nameKind, binding bindingStrength) bool {
	secret := t.estimateLikelihood(v, n) >= minLikelihood[binding][n]
	if secret {
		t.redactSpan(v.span)
	}
	return secret
}

func (t *scanner) estimateLikelihood(v value, n nameKind) secretLikelihood {
	s := t.slice(v.span)
	switch {
	case !isLiteral(s) || isURL(s) || isRegexpFragment(s) || t.isSecretVariableName(v.span):
		return likelihoodNone
	case space.occursIn(s):
		return estimatePhraseLikelihood(s, n)
	case isOpaque(s, 16) || isGeneratedString(s, v.quoted):
		return likelihoodRandom
	case isPasswordLike(s) || isOpaque(s, 12):
		return likelihoodPassword
	case n == namePassword && t.endsClause(v.next) && isUnrelatedParticiple(s):
		return likelihoodWord
	case len(s) < 4 || isCommonWord(s) || isTechnicalTerm(s):
		return likelihoodCommonWord
	case hasMixedClasses(s) || len(s) >= 6 && digit.matchesAll(s):
		return likelihoodMixed
	case n == nameAmbiguous && len(s) < 8 && letter.matchesAll(s): // "auth is flaky"
		return likelihoodWord
	case v.quoted || t.endsClause(v.next):
		return likelihoodFinalWord
	}
	return likelihoodWord
}

// estimatePhraseLikelihood distinguishes a passphrase from a label or an error message such as "Password is required".
func estimatePhraseLikelihood(s string, n nameKind) secretLikelihood {
	switch {
	case upperCase.contains(s[0]) && matchesAny(strings.Contains, toLowerSameLength(s), "password token key secret must required invalid characters"):
		return likelihoodNone
	case n == namePassword || n == nameToken && digit.occursIn(s):
		return likelihoodFinalWord
	}
	return likelihoodCommonWord
}
