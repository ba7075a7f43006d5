package rules

import (
	"slices"
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/wordlist"
)

// parseTerms marks the function of each token of c, and returns the terms with their signs.
func (c clause) parseTerms() []term {
	for i, t := range c.tokens {
		c.tokens[i] = token{Word: t.Word, lower: t.lower}
	}
	language := detectLanguage(c.Text)
	if i := c.tokens.index("any"); i >= 0 && (language != english || i == len(c.tokens)-1 || c.tokens[i+1].is(",", "in", "as", "or", "type", "types", "anywhere")) {
		c.tokens[i].Kind = nlp.Plain // the type, not the determiner
	}
	switch language {
	case english:
		c.markEnglish()
	case korean:
		c.markKorean()
	case japanese:
		c.markJapanese()
	case chinese:
		c.markChinese()
	}
	c.markPermission()
	return c.tokens.terms()
}

// markEnglish marks what a clause prohibits. A prohibition extends to the end of
// the clause or to a condition, and a rejection to the end of its phrase.
func (c clause) markEnglish() {
	h := parseHead(c.tokens)
	body := c.tokens[h.bodyStart:]
	if len(body) == 0 {
		return
	}
	if c.tokens[:h.conditionEnd].has("instead") {
		c.tokens[:h.conditionEnd].setNegated(true)
	}
	markProhibitions(body, h)
	if body[0].is("use", "run") || h.prefix == "Use" {
		markPurpose(body)
	}
}

// markProhibitions marks the negated tokens of the non-empty body of a clause with head h.
func markProhibitions(body tokens, h head) {
	isBanned := body.has("forbidden", "banned", "prohibited") || body.has("allowed") && body.has("not", "never", "arent", "isnt")
	prohibited, rejected := h.prohibits || isBanned || body[0].is("leave") && body[len(body)-1].is("alone"), false
	body[0].isFunction = body[0].isFunction || prohibited && body[0].is("leave", "leaving")
	for i, t := range body {
		switch m := classifyMarker(t); {
		case t.is("without") && prohibited:
			// "Never push without testing" means "test before you push".
			body.setNegated(false)
			prohibited = false
		case t.is("shouldnt", "mustnt") || t.is("not", "never") && i > 0 && body[i-1].is("should", "must"):
			// The subject is the scope of the prohibition, as in "no emojis in commits".
			body[:i].setNegated(true)
			prohibited = true
		case t.is("not") && i > 0 && body[i-1].is("do"), m == prohibitionMarker:
			prohibited = true
		case m == rejectionMarker || t.is("over") && (h.prefix == "Prefer" || body[0].is("use", "favor", "favour")):
			rejected = !t.is("instead") || i+1 < len(body) && body[i+1].is("of")
		case m == conditionMarker:
			prohibited, rejected = false, false
		case t.is(",") && i+1 < len(body):
			next := parseHead(body[i+1:])
			if rest := body[i+1+next.bodyStart:]; len(rest) > 0 && (rest[0].is("use") || next.addressesAgent) {
				prohibited, rejected = next.prohibits, false
			}
		case t.is("for", "in") || t.is("to") && i > 0 && body[i-1].isNegated:
			rejected = false
		}
		body[i].isNegated = prohibited || rejected
	}
}

// markPurpose marks what a tool is to be used for.
func markPurpose(body tokens) {
	for start := 2; start < len(body)-1; start++ {
		if body[start].is("to") && (isImperative(body[start+1].lower) || body[start+1].is("see")) && !body[start:].hasMarker(rejectionMarker) {
			for i := start; i < len(body); i++ {
				body[i].isPurpose = true
			}
			return
		}
	}
}

// markPermission reads "ask before you push" and "never push without asking" as "don't push".
func (c clause) markPermission() {
	isRequest := func(t token) bool {
		return isPermissionStem(t.Stem) || t.is("say", "tell", "told") && c.tokens.has("until", "unless")
	}
	if !slices.ContainsFunc(c.tokens, isRequest) ||
		!c.statesOrder() && !c.tokens.has("without", "until", "unless", "only") && !wordlist.ContainsAnySubstring(c.Text, "없이", "なしで", "なく") {
		return
	}
	for i, t := range c.tokens {
		c.tokens[i].isFunction, c.tokens[i].isNegated = t.isFunction || isRequest(t) || t.is("wait", "explicitly", "explicit", "user"), true
	}
}

// statesOrder reports whether c puts one action before another.
func (c clause) statesOrder() bool {
	return c.tokens.has("before", "first", "prior") || wordlist.ContainsAnySubstring(c.Text, "먼저", "전에", "부터", "先", "前", "まず")
}

func (c clause) markChinese() {
	isReminder := wordlist.ContainsAnySubstring(c.Text, "别忘", "別忘", "不要忘", "又忘", "说过", "說過", "说了", "說了")
	negating := isChineseComplaint(c.Text)
	for i, t := range c.tokens {
		switch m := classifyMarker(t); {
		case isReminder && wordlist.ContainsAnySubstring(t.Text, "忘", "说", "說"):
			c.tokens[i].isFunction, negating = true, false
		case t.is(","):
			negating = false
		case m == prohibitionMarker || m == rejectionMarker:
			negating = true
		}
		c.tokens[i].isNegated = negating
	}
}

func (c clause) markJapanese() {
	prohibitsAll := isJapaneseComplaint(c.Text) || hasAnySuffix(strings.TrimRight(c.Text, "ねよ"), "うな", "るな", "くな", "不要", "不要です", "ない")
	c.markBackwards(func(i int) marker {
		word := c.tokens[i].Text
		c.tokens[i].isFunction = word == "言" || word == "不要"
		switch {
		case i > 0 && c.tokens[i-1].is("忘", "必"):
		case wordlist.ContainsAnySubstring(word, "ではなく", "じゃなく", "でなく", "なしで") || word == "代":
			return rejectionMarker
		case wordlist.ContainsAnySubstring(word, "ないで", "ないこと", "ないよう", "ずに", "やめて", "いらない", "禁止") || hasAnySuffix(word, "わず", "せず") || prohibitsAll && i == len(c.tokens)-1:
			return prohibitionMarker
		case word == "前" || word == "時" || word == "場合" || word == "際" || strings.Contains(word, "とき"):
			return conditionMarker
		}
		return noMarker
	})
}

func (c clause) markKorean() {
	c.markBackwards(func(i int) marker {
		word := c.tokens[i].Text
		switch afterVerb := i > 0 && hasAnySuffix(c.tokens[i-1].Text, "지", "지는"); {
		case hasAnyPrefix(word, "잊지", "까먹지"):
			c.tokens[i].isFunction = true
			return conditionMarker
		case afterVerb && hasAnyPrefix(word, "마", "말", "않") || wordlist.ContainsAnySubstring(word, "지마", "지말", "금지") || word == "안" && strings.HasSuffix(c.Text, "면 안 돼") ||
			i == len(c.tokens)-1 && isKoreanComplaint(c.Text):
			c.tokens[i].isFunction = c.tokens[i].isFunction || afterVerb
			return prohibitionMarker
		case hasAnySuffix(word, "말고", "대신", "대신에", "아니라", "없이", "빼고"):
			c.tokens[i].isFunction = word == "빼고"
			return rejectionMarker
		case hasAnySuffix(word, "때", "때는", "전에", "전에는", "후에"):
			return conditionMarker
		}
		return noMarker
	})
}

// markBackwards marks what Korean and Japanese negate, which precedes the negation:
// everything since the last condition, or the one term that is rejected.
func (c clause) markBackwards(classify func(index int) marker) {
	start := 0
	for i, t := range c.tokens {
		switch m := classify(i); {
		case m == prohibitionMarker:
			c.tokens[start : i+1].setNegated(true)
		case m == rejectionMarker:
			for j := i; j >= start; j-- {
				if c.tokens[j].isNegated = true; c.tokens[j].term() != "" {
					break
				}
			}
		case m != conditionMarker && !t.is(","):
			continue
		}
		start = i + 1
	}
}

// isChineseComplaint, isJapaneseComplaint and isKoreanComplaint recognise "why are you using this again?".
func isChineseComplaint(text string) bool {
	return wordlist.ContainsAnySubstring(text, "怎么又", "怎麼又", "为什么又", "為什麼又") && wordlist.ContainsAnySubstring(text, "又用", "又在用", "又加", "又写", "又寫")
}

func isJapaneseComplaint(text string) bool {
	return wordlist.ContainsAnySubstring(text, "なんで", "なぜ", "どうして") && wordlist.ContainsAnySubstring(text, "使っ", "使う") && !strings.Contains(text, "ない")
}

func isKoreanComplaint(text string) bool {
	return strings.Contains(text, "왜 ") && !wordlist.ContainsAnySubstring(text, " 안 ", "말고") && wordlist.ContainsAnySubstring(text, "자꾸", "또 ", "계속") &&
		hasAnySuffix(text, "써", "썼어", "사용해", "사용했어", "넣어", "넣었어")
}
