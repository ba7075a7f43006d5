package redact

import "strings"

// redactAssignment handles name=value, name: "value", 'name' => 'value' and similar syntax.
// An unquoted value after a space is left to redactInProse.
func (t *scanner) redactAssignment(word span, n nameKind) bool {
	afterName := t.findQuoteEnd(word.end)
	if t.byteAt(afterName) == ']' {
		afterName++
	}
	operator := t.skipClass(afterName, blank)
	end := t.findOperatorEnd(operator)
	if end == operator {
		return false
	}
	v := t.parseAssignedValue(word, t.skipClass(end, blank))
	spaced := blank.contains(t.byteAt(end)) && !v.quoted
	switch s := t.slice(v.span); {
	case spaced && t.hasPrefixAt(word.end, "= ") && !hasMixedClasses(s):
		return true // an empty variable, and the command that follows it
	case s == "" || s == "**" || spaced && afterName == word.end && !t.isHeader(word, v):
		return false
	case t.isComputedValue(word, v):
		return true
	}
	n = t.adjustKindForSetting(word, n, v)
	inList := t.byteAt(v.start-2) == '['
	for t.redactIfSecret(v, n, bindingAssigned) && inList && v.quoted && t.byteAt(v.next) == ',' {
		v = t.parseValue(t.skipClass(v.next+1, space))
	}
	return true
}

// adjustKindForSetting returns the kind of a name that configures a program. There, "key" is
// seldom a map key, and "secret" is not used in its ordinary sense.
func (t *scanner) adjustKindForSetting(word span, n nameKind, v value) nameKind {
	s := t.slice(v.span)
	switch isVariable := t.isEnvironmentName(word) && t.byteAt(word.end) == '='; {
	case n == nameWeak && isVariable && !digit.matchesAll(s), n == nameWeak && isOpaque(s, 8) &&
		(isByteIn(t.byteAt(word.start-1), "?&") || t.byteAt(word.start) == '-'):
		return nameAmbiguous
	case n == nameToken && isVariable, n == nameAmbiguous && v.quoted && t.hasPrefixAt(word.end-len("secret"), "secret"):
		return namePassword
	}
	return n
}

// findOperatorEnd returns the end of the assignment or comparison operator at index i, or i if there is none.
func (t *scanner) findOperatorEnd(i int) int {
	for _, operator := range [...]string{"===", "!==", "==", "!=", "=>", ":=", "?=", "<- ", "=", "%3d", "%3a"} {
		if t.hasPrefixAt(i, operator) {
			return i + len(operator)
		}
	}
	if t.byteAt(i) != ':' || t.hasPrefixAt(i, "::") || t.hasPrefixAt(i, "://") {
		return i
	}
	// A type annotation may precede the operator: password: str = "x"
	if end := t.skipClass(t.skipClass(t.skipClass(i+1, blank), letter|passwordSymbol), blank); t.hasPrefixAt(end, "= ") &&
		t.findQuoteEnd(end+2) > end+2 {
		return end + 1
	}
	return i + 1
}

func (t *scanner) parseAssignedValue(word span, i int) value {
	if isByteIn(t.byteAt(i), "[brf@") && quote.contains(t.byteAt(i+1)) {
		i++
	}
	v := t.unwrapCall(t.parseValue(i))
	if v.quoted || t.byteAt(word.start-1) != ';' || i != word.end+1 {
		return v
	}
	// In a connection string, braces quote a value and only a semicolon ends it.
	if end := t.indexAnyFrom(i, "}\n"); t.byteAt(i) == '{' && t.byteAt(end) == '}' && !isReference(t.raw[i:end+1]) {
		return value{span{i + 1, end}, true, end + 1}
	}
	if end := t.indexAnyFrom(v.end, ";\"'=$&|\n"); t.byteAt(end) == ';' && !t.isEnvironmentName(word) {
		return newBareValue(i, end)
	}
	return v
}

// isHeader reports whether word and v make up a whole string, as in -H "X-Token: x".
func (t *scanner) isHeader(word span, v value) bool {
	return dash.occursIn(t.slice(word)) && quote.contains(t.byteAt(word.start-1)) && t.byteAt(v.next) == t.byteAt(word.start-1)
}

// isComputedValue reports whether v is an expression, or a variable as in connect(password=secret).
func (t *scanner) isComputedValue(word span, v value) bool {
	s := t.slice(v.span)
	switch {
	case v.quoted:
		return t.hasPrefixAt(v.start-2, "=`") && space.occursIn(s) || s == "Password"
	case s[0] == '{' || s[0] == '[' && !hasMixedClasses(s):
		return true
	case t.isEnvironmentName(word) && t.byteAt(word.end) == '=' || t.byteAt(word.start) == '-':
		return isExpression(s) && strings.ContainsAny(s, "([") && !hasMixedClasses(s)
	}
	return isExpression(s) || (letter|dash).matchesAll(s) && isByteIn(t.byteAt(v.next), ",)") && t.classifyName(v.span) != nameOrdinary
}

// redactArgumentValue handles a value that only a space separates from its name: `--password x`,
// `ENV TOKEN x`, `aws configure set aws_secret_access_key x`.
func (t *scanner) redactArgumentValue(word span, n nameKind) bool {
	afterName := t.findQuoteEnd(word.end)
	v := t.parseValue(t.skipSeparator(afterName))
	s := t.slice(v.span)
	isFlag := t.byteAt(word.start) == '-' && !alnum.contains(t.byteAt(word.start-1))
	switch {
	case v.start == afterName || !isFlag && !t.isAssignmentTarget(word):
		return false
	case v.quoted:
	case s == "" || isByteIn(s[0], "<>|&#=") || s[0] == '-' && !isPasswordLike(s[1:]) || t.hasPrefixAt(v.start, "2>") || isProseWord(s) ||
		t.isOptionList(v.span):
		return isFlag
	case !isFlag && !hasMixedClasses(s) && (isCommonWord(s) || !t.endsClause(v.next) && !t.hasPrefixAt(v.next, " login ")):
		return false
	}
	t.redactIfSecret(v, t.adjustKindForSetting(word, n, v), bindingAssigned)
	return true
}

// isAssignmentTarget reports whether word follows a verb that sets it, or starts a line of a configuration file.
func (t *scanner) isAssignmentTarget(word span) bool {
	if t.isNetrcPassword(word) {
		return true
	}
	end := t.skipClassBackward(t.skipClassBackward(word.start, visible|quote), blank)
	if end == 0 || isByteIn(t.byteAt(end-1), "\n\"") {
		return isListed(t.lowerSlice(word), "requirepass masterauth rootpw bindpw") ||
			strings.Contains(t.slice(word), "_") && !t.isEnvironmentName(word)
	}
	const maxFlags = 2
	start := t.skipClassBackward(end, visible&^otherSymbol)
	for flags := 0; flags < maxFlags && t.byteAt(start) == '-'; flags++ {
		end = t.skipClassBackward(start, blank)
		start = t.skipClassBackward(end, visible&^otherSymbol)
	}
	switch verb := t.raw[start:end]; {
	case verb == "set" && lowerCase.matchesAll(t.slice(word)) && blank.contains(t.byteAt(word.start-1)):
		return matchesAny(strings.Contains, t.lowerBefore(start, 12), "config secret env") // and not "set password rules"
	case isListed(verb, "set setenv setx config #define ENV ARG"):
		return true
	}
	return t.lowerSlice(word) == "reset-admin-password"
}

// isOptionList reports whether s is a list of options, as in `--secret id=npm,src=.npmrc`.
func (t *scanner) isOptionList(s span) bool {
	end := t.skipClass(s.start, letter|dash)
	return t.byteAt(end) == '=' && end > s.start && end+2 < s.end
}

// redactDefaultValue handles ${NAME:-value} and Spring's ${NAME:value}.
func (t *scanner) redactDefaultValue(word span, n nameKind) bool {
	if !t.hasPrefixAt(word.start-2, "${") {
		return false
	}
	start := word.end + 1
	if t.byteAt(word.end) != ':' || isByteIn(t.byteAt(start), "?+ ") ||
		digit.contains(t.byteAt(start)) && isByteIn(t.byteAt(start+1), ":}") {
		return true
	}
	if isByteIn(t.byteAt(start), "-=") {
		start++
	}
	if end := t.indexAnyFrom(start, "}\n"); t.byteAt(end) == '}' {
		t.redactIfSecret(value{t.unquote(span{start, end}), true, end}, n, bindingStated)
	}
	return true
}

// redactXMLElement handles <password>value</password>, a property list's key and string, and HTML table cells.
func (t *scanner) redactXMLElement(word span, n nameKind) bool {
	tag := word.end
	switch {
	case t.hasPrefixAt(word.end, "</key>"):
		tag += len("</key>")
	case t.hasPrefixAt(word.end, "</td>"), t.hasPrefixAt(word.end, "</th>") && t.hasPrefixAt(t.skipClass(word.end+len("</th>"), space), "<td"):
		// The next cell may be another label, so it must look like a secret.
		start := min(t.indexAnyFrom(word.end+len("</td>"), ">")+1, len(t.raw))
		if cell := t.trimSpan(span{start, t.indexAnyFrom(start, "<\n")}, " "); t.isStandaloneSecret(cell, n) {
			t.redactSpan(cell)
		}
		return true
	case t.hasPrefixAt(word.end, `">`):
	case !t.isTagName(word):
		return false
	}
	start := t.skipClass(min(t.indexAnyFrom(tag, ">")+1, len(t.raw)), space)
	end := t.indexAnyFrom(start, "<\n")
	closed := t.hasPrefixAt(t.skipClass(end, space), "</")
	if t.hasPrefixAt(start, "<![cdata[") {
		start += len("<![cdata[")
		end, closed = t.indexAnyFrom(start, "]\n"), true
	}
	if v := newBareValue(start, max(start, t.skipClassBackward(end, space))); closed && t.slice(v.span) != "Password" {
		t.redactIfSecret(v, n, bindingAssigned)
	}
	return closed
}

func (t *scanner) isTagName(word span) bool {
	start := t.skipClassBackward(word.start, alnum|dot)
	if t.byteAt(start-1) == ':' {
		start = t.skipClassBackward(start-1, alnum)
	}
	return t.byteAt(start-1) == '<' && strings.Contains(t.raw[word.end:t.indexAnyFrom(word.end, "<\n")], ">")
}

// redactPairedValue handles a name that is itself a value, next to the value that it labels:
// key="password" value="x", name: TOKEN / value: x, setenv("TOKEN", "x").
func (t *scanner) redactPairedValue(word span, n nameKind) bool {
	afterName := t.findQuoteEnd(word.end)
	next := afterName
	if t.byteAt(next) == ',' {
		next++
	}
	next = t.skipClass(next, space)
	label := span{t.findQuoteEnd(next), t.skipClass(t.findQuoteEnd(next), letter|dash)}
	if isListed(t.lowerSlice(label), "value default parametervalue --value --body") {
		if operator := t.skipClass(t.findQuoteEnd(label.end), blank); t.findOperatorEnd(operator) > operator || t.byteAt(next) == '-' {
			t.redactIfSecret(t.parseValue(t.skipClass(t.findOperatorEnd(operator), blank)), n, bindingAssigned)
			return true
		}
	}
	if afterName == word.end || t.byteAt(afterName) != ',' {
		return false
	}
	// The binding is strong only after a flag in a list, or in a call if word is a variable or v is the last argument.
	v, binding := t.parseValue(next), bindingAdjacent
	inCall := t.byteAt(t.skipClassBackward(t.skipClassBackward(word.start, nameChar|dot|passwordSymbol), quote|blank)-1) == '(' &&
		(t.byteAt(v.next) == ')' || t.isEnvironmentName(word))
	if t.byteAt(word.start) == '-' && t.byteAt(v.start) != '-' || inCall && t.classifyName(v.span) == nameOrdinary {
		binding = bindingLabelled
	}
	if v.quoted && inCall && t.isEnvironmentName(word) && v.len() >= 24 && hasMixedClasses(t.slice(v.span)) &&
		t.hasPrefixAt(word.end-len("salt"), "salt") {
		t.redactSpan(v.span) // WordPress generates salts from all printable characters.
	} else if v.quoted && !space.occursIn(t.slice(v.span)) {
		t.redactIfSecret(v, n, binding)
	}
	return true
}

// redactSetterArgument handles setPassword("x").
func (t *scanner) redactSetterArgument(word span, n nameKind) bool {
	if t.byteAt(word.end) != '(' {
		return false
	}
	v, binding := t.parseValue(word.end+1), bindingAdjacent
	if n == namePassword && !t.hasPrefixAt(word.start, "get") {
		binding = bindingLabelled
	}
	if v.quoted && !space.occursIn(t.slice(v.span)) {
		t.redactIfSecret(v, n, binding)
	}
	return v.quoted
}
