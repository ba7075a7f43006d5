package redact

import "strings"

// redactCryptHash redacts a hash in crypt format, which can be cracked offline.
func (t *scanner) redactCryptHash(dollar span) {
	i := dollar.start
	scheme := t.skipClass(i+1, alnum)
	if t.byteAt(scheme) != '$' || !isListed(t.raw[i+1:scheme], "1 5 6 7 8 9 P H S y gy pbkdf2 2a 2b 2y apr1 argon2i argon2d argon2id scrypt") {
		return
	}
	end := scheme
	for (base64Char | dot).contains(t.byteAt(end)) || isByteIn(t.byteAt(end), "$,") {
		end++
	}
	if end-scheme > 24 {
		t.redactSpan(span{i, end})
	}
}

// redactKeyBlock redacts a private key from its header or, if the header is missing, backward from its footer.
func (t *scanner) redactKeyBlock(word span) {
	if t.hasPrefixAt(word.start, "private-lines") { // PuTTY
		start := t.skipClass(t.indexAnyFrom(word.end, "\n"), space)
		t.redactSpan(span{start, t.findKeyBodyEnd(start)})
		return
	}
	label := span{word.end, t.skipClass(word.end, alnum|blank)}
	if !strings.Contains(t.lowerSlice(label), "private key") && !strings.Contains(t.lowerSlice(label), "static key") {
		return
	}
	start, end := word.start, label.end
	for t.byteAt(end) == '-' {
		end++
	}
	if t.hasPrefixAt(word.start, "-----end") {
		start = t.findKeyBodyStart(start)
		if start < word.start {
			t.redactSpan(span{start, end})
		}
		return
	}
	body := t.findKeyBodyEnd(end)
	if footer := t.findKeyFooter(end); footer >= 0 && alnum.occursIn(t.raw[end:footer]) {
		body = t.skipClass(t.skipClass(footer+len("-----end"), alnum|blank), dash)
	}
	if body > end {
		t.redactSpan(span{start, body})
	}
}

// findKeyFooter returns the index of the footer of the block that is open at index i, or -1.
func (t *scanner) findKeyFooter(i int) int {
	length := strings.Index(t.raw[i:], "-----")
	if length < 0 {
		t.bytesRead += len(t.raw) - i
		return -1
	}
	t.bytesRead += length
	if !t.hasPrefixAt(i+length, "-----end") {
		return -1
	}
	return i + length
}

// skipKeyLineBreak skips the separator between two lines of a key that was pasted, quoted or escaped.
func (t *scanner) skipKeyLineBreak(i int) int {
	for {
		next := t.skipClass(i, space)
		slashes := next
		for t.byteAt(slashes) == '\\' {
			slashes++
		}
		if slashes > next && isByteIn(t.byteAt(slashes), "nr\n") {
			next = slashes + 1
		} else if isByteIn(t.byteAt(next), ">#") && t.byteAt(next-1) == '\n' {
			next++
		}
		if next == i {
			return i
		}
		i = next
	}
}

// findKeyBodyEnd returns the end of the base 64 lines that start at index i.
func (t *scanner) findKeyBodyEnd(i int) int {
	const minFullLineLength = 40
	for previous := minFullLineLength; ; {
		start := t.skipKeyLineBreak(i)
		end := t.skipClass(start, base64Char|dot)
		switch label := t.skipClass(start, nameChar); {
		case t.byteAt(label) == ':' && isListed(t.lower[start:label], "proc-type dek-info version comment"):
			i = t.indexAnyFrom(label, "\n\\")
			continue
		case end == start:
			return i
		case end-start >= 16:
		case previous < minFullLineLength || t.byteAt(end) == ' ' || lowerCase.matchesAll(t.raw[start+1:end]):
			return i
		}
		previous, i = end-start, end
	}
}

// findKeyBodyStart returns the start of the base 64 lines that end at index i.
func (t *scanner) findKeyBodyStart(i int) int {
	for last := true; ; last = false {
		end := t.skipClassBackward(i, space)
		if t.hasPrefixAt(end-2, `\n`) {
			end -= 2
		}
		start := t.skipClassBackward(end, base64Char)
		if t.hasPrefixAt(start-1, `\n`) {
			start++
		}
		ownLine := start == 0 || t.byteAt(start-1) == '\n' || t.hasPrefixAt(start-2, `\n`)
		if start >= end || end-start < 16 && (!last || !ownLine) {
			return i
		}
		i = start
	}
}
