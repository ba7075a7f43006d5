package redact

import "strings"

// Well-known functions, by the position of the secret argument.
const (
	secretFirstArgument  = "hashpw hashsync hash password_hash make_password generate_password_hash fernet stripe"
	secretSecondArgument = "auth httpbasicauth httpdigestauth basicauth setbasicauth basic_auth login authenticate networkcredential " +
		"usernamepasswordcredentials basicawscredentials userpassword sign verify createhmac"
	secretThirdArgument = "plainauth getconnection mysqli_connect mysqli pdo sequelize signinwithemailandpassword"
)

// redactCredentialCall handles a secret that is identified by its argument position:
// auth=("admin", "x"), jwt.sign(claims, "x").
func (t *scanner) redactCredentialCall(word span) {
	function := t.lowerSlice(word)
	i := t.skipClass(word.end, blank)
	if t.byteAt(i) == '=' {
		i = t.skipClass(i+1, blank)
	}
	if t.byteAt(i) != '(' || isListed(function, "sign verify hash") &&
		!matchesAny(strings.HasSuffix, t.lowerBefore(word.start, 7), "jwt. bcrypt. argon2.") {
		return
	}
	functions := [...]string{secretFirstArgument, secretSecondArgument, secretThirdArgument}
	for position, v := range t.parseList(i) {
		if v.quoted && position < len(functions) && isListed(function, functions[position]) {
			t.redactLiteral(v.span)
		}
	}
}

// parseList returns the items in the parentheses that open at index i.
func (t *scanner) parseList(i int) []value {
	var items []value
	for open := byte('('); t.byteAt(i) == open; open = ',' {
		start := t.skipClass(i+1, space)
		if t.byteAt(start) == 'b' && quote.contains(t.byteAt(start+1)) {
			start++
		}
		v := t.parseValue(start)
		if !v.quoted {
			v = newBareValue(start, t.findExpressionEnd(start))
		}
		items = append(items, v)
		i = t.skipClass(v.next, space)
	}
	return items
}

// findExpressionEnd returns the index of the comma or bracket that ends the expression at index i.
func (t *scanner) findExpressionEnd(i int) int {
	for depth := 0; ; i++ {
		i = t.indexAnyFrom(i, ",(){}[]\n")
		switch {
		case isByteIn(t.byteAt(i), "({["):
			depth++
		case depth == 0 || i == len(t.raw) || t.byteAt(i) == '\n':
			return i
		case t.byteAt(i) != ',':
			depth--
		}
	}
}

// unwrapCall returns the string argument of MD5('x') or []byte("x"), or else v.
func (t *scanner) unwrapCall(v value) value {
	open := strings.IndexByte(t.slice(v.span), '(')
	if v.quoted || open < 0 ||
		!isListed(t.lower[v.start:v.start+open], "md5 sha1 sha2 sha256 crypt password []byte secretstr some string::from buffer.from") {
		return v
	}
	if inner := t.parseValue(v.start + open + 1); inner.quoted {
		return inner
	}
	return v
}

// redactIdentifiedBy handles SQL's IDENTIFIED [WITH plugin] BY 'x'.
func (t *scanner) redactIdentifiedBy(word span) {
	i := t.skipClass(word.end, space)
	if t.hasPrefixAt(i, "with ") {
		i = t.skipClass(t.skipClass(i+len("with "), nameChar|quote), space)
	}
	if !t.hasPrefixAt(i, "by ") && !t.hasPrefixAt(i, "as ") {
		return
	}
	v := t.parseValue(t.skipClass(i+len("by "), space))
	statement := t.isEnvironmentName(word) || matchesAny(strings.Contains, t.lowerBefore(word.start, 128), "create alter grant")
	if statement && t.lowerSlice(v.span) != "password" && (v.quoted || !isCommonWord(t.slice(v.span))) {
		t.redactLiteral(v.span)
	}
}

// redactInsertedRows handles INSERT INTO users (name, password) VALUES ('ann', 'x'), ...
func (t *scanner) redactInsertedRows(word span) {
	if !t.hasPrefixAt(word.end, " into ") {
		return
	}
	columns := t.parseList(t.indexAnyFrom(word.end, "(\n"))
	if len(columns) == 0 {
		return
	}
	i := t.skipClass(min(columns[len(columns)-1].next+1, len(t.raw)), space|letter)
	for {
		row := t.parseList(i)
		if len(row) != len(columns) {
			return
		}
		for column, v := range row {
			if n, v := t.classifyName(columns[column].span), t.unwrapCall(v); v.quoted && n != nameOrdinary {
				t.redactIfSecret(v, n, bindingAssigned)
			}
		}
		i = row[len(row)-1].next
		if !t.hasPrefixAt(i, "),") {
			return
		}
		i = t.skipClass(i+2, space)
	}
}

// redactExpectReply handles the string that an expect script sends to a password prompt.
func (t *scanner) redactExpectReply(word span) {
	if !matchesAny(strings.Contains, t.lowerBefore(word.start, 48), "assword assphrase") ||
		!strings.Contains(t.lowerBefore(word.start, 64), "expect") {
		return
	}
	start := t.skipClass(word.end, blank|dash)
	if t.byteAt(start) == '(' {
		start++
	}
	if v := t.parseValue(start); v.quoted {
		if t.hasPrefixAt(v.end-2, `\r`) || t.hasPrefixAt(v.end-2, `\n`) {
			v.end = max(v.start, v.end-2)
		}
		t.redactLiteral(v.span)
	}
}
