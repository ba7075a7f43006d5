package redact

import (
	"encoding/base64"
	"strings"
)

const (
	// vendorPrefixes start only tokens.
	vendorPrefixes = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glptt- glrt- gldt- glcbt- gloas- glsoat- glft- glimt- glagent- " +
		"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xoxd- xapp- sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or- sk-live- sk-test- " +
		"sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ whsec_ AIza GOCSPX- ya29. dckr_pat_ dckr_oat_ dop_v1_ doo_v1_ dor_v1_ " +
		"shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- hvs. hvb. hvr. pypi-Ag lin_api_ pscale_tkn_ pscale_pw_ pscale_oauth_ " +
		"sb_secret_ sntrys_ sntryu_ glsa_ tskey- xkeysib- xsmtpsib- dp.pt. dp.st. dp.ct. ATATT ATBB PMAK- NRAK- NRII- NRAA- " +
		"AGE-SECRET-KEY- lsv2_ nvapi- pplx- figd_ rubygems_ CLOJARS_ tvly- fo1_ fm1r_ fm1a_ fm2_ CFPAT- CCIPAT_ bkua_ EZAK EZTK " +
		"duffel_live_ duffel_test_ shippo_live_ shippo_test_ FLWSECK p8e- dt0c01. sgp_ tk-us- pat-na1- pat-eu1- 1//0 " +
		"glffct- GR1348941 xoxo- xoxe. sm_aat_ sm_pat_ sm_sat_ scauth_ bedrock-api-key- ABSK ops_eyJ glc_eyJ nsec1 suiprivkey1"
	// ambiguousPrefixes also start identifiers, so the rest must be opaque.
	ambiguousPrefixes = "sk- sk_ pk_live_ hf_ npm_ gsk_ xai- r8_ re_ key- secret_ ntn_ sbp_ pul- dapi SG. glc_ ops_ sqp_ squ_ sqa_ nfp_ " +
		"pcsk_ phx_ rnd_ napi_ fc- pnu_ rdme_ tfp_ api_org_ sl. LTAI AKCp EAA HRKU- s-s4t2 A3- API- sat. v1.0-"
)

// redactToken redacts word if its format alone identifies it as a secret.
func (t *scanner) redactToken(word span) {
	const minLength = 13
	if word.len() < minLength && !isByteIn(t.byteAt(word.end), "./+:~") {
		return
	}
	if whole := (span{word.start, t.findTokenEnd(word)}); whole.len() >= minLength && isVendorToken(t.slice(whole)) {
		t.redactSpan(whole)
	} else if !t.isPublicIdentifier(word) {
		t.redactRandomString(word)
	}
}

// findTokenEnd returns the end of the token that starts with word, excluding a path or a final period.
func (t *scanner) findTokenEnd(word span) int {
	end := t.skipClass(word.end, nameChar|dot)
	switch c, s := t.byteAt(end), t.raw[word.start:end]; {
	case c == '+' || c == '=' && !alnum.contains(t.byteAt(end+1)), c == '~' && strings.HasSuffix(s, "Q"), c == ':' && digit.matchesAll(s),
		c == '/' && (s == "1" || isRandom(t.raw[end:t.skipClass(end, base64Char|dash)])):
		for end++; (nameChar | dot | base64Symbol).contains(t.byteAt(end)) || t.byteAt(end) == '~'; end++ {
			t.bytesRead++
		}
	}
	return t.skipClassBackward(end, dot)
}

func isVendorToken(s string) bool {
	if prefix := findListedPrefix(s, vendorPrefixes); prefix != "" {
		body := s[len(prefix):]
		return !isPlaceholder(body) && (len(body) >= 16 || len(body) >= 8 && (digit|upperCase).occursIn(body))
	}
	if prefix := findListedPrefix(s, ambiguousPrefixes); prefix != "" && !isFilePath(s) && !isPlaceholder(s[len(prefix):]) &&
		isOpaque(s[len(prefix):], 16) {
		return true
	}
	first, rest, _ := strings.Cut(s, ".")
	switch {
	case strings.HasPrefix(s, "eyJ"): // JSON in base 64, as in a JWT
		return len(first) >= 10 && len(rest) >= 4 || len(s) >= 32
	case len(first) == 1 && isByteIn(s[0], "sbr") && len(rest) >= 24: // Vault before 1.10, with or without a namespace
		body, _, _ := strings.Cut(rest, ".")
		return len(body) == 24 && alnum.matchesAll(body) && isRandom(body) && !isCamelCase(body)
	case len(s) == 20: // AWS
		return (upperCase | digit).matchesAll(s) && matchesAny(strings.HasPrefix, s, "AKIA ASIA ABIA ACCA A3T")
	case len(s) < 34:
		return false
	}
	return len(s) == 34 && strings.HasPrefix(s, "SK") && isHexadecimal(s[2:]) || // Twilio
		isHexadecimal(s[:32]) && strings.HasPrefix(s[32:], "-us") || // Mailchimp
		digit.matchesAll(s[:8]) && strings.Contains(s[:16], ":AA") || // Telegram
		strings.Contains(s[:8], "Q~") || // Microsoft Entra
		strings.HasPrefix(rest, "atlasv1.") || // Terraform
		isByteIn(s[0], "MNO") && len(first) >= 23 && strings.IndexByte(rest, '.') == 6 && len(rest) > 30 || // Discord
		strings.HasPrefix(s, "pat") && len(first) == 17 && len(rest) == 64 // Airtable
}

// redactRandomString redacts a long random string with no label. A string in a
// single letter case is treated as a hash or an id.
func (t *scanner) redactRandomString(word span) {
	const minLength = 32
	s := span{word.start, t.skipClass(word.end, base64Char|dash)}
	if equals := strings.IndexByte(t.slice(s), '='); equals >= 0 {
		s.end = s.start + equals
		if !base64Char.contains(t.byteAt(s.end + 2)) {
			s.end = t.skipClass(s.end, base64Symbol)
		}
	}
	v := t.slice(s)
	if len(v) < minLength || min(lowerCase.count(v), upperCase.count(v)) < len(v)/6 || !isRandom(v) ||
		isHexadecimal(strings.TrimPrefix(v, "0x")) {
		return
	}
	// Base 64 has slashes or dashes, and a path has both, or an extension.
	if strings.Contains(v, "/") && dash.occursIn(v) || isFilePath(t.raw[s.start:t.skipClass(s.end, letter|dot)]) {
		return
	}
	if i := strings.IndexAny(v, "_-"); i > 0 && isListed(v[:i], idPrefixes) || len(v) == 46 && strings.HasPrefix(v, "Qm") {
		return
	}
	if isByteIn(t.byteAt(s.start-1), "+/") {
		s.start--
	}
	t.redactSpan(s)
}

const idPrefixes = "sha1 sha256 sha384 sha512 toolu srvtoolu msg msgbatch req resp call chatcmpl file run thread asst session " +
	"user org price prod cus sub evt cs pi ch in acct dpl prj team pk"

// isPublicIdentifier reports whether the text before word marks it as public.
func (t *scanner) isPublicIdentifier(word span) bool {
	if c := t.byteAt(word.start - 1); isByteIn(c, "/+.") && visible.contains(t.byteAt(word.start-2)) ||
		c == '/' && t.byteAt(word.end) == '/' {
		return true
	}
	if t.hasPrefixAt(word.start, "aaaa") && !t.hasPrefixAt(word.start, "aaaaaaaa") { // an SSH public key
		return true
	}
	label := strings.TrimRight(t.lowerBefore(word.start, 24), " \"'`:=,\\")
	return matchesAny(strings.HasSuffix, label, "id h1 sha sha256 hash digest checksum integrity fingerprint base64 nonce cursor etag address")
}

// isEncodedCredentials reports whether v is "user:password" in base 64.
func isEncodedCredentials(v string) bool {
	plain, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(v, "="))
	return err == nil && len(plain) >= 5 && visible.matchesAll(string(plain)) && strings.Contains(string(plain), ":")
}

// HasSecretFormat reports whether value is a vendor's token or a private key block, which is a secret in any context.
func HasSecretFormat(value string) bool {
	return isVendorToken(value) || strings.Contains(value, "PRIVATE KEY")
}
