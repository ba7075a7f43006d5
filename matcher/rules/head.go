package rules

import (
	"strings"

	"spotter/internal/nlp"
)

// strength is how strongly an opening phrase marks a standing instruction.
type strength uint8

const (
	requestStrength  strength = iota // "can you"
	asideStrength                    // "also", "make sure"
	mannerStrength                   // "don't", "did you"
	standingStrength                 // "always", "I told you"
)

// opening is a phrase with which an English instruction can begin.
type opening struct {
	strength  strength
	prohibits bool
	// addressesAgent is true if what follows is an order, even if its verb is unknown.
	addressesAgent bool
	// prefix replaces the phrase in an instruction file.
	prefix string
}

const maxOpeningTokens = 6

func lookUpOpening(phrase string) (opening, bool) {
	switch phrase {
	case "always", "you forgot", "did you forget", "did you remember", "you always need", "you always have to",
		"why didnt you", "why did you not", "why arent you", "why are you not", "why havent you", "why dont you ever", "you never":
		return opening{standingStrength, false, true, "Always"}, true
	case "i told you", "i already told you", "ive told you", "i asked you", "ive asked you", "do i have to tell you", "do i have to say", "have i told you",
		"didnt i tell you", "remember", "reminder", "we always":
		return opening{standingStrength, false, true, ""}, true
	case "i said", "as i said", "like i said", "how many times", "from now on", "going forward", "in the future", "in future", "next time", "as always", "as usual",
		"as a rule", "keep in mind", "for the last time", "once again", "every time":
		return opening{standingStrength, false, false, ""}, true
	case "never":
		return opening{standingStrength, true, true, "Never"}, true
	case "you keep", "why do you keep", "why do you always", "you always", "quit":
		return opening{standingStrength, true, true, "Don't"}, true
	case "i prefer", "id prefer", "prefer", "we prefer":
		return opening{standingStrength, false, true, "Prefer"}, true
	case "we use", "were using", "we are using", "this project uses", "this repo uses", "the project uses", "i use":
		return opening{mannerStrength, false, true, "Use"}, true
	case "did you", "have you", "didnt you", "did you not", "have you not", "you didnt", "you did not", "you havent":
		return opening{mannerStrength, false, true, "Always"}, true
	case "do not", "did you just", "you never need", "dont", "why did you", "why are you", "why do you", "why would you", "i dont want you", "no need", "shouldnt", "should not", "must not":
		return opening{mannerStrength, true, true, "Don't"}, true
	case "avoid", "omit", "without", "i dont want", "i do not want", "dont need", "dont want", "no need for", "no more", "i hate", "enough with":
		return opening{mannerStrength, true, true, "Avoid"}, true
	case "no":
		return opening{mannerStrength, true, true, "No"}, true
	case "not":
		return opening{requestStrength, true, false, "Don't"}, true
	case "make sure", "be sure", "ensure":
		return opening{asideStrength, false, true, "Make sure"}, true
	case "using":
		return opening{asideStrength, false, true, "Use"}, true
	case "with":
		return opening{requestStrength, false, true, "Use"}, true
	case "important", "rule", "must":
		return opening{mannerStrength, false, false, ""}, true
	case "you need to", "you have to":
		return opening{asideStrength, false, true, ""}, true
	case "also":
		return opening{asideStrength, false, false, ""}, true
	case "can you", "could you", "would you", "will you", "can we", "could we", "should we", "i want you", "id like you", "i would like you", "i want", "id like",
		"i think", "feel free", "you can", "we can", "go ahead":
		return opening{requestStrength, false, false, ""}, true
	}
	return opening{}, false
}

// matchOpening returns the longest opening that list begins with, and its number of tokens.
func matchOpening(list tokens) (found opening, length int) {
	var buffer [64]byte
	phrase := buffer[:0]
	for i, t := range list[:min(len(list), maxOpeningTokens)] {
		phrase = append(phrase, t.lower...)
		if o, ok := lookUpOpening(string(phrase)); ok {
			found, length = o, i+1
		}
		phrase = append(phrase, ' ')
	}
	return found, length
}

func isFiller(t token) bool {
	switch t.lower {
	case ",", "and", "but", "so", "then", "or", "now", "just", "please", "ok", "okay", "yes", "yeah", "yep", "nope", "oh", "ah", "hmm", "hey", "btw", "ps",
		"great", "cool", "thanks", "actually", "maybe", "first", "lets", "you", "u", "we", "to", "that", "ever", "need", "should", "note", "ugh", "again",
		"still", "even", "seriously", "really":
		return true
	}
	return false
}

func startsCondition(t token) bool {
	return classifyMarker(t) == conditionMarker || t.is("instead", "for", "in", "every", "each")
}

func startsClause(list tokens) bool {
	_, length := matchOpening(list)
	return length > 0 || isStopOrder(list) || isFiller(list[0]) || isImperative(list[0].lower) || classifyMarker(list[0]) != noMarker || isFiniteVerb(list[0]) ||
		list[0].is("i", "im", "it", "its", "this", "thats", "there", "theres", "they", "what", "how", "because", "since", "why")
}

func isStopOrder(list tokens) bool {
	return list[0].is("stop") && len(list) > 1 && (strings.HasSuffix(list[1].lower, "ing") || list[1].is("with"))
}

// head is the beginning of an English clause.
type head struct {
	opening          // the combination of its openings
	conditionEnd int // the index at which a leading condition ends: "before you push, ..."
	bodyStart    int // the index of the first token after the head
}

// parseHead skips fillers, openings and a leading condition, and marks the first two as function words.
func parseHead(list tokens) head {
	var h head
	for h.bodyStart < len(list) {
		rest := list[h.bodyStart:]
		o, length := matchOpening(rest)
		switch {
		case length == 1 && rest[0].is("no") && len(rest) > 1 && (rest[1].Kind == nlp.Stop && !rest[1].is("any") || rest[1].is("use")):
			// An answer: "no, use pnpm".
		case h.prohibits && rest[0].is("important"):
			return h // CSS's !important
		case isStopOrder(rest):
			h.opening, length = opening{standingStrength, true, true, "Don't"}, 1
		case h.prohibits && rest[0].is("forget", "forgetting", "omit"):
			h.opening, length = opening{standingStrength, false, true, "Always"}, 1
		case h.addressesAgent && rest[0].is("you"):
			length = 1 // "you never" complains, but "make sure you never" forbids
		case length > 0:
			h.add(o)
		case isFiller(rest[0]):
			length = 1
		case len(rest) > 2 && rest[0].is("after") && rest[1].is("that"):
			length = 2
		case startsCondition(rest[0]) && findConditionEnd(rest) > 0:
			h.bodyStart += findConditionEnd(rest)
			h.conditionEnd = h.bodyStart
			continue
		default:
			return h
		}
		for i := range length {
			rest[i].isFunction = true
		}
		h.bodyStart += length
	}
	return h
}

// findConditionEnd finds where the order begins in "before you push run the tests", or returns 0.
func findConditionEnd(list tokens) int {
	if at := list.index(",", "always", "never", "please", "dont"); at > 0 && at < len(list)-1 {
		return at
	}
	for i := 2; i < len(list); i++ {
		if list[i].is("run", "use", "make", "ask", "update", "write") && !list[i-1].is("you", "we", "i", "to", "a", "the") {
			return i
		}
	}
	return 0
}

func (h *head) add(o opening) {
	switch {
	case h.prohibits && o.prefix == "Use":
		h.prefix = "Don't use"
	case o.prefix != "" && (!h.prohibits || o.prohibits && h.prefix != "Never"):
		h.prefix = o.prefix
	}
	h.strength, h.prohibits, h.addressesAgent = max(h.strength, o.strength), h.prohibits || o.prohibits, h.addressesAgent || o.addressesAgent
}

// isFiniteVerb lists the most common verbs of a description.
func isFiniteVerb(t token) bool {
	switch t.lower {
	case "is", "are", "was", "were", "has", "had", "does", "did", "isnt", "arent", "wasnt", "doesnt", "didnt", "hasnt", "cant", "cannot", "wont", "will", "would", "could",
		"seems", "looks", "works", "worked", "fails", "failed", "shows", "says", "gives", "gets", "got", "happens", "happened":
		return true
	}
	return false
}
