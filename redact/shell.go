package redact

import (
	"slices"
	"strings"
)

// command holds the arguments of a simple command. Parsing is lenient, because
// the command may be inside a sentence or inside a quoted argument.
type command struct {
	words []span // without their quotes
	end   int
}

func (t *scanner) parseCommand(i int) command {
	c := command{words: make([]span, 0, 8)}
	for {
		start := t.skipSeparator(i)
		end := t.findShellWordEnd(start)
		if start == i || end == start {
			c.end = start
			return c
		}
		c.words = append(c.words, t.unquote(span{start, end}))
		i = end
	}
}

// skipSeparator skips the spaces and line continuations between two arguments.
func (t *scanner) skipSeparator(i int) int {
	i = t.skipClass(i, blank)
	for t.byteAt(i) == '\\' && (newline.contains(t.byteAt(i+1)) || t.hasPrefixAt(i+1, "\\\n")) {
		i = t.skipClass(i+2, space)
	}
	return i
}

func (t *scanner) findShellWordEnd(i int) int {
	start := i
	for i < len(t.raw) {
		c := t.raw[i]
		t.bytesRead++
		switch open := t.findQuoteEnd(i); {
		case c == '`' && i > start:
			return i
		case open > i:
			_, next := t.findClosingQuote(open, t.raw[i:open])
			if next == 0 || i > start && t.closesQuote(i, open) {
				return i
			}
			i = next
		case c == '$' && t.byteAt(i+1) == '(':
			i = min(t.indexAnyFrom(i, ")\n")+1, len(t.raw))
		case c == '\\' && (visible | blank).contains(t.byteAt(i+1)):
			i += 2
		case !(visible | nonASCII).contains(c), isByteIn(c, ";|&<>()") && (i == start || c == ')' || c == '>' || t.isSeparator(i)):
			return i
		default:
			i++
		}
	}
	return i
}

// filterOperands returns the words that are neither flags nor values of valueFlags.
func (t *scanner) filterOperands(words []span, valueFlags string) []span {
	var operands []span
	for i := 0; i < len(words); i++ {
		if word := t.slice(words[i]); isListed(word, valueFlags) {
			i++
		} else if !strings.HasPrefix(word, "-") && !isByteIn(t.byteAt(words[i].end), "<>") {
			operands = append(operands, words[i])
		}
	}
	return operands
}

// redactPipedSecret handles `echo x | docker login --password-stdin` and `echo x > token.txt`.
func (t *scanner) redactPipedSecret(program span) {
	c := t.parseCommand(program.end)
	if !isByteIn(t.byteAt(c.end), "|>") || t.hasPrefixAt(c.end, "||") {
		return
	}
	start := t.skipClass(t.skipSeparator(t.skipClass(c.end, otherSymbol)), space)
	readers := t.lower[start:t.indexAnyFrom(start, ";&\r\n")]
	operands := t.filterOperands(c.words, "")
	for _, s := range operands {
		switch v := t.slice(s); {
		case strings.HasPrefix(v, "%") && len(operands) > 1, isListed(v, "y n"):
		case t.byteAt(c.end) == '>':
			if len(operands) == 1 {
				t.redactWrittenSecret(s, readers)
			}
		case strings.HasPrefix(readers, "base64") && !space.occursIn(v) && !strings.HasPrefix(v, "{"), strings.Contains(readers, "chpasswd"):
			t.redactAfterSeparator(s, ":")
			if isPasswordLike(v) || isEncodedCredentials(v) {
				t.redactLiteral(s)
			}
		case readsSecret(readers):
			t.redactLiteral(s)
		}
	}
}

// redactWrittenSecret redacts the single word s if target is a file whose name indicates a secret.
func (t *scanner) redactWrittenSecret(s span, target string) {
	file, _, _ := strings.Cut(target, " ")
	if strings.HasSuffix(file, ".pgpass") {
		s.start += strings.LastIndexByte(t.slice(s), ':') + 1
	}
	if matchesAny(strings.Contains, file, "pass token secret key cred") &&
		(nameChar | passwordSymbol).matchesAll(t.slice(s)) && !isCommonWord(t.slice(s)) && !strings.Contains(file, t.slice(s)) {
		t.redactLiteral(s)
	}
}

// redactHereString handles `gh auth login --with-token <<< x`.
func (t *scanner) redactHereString(operator span) {
	if !t.hasPrefixAt(operator.start, "<<<") {
		return
	}
	const maxLookbehind = 256
	before := t.lowerBefore(operator.start, maxLookbehind)
	start := t.skipClass(operator.start+len("<<<"), blank)
	end := t.findShellWordEnd(start)
	if readsSecret(before[strings.LastIndexAny(before, "|;&\n")+1:] + t.lower[end:t.indexAnyFrom(end, ";&\n")]) {
		t.redactLiteral(t.unquote(span{start, end}))
	}
}

// readsSecret reports whether pipeline, in lower case, reads a secret from standard input.
func readsSecret(pipeline string) bool {
	for command := range strings.SplitSeq(pipeline, "|") {
		words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\"'()", r) })
		if len(words) == 0 ||
			isListed(words[0], "grep rg sed awk tee jq head tail wc xargs claude codex gemini") && !slices.Contains(words, "login") {
			continue
		}
		for i, word := range words {
			if isListed(word, secretReaders) || isListed(words[max(i-1, 0)]+":"+word, secretReaders) ||
				word[0] == '-' && strings.HasSuffix(word, "stdin") && matchesAny(strings.Contains, word, "pass token secret key") {
				return true
			}
		}
	}
	return false
}

// secretReaders lists words and word pairs of the commands that read a secret.
const secretReaders = "login signin unlock --with-token --with-api-key passwd chpasswd smbpasswd vncpasswd htpasswd kinit cryptsetup " +
	"secret secrets secret-tool keyring --passphrase-fd encrypt_string openconnect su " +
	"sudo:-s sudo:-ks sudo:-sk sudo:-sv sudo:--stdin env:add pass:insert gopass:insert -pass:stdin -passin:stdin"
