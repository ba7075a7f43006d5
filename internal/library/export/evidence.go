package export

import (
	"fmt"
	"strings"
	"time"

	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/library/eval"
	"spotter/internal/library/lint"
	"spotter/internal/skill/outline"
)

// NoEvidenceMessage is shown for an export for which IsUntested is true.
const NoEvidenceMessage = "There is no evidence yet that this skill triggers or works."

const evidenceHeader = "# Evidence\n\nThe checks that this version of the skill went through"

// collectEvidence runs the static checks, and loads the stored results of the checks that need a run.
func (e *Export) collectEvidence(home config.Home) error {
	now := time.Now().UTC().Truncate(time.Second)
	errorCount := lint.CountErrors(e.findings)
	lintResult := eval.Result{Kind: eval.LintCheck, Verdict: eval.Pass, Time: now,
		Detail: display.FormatCount(errorCount, "error") + ", " + display.FormatCount(len(e.findings)-errorCount, "warning")}
	if errorCount > 0 {
		lintResult.Verdict = eval.Fail
	}
	syntaxResult := eval.Result{Kind: eval.SyntaxCheck, Verdict: eval.Pass, Time: now, Detail: "parses as bash"}
	if e.Script == "" {
		syntaxResult = eval.Result{Kind: eval.SyntaxCheck, Verdict: eval.None, Detail: "there is no script"}
	} else if err := outline.CheckSyntax(e.ScriptText()); err != nil {
		syntaxResult.Verdict, syntaxResult.Detail = eval.Fail, err.Error()
	}
	stored, err := eval.LoadResults(home, e.skill, eval.SmokeCheck, eval.VerifyCheck, eval.ScoreCheck)
	e.Evidence = append([]eval.Result{lintResult, syntaxResult}, stored...)
	return err
}

// IsUntested reports whether the skill has only static check results.
func (e *Export) IsUntested() bool {
	for _, result := range e.Evidence {
		if result.Kind != eval.LintCheck && result.Kind != eval.SyntaxCheck && result.Verdict != eval.None {
			return false
		}
	}
	return true
}

func (e *Export) renderEvidence() string {
	var page strings.Builder
	page.WriteString(evidenceHeader + ", with times in UTC.\n\n| Gate | Result | When | Detail |\n|---|---|---|---|\n")
	for _, result := range e.Evidence {
		detail := strings.ReplaceAll(strings.Join(strings.Fields(result.Detail), " "), "|", `\|`)
		fmt.Fprintf(&page, "| %s | %s | %s | %s |\n", result.Title(), result.Verdict, result.FormatTime(), detail)
	}
	if e.IsUntested() {
		page.WriteString("\n" + NoEvidenceMessage + "\n")
	}
	if e.Script == "" {
		fmt.Fprintf(&page, "\nThere is no script, because %s.\n", e.NoScriptReason)
	} else {
		fmt.Fprintf(&page, "\n`%s` carries out the steps without an agent.\n", e.Script)
	}
	return page.String()
}
