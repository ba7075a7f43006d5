package redact

import "strings"

// redactURL handles the URL whose "://" starts at colon: its credentials, a webhook's
// path, and the query parameters that are secret only in a URL.
func (t *scanner) redactURL(colon span) {
	start := colon.end + len("//")
	if t.hasPrefixAt(colon.end, `\/\/`) {
		start += 2
	} else if !t.hasPrefixAt(colon.end, "//") {
		return
	}
	end := t.skipClass(start, visible|nonASCII)
	if next := strings.Index(t.raw[start:end], "://"); next >= 0 {
		end = start + next
	}
	host := t.redactUserinfo(span{start, end})
	t.redactWebhook(span{host, end})
	for j := host; j < end; j++ {
		if !isByteIn(t.raw[j], "?&#") {
			continue
		}
		if equals := t.skipClass(j+1, nameChar); t.byteAt(equals) == '=' &&
			isListed(t.lower[j+1:equals], "code ticket session sid appid access otp magic invite hash p k t") {
			if s := (span{equals + 1, t.findBareValueEnd(equals + 1)}); isLiteral(t.slice(s)) && isOpaque(t.slice(s), 12) {
				t.redactSpan(s)
			}
		}
	}
}

// redactUserinfo redacts the credentials in address, and returns the index of its host.
func (t *scanner) redactUserinfo(address span) int {
	s := t.slice(address)
	user := strings.IndexAny(s, ":/?#")
	if strings.HasPrefix(s, "${") || strings.HasPrefix(s, "[") || user < 0 {
		user = max(user, strings.IndexAny(s, "}]")+1)
	}
	if user < 0 || user >= len(s) || s[user] != ':' {
		at := strings.IndexByte(s, '@')
		if at < 0 || strings.ContainsAny(s[:at], "/?#") {
			return address.start
		}
		if isLiteral(s[:at]) && isOpaque(s[:at], 12) {
			t.redactSpan(span{address.start, address.start + at})
		}
		return address.start + at + 1
	}
	// Users paste passwords unescaped, with "/", "#" and "@" in them.
	rest := s[user+1:]
	at := strings.IndexByte(rest, '@')
	if port := strings.IndexAny(rest, "/?,;"); at < 0 || port > 0 && port < at && (digit.matchesAll(rest[:port]) || isReference(rest[:port])) {
		return address.start
	}
	if next := strings.IndexByte(rest[at+1:], '@'); next >= 0 &&
		lowerCase.matchesAll(rest[at+1:at+1+max(0, strings.IndexAny(rest[at+1:], "/?"))]) &&
		!strings.ContainsAny(rest[at:at+next], ".=") {
		at += next + 1
	}
	authority := len(rest)
	if slash := strings.IndexAny(rest[at:], "/?"); slash >= 0 {
		authority = at + slash
	}
	at = strings.LastIndexByte(rest[:authority], '@')
	if strings.HasPrefix(rest[at:], "@sha256:") {
		return address.start
	}
	secret := span{address.start + user + 1, address.start + user + 1 + at}
	if isOpaque(s[:user], 20) && isLiteral(s[:user]) {
		t.redactSpan(span{address.start, address.start + user})
	}
	if !strings.ContainsAny(t.slice(secret), "()") || hasMixedClasses(t.slice(secret)) {
		t.redactLiteral(secret)
	}
	return secret.end + 1
}

// webhookPrefixes lists the URL fragments that are followed by a secret path.
const webhookPrefixes = "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ /api/webhooks/ " +
	"webhook.office.com/webhookb2/ outlook.office.com/webhook/ hooks.zapier.com/hooks/catch/ api.telegram.org/bot " +
	"/with/key/ /bot/v2/hook/ hc-ping.com/ /build_hooks/ /integrations/deploy/ /deploy_hooks/ infura.io/v3/ " +
	"alchemy.com/v2/ quiknode.pro/ make.com/ events.pagerduty.com/integration/ /hooks/ /webhook/ /reset-password/ /reset/ /token/"

// redactSchemelessWebhook handles a webhook URL without its scheme.
func (t *scanner) redactSchemelessWebhook(host span) {
	if t.byteAt(host.end) == '.' && t.byteAt(host.start-1) != '/' {
		t.redactWebhook(span{host.start, t.skipClass(host.end, visible)})
	}
}

func (t *scanner) redactWebhook(address span) {
	s := t.lowerSlice(address)
	for prefix := range strings.SplitSeq(webhookPrefixes, " ") {
		i := strings.Index(s, prefix)
		if i < 0 {
			continue
		}
		path := span{address.start + i + len(prefix), 0}
		for path.end = path.start; nameChar.contains(t.byteAt(path.end)) || isByteIn(t.byteAt(path.end), "/@:"); {
			path.end++
		}
		if v := t.slice(path); isOpaque(v, 12) && !isFilePath(v+t.raw[path.end:t.skipClass(path.end, letter|dot)]) &&
			!strings.HasPrefix(s, "github.com") {
			t.redactSpan(path)
		}
		return
	}
}

// redactSchemelessUserinfo handles credentials before an "@" with no URL scheme:
// Go's user:x@tcp(host), Oracle's user/x@host, a proxy's user:x@host:port.
func (t *scanner) redactSchemelessUserinfo(at span) {
	i := at.start
	start := t.skipClassBackward(i, nameChar|passwordSymbol|dot)
	separator := t.byteAt(start - 1)
	user := t.skipClassBackward(max(0, start-1), nameChar|dot)
	host := t.skipClass(i+1, nameChar|dot)
	if start == i || user >= start-1 || t.byteAt(host) == '@' || t.hasPrefixAt(i, "@sha256") {
		return
	}
	secret := span{start, i}
	dsn := separator == ':' && (t.hasPrefixAt(i, "@tcp(") || t.hasPrefixAt(i, "@unix(") || t.hasPrefixAt(i, "@(") || t.hasPrefixAt(i, "@/"))
	oracle := separator == '/' && strings.HasSuffix(t.lowerBefore(user, 5), "thin:")
	proxy := separator == ':' && letter.occursIn(t.raw[i:host]) && !isByteIn(t.byteAt(user-1), "/:") && hasMixedClasses(t.slice(secret)) &&
		!isListed(t.lower[user:start-1], "mailto email to from cc npm jsr author sip xmpp user serviceaccount group")
	if dsn || oracle || proxy {
		t.redactLiteral(secret)
	}
}
