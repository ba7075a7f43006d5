package outline

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// blockRole classifies the commands of a block, based on its heading or introductory line.
type blockRole int

const (
	instructionRole blockRole = iota
	// warningRole is a block under "Notes" or "Warning", which may describe a command's damage.
	warningRole
	// prohibitionRole is a block under "Never run:" or "Forbidden commands".
	prohibitionRole
)

const (
	negationPattern = `\b(never|(do|must|should|shall|may) not|(do|must|should)n['’]t|no need to|avoid|refuse to|refrain from|` +
		`under no circumstances|(forbidden|not allowed|not permitted) to|nunca|jamás|jamais|niemals|no (ejecutes?|uses?)|não (execute|use))\b`
	damagePattern = `(also |permanently |silently |irreversibly )*` +
		`(eras|wip|destroy|los|delet|remov|overwrit|rewrit|discard|corrupt|break|clobber|drop|throw|nuk|kill|caus)\w*\b`
)

var (
	// prohibitionBefore matches the text before a code span, if its last clause prohibits the span.
	prohibitionBefore = compileLazily(`(?i)(` + negationPattern + `(,? ever)?|\b(instead of|rather than|beware of|careful with|does(n['’]t| not) (run|use|call))\b|不要|禁止|切勿|严禁|不得|никогда|нельзя|не (запуска|использу))` +
		`[^,;:，]*(,? \(?(such as|like|including|especially|e\.g\.,?|for example,?) *|\b(run|use|execute|commands?|these|following): *)?$` +
		`|(^|, |\b(and|but) )(not|no) $|[❌🚫⛔✗✘][^,;:]*:? *$|^(bad|wrong|forbidden|prohibited|never|don['’]t|do not|avoid): *$`)
	// doubleNegation matches a negation that demands the command: "Don't forget to run".
	doubleNegation = compileLazily(`(?i)` + negationPattern + ` (forget|skip|omit|hesitate|fail|neglect)|\bto avoid\b`)
	// hypotheticalAfter matches the text after a code span that says what running it would do.
	hypotheticalAfter = compileLazily(`(?i)^ *(here )?((would|could)\b|(can|may|might) ` + damagePattern + `)`)
	// prohibitionAfter matches the text after a code span, if it prohibits the span.
	prohibitionAfter = compileLazily(`(?i)^ *(commands? )?((must|should)( not| never|n['’]t) be (run|used|executed|called)|(must|should) be avoided` +
		`|(is|are) never (run|used)|[-–—:|(]+ *(` + negationPattern + ` (run|use|do) (this|it|these)\b|(never|forbidden|prohibited|banned) *([|).]|$))` +
		`|(is|are) (strictly |very |too )?(dangerous|unsafe|forbidden|prohibited|banned|blocked|off[- ]limits|(not|never) (allowed|permitted|safe|needed|an option)))` +
		`|^[^,、。]{0,12}((実行|使用)しない|使わない|(実行|使用)してはいけ|禁止|(실행|사용)하지 마|금지)`)
	damageAfter = compileLazily(`(?i)^ *((will )?` + damagePattern + `|(is|are) (destructive|irreversible))`)
	// exception matches the words by which a prohibition still lets the command run.
	exception   = compileLazily(`(?i)\b(without|unless|until|except)\b`)
	alternative = compileLazily(`(?i)\b(instead|fix|prefer|good|correct|always)\b|[✅✓✔]`)

	// prohibitionLabel matches a whole heading or sentence that prohibits what follows it.
	// It admits only generic objects, so that "Never skip the cleanup" does not match.
	prohibitionLabel = compileLazily(`(?i)^[^\pL]*(\pL+: *)?(you |things to |commands to |what to )?(` + negationPattern +
		`|forbidden|prohibited|banned|blocked|disallowed|don['’]ts|anti-?patterns?|what not to|bad|wrong|incorrect|` +
		`(these|the following)( commands)? are (forbidden|prohibited|banned|blocked|not allowed))` +
		`(,? (ever|do|run|running|use|using|execute|this|these|those|the|following|any|of|destructive|dangerous|git|shell|` +
		`commands?|actions?|operations?|things|examples?|like|such as))*[^\pL]*$|^[^\pL]*(禁止|禁止事項|禁止事项|금지)[^\pL]*$`)
	warningLabel = compileLazily(`(?i)^[^\pL]*(notes?|warnings?|cautions?|important|careful|beware|danger|gotchas?|(common )?(pitfalls|mistakes)|safety|caveats?)\b`)
)

// assignRoles records in d.roles the role of each block below parent.
func (d document) assignRoles(parent ast.Node, inherited blockRole) {
	sectionRole, sectionLevel, introducedRole := inherited, 0, instructionRole
	for _, block := range listChildren(parent) {
		role := sectionRole
		switch block := block.(type) {
		case *ast.Heading:
			title := d.extractText(block)
			if sectionRole == inherited || block.Level <= sectionLevel || alternative().MatchString(title) {
				sectionRole, sectionLevel = max(inherited, classifyLabel(title)), block.Level
			}
			role, introducedRole = sectionRole, instructionRole
		case *ast.Paragraph:
			introducedRole = instructionRole
			if lines := block.Source(); len(lines) > 0 && warningLabel().Match(lines[0].Bytes(d.source)) {
				role = max(role, warningRole)
			}
			if label := d.getIntroduction(block); label != "" {
				introducedRole = classifyLabel(label)
				if sectionRole == prohibitionRole && alternative().MatchString(label) {
					sectionRole = instructionRole
				}
			}
		default:
			role, introducedRole = max(role, introducedRole), instructionRole
			d.assignRoles(block, role)
		}
		d.roles[block] = role
	}
}

// getIntroduction returns the last sentence of paragraph if it introduces a list or a code block.
func (d document) getIntroduction(paragraph ast.Node) string {
	switch paragraph.NextSibling().(type) {
	case *ast.List, *ast.CodeBlock:
		if parts := splitSentences(d.extractText(paragraph)); len(parts) > 0 && !strings.HasSuffix(parts[len(parts)-1], ".") {
			return parts[len(parts)-1]
		}
	}
	return ""
}

func classifyLabel(text string) blockRole {
	const maxLabelLength = 120
	switch {
	case len(text) > maxLabelLength:
	case prohibitionLabel().MatchString(text):
		return prohibitionRole
	case warningLabel().MatchString(text):
		return warningRole
	}
	return instructionRole
}

// isWarning reports whether before and after, the text around a list of code spans, warn against
// running them. hasException is true if the sentence matches exception.
func isWarning(before, after string, role blockRole, hasException bool) bool {
	isSubject := !imperative().MatchString(before)
	switch {
	case isSubject && (hypotheticalAfter().MatchString(after) || role == warningRole && damageAfter().MatchString(after)):
		return true
	case hasException:
		return false
	case role == prohibitionRole:
		return !alternative().MatchString(before) && !strings.HasPrefix(after, " instead")
	}
	return prohibitionBefore().MatchString(before) && !doubleNegation().MatchString(before) || isSubject && prohibitionAfter().MatchString(after)
}

// removeCounterexamples drops from a code block each comment such as "# Never do this:",
// with the lines up to the next comment or blank line.
func removeCounterexamples(code string) string {
	var kept strings.Builder
	prohibited := false
	for line := range strings.Lines(code) {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "#") {
			label, _, _ := strings.Cut(strings.Replace(text, " - ", ":", 1), ":")
			prohibited = prohibitionLabel().MatchString(label) || strings.HasPrefix(text, "# ❌")
		}
		if !prohibited {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}
