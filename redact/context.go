package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxLineScan is how many bytes a rule reads to find either end of a line.
const maxLineScan = 512

// lineAt returns the line that contains index i, without its line break. ok is false if an end is more than maxLineScan bytes away.
func (t *scanner) lineAt(i int) (line span, ok bool) {
	before, after := t.lowerBefore(i, maxLineScan), t.lower[i:min(len(t.raw), i+maxLineScan)]
	line.start = i - len(before) + strings.LastIndexByte(before, '\n') + 1
	length := strings.IndexByte(after, '\n')
	if length < 0 {
		length = len(after)
	}
	line.end = i + len(strings.TrimSuffix(after[:length], "\r"))
	return line, i-line.start < maxLineScan && length < maxLineScan
}

// nextLine returns the line after the one that contains index i. ok is false at the end of the text.
func (t *scanner) nextLine(i int) (line span, ok bool) {
	start := t.indexAnyFrom(i, "\n") + 1
	if start >= len(t.raw) {
		return span{}, false
	}
	end := t.indexAnyFrom(start, "\n")
	return span{start, max(start, t.skipClassBackward(end, newline))}, true
}

// trimSpan returns s without the leading and trailing characters that are in cutset.
func (t *scanner) trimSpan(s span, cutset string) span {
	s.start = s.end - len(strings.TrimLeft(t.slice(s), cutset))
	s.end = s.start + len(strings.TrimRight(t.slice(s), cutset))
	return s
}

// containsTerm reports whether the text contains a lower-case term. It searches once per term.
func (t *scanner) containsTerm(term string) bool {
	found, cached := t.termCache[term]
	if !cached {
		if t.termCache == nil {
			t.termCache = map[string]bool{}
		}
		found = strings.Contains(t.lower, term)
		t.termCache[term] = found
	}
	return found
}

// redactNearKeyword redacts the values that prose relates to keyword: later in the sentence, on a later line, or before it.
func (t *scanner) redactNearKeyword(keyword span, n nameKind) {
	t.redactInSentence(keyword, n)
	if n > nameWeak || t.isKeyNoun(keyword) || t.hasPrefixAt(keyword.start, "cred") || t.hasPrefixAt(keyword.start, "secrets") ||
		t.hasPrefixAt(keyword.start, "passwords") {
		t.redactFollowingLines(keyword, n)
		t.redactPrecedingValue(keyword, n)
	}
}

// isKeyNoun reports whether keyword is "key" or "keys", and the word before it does not make it the key of a record.
func (t *scanner) isKeyNoun(keyword span) bool {
	return isListed(t.lowerSlice(keyword), "key keys") &&
		!isListed(t.wordBefore(keyword), "primary unique composite lookup hash gpg pgp host s3 redis")
}

// hasIdentifierLabel reports whether s has a word such as "commit", which explains a random value nearby.
func hasIdentifierLabel(s string) bool {
	for _, verb := range [...]string{"not commit", "n't commit", "never commit"} {
		s = strings.ReplaceAll(s, verb, "")
	}
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return r >= utf8.RuneSelf || !alnum.contains(byte(r)) }) {
		if isListed(word, hashLabels) {
			return true
		}
	}
	return matchesAny(strings.Contains, s, unspacedHashLabels)
}

// isStandaloneSecret reports whether s looks secret enough for a name that no syntax binds it to.
func (t *scanner) isStandaloneSecret(s span, n nameKind) bool {
	v := t.slice(s)
	if !visible.matchesAll(v) || strings.HasSuffix(v, ",") || strings.HasPrefix(v, "**") || !isLiteral(v) || isExpression(v) ||
		isAddress(v) || t.isOptionList(s) || strings.Contains(v, Mark) {
		return false
	}
	isUUID := len(v) == 36 && strings.Count(v, "-") == 4
	if len(v) >= 16 && (nameChar | base64Symbol | dot).matchesAll(v) && isRandom(v) &&
		(!strings.Contains(v, "/") || !dash.occursIn(v) && upperCase.occursIn(v)) {
		return n >= nameToken || !isUUID && measureLongestRun(v, base64Char) >= 16 || isUUID && n == nameAmbiguous
	}
	return n == namePassword && isMixedPassword(v) ||
		n >= nameAmbiguous && isPasswordLike(v) && upperCase.occursIn(v) && len(v) >= 8 && !strings.Contains(v, "%2")
}

// isMixedPassword reports whether v looks like a password, which here may have dashes between its parts.
func isMixedPassword(v string) bool {
	hasInnerDigits := countTransitions(v, digit|lowerCase) >= 4 // digits in place of letters
	return isPasswordLike(v) || len(v) >= 8 && hasMixedClasses(v) && upperCase.occursIn(v) && lowerCase.occursIn(v) && digit.occursIn(v) &&
		(!isCamelCase(v) || hasInnerDigits) && !isExpression(v) &&
		!strings.ContainsAny(v, `/:=()[]{}<>\|`)
}

// redactFollowingLines redacts values that are alone on the lines after keyword: "here is the key\nX".
func (t *scanner) redactFollowingLines(keyword span, n nameKind) {
	const maxSkippedLines = 4
	maxLabelBytes := 120
	if isListed(t.wordBefore(keyword), "the my our") {
		maxLabelBytes *= 2
	}
	rest := t.lower[keyword.end:min(len(t.raw), keyword.end+maxLabelBytes)]
	rest, _, found := strings.Cut(rest, "\n")
	if !found || hasIdentifierLabel(rest) || strings.Contains(rest, lowerMark) && !strings.HasSuffix(strings.TrimSpace(rest), ":") {
		return
	}
	// After `password: |` and `"password":`, the next line is the value whatever it looks like.
	operator := strings.Join(strings.Fields(rest), "")
	isBlockScalar, isAssignment := isListed(operator, ":| :|- :> :>-"), isListed(operator, `": ': = =(`)
	if t.hasPrefixAt(keyword.start, "cred") || t.hasPrefixAt(keyword.start, "passwords") {
		n = namePassword
	}
	if operator == ":" && n != nameWeak || operator == ":" && t.hasPrefixAt(keyword.start, "secrets") {
		t.redactNestedValues(keyword, max(n, nameAmbiguous))
	}
	isBareLabel := n == namePassword && isListed(operator, ": ： is is: は 는 은 是") &&
		!matchesAny(strings.HasSuffix, t.lowerBefore(keyword.start, 5), ". _")
	pointsDown := matchesAny(strings.Contains, rest, "below next follow ↓ 아래 다음 以下 下記 如下 下面")
	line := span{keyword.end, keyword.end}
	for skipped := 0; skipped <= maxSkippedLines; {
		if line, found = t.nextLine(line.end); !found {
			return
		}
		s := t.trimListItem(line)
		switch v := t.slice(s); {
		case v == "" || strings.HasPrefix(strings.TrimSpace(t.slice(line)), "```") && letter.matchesAll(v):
			skipped++
		case (isBlockScalar || isAssignment && quote.contains(t.byteAt(s.start-1)) && !quote.occursIn(v)) && n > nameWeak &&
			!space.occursIn(v):
			t.redactLiteral(s)
			return
		case t.isStandaloneSecret(s, n), n == namePassword && len(rest) <= len("は:\r") && digit.matchesAll(v) && len(v) >= 6:
			t.redactSpan(s)
		case v == Mark:
		case isBareLabel && skipped == 0 && s.start == line.start && lowerCase.matchesAll(v) && len(v) >= 8 &&
			t.redactIfSecret(newBareValue(s.start, s.end), n, bindingLabelled):
			return
		case space.occursIn(v):
			t.redactFirstWord(s, n, pointsDown)
			return
		case n == namePassword: // a user name or a host
			if separator := strings.LastIndexAny(v, ":/"); separator > 0 && !isURL(v) && isPasswordLike(v[separator+1:]) &&
				upperCase.occursIn(v[separator+1:]) {
				t.redactSpan(span{s.start + separator + 1, s.end})
			}
			skipped += 2
		default:
			return
		}
	}
}

// redactFirstWord redacts the first word of line if it is a random secret. pointsDown is whether the label refers to the lines below it.
func (t *scanner) redactFirstWord(line span, n nameKind, pointsDown bool) {
	// A hash with text after it is more often a line of a log.
	first := span{line.start, t.skipClass(line.start, visible)}
	if isRandom(t.slice(first)) && t.isStandaloneSecret(first, n) &&
		(pointsDown || !isHashOrID(t.slice(first)) && t.hasPrefixAt(first.end, " (")) {
		t.redactSpan(first)
	}
}

// redactNestedValues redacts the secrets in the mapping that is indented under keyword: "tokens:\n  prod: X".
func (t *scanner) redactNestedValues(keyword span, n nameKind) {
	header, _ := t.lineAt(keyword.start)
	headerIndent := t.skipClass(header.start, blank) - header.start
	for line, ok := t.nextLine(keyword.end); ok; line, ok = t.nextLine(line.end) {
		entry := t.trimListItem(line)
		key, _, found := strings.Cut(t.lowerSlice(entry), ": ")
		if !found || entry.start-line.start <= headerIndent {
			return
		}
		s := t.trimSpan(span{entry.start + len(key) + 1, entry.end}, ` "'`)
		isPublic := hasIdentifierLabel(key) || matchesAny(strings.HasSuffix, key, "id name user host type provider issuer audience example")
		if !isPublic && t.isStandaloneSecret(s, n) {
			t.redactSpan(s)
		}
	}
}

// trimListItem returns line without indentation, a list or quotation marker, and enclosing quotes.
func (t *scanner) trimListItem(line span) span {
	s := t.trimSpan(line, " \t　")
	if isByteIn(t.byteAt(s.end-1), ",;") && s.len() > 1 && quote.contains(t.byteAt(s.end-2)) {
		s.end--
	}
	if marker, _, found := strings.Cut(t.slice(s), " "); found &&
		(isListed(marker, "- * > • → =>") || len(marker) <= 3 && digit.matchesAll(strings.TrimRight(marker, ".)"))) {
		s.start += len(marker)
	}
	return t.trimSpan(s, " \t`\"'「」“”")
}

// redactPrecedingValue redacts a value that keyword labels afterwards: "X <- the password", "X\nthat is my key", "Xがパスワードです".
func (t *scanner) redactPrecedingValue(keyword span, n nameKind) {
	const maxGapBytes, maxGapWords = 64, 7
	// "this token" refers to the previous line even in the middle of a sentence.
	determiner := strings.TrimSuffix(strings.TrimSuffix(t.lowerBefore(keyword.start, 16), "api "), " ")
	isDemonstrative := matchesAny(strings.HasSuffix, determiner, "this above この 这个 這個")
	if !isDemonstrative && !t.endsLabel(keyword) {
		return
	}
	end := keyword.start
	for range maxGapWords {
		for end > 0 && keyword.start-end <= maxGapBytes && !(alnum | passwordSymbol).contains(t.byteAt(end-1)) && t.byteAt(end-1) != '=' {
			end--
		}
		if end == 0 || keyword.start-end > maxGapBytes {
			return
		}
		s := span{t.skipClassBackward(end, nameChar|dot|base64Symbol|passwordSymbol), end}
		if s.len() >= 6 && t.isStandaloneSecret(s, n) {
			gap := t.lower[end:keyword.start]
			isPreviousLine := newline.contains(t.byteAt(end)) && (s.start == 0 || t.byteAt(s.start-1) == '\n') && !isHashOrID(t.slice(s))
			isLinked := isDemonstrative && isPreviousLine || t.endsLabel(keyword) && linksBackward(gap, isHashOrID(t.slice(s)))
			if isLinked && !hasIdentifierLabel(t.lowerBefore(s.start, 24)) && !isByteIn(t.byteAt(s.start-1), ":{[\\") {
				t.redactSpan(s)
			}
			return
		}
		end = s.start
	}
}

// endsLabel reports whether keyword is the last noun of its phrase, unlike in "the password hash" or "password: x".
func (t *scanner) endsLabel(keyword span) bool {
	start := t.skipClass(keyword.end, blank)
	if first, _ := utf8.DecodeRuneInString(t.slice(keyword)); isUnspacedScript(first) && t.hasPrefixAt(start, "니") {
		return true
	}
	return t.endsClause(keyword.end) && !isByteIn(t.byteAt(keyword.end), "-/[") ||
		isListed(t.lower[start:t.findWordEnd(start)], "of i we you they from in that")
}

// linksBackward reports whether gap, the lower-case text between a value and a keyword, says that the keyword names the value.
// A value that may be a hash needs more than "for".
func linksBackward(gap string, mayBeHash bool) bool {
	if strings.Contains(gap, lowerMark) || hasIdentifierLabel(gap) {
		return false
	}
	words := strings.Fields(strings.NewReplacer("'s ", " is ", "’s ", " is ", "(", " ( ").Replace(gap))
	if slices.ContainsFunc(words, func(word string) bool { return isListed(word, "not no missing without") }) {
		return false
	}
	if link := slices.IndexFunc(words, func(word string) bool {
		return isListed(word, "is was as same thats ist est es") || word == "for" && !mayBeHash
	}); link >= 0 {
		isPronoun := func(word string) bool {
			return !letter.occursIn(word) || isListed(word, "that this it which above the one here and")
		}
		return len(words)-link <= 5 && !slices.ContainsFunc(words[:link], func(word string) bool { return !isPronoun(word) })
	}
	opening := strings.TrimLeft(gap, " \t\r\n`\"'」”,，。)];")
	isSameLine := !strings.Contains(gap, "\n") && !strings.HasPrefix(gap, "(") // and no call
	return len(words) <= 5 && (matchesAny(strings.HasPrefix, opening, "<- ← ⬅ ^ ↑ 👆 👈") ||
		isSameLine && !mayBeHash && strings.HasPrefix(opening, "- ") ||
		isSameLine && matchesAny(strings.HasPrefix, opening, "( （ # // -- — が を 가 이 를 을 是 就是 作为 当") ||
		matchesAny(strings.HasPrefix, opening, "이게 이거 이건 이것 위 これ 上記 上の 这是 这个是 这就是 上面 以上是 這是"))
}

// redactUnlabelledPassword redacts a word with letters, digits and a symbol, in a line about logging in. symbol is part of the word.
func (t *scanner) redactUnlabelledPassword(symbol span) {
	const minLength, maxLength, minLetterRun = 8, 32, 3
	if !alnum.contains(t.byteAt(symbol.start - 1)) {
		return
	}
	s := span{t.skipClassBackward(symbol.start, nameChar), t.skipClass(symbol.start, nameChar|passwordSymbol)}
	v := t.slice(s)
	isWholeWord := !visible.contains(t.byteAt(s.start-1)) &&
		(!visible.contains(t.byteAt(s.end)) || isByteIn(t.byteAt(s.end), ".,") && !visible.contains(t.byteAt(s.end+1)))
	// Without a capital, "@" and "#" are more often part of a host, a version or an issue, and "$" starts a variable.
	hasCapital := upperCase.contains(v[0]) && lowerCase.occursIn(v)
	isExclamation := strings.Contains(strings.TrimSuffix(v, "!"), "!") || strings.HasSuffix(v, "!") && hasCapital && digit.count(v) > 2
	if !isWholeWord || len(v) < minLength || len(v) > maxLength || !isPasswordLike(v) || measureLongestRun(v, lowerCase) < minLetterRun ||
		!isExclamation && (!hasCapital || t.slice(symbol) == "!") {
		return
	}
	if line, _ := t.lineAt(s.start); matchesAny(strings.Contains, strings.ReplaceAll(t.lowerSlice(line), " in", "in"), loginTerms) {
		t.redactSpan(s)
	}
}

// redactBackupCodes redacts the list after "backup codes" or "recovery codes".
func (t *scanner) redactBackupCodes(keyword span) {
	if isListed(t.wordBefore(keyword), "backup recovery scratch") {
		t.redactCodeList(keyword.end)
	}
}

// redactCodeList redacts the one-time codes that start the list after the next colon or line break from index i.
func (t *scanner) redactCodeList(i int) {
	const maxLabelBytes, minLength = 48, 8
	offset := strings.IndexAny(t.raw[i:min(len(t.raw), i+maxLabelBytes)], ":\n")
	if offset < 0 {
		return
	}
	for i += offset + 1; ; {
		start := t.skipClass(i, space|quote|dash)
		s := span{start, t.skipClass(start, nameChar)}
		switch v := t.slice(s); {
		case t.hasPrefixAt(start, lowerMark):
			s.end += len(Mark)
		case isByteIn(t.byteAt(start), ",*"):
			s.end++
		case digit.matchesAll(v) && len(v) <= 2 && isByteIn(t.byteAt(s.end), ".)"):
			s.end++
		case len(v) >= minLength && digit.occursIn(v) && !dot.contains(t.byteAt(s.end)):
			t.redactSpan(s)
		default:
			return
		}
		i = s.end
	}
}
