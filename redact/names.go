package redact

import "strings"

// nameKind is how strongly an identifier indicates a secret.
type nameKind uint8

const (
	nameOrdinary  nameKind = iota
	nameWeak               // "key", "sig": usually not a secret
	nameAmbiguous          // "token", "secret", "pass": also an ordinary word
	nameToken              // "api key": the value is generated
	namePassword           // the user may have chosen the value, so it can be any word
)

// classifyName classifies an identifier by its parts: DB_PASSWORD, apiKey, --client-secret.
func (t *scanner) classifyName(word span) nameKind {
	if t.lowerSlice(word) == "wpa_passphrase" && t.byteAt(word.end) == ' ' {
		return nameOrdinary // the program
	}
	var n nameKind
	var previous span
	for part := t.nextIdentifierPart(word.start, word.end); part.len() > 0; previous, part = part, t.nextIdentifierPart(part.end, word.end) {
		s := t.lowerSlice(part)
		switch found := classifyNamePart(s); {
		case found != nameOrdinary && previous.len() > 0:
			n = applyQualifier(found, s, t.lowerSlice(previous), true)
		case found != nameOrdinary:
			n = applyQualifier(found, s, t.wordBefore(word), false)
		case n == nameOrdinary || isListed(s, neutralSuffixes):
		case isListed(s, metadataSuffixes):
			n = nameOrdinary
		case n == namePassword:
			n = nameAmbiguous
		default:
			n = nameWeak
		}
	}
	return n
}

// nextIdentifierPart returns the next word of the identifier between indexes i and end.
func (t *scanner) nextIdentifierPart(i, end int) span {
	for i < end && !letter.contains(t.raw[i]) {
		i++
	}
	start := i
	for i < end && upperCase.contains(t.raw[i]) {
		i++
	}
	if i-start > 1 && i < end && lowerCase.contains(t.raw[i]) {
		return span{start, i - 1}
	}
	for i < end && lowerCase.contains(t.raw[i]) {
		i++
	}
	return span{start, i}
}

// wordBefore returns the "api" of "api key" and "api.key", in lower case.
func (t *scanner) wordBefore(word span) string {
	if !isByteIn(t.byteAt(word.start-1), " .") || t.byteAt(word.start) == '-' {
		return ""
	}
	return t.lower[t.skipClassBackward(word.start-1, letter) : word.start-1]
}

func classifyNamePart(s string) nameKind {
	switch s {
	case "passphrase", "passcode", "psk", "requirepass", "masterauth", "sshpass", "storepass", "keypass", "passin", "passout", "pasword",
		"rootpw", "bindpw", "dbpass", "dbpwd", "dbpw", "pword", "pw", "psw", "pswd":
		return namePassword
	case "apikey", "secretkey", "accesskey", "privatekey", "privkey", "appkey", "authkey", "masterkey", "accountkey", "licensekey":
		return nameToken
	case "token", "secret", "pass", "pwd", "pin", "pincode", "otp", "totp", "cvv", "cvc", "auth", "pat", "jwt", "bearer":
		return nameAmbiguous
	case "key", "keys", "code", "sig", "signature", "salt", "pepper", "hmac", "tokens", "secrets", "passwords", "credential", "credentials",
		"creds", "sessionid", "jsessionid", "phpsessid", "csrf", "xsrf", "login", "oauth", "license", "dsn":
		return nameWeak
	case "htpasswd", "chpasswd", "mkpasswd", "bypass", "compass", "multipass", "subpass", "askpass", "lowpass", "highpass", "overpass":
		return nameOrdinary
	}
	switch {
	case strings.HasSuffix(s, "password"), strings.HasSuffix(s, "passwd"), strings.HasSuffix(s, "secret"):
		return namePassword
	case strings.HasSuffix(s, "token"):
		return nameToken
	case strings.HasSuffix(s, "pass"):
		return nameAmbiguous
	}
	return nameOrdinary
}

// applyQualifier adjusts n by qualifier, the word before part. joined reports that both are in one identifier.
func applyQualifier(n nameKind, part, qualifier string, joined bool) nameKind {
	switch {
	case part == "code":
		if isListed(qualifier, "fa mfa otp verification security access recovery backup auth sms") {
			return nameAmbiguous
		}
		return nameOrdinary
	case isListed(qualifier, nonSecretQualifiers), joined && part != "token" && isListed(qualifier, booleanPrefixes):
		return nameOrdinary
	case part == "key" && isListed(qualifier, keyQualifiers), part == "token" && isListed(qualifier, secretQualifiers):
		return nameToken
	case n == nameAmbiguous && isListed(part, "secret pass pwd") && isListed(qualifier, secretQualifiers):
		return namePassword
	}
	return n
}

// isEnvironmentName reports whether word is spelled like an environment variable.
func (t *scanner) isEnvironmentName(word span) bool {
	return !lowerCase.occursIn(t.slice(word)) && upperCase.contains(t.byteAt(word.start))
}

// isSecretVariableName reports whether s is a variable name such as DB_PASSWORD.
func (t *scanner) isSecretVariableName(s span) bool {
	return (upperCase | dash).matchesAll(t.slice(s)) && strings.Contains(t.slice(s), "_") && t.classifyName(s) != nameOrdinary
}

// isNameWithoutValue reports whether word is used where no value follows: "$TOKEN", "acme/auth:1a2b3c4", "/etc/passwd:ro".
func (t *scanner) isNameWithoutValue(word span) bool {
	if t.byteAt(word.start-1) == '$' || t.lowerSlice(word) == "login" {
		return t.byteAt(t.skipClass(word.end, blank)) != '='
	}
	return t.byteAt(word.start-1) == '/' && t.byteAt(word.end) == ':' && !isByteIn(t.byteAt(word.start-2), " :")
}

const (
	keyQualifiers = "api secret access private priv auth master encryption encrypt signing account app application license licence " +
		"client consumer subscription admin service role shared preshared session deploy hmac aes jwt webhook write server unseal " +
		"functions product activation crypto cipher security recovery wifi pragma openai anthropic stripe"
	secretQualifiers = "api auth access refresh bearer client app db database admin root user smtp mail email ftp mysql redis pg " +
		"postgres mongo bot session jwt webhook oauth private personal security github gitlab slack vault wifi ssh sudo shared signing"
	// nonSecretQualifiers precede a key, a token or a pass that is not a secret.
	nonSecretQualifiers = "public pub publishable foreign cache sort partition idempotency object row map index dedup routing recv " +
		"translation max min num per page next continuation cancellation eos bos pad unk design color " +
		"first second third last single multi render fastcgi uwsgi compiler tests should must"
	// booleanPrefixes make a name a boolean option: --no-password, showToken.
	booleanPrefixes = "no ask prompt show hide has is use with without require skip reset forgot generate proxy"

	// neutralSuffixes may follow a name without changing its kind: DB_PASSWORD_PROD.
	neutralSuffixes = "prod production dev development staging stage test local live old new value val base b hex data str string " +
		"plain raw text default confirm confirmation primary secondary v"
	// metadataSuffixes make a name refer to metadata about the secret: PASSWORD_FILE.
	metadataSuffixes = "file files path dir name names id ids url uri endpoint type kind length len size count limit max min ttl expiry " +
		"expires expiration timeout lifetime age policy field label prompt stdin fd env var ref arn header prefix format " +
		"method mode provider enabled required usage budget version regex pattern error helper command cmd store manager " +
		"algorithm alg rounds at in out from used source user username email host port domain scope scopes encoder reset " +
		"input service server strategy authentication vault ring rate index alias fingerprint address config sock"
)
