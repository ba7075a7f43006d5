package redact

import "strings"

// redactGroupedCode redacts a code of equally long groups at index i, such as a licence key, a TOTP
// secret or an app password, and reports whether it did. keyword is the name before it.
func (t *scanner) redactGroupedCode(keyword span, i int) bool {
	const minGroupCount, minGroupLength, maxGroupLength = 4, 4, 6
	groupLength := t.skipClass(i, alnum) - i
	separator := t.byteAt(i + groupLength)
	if groupLength < minGroupLength || groupLength > maxGroupLength || !isByteIn(separator, " -") {
		return false
	}
	end, groupCount, isGenerated := i, 0, t.wordBefore(keyword) == "app"
	for start := i; t.skipClass(start, alnum)-start == groupLength; start = end + 1 {
		group := t.raw[start : start+groupLength]
		if isCommonWord(group) || isTechnicalTerm(group) && separator == ' ' && !upperCase.occursIn(group) {
			break
		}
		end, groupCount = start+groupLength, groupCount+1
		isGenerated = isGenerated || letter.occursIn(group) && (digit.occursIn(group) || countVowels(group) == 0)
		if t.byteAt(end) != separator {
			break
		}
	}
	code := t.raw[i:end]
	if groupCount < minGroupCount || !isGenerated || upperCase.occursIn(code) && lowerCase.occursIn(code) {
		return false
	}
	t.redactSpan(span{i, end})
	return true
}

// redactNumericCode redacts the digits of a one-time code or a PIN that directly follow index i.
func (t *scanner) redactNumericCode(i int) {
	const minLength, maxLength = 6, 8
	start := t.skipClass(i, blank)
	if code := (span{start, t.skipClass(start, nameChar)}); digit.matchesAll(t.slice(code)) && minLength <= code.len() && code.len() <= maxLength {
		t.redactSpan(code)
	}
}

// redactApplicationID redacts an "appid" of 32 hexadecimal digits, which is an API key. Public IDs have other formats.
func (t *scanner) redactApplicationID(keyword span) {
	const keyLength = 32
	start := keyword.end
	for isByteIn(t.byteAt(start), ` :="'`) && start-keyword.end < len(`": "`) {
		start++
	}
	if key := (span{start, t.skipClass(start, nameChar)}); key.len() == keyLength && isHexadecimal(t.slice(key)) {
		t.redactSpan(key)
	}
}

// redactReplacementValue handles "the new one is X" in a line that names a secret. pronoun is the word "one".
func (t *scanner) redactReplacementValue(pronoun span) {
	if !isListed(t.wordBefore(pronoun), "new old current correct right") {
		return
	}
	copula := t.parseSentenceWord(t.skipClass(pronoun.end, blank))
	line, _ := t.lineAt(pronoun.start)
	text := t.lowerSlice(line)
	if !isListed(t.lowerSlice(copula.span), copulas) || hasIdentifierLabel(text) || !matchesAny(strings.Contains, text, "key token secret passw") {
		return
	}
	if v := t.parseSentenceWord(t.skipClass(copula.next, blank)); !isHashOrID(t.slice(v.span)) && t.isStandaloneSecret(v.span, nameAmbiguous) {
		t.redactSpan(v.span)
	}
}

// redactFilePassword handles "the archive is protected with X".
func (t *scanner) redactFilePassword(verb span) {
	preposition := t.parseSentenceWord(t.skipClass(verb.end, blank))
	if !isListed(t.lowerSlice(preposition.span), "with by using") ||
		!matchesAny(strings.Contains, t.lowerBefore(verb.start, 48), "zip archive pdf 7z .rar keystore p12 pfx spreadsheet xlsx") {
		return
	}
	if v := t.parseSentenceWord(t.skipClass(preposition.next, blank)); t.isStandaloneSecret(v.span, namePassword) {
		t.redactSpan(v.span)
	}
}

// isGeneratedString reports whether s, which has no whitespace, is the output of a generator that uses
// only letters of one case, or many symbols. isRandom detects neither.
func isGeneratedString(s string, isQuoted bool) bool {
	const minLength, minSymbolCount = 16, 3
	if len(s) < minLength {
		return false
	}
	if upperCase.matchesAll(s) || lowerCase.matchesAll(s) {
		return countVowels(s)*4 < len(s)
	}
	return isQuoted && passwordSymbol.count(s) >= minSymbolCount && upperCase.occursIn(s) && lowerCase.occursIn(s) && digit.occursIn(s) &&
		!strings.ContainsAny(s, `\/`) && !matchesAny(strings.Contains, s, "a-z 0-9 %2 %3")
}

func countVowels(s string) (count int) {
	for i := range len(s) {
		if isByteIn(s[i], "aeiouyAEIOUY") {
			count++
		}
	}
	return count
}
