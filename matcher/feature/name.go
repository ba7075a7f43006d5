package feature

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spotter/internal/nlp"
	"spotter/internal/pattern"
	"spotter/internal/step"
	"spotter/internal/turn"
	"spotter/internal/wordlist"
)

const (
	maxNameWords  = 3
	maxNameLength = 48
)

// NameTask returns a name for the task of these requests, such as "open-pr". It is
// empty only if they share no word or step. requests and their prompts are newest first.
func NameTask(requests []*Request, signature pattern.Signature, prompts []string) string {
	newest, parsed := requests[0], parseTaskSignature(signature)
	switch {
	case newest.IsSlashCommand && !newest.IsDelivery() && newest.category() != openPR:
		// A general command's purpose is in its arguments, if they recur.
		if name := nameFromArguments(prompts); name != "" {
			return name
		}
		return joinSlug(splitTemplate(newest.Command[strings.LastIndexByte(newest.Command, ':')+1:]))
	case parsed.category == reviewChanges && slices.Contains(parsed.words, "pr"):
		return "review-pr"
	case parsed.category == updateChangelog && slices.ContainsFunc(parsed.steps, func(s string) bool { return strings.Contains(s, "changeset") }):
		return "add-changeset"
	case parsed.category == updateDocs && slices.Equal(slices.DeleteFunc(slices.Clone(parsed.steps), isNotFileEdit), []string{step.EditSource + " README.md"}):
		return "update-readme"
	case parsed.category == openPR && slices.Contains(parsed.steps, "gh pr merge"):
		return "open-and-merge-pr"
	case parsed.category == closeIssue && slices.Contains(parsed.words, "commit"):
		return "commit-and-close-issue"
	case parsed.category == noCategory && slices.Contains(parsed.words, "comment") &&
		2*countFunc(requests, func(r *Request) bool { return r.initialOperations&readsComments != 0 }) > len(requests):
		return addressComments.String()
	case parsed.category != noCategory && parsed.category != runChecks:
		return parsed.category.String()
	case newest.IsUniversal():
		return newest.category().String() // a workflow's step, whose runs are variants of it
	}
	return namePersonalTask(requests, parsed, prompts)
}

// namePersonalTask names a task that no category or command identifies, after its prompts or else its steps.
func namePersonalTask(requests []*Request, parsed taskSignature, prompts []string) string {
	newest := requests[0]
	steps := selectTypicalSteps(newest, parsed.steps)
	editsSource := 2*countFunc(requests, func(r *Request) bool { return r.editCount > 0 }) > len(requests)
	hasSpecificStep := slices.ContainsFunc(steps, func(s weightedStep) bool { return s.kind >= documentStep })
	if !hasSpecificStep && (slices.Contains(parsed.words, "fail") && slices.ContainsFunc(parsed.words, isTaskVerb) || editsSource && mostlyMention(requests, "fail break error")) {
		words := slices.DeleteFunc(listFrequentWords(prompts), func(word string) bool { return isGenericVerb(word) || isRunner(word) })
		return joinSlug(slices.Concat([]string{"fix"}, words[:min(len(words), maxNameWords-1)], []string{"failure"}[:max(0, 1-len(words))]))
	}
	if editsSource && slices.Contains(parsed.words, "feedback") {
		return "address-feedback"
	}
	if name := nameFromWords(prompts, parsed.words); name != "" && (parsed.category == noCategory || strings.Contains(name, "-")) {
		return addMissingVerb(name, newest, editsSource)
	}
	if name := nameFromTranslation(prompts[0], parsed.words); name != "" {
		return name
	}
	if index := slices.IndexFunc(requests, (*Request).IsPerProject); index >= 0 && 2*countFunc(requests, (*Request).IsPerProject) > len(requests) {
		return requests[index].TaskName()
	}
	if newest.IsRoutine {
		return nameRoutine(steps)
	}
	name := parsed.category.String()
	// A step that only reads or checks says less about the purpose than the requests do.
	if !hasSpecificStep {
		name = cmp.Or(name, nameFromFrequentWords(prompts, newest, editsSource))
	}
	name = cmp.Or(name, nameFromSteps(steps), nameFromTerms(prompts, parsed.words))
	// Such prompts only introduce pasted findings, and the checks that follow the edits are not their purpose.
	isIntroduction := func(r *Request) bool {
		return !slices.ContainsFunc(r.Stems, func(stem string) bool { return !isGeneric(stem) })
	}
	if name == "" && editsSource && (2*countFunc(requests, isIntroduction) > len(requests) || mostlyMention(requests, "critic high medium low sever")) {
		return "fix-findings"
	}
	return cmp.Or(name, nameFromSteps(selectSteps(newest, parsed.steps)))
}

// mostlyMention reports whether most of requests have one of stems, a list of words, or only pasted text, and one has a stem.
func mostlyMention(requests []*Request, stems string) bool {
	mentionCount := countFunc(requests, func(r *Request) bool {
		return slices.ContainsFunc(r.Stems, func(stem string) bool { return wordlist.Has(stems, stem) })
	})
	return mentionCount > 0 && 2*(mentionCount+countFunc(requests, func(r *Request) bool { return len(r.Stems) == 0 })) > len(requests)
}

// nameFromArguments names a slash command's task after the verb and object with which most of its arguments begin, or returns "".
func nameFromArguments(prompts []string) string {
	arguments := make([]string, len(prompts))
	for i, prompt := range prompts {
		_, arguments[i] = turn.ParseSlashCommand(prompt)
	}
	verb := getOpeningVerb(arguments[0])
	words := slices.DeleteFunc(listFrequentWords(arguments), func(word string) bool { return word == verb })
	if !isTaskVerb(verb) || len(words) < maxNameWords || 2*countFunc(arguments, func(text string) bool { return getOpeningVerb(text) == verb }) <= len(prompts) {
		return ""
	}
	if verb == "review" {
		return reviewChanges.String()
	}
	return joinSlug(append([]string{verb}, words[:maxNameWords-1]...))
}

// getOpeningVerb returns the verb with which an English prompt begins, or "".
func getOpeningVerb(prompt string) string {
	if words := extractOpeningWords(prompt, nil); len(words) > 0 && isActionVerb(words[0].English()) {
		return words[0].English()
	}
	return ""
}

// listFrequentWords returns the specific words that several and two fifths of the English prompts have, in the order of the prompt with the most.
func listFrequentWords(prompts []string) (best []string) {
	wordsByPrompt, promptCountByStem := make([][]nlp.Word, len(prompts)), map[string]int{}
	for i, prompt := range prompts {
		wordsByPrompt[i] = extractOpeningWords(prompt, nil)
		for _, word := range wordsByPrompt[i] {
			promptCountByStem[word.Stem]++
		}
	}
	bestScore := 0
	for _, words := range wordsByPrompt {
		words = slices.DeleteFunc(words, func(word nlp.Word) bool {
			count := promptCountByStem[word.Stem]
			return count < 2 || 5*count < 2*len(prompts) || isGeneric(word.Stem) || strings.HasSuffix(word.English(), "ed") && !isActionVerb(word.English())
		})
		var phrase []string
		score := 0
		for _, word := range words {
			phrase, score = append(phrase, formatNameWord(word)), score+promptCountByStem[word.Stem]
		}
		if score > bestScore {
			best, bestScore = phrase, score
		}
	}
	return best
}

// nameFromFrequentWords names a task after the few words that recur in its prompts, or returns "".
func nameFromFrequentWords(prompts []string, newest *Request, editsSource bool) string {
	words := moveVerbFirst(listFrequentWords(prompts))
	if len(words) < 2 || len(words) > maxNameWords {
		return ""
	}
	return addMissingVerb(joinSlug(words), newest, editsSource)
}

// addMissingVerb starts a name that has no verb with one that says what the steps of r do: "staging" becomes "deploy-staging".
func addMissingVerb(name string, r *Request, editsSource bool) string {
	words := strings.Split(name, "-")
	if index := slices.Index(words, "report"); index >= 0 && !isActionVerb(words[0]) {
		return joinSlug(slices.Concat([]string{"report"}, words[:index], words[index+1:]))
	}
	if name == "" || slices.ContainsFunc(words, isActionVerb) && words[0] != "get" {
		return name
	}
	verb, greatestKind := "", commonStep
	for _, s := range r.list {
		parts := splitTemplate(s.template)
		if index := slices.IndexFunc(parts, isTaskVerb); index >= 0 && s.kind == effectStep && verb == "" {
			verb = parts[index]
		}
		greatestKind = max(greatestKind, s.kind)
	}
	if words[0] == "get" { // as in "get it on staging"
		if verb == "" {
			return name
		}
		words = words[1:]
	}
	switch {
	case verb != "" && strings.Contains(name, verb):
		return name // it has a form of the verb, such as "reseed"
	case verb != "":
	case editsSource:
		verb = "update"
	case greatestKind == queryStep:
		verb = "report"
	case greatestKind == checkStep:
		verb = "run"
	}
	return cmp.Or(joinSlug(append([]string{verb}, words...)), name)
}

func isNotFileEdit(template string) bool { return !strings.HasPrefix(template, step.EditSource+" ") }

// selectSteps returns the steps of r that are in common.
func selectSteps(r *Request, common []string) []weightedStep {
	return slices.DeleteFunc(slices.Clone(r.list), func(s weightedStep) bool { return !slices.Contains(common, s.template) })
}

// nameFromTerms joins the words of prompts that are in common and have an English form, in any language or word order.
func nameFromTerms(prompts, common []string) string {
	var words, stems []string
	for _, token := range tokenize(strings.Join(prompts, "\n")) {
		if word := token.English(); word != "" && slices.Contains(common, token.Stem) && !slices.Contains(stems, token.Stem) && (isActionVerb(word) || !isGeneric(token.Stem)) {
			words, stems = append(words, word), append(stems, token.Stem)
		}
	}
	if len(words) < 2 && !slices.ContainsFunc(words, isTaskVerb) || !slices.ContainsFunc(words, func(word string) bool { return !isGenericVerb(word) }) {
		return ""
	}
	words = moveVerbFirst(words)
	return joinSlug(words[:min(len(words), maxNameWords)])
}

// moveVerbFirst returns words with their first verb at the start.
func moveVerbFirst(words []string) []string {
	if index := slices.IndexFunc(words, isActionVerb); index > 0 {
		return slices.Concat(words[index:index+1], words[:index], words[index+1:])
	}
	return words
}

// formatNameWord returns the English form of word. A file keeps its extension, because "update-package" has another meaning
// than "update-package-json", and a README is named after its directory.
func formatNameWord(word nlp.Word) string {
	english := strings.TrimSuffix(word.English(), "'s")
	switch directory := path.Base(path.Dir(strings.TrimPrefix(word.Text, "@"))); {
	case word.Kind != nlp.File || english == "changelog":
		return english
	case english == "readme":
		return cmp.Or(nlp.Slugify(directory), english)
	}
	return english + strings.ReplaceAll(path.Ext(word.Text), ".", "-")
}

// selectTypicalSteps returns the steps of r that are in common, and that could name the task.
func selectTypicalSteps(r *Request, common []string) []weightedStep {
	var steps []weightedStep
	for _, s := range r.list {
		switch {
		case s.kind <= auxiliaryStep && r.editCount > 0 && !r.IsRoutine, strings.HasSuffix(s.template, step.InlineSuffix), isSetup(s):
		case slices.Contains(common, s.template):
			steps = append(steps, s)
		case s.parameterized:
			s.template = s.key()
			steps = append(steps, s)
		}
	}
	return steps
}

// isSetup reports whether m only initializes or resets a tool: "terraform init", "git bisect reset".
func isSetup(m weightedStep) bool {
	return strings.HasSuffix(m.template, " init") || m.template == "git bisect reset"
}

// nameFromWords names a task after its most typical English prompt, if that is mostly words that the others have too.
func nameFromWords(prompts, common []string) string {
	var best []string
	var bestShare float64
	for _, prompt := range prompts {
		phrase, share := extractPhrase(prompt, common)
		if share >= similarThreshold && (share > bestShare || share == bestShare && !isActionVerb(best[0])) {
			best, bestShare = phrase, share
		}
	}
	if len(best) == 2 && isGenericVerb(best[1]) {
		best = moveVerbFirst(best)
	}
	// In "add this to CLAUDE.md" the file is the destination.
	if len(best) == 2 && best[0] == "add" && strings.HasSuffix(best[1], "-md") {
		best[0] = "update"
	}
	// "run the tests and fix lint" is not run-tests-fix.
	if len(best) > maxNameWords && isGenericVerb(best[maxNameWords-1]) {
		return joinSlug(best[:maxNameWords+1])
	}
	return joinSlug(best[:min(len(best), maxNameWords)])
}

// nameFromTranslation names a task that is requested in Korean, Japanese or Chinese
// if one verb and at least one noun in common have a known English equivalent.
func nameFromTranslation(prompt string, common []string) string {
	var verbs, nouns []string
	for _, token := range tokenize(prompt) {
		switch english := token.English(); {
		case english == "" || !strings.ContainsFunc(token.Text, isEastAsian) || !slices.Contains(common, token.Stem):
		case isActionVerb(english):
			verbs = append(verbs, english)
		default:
			nouns = append(nouns, english)
		}
	}
	if len(verbs) != 1 || len(nouns) == 0 {
		return ""
	}
	return joinSlug(append(verbs, nouns[:min(len(nouns), maxNameWords-1)]...))
}

// extractPhrase returns a prompt's opening verb and its common words, and their share
// of the clauses that contain them. The share is 0 if they form no name.
func extractPhrase(prompt string, common []string) (phrase []string, share float64) {
	words := extractOpeningWords(prompt, common)
	isCommon := func(word nlp.Word) bool { return slices.Contains(common, word.Stem) }
	specific := slices.DeleteFunc(slices.Clone(words), func(word nlp.Word) bool {
		return isGeneric(word.Stem) && !isGenericVerb(word.English()) && (!isCommon(word) || !isBroadNoun(word.Stem))
	})
	if !slices.ContainsFunc(specific, isCommon) || !isCommon(specific[0]) && !isActionVerb(specific[0].English()) {
		return nil, 0
	}
	opening := 0 // how many words come before the first that varies
	for i, word := range specific {
		if i == 0 || isCommon(word) {
			phrase = append(phrase, formatNameWord(word))
		}
		if len(phrase) == i+1 && opening == i && (i == 0 || word.Stem != "add") {
			opening++
		}
	}
	// Without a verb, only the whole request is a name: "weekly numbers".
	verb := slices.IndexFunc(phrase, isActionVerb)
	if verb < 0 && (len(phrase) < len(words) || len(phrase) == 1 && len(strings.Fields(prompt)) > maxNameWords) || !slices.ContainsFunc(phrase, func(word string) bool { return !isGenericVerb(word) }) {
		return nil, 0
	}
	switch share = float64(len(phrase)) / float64(len(specific)); {
	case verb == 0 && opening > 1 && !isActionVerb(phrase[opening-1]):
		// The remaining words vary by run: "add translations for the checkout page".
		return phrase[:opening], max(share, similarThreshold)
	case 1 < verb && phrase[verb] == "run":
		// It is a noun, as in "kick off an e2e run on this branch".
		phrase = append([]string{"run"}, phrase[1:verb]...)
	case 0 < verb && verb < len(phrase)-1:
		phrase = phrase[verb:]
	}
	return phrase, share
}

// extractOpeningWords returns the distinct words of an English imperative, up to the clause
// that completes a verb and a common word. Other languages have another word order.
func extractOpeningWords(prompt string, common []string) []nlp.Word {
	if strings.ContainsFunc(prompt, func(r rune) bool { return unicode.IsLetter(r) && r >= utf8.RuneSelf }) {
		return nil
	}
	var words []nlp.Word
	var hasVerb, hasObject bool
	for clause := range nlp.SplitClauses(prompt) {
		for _, word := range tokenize(clause.Text) {
			english := word.English()
			isTicketKey := word.Text == strings.ToUpper(word.Text) && strings.Contains(prompt, word.Text+"-")
			if english == "" || isTicketKey || word.Stem == "follow" || wordlist.Has("finally firstly against about before after off through following together shows got monday friday", english) || slices.ContainsFunc(words, func(other nlp.Word) bool { return other.Stem == word.Stem }) {
				continue
			}
			words, hasVerb = append(words, word), hasVerb || isActionVerb(english)
			hasObject = hasObject || !isActionVerb(english) && !isGeneric(word.Stem) && slices.Contains(common, word.Stem)
		}
		if hasVerb && hasObject {
			break
		}
	}
	return words
}

// nameFromSteps names a task after its step of the greatest kind, and the last one among equals.
func nameFromSteps(steps []weightedStep) string {
	var best weightedStep
	for _, m := range steps {
		if m.kind > best.kind || m.kind == best.kind && (m.kind != queryStep || !best.mentioned) && (m.mentioned || !best.mentioned) {
			best = m
		}
	}
	program, rest, _ := strings.Cut(best.template, " ")
	parts := splitTemplate(best.template)
	switch {
	case best.kind == commonStep || program == "curl" || program == "wget" || strings.HasPrefix(best.template, "gh api"):
		return ""
	case program == step.EditSource && len(parts[len(parts)-1]) <= len("en"):
		return ""
	case program == step.EditSource:
		parts[0] = "update"
	case program == "mcp":
		server, tool, _ := strings.Cut(rest, "/")
		parts = nameTool(splitTemplate(server), splitTemplate(tool))
	case program == "gh" && len(parts) == 3:
		parts = []string{parts[2], parts[1]} // the verb follows its noun
	case len(parts) > 1 && isRunner(program) && (len(parts) > 2 || !isGenericVerb(parts[1])):
		parts = parts[1:]
	}
	if len(parts) == 1 && !isTaskVerb(parts[0]) || program != "mcp" && !slices.ContainsFunc(parts, isActionVerb) {
		parts = slices.Insert(parts, 0, "run")
	}
	return joinSlug(parts[:min(len(parts), maxNameWords)])
}

// nameTool adds its server to the name of an MCP tool that is ambiguous without it: "post-slack-message".
func nameTool(server, tool []string) []string {
	switch {
	case len(server) == 0 || len(tool) == 0 || len(tool) > 2 || slices.Contains(tool, server[0]):
		return tool
	case len(tool) == 1 || isActionVerb(tool[0]):
		return slices.Insert(tool, 1, server[0])
	}
	return slices.Insert(tool, 0, server[0])
}

// nameRoutine names a shell routine after its side effects of the greatest kind, in order: "build-push-apply".
func nameRoutine(steps []weightedStep) string {
	if slices.ContainsFunc(steps, func(m weightedStep) bool { return m.kind != queryStep }) {
		steps = slices.DeleteFunc(steps, func(m weightedStep) bool { return m.kind == queryStep })
	}
	for len(steps) > maxNameWords {
		at := slices.Index(steps, slices.MinFunc(steps, func(a, b weightedStep) int { return cmp.Compare(a.kind, b.kind) }))
		steps = slices.Delete(steps, at, at+1)
	}
	var parts []string
	for _, m := range steps {
		program, rest, _ := strings.Cut(m.template, " ")
		own := splitTemplate(cmp.Or(rest, program))
		parts = append(parts, own[:min(len(own), 2)]...)
	}
	return cmp.Or(joinSlug(slices.Compact(parts)), "shell-routine")
}

// JoinNames returns the name of a workflow with these steps.
func JoinNames(names []string) string {
	if len(names) == 0 || names[0] == "" || names[len(names)-1] == "" {
		return ""
	}
	if name := strings.Join(names, "-then-"); len(name) <= maxNameLength && !slices.Contains(names, "") {
		return name
	}
	return joinSlug([]string{names[0], "to", names[len(names)-1]})
}

// splitTemplate returns the lower-case words of a template, without a file's extension.
func splitTemplate(template string) []string {
	var parts []string
	for field := range strings.FieldsSeq(template) {
		if extension := path.Ext(field); extension != field && (len(extension) <= len(".yaml") || strings.HasPrefix(template, step.EditSource+" ")) {
			field = strings.TrimSuffix(field, extension)
		}
		parts = append(parts, nlp.SplitIdentifier(field)...)
	}
	return parts
}

// joinSlug joins words into a name that every agent accepts, or returns "".
func joinSlug(parts []string) string {
	name := strings.Join(splitTemplate(strings.Join(parts, " ")), "-")
	if len(name) > maxNameLength || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return ""
	}
	return name
}

// isBroadNoun reports whether stem is a generic noun that a name may need: "find-dead-code", "add-feature-flag".
func isBroadNoun(stem string) bool {
	return stem == "code" || stem == "featur" || stem == "error" || stem == "issu"
}

func isActionVerb(word string) bool { return isGenericVerb(word) || isTaskVerb(word) }

// isGenericVerb reports whether word, or its stem, is a verb that identifies no task without its object.
func isGenericVerb(word string) bool {
	switch word {
	case "add", "apply", "check", "clean", "close", "copy", "create", "creat", "delete", "delet", "draft", "edit", "export", "fetch", "file", "find", "fix",
		"generate", "generat", "get", "import", "install", "list", "make", "mark", "move", "open", "post", "prepare", "prepar", "raise", "rais", "read",
		"record", "refresh", "remove", "remov", "rename", "reset", "resolve", "resolv", "run", "save", "send", "set", "start", "stop", "submit", "switch",
		"update", "updat", "upload", "verify", "view", "write", "cut", "implement", "address":
		return true
	}
	return false
}

// isTaskVerb reports whether word is a verb that identifies a task without an object.
func isTaskVerb(word string) bool {
	switch word {
	case "analyze", "audit", "backfill", "backup", "benchmark", "build", "bump", "commit", "compare", "convert", "scaffold", "deploy", "format", "lint", "merge", "migrate",
		"proofread", "publish", "push", "rebase", "rebuild", "regenerate", "release", "restart", "restore", "review", "rotate", "seed", "ship",
		"simplify", "squash", "summarize", "summarise", "sync", "tag", "test", "translate", "triage", "upgrade", "validate":
		return true
	}
	return false
}

// isRunner reports whether program only executes the target in its first argument.
func isRunner(program string) bool {
	switch program {
	case "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "task", "rake", "mise", "tool", "subagent", "gh":
		return true
	}
	return false
}

// IsActionVerb reports whether word is a verb with which a task's name may begin.
func IsActionVerb(word string) bool { return isActionVerb(word) }

// ListCategories returns the category name of each task of signature, which is empty for a task without a category.
func ListCategories(signature pattern.Signature) []string {
	var names []string
	for _, task := range parseSignature(signature) {
		names = append(names, task.category.String())
	}
	return names
}
