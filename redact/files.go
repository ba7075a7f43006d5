package redact

import (
	"encoding/base64"
	"slices"
	"strings"
)

// redactPgpassEntry redacts the last field of host:port:database:user:password. colon is the first separator.
func (t *scanner) redactPgpassEntry(colon span) {
	if c := t.byteAt(colon.end); c != '*' && !digit.contains(c) {
		return
	}
	var fields [3]string
	i := colon.end
	for index := range fields {
		end := t.skipClass(i, nameChar|dot|passwordSymbol)
		if end == i || t.byteAt(end) != ':' {
			return
		}
		fields[index], i = t.raw[i:end], end+1
	}
	port, user := fields[0], fields[2]
	host := t.raw[t.skipClassBackward(colon.start, nameChar|dot|passwordSymbol):colon.start]
	if host == "" || isFilePath(host) || port != "*" && (!digit.matchesAll(port) || len(port) < 4) || digit.matchesAll(fields[1]) ||
		len(user) <= 4 && isHexadecimal(user) && user != "db" {
		return
	}
	secret := span{i, t.skipClass(i, visible)}
	if t.hasPrefixAt(secret.end-1, `\`) || isByteIn(t.byteAt(secret.end-1), ",.") && !newline.contains(t.byteAt(secret.end)) {
		secret.end--
	}
	if secret.len() > 0 && (slices.Contains(fields[:], "*") || strings.Contains(port, "543") || port == "6432" ||
		isPasswordLike(t.slice(secret)) || t.containsTerm("pgpass")) {
		t.redactLiteral(secret)
	}
}

// redactAccountLines redacts the password in the lines after the name of a file of accounts: user:X, "user" "X", or PPP's four fields.
func (t *scanner) redactAccountLines(fileName span) {
	const maxSkippedLines = 3
	skipped := 0
	for line, ok := t.nextLine(fileName.end); ok && skipped < maxSkippedLines; line, ok = t.nextLine(line.end) {
		user := t.parseValue(t.skipClass(line.start, blank))
		entry := t.trimSpan(line, " \t")
		name, secret, _ := strings.Cut(t.slice(entry), ":")
		switch fields := t.splitCells(entry, " "); {
		case strings.HasSuffix(t.lowerSlice(fileName), "ap-secrets") && len(fields) == 4 && t.byteAt(entry.start) != '#' &&
			!isCommonWord(t.slice(fields[2])):
			t.redactLiteral(fields[2])
		case user.quoted && t.hasPrefixAt(user.next, ` "`):
			t.redactLiteral(t.parseValue(user.next + 1).span)
		case (nameChar | dot | passwordSymbol).matchesAll(name) && visible.matchesAll(secret) && len(secret) >= 6 &&
			!strings.ContainsAny(secret, ":(") && !isURL(t.slice(entry)):
			t.redactLiteral(span{entry.end - len(secret), entry.end})
		default:
			skipped++
		}
	}
}

// redactSecretManifest redacts the values under the data or stringData key of a Kubernetes Secret, in YAML or JSON.
func (t *scanner) redactSecretManifest(key span) {
	colon := t.findQuoteEnd(key.end)
	if t.byteAt(colon) != ':' {
		return
	}
	start := t.skipClass(colon+1, blank)
	if !isByteIn(t.byteAt(start), "{\r\n") || !t.containsTerm("secret") && !t.hasPrefixAt(key.start, "string") {
		return
	}
	kind := t.findManifestKind(key)
	if kind != "secret" && kind != "" {
		return
	}
	// A fragment without its kind is identified by stringData, or by values in base 64.
	redactValue := func(s span) {
		if kind == "secret" || t.hasPrefixAt(key.start, "string") || isEncodedText(t.slice(s)) {
			t.redactLiteral(s)
		}
	}
	if t.byteAt(start) == '{' {
		t.visitFlowMapping(start, redactValue)
	} else {
		t.visitBlockMapping(key, redactValue)
	}
}

// findManifestKind returns the lower-case kind of the document that key belongs to, or "" if it has none.
func (t *scanner) findManifestKind(key span) string {
	const maxDistance = 4096
	before, after := t.lowerBefore(key.start, maxDistance), t.lower[key.end:min(len(t.raw), key.end+maxDistance)]
	before = before[strings.LastIndex(before, "\n---")+1:]
	after, _, _ = strings.Cut(after, "\n---")
	// kubectl sorts keys, so in its output the kind follows the data.
	before = before[max(0, strings.LastIndex(before, "apiversion")):]
	search := strings.LastIndex
	for _, document := range [...]string{before, after} {
		for _, label := range [...]string{"kind:", `kind":`} {
			if index := search(document, label); index >= 0 {
				kind := strings.TrimLeft(document[index+len(label):], ` "'`)
				return kind[:len(kind)-len(strings.TrimLeft(kind, "abcdefghijklmnopqrstuvwxyz"))]
			}
		}
		search = strings.Index
	}
	return ""
}

// visitFlowMapping calls visit with each value of the mapping whose "{" is at index i.
func (t *scanner) visitFlowMapping(i int, visit func(span)) {
	for separator := byte('{'); t.byteAt(i) == separator; separator = ',' {
		colon := t.indexAnyFrom(i+1, ":{}")
		if t.byteAt(colon) != ':' {
			return
		}
		v := t.parseValue(t.skipClass(colon+1, blank))
		if t.byteAt(v.start) == '{' {
			return
		}
		visit(v.span)
		i = t.skipClass(v.next, space)
	}
}

// visitBlockMapping calls visit with each value that is indented under key, and with each line of a block scalar.
func (t *scanner) visitBlockMapping(key span, visit func(span)) {
	keyIndent, entryIndent := key.start-t.skipClassBackward(key.start, blank), 0
	for line, ok := t.nextLine(key.end); ok; line, ok = t.nextLine(line.end) {
		content := t.trimSpan(line, " \t")
		indent := content.start - line.start
		switch {
		case content.len() == 0 || t.byteAt(content.start) == '#':
		case indent <= keyIndent:
			return
		case entryIndent > 0 && indent > entryIndent:
			visit(content)
		default:
			entryIndent = indent
			if colon := strings.Index(t.slice(content), ": "); colon >= 0 {
				scalar, _, _ := strings.Cut(t.slice(content)[colon+1:], " #")
				visit(t.unquote(t.trimSpan(span{content.start + colon + 1, content.start + colon + 1 + len(scalar)}, " ")))
			}
		}
	}
}

// isEncodedText reports whether v is printable ASCII in padded base 64.
func isEncodedText(v string) bool {
	decoded, err := base64.StdEncoding.DecodeString(v)
	return err == nil && len(decoded) >= 5 && (visible | space | quote).matchesAll(string(decoded))
}

// redactPrefixedHash redacts a password hash of LDAP, htpasswd, Django, Werkzeug or PostgreSQL. scheme is its first word.
func (t *scanner) redactPrefixedHash(scheme span) {
	const minLength = 24
	start := scheme.start
	if t.byteAt(start-1) == '{' && t.byteAt(scheme.end) == '}' {
		start--
	} else if t.hasPrefixAt(start, "sha") || !isByteIn(t.byteAt(scheme.end), "$:") {
		return
	}
	end := scheme.end + 1
	for (base64Char | dot).contains(t.byteAt(end)) || isByteIn(t.byteAt(end), "$:") {
		end++
	}
	if end-scheme.end >= minLength {
		t.redactSpan(span{start, end})
	}
}

// redactDeviceSecret redacts the last word of a line in the configuration of a router or of Redis:
// `snmp-server community X`, `enable secret 0 X`, `user app on >X`.
func (t *scanner) redactDeviceSecret(keyword span) {
	i := t.skipClass(keyword.end, blank)
	switch {
	case t.hasPrefixAt(keyword.start, "on >") && strings.Contains(t.lowerBefore(keyword.start, 48), "user "):
		i++
	case t.hasPrefixAt(keyword.start, "snmp-server community "):
		i += len("community ")
	case t.hasPrefixAt(keyword.start, "enable secret "), t.hasPrefixAt(keyword.start, "enable password "):
		i = t.skipClass(t.skipClass(i, letter), blank)
		if !digit.contains(t.byteAt(i)) || t.byteAt(i+1) != ' ' {
			return
		}
		i += len("0 ")
	default:
		return
	}
	t.redactArgument(t.parseValue(i).span)
}

// redactWebKey redacts the private members of the JSON Web Key that has the member kty.
func (t *scanner) redactWebKey(kty span) {
	const maxDistance = 1024
	if t.byteAt(kty.end) != '"' {
		return
	}
	before := t.lowerBefore(kty.start, maxDistance)
	if brace := strings.LastIndexByte(before, '{'); brace >= 0 {
		t.visitFlowMapping(kty.start-len(before)+brace, func(s span) {
			if member := strings.TrimRight(t.lowerBefore(s.start, len(`"dp" : "`)), `": `); t.byteAt(s.end) == '"' &&
				matchesAny(strings.HasSuffix, member, `"k "d "p "q "dp "dq "qi`) {
				t.redactLiteral(s)
			}
		})
	}
}

// redactVariableDefault redacts the default in a Terraform block: variable "db_password" { default = "X" }.
func (t *scanner) redactVariableDefault(word span, n nameKind) bool {
	if !t.hasPrefixAt(word.start-len(`variable "`), `variable "`) || !t.hasPrefixAt(word.end, `" {`) {
		return false
	}
	block := t.lower[word.end:t.indexAnyFrom(word.end, "}")]
	if index := strings.LastIndex(block, " default "); index >= 0 {
		if equals := t.skipClass(word.end+index+len(" default "), blank); t.byteAt(equals) == '=' {
			t.redactIfSecret(t.parseValue(t.skipClass(equals+1, blank)), n, bindingAssigned)
		}
	}
	return true
}

// isNetrcPassword reports whether word is the "password" token of a .netrc entry, whose tokens may be in any order and on any line.
func (t *scanner) isNetrcPassword(word span) bool {
	const maxEntryBytes = 160
	if t.slice(word) != "password" {
		return false
	}
	tokens := strings.Fields(strings.ReplaceAll(t.lowerBefore(word.start, maxEntryBytes), `\n`, " "))
	hasLogin := false
	for i := len(tokens) - 2; i >= 0; i -= 2 {
		switch name := tokens[i]; {
		case strings.HasSuffix(name, "machine"):
			return hasLogin || strings.Contains(tokens[i+1], ".")
		case name != "login" && name != "account":
			return false
		case i > 0 && tokens[i-1] == "default":
			return true
		}
		hasLogin = true
	}
	return false
}

// redactDigestEntry redacts the hash in user:realm:hash, a line of an htdigest file. colon is the second separator.
func (t *scanner) redactDigestEntry(colon span) {
	const md5Digits = 32
	if hash := (span{colon.end, t.skipClass(colon.end, alnum)}); hash.len() == md5Digits && isHexadecimal(t.slice(hash)) &&
		t.containsTerm("htdigest") {
		t.redactSpan(hash)
	}
}
