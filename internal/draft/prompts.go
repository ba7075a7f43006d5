package draft

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
	"spotter/matcher"
	"spotter/redact"
)

// promptSummary holds the common features of a task's prompts.
type promptSummary struct {
	// typicalRequest is the most typical short request, or empty.
	typicalRequest string
	// triggers are short requests that the steps serve, the most typical first.
	triggers []string
	// examples are the requests that have the most of what the others share.
	examples []string
	// reportsFailure and hasPastedText are true if they hold for most prompts.
	reportsFailure, hasPastedText bool
	// instruction is the most complete instruction among the requests, without what is specific to one run.
	instruction      string
	instructionStems []string
	// isRoutine is true for a shell routine, which has no requests.
	isRoutine bool
	// versions maps each run to the version number in its prompt.
	versions map[int]string
	// constraints are the recurring restrictions, such as "don't bump the version".
	constraints []string
	// slashCommand is the slash command that most requests use.
	slashCommand string
	// linkKind is the link target in most prompts: "issue", "pr" or a host name.
	linkKind string
}

// sentence is one sentence of a prompt, with its word stems and their frequencies in the other prompts.
type sentence struct {
	text     string
	stems    []string
	runIndex int
	// isInstruction is true for an imperative, or for a sentence that most prompts repeat.
	isInstruction bool
	// isRepeated is true if a majority of prompts contain 75% of stems.
	isRepeated bool
	// supportCount is the number of prompts that contain 60% of stems.
	supportCount int
	// isWholePrompt is true if the prompt has no other sentence.
	isWholePrompt bool
	// weight is the mean number of prompts that contain each stem.
	weight float64
	// sharedStemCount is the number of stems that recur across prompts.
	sharedStemCount int
}

func (s sentence) isTypical() bool { return s.isRepeated || 5*s.sharedStemCount >= 3*len(s.stems) }

const (
	// maxSentences limits the sentences that are analysed in one prompt.
	maxSentences = 30
	// maxQuotedLength is the maximum length, in runes, of an additional request that a
	// description quotes. The first may be twice as long.
	maxQuotedLength = 72
)

// summarizePrompts analyses prompts, one for each run of p. If isWellKnown is set, the task needs no instruction but one that the user repeats.
func summarizePrompts(prompts []string, isWellKnown bool, p procedure) promptSummary {
	summary := promptSummary{isRoutine: strings.Join(prompts, "") == "", versions: extractVersions(prompts)}
	var sentences []sentence
	stemsByRun := make([][]string, len(prompts))
	commands, runCountByStem := map[string]int{}, map[string]int{}
	for run, prompt := range prompts {
		if name, args := turn.ParseSlashCommand(prompt); name != "" {
			key := nlp.Slugify(name) // a plugin's command is also typed with a hyphen for its colon
			if commands[key]++; isMajority(commands[key], len(prompts)) {
				summary.slashCommand = name
			}
			prompt = args
		}
		texts := splitSentences(prompt)
		for _, text := range texts {
			if stems := extractDistinctStems(text); len(stems) > 0 {
				sentences = append(sentences, sentence{text: text, stems: stems, runIndex: run, isWholePrompt: len(texts) == 1})
			}
		}
		stemsByRun[run] = extractDistinctStems(strings.Join(texts, "\n"))
		for _, stem := range stemsByRun[run] {
			runCountByStem[stem]++
		}
	}
	summary.linkKind, summary.constraints = findCommonLinkKind(stemsByRun), findRecurringConstraints(sentences, len(prompts))
	for i := range sentences {
		sentences[i].analyze(stemsByRun, runCountByStem)
	}
	if requests := selectTypicalRequests(sentences); len(requests) > 0 {
		summary.typicalRequest = requests[0].formatQuotation()
	}
	for _, current := range selectTypicalRequests(slices.DeleteFunc(slices.Clone(sentences), func(s sentence) bool { return !p.servesRequest(s) })) {
		summary.triggers = append(summary.triggers, current.formatQuotation())
	}
	summary.examples = selectExamples(sentences)
	summary.reportsFailure = isMajority(countFunc(prompts, reportsFailure), len(prompts))
	summary.hasPastedText = isMajority(countFunc(prompts, hasPastedText), len(prompts))
	summary.instruction = selectInstruction(sentences, len(prompts), isWellKnown)
	summary.instructionStems = extractDistinctStems(summary.instruction)
	return summary
}

func (s sentence) formatQuotation() string {
	return strings.NewReplacer(`"`, "'", detailsPlaceholder, step.OmissionMarker).Replace(s.text)
}

// reportsFailure reports whether the typed part of prompt is short and says that something fails.
func reportsFailure(prompt string) bool {
	const maxStemCount = 10
	stems := nlp.ExtractStems(matcher.StripPastedText(prompt))
	return len(stems) <= maxStemCount && slices.ContainsFunc(stems, func(stem string) bool { return isOneOf(stem, "fail break") }) ||
		slices.Contains(stems, "error") && (slices.Contains(stems, "fix") || hasPastedText(prompt) || strings.Contains(prompt, " errors"))
}

func hasPastedText(prompt string) bool {
	return 2*len(matcher.StripPastedText(prompt)) < len(prompt)
}

// selectExamples returns up to two typical sentences of different runs that have the most shared stems.
func selectExamples(sentences []sentence) (examples []string) {
	const maxExampleCount = 2
	ranked := slices.DeleteFunc(slices.Clone(sentences), func(s sentence) bool {
		return s.sharedStemCount < 2 || !s.isTypical() || !s.isInstruction && !strings.HasSuffix(s.text, "?") ||
			utf8.RuneCountInString(s.text) > 3*maxQuotedLength || strings.Contains(s.text, "://")
	})
	slices.SortStableFunc(ranked, func(a, b sentence) int {
		return cmp.Compare(b.weight*float64(b.sharedStemCount), a.weight*float64(a.sharedStemCount))
	})
	for i, s := range ranked {
		if len(examples) < maxExampleCount && !slices.ContainsFunc(ranked[:i], func(other sentence) bool { return other.runIndex == s.runIndex || isSimilar(other.stems, s.stems) }) {
			examples = append(examples, s.formatQuotation())
		}
	}
	return examples
}

func extractDistinctStems(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(nlp.ExtractStems(text))))
}

// analyze compares s with all prompts. Unless they repeat it, s is reduced to its instruction.
func (s *sentence) analyze(stemsByRun [][]string, runCountByStem map[string]int) {
	runCount := len(stemsByRun)
	countMatches := func(minShare float64) int {
		return len(slices.DeleteFunc(slices.Clone(stemsByRun), func(stems []string) bool {
			return float64(wordlist.CountShared(s.stems, stems)) < minShare*float64(len(s.stems))
		}))
	}
	countSharedStems := func(stems []string) int {
		return len(slices.DeleteFunc(slices.Clone(stems), func(stem string) bool { return runCountByStem[stem] < min(runCount, max(2, runCount/5)) }))
	}
	const minRepeatedStemCount = 5
	matchCount := countMatches(0.75)
	s.isRepeated = matchCount >= min(pattern.MinRunCount, runCount-1) && matchCount > 1 && 3*matchCount >= runCount
	instruction := extractInstruction(s.text, countSharedStems)
	s.isInstruction = instruction != "" || s.isRepeated && (len(s.stems) >= minRepeatedStemCount || strings.HasPrefix(s.text, "/"))
	if instruction != "" && !s.isRepeated {
		s.text, s.stems = maskTrailingDetails(instruction, countSharedStems)
	}
	s.sharedStemCount, s.supportCount = countSharedStems(s.stems), countMatches(0.6)
	for _, stem := range s.stems {
		s.weight += float64(runCountByStem[stem]) / float64(len(s.stems))
	}
}

// detailsPlaceholder replaces the end of an instruction that is specific to one run.
const detailsPlaceholder = "`<details>`"

// maskTrailingDetails replaces the words after the last shared word of instruction with a placeholder, as in
// "write a post about `<details>`". stems are those of the words that remain.
func maskTrailingDetails(instruction string, countSharedStems func([]string) int) (masked string, stems []string) {
	fields := strings.Fields(instruction)
	end := len(fields)
	for end > 1 && countSharedStems(nlp.ExtractStems(fields[end-1])) == 0 {
		end--
	}
	head, tail := strings.TrimRight(strings.Join(fields[:end], " "), ",:;"), fields[end:]
	stems = extractDistinctStems(head)
	switch {
	case len(nlp.ExtractStems(strings.Join(tail, " "))) == 0, len(tail) == 1 && isValueWord(tail[0]):
		return instruction, stems
	case len(stems) < 2, hasNonLatinLetter(instruction):
		return instruction, extractDistinctStems(instruction)
	case isOneOf(tail[0], "about for on of from in into to with"):
		return head + " " + tail[0] + " " + detailsPlaceholder, stems
	case len(nlp.ExtractStems(tail[0])) == 0:
		return head, stems
	}
	return head + " " + detailsPlaceholder, stems
}

// isValueWord reports whether word is a number, version, ticket key, file path or URL.
func isValueWord(word string) bool {
	unprefixed := strings.TrimLeft(word[strings.LastIndexByte(word, '-')+1:], "v#")
	return !hasNonLatinLetter(word) && (isNumber(unprefixed) || inferNameFromFormat(unprefixed) != "" || strings.Contains(word, "/") && strings.Contains(word, "."))
}

// isImperativeVerb reports whether a request may begin with word.
func isImperativeVerb(word string) bool {
	word = strings.ToLower(word)
	return matcher.IsImperativeVerb(word) || isOneOf(word, "kick dispatch launch spin trigger execute identify capture improve")
}

func hasNonLatinLetter(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
}

// extractInstruction returns the clauses of text from its first imperative up to the first that
// is specific to its run, or "". In a non-Latin script, any clause but a question is an imperative.
func extractInstruction(text string, countSharedStems func([]string) int) string {
	start, end := -1, 0
	for clause := range nlp.SplitClauses(text) {
		stripped, stems := stripFillerWords(clause.Text), extractDistinctStems(clause.Text)
		isShared := len(stems) > 0 && 2*countSharedStems(stems) >= len(stems)
		isImperative := isImperativeVerb(getFirstWord(stripped)) && !strings.HasPrefix(strings.ToLower(stripped), "do ") ||
			!clause.IsQuestion && hasNonLatinLetter(stripped)
		if start >= 0 && !isShared {
			break
		}
		if start < 0 && isImperative && countSharedStems(stems) > 0 {
			start = clause.Offset + max(0, strings.Index(clause.Text, stripped))
		}
		end = clause.Offset + len(clause.Text)
	}
	if start < 0 {
		return ""
	}
	if instruction := text[start:end]; strings.Count(instruction, "(") > strings.Count(instruction, ")") {
		return instruction + ")"
	}
	return stripFillerWords(text[start:end])
}

// extractVersions maps each run to the version in its prompt. It returns nil unless a
// majority of prompts have a version and at least two differ.
func extractVersions(prompts []string) map[int]string {
	versions := map[int]string{}
	for run, prompt := range prompts {
		segments := splitSegments(strings.Join(splitSentences(prompt), " "))
		if index := slices.IndexFunc(segments, isVersion); index >= 0 {
			versions[run] = segments[index]
		}
	}
	if distinct := slices.Compact(slices.Sorted(maps.Values(versions))); len(distinct) < 2 || !isMajority(len(versions), len(prompts)) {
		return nil
	}
	return versions
}

func findCommonLinkKind(stemsByRun [][]string) string {
	for _, stem := range slices.Concat(stemsByRun...) {
		if kind, ok := strings.CutPrefix(stem, "link:"); ok {
			others := slices.DeleteFunc(slices.Clone(stemsByRun), func(stems []string) bool { return !slices.Contains(stems, stem) })
			if isMajority(len(others), len(stemsByRun)) {
				return kind
			}
		}
	}
	return ""
}

// splitSentences returns the sentences of prompt, without pasted text, filler words and sentences with redacted secrets.
func splitSentences(prompt string) []string {
	// A terminal can leave the control characters of pressed keys in a prompt.
	typedText := matcher.StripPastedText(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, ansi.Strip(prompt)))
	typedText = strings.NewReplacer(". ", ".\n", "? ", "?\n", "! ", "!\n", "。", "。\n", "e.g. ", "e.g. ", "i.e. ", "i.e. ").Replace(typedText)
	var sentences []string
	for line := range strings.Lines(typedText) {
		if text := stripFillerWords(line); text != "" && !strings.Contains(text, redact.Mark) && !strings.HasSuffix(text, "following steps") && len(sentences) < maxSentences {
			sentences = append(sentences, text)
		}
	}
	return sentences
}

func stripFillerWords(text string) string {
	text = strings.Join(strings.Fields(strings.NewReplacer(" @", " ", " again ", " ").Replace(" "+text)), " ")
	stripped := fillerRegexp().ReplaceAllString(text, "")
	if stripped == "" {
		stripped = text
	}
	// A polite question is an imperative without its opening words.
	if stripped != text && isImperativeVerb(getFirstWord(stripped)) {
		stripped = strings.TrimRight(stripped, "?")
	}
	return strings.TrimRight(stripped, " .,:;!。\\")
}

// fillerRegexp matches the interjections and polite forms at either end of an English request.
var fillerRegexp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:ok|okay|yes|yeah|yep|sure|great|good|nice|cool|thanks|now|so|and|then|also|but|please|pls|let'?s|hmm+|hey|alright|just|maybe|actually|finally|` +
		`go ahead|i think|firstly|[-*]|\d+[.)]|(?:can|could|would|will|should|shall) (?:you|we|u)|(?:do )?(?:you|we) need to|(?:you|we) should|i(?: want| need|'d like| would like)(?: you)? to)[,.!:]* +)+` +
		`|(?:,? +(?:please|pls|thanks|again|now|too|as well))+ *[.!?]*$`)
})

// selectTypicalRequests returns up to three short, typical and distinct sentences, each from a different run.
// If the requests share no words, it returns those that are a whole short prompt.
func selectTypicalRequests(sentences []sentence) []sentence {
	const maxQuotedCount, maxUnsharedStemCount, maxRemarkStemCount = 3, 3, 5
	// Among sentences of equal weight, prefer an instruction, and the one with more stems, up to four.
	score := func(s sentence) float64 {
		if s.isInstruction {
			s.weight *= 1.5
		}
		if utf8.RuneCountInString(s.text) > maxQuotedLength || len(s.stems) < 3 && strings.HasSuffix(s.text, detailsPlaceholder) {
			s.weight /= 2
		}
		return s.weight * (1 + float64(min(len(s.stems), 4))/4)
	}
	ranked := slices.DeleteFunc(slices.Clone(sentences), func(s sentence) bool {
		isURL := strings.Contains(s.text, "://") || strings.Contains(s.text, "/") && !strings.Contains(s.text, " ")
		isRemark := !s.isInstruction && !s.isRepeated && (len(s.stems) > maxRemarkStemCount || strings.Contains(s.text, "#"))
		return isConstraint(s.text) || isURL || isRemark || strings.HasPrefix(s.text, "/") || utf8.RuneCountInString(s.text) > 2*maxQuotedLength
	})
	if slices.ContainsFunc(ranked, sentence.isTypical) {
		ranked = slices.DeleteFunc(ranked, func(s sentence) bool { return !s.isTypical() })
	} else {
		ranked = slices.DeleteFunc(ranked, func(s sentence) bool {
			return (!s.isInstruction || s.sharedStemCount <= 0) && (!s.isWholePrompt || len(s.stems) > maxUnsharedStemCount)
		})
	}
	// A prompt's later sentences qualify its first.
	ranked = slices.CompactFunc(ranked, func(a, b sentence) bool { return a.runIndex == b.runIndex })
	slices.Reverse(ranked)
	slices.SortStableFunc(ranked, func(a, b sentence) int { return cmp.Compare(score(b), score(a)) })
	var selected []sentence
	for _, s := range ranked {
		isDuplicate := slices.ContainsFunc(selected, func(other sentence) bool { return other.runIndex == s.runIndex || slices.Equal(other.stems, s.stems) })
		isAlternative := !strings.HasSuffix(s.text, detailsPlaceholder) && utf8.RuneCountInString(s.text) <= maxQuotedLength && (s.isInstruction || s.isWholePrompt && !strings.HasSuffix(s.text, "?")) && 2*score(s) >= score(ranked[0])
		if !isDuplicate && (len(selected) == 0 || isAlternative) && len(selected) < maxQuotedCount {
			selected = append(selected, s)
		}
	}
	return selected
}

// selectInstruction returns the typical instructions of the run in which they
// have the most stems that other runs share, and the fewest that they do not.
func selectInstruction(sentences []sentence, runCount int, isWellKnown bool) string {
	texts, scores := make([][]string, runCount), make([]float64, runCount)
	for _, s := range sentences {
		isSupported := s.isRepeated && (!isWellKnown || s.supportCount >= pattern.MinRunCount) ||
			!isWellKnown && s.isTypical() && s.supportCount >= min(runCount, max(2, (runCount+1)/2))
		if !s.isInstruction || !isSupported || isOneOf(strings.ToLower(getFirstWord(s.text)), "i've here here's") || strings.HasPrefix(s.text, "http") {
			continue
		}
		if text := terminateSentence(capitalize(maskVaryingValues(s, sentences))); !slices.Contains(texts[s.runIndex], text) {
			texts[s.runIndex] = append(texts[s.runIndex], text)
			scores[s.runIndex] += s.weight*float64(len(s.stems)) - 2*float64(len(s.stems)-s.sharedStemCount)
		}
	}
	bestRun := 0
	for run, score := range scores {
		if score >= scores[bestRun] && texts[run] != nil {
			bestRun = run
		}
	}
	if runCount == 0 {
		return ""
	}
	return strings.Join(texts[bestRun], " ")
}

// maskVaryingValues replaces with placeholders the numbers, versions, paths and URLs in current that differ
// among similar sentences, and each word of one run that follows a colon, or in whose position a similar sentence has one of its own.
func maskVaryingValues(current sentence, sentences []sentence) string {
	similar := slices.DeleteFunc(slices.Clone(sentences), func(other sentence) bool {
		return 2*wordlist.CountShared(current.stems, other.stems) < len(current.stems)
	})
	fields := strings.Fields(current.text)
	masked := slices.Clone(fields)
	for i, field := range fields {
		value := strings.Trim(field, ",;:()?")
		unquoted := strings.TrimLeft(value, "v#")
		isReference := isNumber(unquoted) && (value[0] == '#' || i > 0 && isOneOf(strings.ToLower(fields[i-1]), "issue pr ticket phase sprint"))
		switch {
		case isReference, isValueWord(value) && slices.ContainsFunc(similar, func(other sentence) bool { return !strings.Contains(other.text, value) }):
			masked[i] = strings.Replace(field, value, "`<"+cmp.Or(inferNameFromFormat(unquoted), inferGenericName(unquoted))+">`", 1)
		case i > 0 && current.isRunSpecificWord(field, sentences) && slices.ContainsFunc(similar, func(other sentence) bool {
			return other.runIndex != current.runIndex && (strings.HasSuffix(fields[i-1], ":") || other.hasRunSpecificWordAfter(fields[i-1], sentences))
		}):
			masked[i] = strings.Replace(field, value, "`<"+fallbackName+">`", 1)
		}
	}
	return strings.Join(masked, " ")
}

// isRunSpecificWord reports whether word of s is a Latin content word that no other run's sentences have.
func (s sentence) isRunSpecificWord(word string, sentences []sentence) bool {
	stems := nlp.ExtractStems(word)
	return len(stems) > 0 && !hasNonLatinLetter(word) && !strings.Contains(word, "<") && !isImperativeVerb(word) && slices.ContainsFunc(stems, func(stem string) bool {
		return !slices.ContainsFunc(sentences, func(other sentence) bool { return other.runIndex != s.runIndex && slices.Contains(other.stems, stem) })
	})
}

func (s sentence) hasRunSpecificWordAfter(previous string, sentences []sentence) bool {
	fields := strings.Fields(s.text)
	for i := 1; i < len(fields); i++ {
		if strings.EqualFold(fields[i-1], previous) && s.isRunSpecificWord(fields[i], sentences) {
			return true
		}
	}
	return false
}
