package redact

import "strings"

// isPasswordLike reports whether v resembles a password regardless of its context.
func isPasswordLike(v string) bool {
	switch {
	case len(v) < 6 || !hasMixedClasses(v) || isExpression(v) || strings.ContainsAny(v, "/:=()[]{}<>"):
		return false
	case strings.Contains(v, "#"): // more often an issue or an anchor
		return upperCase.occursIn(v) && lowerCase.occursIn(v) && digit.occursIn(v)
	case passwordSymbol.occursIn(v[1:]):
		return digit.occursIn(v)
	}
	return alnum.matchesAll(v) && lowerCase.occursIn(v) && !isCamelCase(v) && !isHexadecimal(v)
}

// isHashOrID reports whether v is shaped like a commit, a digest or a UUID.
func isHashOrID(v string) bool {
	return (len(v) == 40 || len(v) == 64) && isHexadecimal(v) || len(v) == 36 && strings.Count(v, "-") == 4
}

// hasMixedClasses reports whether v is random, or combines letters with digits or with the
// symbols that password policies require.
func hasMixedClasses(v string) bool {
	if !letter.occursIn(v) {
		return false
	}
	return digit.occursIn(v) && !isTechnicalTerm(v) || len(v) > 2 && passwordSymbol.occursIn(v[1:]) && !isAddress(v) || isRandom(v)
}

// isAddress reports whether v is a URL, an e-mail address or a package with a version.
func isAddress(v string) bool {
	name, host, ok := strings.Cut(v, "@")
	last := host[strings.LastIndexByte(host, '.')+1:]
	dotted := len(last) < len(host) && (lowerCase.matchesAll(last) || digit.matchesAll(last))
	majorVersion := digit.matchesAll(host) && len(host) <= 2 && lowerCase.matchesAll(name)
	return isURL(v) || ok && (dotted || majorVersion || host == "latest")
}

// isTechnicalTerm reports whether v has digits and is a known term, a version, a quantity, a date or a source location.
func isTechnicalTerm(v string) bool {
	lower := strings.ToLower(v)
	file, _, hasLine := strings.Cut(v, ":")
	unit := strings.TrimLeft(lower, "0123456789.,-~<>+v")
	switch {
	case !digit.occursIn(v) || digit.matchesAll(v):
		return false
	case isListed(lower, technicalTerms), isAddress(v), strings.HasPrefix(v, "--"), hasLine && (isFilePath(file) || file == "localhost"):
		return true
	case unit != lower && (unit == "" && len(v) < 12 || isListed(unit, units) || isListed(strings.TrimSuffix(unit, "s"), units)):
		return true
	case len(v) > 10 && digit.matchesAll(v[:4]) && v[4] == '-' && v[7] == '-':
		return true
	}
	stem := lower[:strings.IndexAny(lower, "0123456789")]
	rest := strings.TrimLeft(lower[len(stem):], "0123456789")
	isShort := len(v) <= 7 && (len(rest) < 2 || !letter.contains(rest[0])) || len(stem) > 2 && len(v) < 24
	return isShort && len(v)-len(stem)-len(rest) <= 5 && !passwordSymbol.occursIn(v) &&
		isListed(strings.TrimRight(stem, "-_"), numberedPrefixes)
}

// isRandom reports whether v is long and changes character class too often to be words.
// In words, most letters are in lower-case runs and digits are adjacent.
func isRandom(v string) bool {
	const minLength, minPartLength = 16, 8
	if len(v) < minLength || !visible.matchesAll(v) || measureLongestRun(v, alnum) < minPartLength {
		return false
	}
	inWords := 0
	for run := range strings.FieldsFuncSeq(v, func(r rune) bool { return r < 'a' || 'z' < r }) {
		if len(run) >= 3 {
			inWords += len(run)
		}
	}
	digitChanges := countTransitions(v, digit|lowerCase) + countTransitions(v, digit|upperCase)
	alternatesCase := lowerCase.occursIn(v) && upperCase.occursIn(v) && inWords*100 < len(v)*45 &&
		countTransitions(v, letter)+digitChanges >= len(v)/5
	return alternatesCase || digitChanges >= max(4, len(v)/8)
}

func measureLongestRun(v string, class charClass) int {
	maxLength, run := 0, 0
	for i := range len(v) {
		run++
		if !class.contains(v[i]) {
			run = 0
		}
		maxLength = max(maxLength, run)
	}
	return maxLength
}

// countTransitions counts the adjacent bytes of v that are in different classes of pair.
func countTransitions(v string, pair charClass) int {
	count := 0
	for i := 1; i < len(v); i++ {
		if byteClasses[v[i-1]]|byteClasses[v[i]] == pair {
			count++
		}
	}
	return count
}

func isHexadecimal(v string) bool {
	return v != "" && strings.Trim(v, "0123456789abcdefABCDEF") == ""
}

// isOpaque reports whether v could be a token of at least n bytes, and is not
// a slug such as "release-2024".
func isOpaque(v string, n int) bool {
	if len(v) < n || isTechnicalTerm(v) {
		return false
	}
	if strings.ContainsAny(v, `()[]{}|\`) { // usually an expression or a regular expression
		return isRandom(v) && !strings.ContainsAny(v, `|\`)
	}
	for part := range strings.FieldsFuncSeq(v, func(r rune) bool { return strings.ContainsRune("-_./:,=@", r) }) {
		if len(part) >= 6 && hasMixedClasses(part) && !isCamelCase(part) || len(part) >= 20 && !isCamelCase(part) ||
			len(part) >= 10 && digit.matchesAll(part) {
			return true
		}
	}
	return isRandom(v)
}

// isCamelCase reports whether v is a camel-case identifier: few digits, few case transitions, and at least 25% vowels.
func isCamelCase(v string) bool {
	if !alnum.matchesAll(v) || !letter.contains(v[0]) || !upperCase.occursIn(v[1:]) {
		return false
	}
	vowels, caseTransitions := countVowels(v), countTransitions(v, letter)
	return digit.count(v) <= 2 && caseTransitions >= 2 && caseTransitions*100 <= len(v)*45 && vowels*4 >= len(v) && !isRandom(v)
}
