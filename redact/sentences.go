package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// redactInProse handles the sentence around word, unless word is part of a path or a test result.
func (t *scanner) redactInProse(word span, n nameKind) bool {
	inPath := t.byteAt(word.start-1) == '/' || t.byteAt(word.end) == '/' ||
		t.byteAt(word.end) == '.' && letter.contains(t.byteAt(word.end+1))
	if inPath || t.slice(word) == "PASS" {
		return true
	}
	if isListed(t.lowerSlice(word), "pass pwd") && t.followsUserName(word) {
		n = namePassword
	}
	t.redactNearKeyword(word, n)
	t.redactValueBeforeCopula(word, n)
	return true
}

// redactForeignKeyword applies the rules for tables and prose to a keyword in another language than English.
func (t *scanner) redactForeignKeyword(keyword span, n nameKind) {
	if matchesAny(strings.HasSuffix, strings.TrimSuffix(t.lowerBefore(keyword.start, 24), " "), unspacedKeyQualifiers) &&
		isListed(t.slice(keyword), "키 キー") {
		n = nameWeak
	} else if findListedPrefix(t.raw[keyword.end:], unspacedFieldSuffixes) != "" {
		n = nameWeak
	}
	t.redactTable(keyword, n)
	t.redactNearKeyword(keyword, n)
}

// redactInSentence redacts the secret that follows keyword in its sentence.
func (t *scanner) redactInSentence(keyword span, n nameKind) {
	const maxWords = 12
	binding, previous := t.initialBinding(keyword, n), ""
	for i, words := keyword.end, 0; words < maxWords && i < len(t.raw); words++ {
		start := t.skipClass(i, space)
		if newline.occursIn(t.raw[i:start]) {
			if binding < bindingLabelled || words == 0 {
				return
			}
			binding, words = bindingAdjacent, max(words, maxWords-2)
		}
		if binding >= bindingAdjacent && t.redactGroupedCode(keyword, start) {
			return
		}
		v := t.parseSentenceWord(start)
		s := t.lowerSlice(v.span)
		switch next := t.bindingAfter(keyword, v, previous == ""); {
		case strings.HasPrefix(t.slice(v.span), Mark):
			if n != namePassword || !matchesAny(strings.HasPrefix, t.lower[t.skipClass(v.next, blank):], "to or") {
				return
			}
			binding = bindingDistant // "from x to y"
		case next != bindingDistant:
			binding = max(binding, next)
		case t.endsSentence(v) && n == namePassword:
			return
		case !(alnum | nonASCII).occursIn(s), binding >= bindingLabelled && isListed(s, fillerWords):
		case (n == namePassword && binding >= bindingLabelled || !isListed(previous, identifierLabels)) &&
			t.isCandidateValue(keyword, v, n, binding) && t.redactIfSecret(t.extendToPassphrase(v, n, binding), n, binding):
			return
		default:
			binding, previous = bindingDistant, s
		}
		i = max(v.next, start+1)
	}
}

// initialBinding returns the binding strength between keyword and the next word.
func (t *scanner) initialBinding(keyword span, n nameKind) bindingStrength {
	first, _ := utf8.DecodeRuneInString(t.slice(keyword))
	switch {
	case n == namePassword && (isUnspacedScript(first) ||
		isListed(t.wordBefore(keyword), "with using use") && t.hasPrefixAt(keyword.start, "pass")),
		n == namePassword && t.followsUserName(keyword),
		n == namePassword && t.findQuoteEnd(keyword.end+1) > keyword.end+1 && t.byteAt(keyword.end+1) != '`':
		return bindingLabelled
	case t.lowerSlice(keyword) == "pass" && n == nameAmbiguous, t.byteAt(keyword.end) == '"': // the verb, or a word that is searched for
		return bindingDistant
	}
	return bindingAdjacent
}

// followsUserName reports whether a user name directly precedes keyword.
func (t *scanner) followsUserName(keyword span) bool {
	words := strings.Fields(t.lowerBefore(keyword.start, 48))
	if last := len(words) - 1; last >= 0 && words[last] == "and" {
		words = words[:last]
	}
	n := len(words)
	return n >= 2 && isListed(strings.TrimSuffix(words[n-2], ":"), "user username login") &&
		alnum.occursIn(words[n-1]) && !isCommonWord(strings.TrimSuffix(words[n-1], ","))
}

// bindingAfter returns the binding strength that v gives to the next word. direct reports that v directly follows keyword.
func (t *scanner) bindingAfter(keyword span, v value, direct bool) bindingStrength {
	s := t.lowerSlice(v.span)
	last, _ := utf8.DecodeLastRuneInString(s)
	switch {
	case v.quoted:
		return bindingDistant
	case direct && isListed(s, strongCopulas):
		return bindingStated
	case isListed(s, "to from zu auf en a para на"): // "change the password to x", not "send the password to Ann"
		words := strings.Fields(t.lower[max(0, keyword.start-40):v.start])
		if !slices.ContainsFunc(words, func(word string) bool { return findListedPrefix(word, changeVerbs) != "" }) {
			return bindingDistant
		}
	case !isListed(s, copulas) && (!isUnspacedScript(last) || !matchesAny(strings.HasSuffix, s, particles)):
		return bindingDistant
	}
	if direct || !t.isNounModifier(keyword) {
		return bindingLabelled
	}
	return bindingAdjacent
}

// isNounModifier distinguishes "the password field is x" from "the password for staging is x".
func (t *scanner) isNounModifier(keyword span) bool {
	start := t.skipClass(keyword.end, blank)
	next := t.lower[start:t.skipClass(start, letter)]
	return next != "" && t.classifyName(keyword) != nameOrdinary && !isListed(next, functionWords)
}

func (t *scanner) endsSentence(v value) bool {
	return t.slice(v.span) == "。" || v.len() == 1 && isByteIn(t.byteAt(v.start), ".!?;") && !visible.contains(t.byteAt(v.end))
}

// isCandidateValue reports whether v can be the secret, and is not code, an option, an address or a hash.
func (t *scanner) isCandidateValue(keyword span, v value, n nameKind, binding bindingStrength) bool {
	s := t.slice(v.span)
	first, _ := utf8.DecodeRuneInString(s)
	inQuotes := v.quoted && t.byteAt(v.next-1) != '`'
	switch {
	case inQuotes:
		return binding >= bindingLabelled || !isUnspacedScript(first) && (n > nameWeak || binding > bindingDistant)
	case n == namePassword && binding == bindingStated && !v.quoted:
		return !isUnspacedScript(first) && !strings.Contains(s, "(")
	case isUnspacedScript(first), space.occursIn(s), isExpression(s), t.isOptionList(v.span), strings.HasPrefix(s, "--"), isAddress(s) &&
		!isOpaque(s, 64):
		return false
	case strings.ContainsAny(s, "/|") && !isRandom(s) &&
		(binding < bindingLabelled || !hasMixedClasses(s) || !upperCase.occursIn(s) && !passwordSymbol.occursIn(s)):
		return false
	case binding == bindingDistant && n == nameWeak:
		return t.isKeyNoun(keyword) && !isHashOrID(s) && len(s) >= 24 && alnum.matchesAll(s) && !hasIdentifierLabel(t.lower[keyword.end:v.start])
	case binding == bindingDistant:
		return !isHashOrID(s) && (isRandom(s) || t.endsClause(v.next) && isPasswordLike(s))
	}
	// `token: Token,` and `apiKey = myKey;` are code.
	isIdentifier := isCamelCase(s) || strings.Contains(s, "_") || t.lowerSlice(v.span) == t.lowerSlice(keyword)
	return hasMixedClasses(s) || !isIdentifier || !isByteIn(t.byteAt(v.next), ",;)}`") && t.classifyName(v.span) == nameOrdinary
}

// parseSentenceWord returns the token at index i: a word without trailing punctuation, a quoted
// string, a run of an unspaced script, or one symbol.
func (t *scanner) parseSentenceWord(i int) value {
	r, size := utf8.DecodeRuneInString(t.raw[i:])
	switch {
	case t.hasPrefixAt(i, "```"):
		return value{span{i, i}, false, t.skipClass(i+3, lowerCase)}
	case t.hasPrefixAt(i, "'s "), t.hasPrefixAt(i, "->"), t.hasPrefixAt(i, "=>"), t.hasPrefixAt(i, ":="), t.hasPrefixAt(i, "**"):
		return newBareValue(i, i+2)
	case t.findQuoteEnd(i) > i:
		return t.parseValue(i)
	case isUnspacedScript(r) && unicode.IsLetter(r):
		rest := strings.TrimLeftFunc(t.raw[i:], func(r rune) bool { return isUnspacedScript(r) && (unicode.IsLetter(r) || unicode.IsMark(r)) })
		t.bytesRead += len(t.raw) - len(rest) - i
		return newBareValue(i, len(t.raw)-len(rest))
	case isUnspacedScript(r), isByteIn(t.byteAt(i), ":=,;.?()|>"):
		return newBareValue(i, i+size)
	}
	word := strings.TrimRight(t.raw[i:t.findBareValueEnd(i)], ".,:?")
	return newBareValue(i, i+len(strings.TrimRight(strings.TrimSuffix(word, "**"), ".,:?")))
}

// endsClause reports whether the clause ends at index i.
func (t *scanner) endsClause(i int) bool {
	start := t.skipClass(i, blank)
	r, _ := utf8.DecodeRuneInString(t.raw[start:])
	switch {
	case !unicode.IsLetter(r) && !unicode.IsDigit(r), t.hasPrefixAt(start, "2>"):
		return !isByteIn(t.byteAt(start), ":=?") && t.byteAt(i) != '('
	case isUnspacedScript(r):
		return matchesAny(strings.HasPrefix, t.raw[start:], unspacedEndings)
	}
	return isListed(t.lower[start:t.findWordEnd(start)], clauseOpeners)
}

// extendToPassphrase extends v over the following words if they are not a sentence: "correct horse battery staple".
func (t *scanner) extendToPassphrase(v value, n nameKind, binding bindingStrength) value {
	if v.quoted || n != namePassword || binding != bindingStated || !letter.matchesAll(t.slice(v.span)) ||
		isListed(t.lowerSlice(v.span), functionWords) {
		return v
	}
	end, words := v.end, 1
	for ; t.byteAt(end) == ' ' && alnum.contains(t.byteAt(end+1)) && !t.endsClause(end); words++ {
		next := t.skipClass(end+1, nameChar)
		if isListed(t.lower[end+1:next], functionWords) {
			return v
		}
		end = next
	}
	if words < 3 || !t.endsClause(end) {
		return v
	}
	return newBareValue(v.start, end)
}

// redactValueBeforeCopula scans backward from keyword, as in "use x as the password".
func (t *scanner) redactValueBeforeCopula(keyword span, n nameKind) {
	const maxWords, maxQuotedBytes = 4, 64
	end := t.skipClassBackward(keyword.start, blank)
	for range maxWords {
		start := t.skipClassBackward(end, letter)
		if start == end || t.byteAt(start-1) != ' ' {
			return
		}
		word := t.lower[start:end]
		end = start - 1
		if word == "as" || word == "is" || word == "for" && n == namePassword {
			if open := strings.LastIndexByte(t.lowerBefore(max(0, end-1), maxQuotedBytes), '"'); t.byteAt(end-1) == '"' && open >= 0 &&
				n == namePassword &&
				word != "for" && t.endsLabel(keyword) {
				t.redactIfSecret(value{span{max(0, end-1-maxQuotedBytes) + open + 1, end - 1}, true, end}, n, bindingLabelled)
			}
			stop := t.skipClassBackward(end, quote)
			s := span{t.skipClassBackward(stop, visible), stop}
			if v := t.slice(s); n == namePassword && isPasswordLike(v) || (nameChar|base64Symbol).matchesAll(v) && isRandom(v) && word != "for" {
				t.redactLiteral(s)
			}
			return
		}
	}
}

// visitUnspacedKeyword runs the rules for a keyword of an unspaced script at index i, and returns the next index to scan.
func (t *scanner) visitUnspacedKeyword(i int) int {
	r, size := utf8.DecodeRuneInString(t.raw[i:])
	if !unicode.IsLetter(r) {
		return i + size
	}
	if keyword := findListedPrefix(t.raw[i:], unspacedPasswords); keyword != "" {
		t.redactForeignKeyword(span{i, i + len(keyword)}, namePassword)
		t.redactUnspacedPassword(i + len(keyword))
		return i + len(keyword)
	}
	if keyword := findListedPrefix(t.raw[i:], unspacedBackupCodes); keyword != "" {
		t.redactCodeList(i + len(keyword))
	}
	if keyword := findListedPrefix(t.raw[i:], unspacedSeedPhrases); keyword != "" {
		t.redactRecoveryPhrase(span{i, i + len(keyword)})
		return i + len(keyword)
	}
	if keyword := findListedPrefix(t.raw[i:], unspacedSecurityCodes); keyword != "" {
		t.redactSecurityCode(span{i, i + len(keyword)})
		return i + len(keyword)
	}
	if keyword := findListedPrefix(t.raw[i:], unspacedNumericCodes); keyword != "" {
		t.redactNumericCode(i + len(keyword))
	}
	if keyword := findListedPrefix(t.raw[i:], unspacedTokens); keyword != "" {
		t.redactForeignKeyword(span{i, i + len(keyword)}, nameAmbiguous)
		return i + len(keyword)
	}
	if findListedPrefix(t.raw[i:], unspacedLogins) != "" {
		t.redactLoginPair(span{i, i + size})
	}
	return i + size
}
