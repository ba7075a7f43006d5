package redact

import "strings"

// redactAuthScheme handles "Bearer x" and "Basic x" in any context.
func (t *scanner) redactAuthScheme(word span) {
	s := t.parseValue(t.skipClass(word.end, blank)).span
	if v := t.slice(s); s.start > word.end && (isOpaque(v, 8) && t.hasPrefixAt(word.start, "bearer") || isEncodedCredentials(v)) {
		t.redactLiteral(s)
	}
}

// redactAuthorization handles the Authorization header.
func (t *scanner) redactAuthorization(word span) {
	i := t.skipClass(t.findQuoteEnd(word.end), blank)
	if t.byteAt(i) == ']' {
		i = t.skipClass(i+1, blank)
	}
	end := t.findOperatorEnd(i)
	if t.byteAt(i) == ',' || t.findQuoteEnd(i) > i {
		end = i + 1
	}
	if end == i {
		return
	}
	i = t.findQuoteEnd(t.skipEscapedBlank(end))
	scheme := span{i, t.skipClass(i, nameChar)}
	known := isListed(t.lowerSlice(scheme),
		"bearer basic token bot apikey api-key key oauth jwt negotiate ntlm ssws splunk client-id sharedkey geniekey")
	if next := t.skipEscapedBlank(scheme.end); next > scheme.end && (known || !isOpaque(t.slice(scheme), 8)) {
		i = next
	} else if known {
		return
	}
	if t.byteAt(i) == '<' { // a placeholder, which may have spaces
		return
	}
	s := span{i, t.findBareValueEnd(i)}
	v := strings.TrimRight(t.slice(s), ".")
	if t.isOptionList(s) && !isEncodedCredentials(v) {
		t.redactParameters(i, "response signature oauth_signature")
	} else if isOpaque(v, 8) || known && !isCommonWord(v) && !t.isSecretVariableName(s) && !isListed(strings.ToLower(v), "token jwt key") &&
		!isExpression(v) {
		t.redactLiteral(s)
	}
}

func (t *scanner) skipEscapedBlank(i int) int {
	for t.hasPrefixAt(i, `\ `) || t.hasPrefixAt(i, `\\ `) {
		i++
	}
	return t.skipClass(i, blank)
}

// redactCookies redacts the values of a Cookie header.
func (t *scanner) redactCookies(word span) {
	i := t.skipClass(t.findQuoteEnd(word.end), blank)
	if end := t.findOperatorEnd(i); end > i || t.byteAt(word.start) == '-' {
		t.redactParameters(t.findQuoteEnd(t.skipClass(end, blank)), "")
	}
}

// redactSessionCookie redacts a framework's session cookie outside a header: _gitlab_session=x.
// A value of five or more parts is a UUID or a Windows security identifier, and is kept.
func (t *scanner) redactSessionCookie(word span) {
	if t.byteAt(word.end) != '=' || !matchesAny(strings.HasSuffix, t.lowerSlice(word), "session sess sessid sid") ||
		t.byteAt(word.start) == '-' {
		return
	}
	v := t.parseValue(word.end + 1)
	if s, _, _ := strings.Cut(t.slice(v.span), ";"); isOpaque(s, 16) && !isExpression(s) && strings.Count(s, "-") < 4 {
		t.redactLiteral(span{v.start, v.start + len(s)})
	}
}

// redactParameters redacts the values of names in the name=value list at index i.
// If names is empty, it redacts every value that is not a cookie attribute.
func (t *scanner) redactParameters(i int, names string) {
	for {
		equals := t.skipClass(i, nameChar|dot)
		if equals == i || t.byteAt(equals) != '=' {
			return
		}
		setting := t.lower[i:equals]
		v := t.parseValue(equals + 1)
		if semicolon := strings.IndexByte(t.slice(v.span), ';'); semicolon >= 0 && !v.quoted {
			v.end = v.start + semicolon
			v.next = v.end
		}
		if isListed(setting, names) || names == "" && !isListed(setting, "path domain expires max-age samesite theme lang locale") {
			t.redactLiteral(v.span)
		}
		if !isByteIn(t.byteAt(v.next), ";,") {
			return
		}
		i = t.skipClass(v.next+1, blank)
	}
}
