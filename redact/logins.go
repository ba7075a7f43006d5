package redact

import "strings"

// redactLoginPair handles "log in with admin / x" and "credentials: admin:x".
func (t *scanner) redactLoginPair(keyword span) {
	if t.lowerSlice(keyword) == "log" && !t.hasPrefixAt(keyword.end, " in") || isByteIn(t.byteAt(keyword.end), "/.(") ||
		t.byteAt(keyword.start-1) == '/' {
		return
	}
	i := keyword.end
	for range 8 {
		v := t.parseSentenceWord(t.skipClass(i, blank))
		if v.next <= i || newline.contains(t.byteAt(v.start)) {
			return
		}
		i = v.next
		secret := span{v.end, v.end}
		if s := t.slice(v.span); s == "/" {
			secret = t.parseSentenceWord(t.skipClass(i, blank)).span
		} else if cut := strings.IndexAny(s, ":/"); cut > 0 && (nameChar | dot | passwordSymbol).matchesAll(s[:cut]) {
			secret.start = v.start + cut + 1
		}
		if s := t.slice(secret); isPasswordLike(s) || hasMixedClasses(s) && t.hasPrefixAt(keyword.start, "cred") && isLiteral(s) {
			t.redactLiteral(secret)
			return
		}
	}
}

// redactEmailLogin handles "ann@example.com and x". at is the "@".
func (t *scanner) redactEmailLogin(at span) {
	i := at.start
	end := t.skipClass(i+1, nameChar|dot)
	if !alnum.contains(t.byteAt(i-1)) || !isAddress(t.raw[i:end]) || !letter.contains(t.byteAt(end-1)) {
		return
	}
	v := t.parseSentenceWord(t.skipClass(end, blank))
	tied := isListed(t.lowerSlice(v.span), "/ and with , | - :")
	if tied {
		v = t.parseSentenceWord(t.skipClass(v.next, blank))
	}
	if s := t.slice(v.span); isPasswordLike(s) && (passwordSymbol.occursIn(s) || tied && upperCase.occursIn(s)) && t.endsClause(v.next) {
		t.redactLiteral(v.span)
	}
}
