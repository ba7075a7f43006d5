// Package redact removes secrets from prompts and commands.
//
// A secret is identified by its format (a vendor's token, a key block), by its position
// in a command, a URL or a table, or by a name that labels it (names.go). The stronger
// the name and its binding to a value, the lower the likelihood at which that value
// is redacted (likelihood.go).
//
// One pass over the words of a text runs the rules for each keyword, and each rule
// scans from that index. No rule is a regular expression: the hook is a new process
// for every event, and compiling one takes longer than scanning a page of text.
package redact

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Mark replaces each secret.
const Mark = "[REDACTED]"

// lowerMark is Mark as it appears in scanner.lower.
const lowerMark = "[redacted]"

// Text returns s with each secret replaced by Mark. It is idempotent, takes
// linear time and is safe for concurrent use.
func Text(s string) string {
	// Removing a secret can move another one into a keyword's range. Input that
	// has not converged after maxPasses is adversarial, and is replaced entirely.
	const maxPasses = 8
	for range maxPasses {
		secrets, end := scanSecrets(s)
		if end < len(s) && s[end:] != Mark {
			secrets = append(secrets, span{end, len(s)})
		}
		if len(secrets) == 0 {
			return s
		}
		s = replaceSecrets(s, secrets)
	}
	return Mark
}

// Each rule has a section of samples under its name in testdata/secrets.txt.

// keywordRules are triggered by a word or a symbol. commandRules adds one for each family of programs.
var keywordRules = [...]struct {
	name     string
	keywords string // in lower case, space-separated
	apply    func(t *scanner, keyword span)
}{
	{"key block", "-----begin begin -----end private-lines", (*scanner).redactKeyBlock},
	{"password hash", "$", (*scanner).redactCryptHash},
	{"address", ":", (*scanner).redactURL},
	{"webhook", "hooks discord", (*scanner).redactSchemelessWebhook},
	{"login before a host", "@", (*scanner).redactSchemelessUserinfo},
	{"authorization", "authorization proxy-authorization http_authorization", (*scanner).redactAuthorization},
	{"scheme", "bearer basic", (*scanner).redactAuthScheme},
	{"cookie", "cookie set-cookie cookies --cookie", (*scanner).redactCookies},
	{"piped secret", "echo printf yes", (*scanner).redactPipedSecret},
	{"here-string", "<", (*scanner).redactHereString},
	{"SQL password", "identified", (*scanner).redactIdentifiedBy},
	{"SQL rows", "insert", (*scanner).redactInsertedRows},
	{"credential call", secretFirstArgument + " " + secretSecondArgument + " " + secretThirdArgument, (*scanner).redactCredentialCall},
	{"scripted answer", "send sendline", (*scanner).redactExpectReply},
	{"login pair", "login log logon signin sign credentials credential creds account user username auth", (*scanner).redactLoginPair},
	{"e-mail login", "@", (*scanner).redactEmailLogin},
	{"recovery phrase", "mnemonic seed seed_phrase recovery", (*scanner).redactRecoveryPhrase},
	{"keypair file", "[", (*scanner).redactKeypairBytes},
	{"security code", "cvv cvc cvv2 cvc2", (*scanner).redactSecurityCode},
	{"backup codes", "codes", (*scanner).redactBackupCodes},
	{"application id", "appid", (*scanner).redactApplicationID},
	{"replacement value", "one", (*scanner).redactReplacementValue},
	{"file password", "protected encrypted locked", (*scanner).redactFilePassword},
	{"unlabelled password", "! # $ @", (*scanner).redactUnlabelledPassword},
	{"JSON web key", "kty", (*scanner).redactWebKey},
	{"pgpass", ":", (*scanner).redactPgpassEntry},
	{"htdigest", ":", (*scanner).redactDigestEntry},
	{"account file", "htpasswd userlist passwd-s3fs chap-secrets pap-secrets", (*scanner).redactAccountLines},
	{"Kubernetes Secret", "data stringdata", (*scanner).redactSecretManifest},
	{"prefixed hash", "sha ssha ssha256 ssha512 pbkdf2 pbkdf2_sha256 pbkdf2_sha1 scrypt scram-sha-256", (*scanner).redactPrefixedHash},
	{"device configuration", "snmp-server enable on", (*scanner).redactDeviceSecret},
	{"password abroad", foreignPasswords, func(t *scanner, word span) { t.redactForeignKeyword(word, namePassword) }},
	{"token abroad", foreignTokens, func(t *scanner, word span) { t.redactForeignKeyword(word, nameAmbiguous) }},
}

// nameRules are triggered by the name of a secret. The first rule that recognises the surrounding syntax applies.
var nameRules = [...]struct {
	name  string
	apply func(t *scanner, word span, n nameKind) (known bool)
}{
	{"default value", (*scanner).redactDefaultValue},
	{"element", (*scanner).redactXMLElement},
	{"variable block", (*scanner).redactVariableDefault},
	{"name and value", (*scanner).redactPairedValue},
	{"assignment", (*scanner).redactAssignment},
	{"argument", (*scanner).redactArgumentValue},
	{"setter", (*scanner).redactSetterArgument},
	{"sentence", (*scanner).redactInProse},
}

var rulesByKeyword = sync.OnceValue(func() map[string][]func(*scanner, span) {
	const capacity = 400
	index := make(map[string][]func(*scanner, span), capacity)
	add := func(keywords string, apply func(*scanner, span)) {
		for keyword := range strings.SplitSeq(keywords, " ") {
			index[keyword] = append(index[keyword], apply)
		}
	}
	for _, r := range keywordRules {
		add(r.keywords, r.apply)
	}
	for i := range commandRules {
		add(commandRules[i].programs, commandRules[i].apply)
	}
	return index
})

// FindSecrets yields the start and end of each secret that one pass over s finds, in order and without overlap.
// Unlike Text, it reports nothing for the rest of a text that is too slow to scan.
func FindSecrets(s string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		secrets, _ := scanSecrets(s)
		for _, secret := range mergeSpans(secrets) {
			if !yield(secret.start, secret.end) {
				return
			}
		}
	}
}

// scanSecrets returns the secrets in s, and the index at which it stopped reading.
func scanSecrets(s string) (secrets []span, end int) {
	// Rules read ordinary input a few times at most. readLimit keeps the scan
	// linear on adversarial input.
	readLimit := 1<<16 + 32*len(s)
	t := &scanner{raw: s, lower: toLowerSameLength(s)}
	for i := 0; i < len(s); {
		if t.bytesRead > readLimit {
			return t.secrets, i
		}
		i = t.visitToken(i)
		if n := len(t.secrets); n > 0 && t.secrets[n-1].start <= i {
			i = max(i, t.secrets[n-1].end)
		}
	}
	return t.secrets, len(s)
}

// visitToken runs the rules for the word or symbol at index i, and returns the index of the next one.
func (t *scanner) visitToken(i int) int {
	word := span{i, t.findWordEnd(i)}
	switch c := t.raw[i]; {
	case word.len() > 0:
		t.runKeywordRules(word)
		t.redactToken(word)
		t.redactWalletKey(word)
		t.redactSeedWords(word)
		t.redactCardNumber(word)
		t.redactSessionCookie(word)
		t.runNameRules(word)
		return word.end
	case c == ' ':
	case c >= utf8.RuneSelf:
		return t.visitUnspacedKeyword(i)
	case strings.HasPrefix(t.raw[i:], Mark):
		return i + len(Mark)
	case c == '\\' && isByteIn(t.byteAt(i+1), "nrt") && !lowerCase.contains(t.byteAt(i+2)):
		return i + 2
	default:
		t.runKeywordRules(span{i, i + 1})
	}
	return i + 1
}

func (t *scanner) runKeywordRules(keyword span) {
	for _, apply := range rulesByKeyword()[t.lowerSlice(keyword)] {
		apply(t, keyword)
	}
}

func (t *scanner) runNameRules(word span) {
	n := t.classifyName(word)
	if n == nameOrdinary || t.isNameWithoutValue(word) {
		return
	}
	t.redactTable(word, n)
	for _, r := range nameRules {
		if r.apply(t, word, n) {
			return
		}
	}
}

// mergeSpans sorts spans and joins those that overlap or touch, in place.
func mergeSpans(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func replaceSecrets(s string, secrets []span) string {
	var out strings.Builder
	done := 0
	for _, secret := range mergeSpans(secrets) {
		out.WriteString(s[done:secret.start])
		out.WriteString(Mark)
		done = secret.end
	}
	out.WriteString(s[done:])
	return out.String()
}
