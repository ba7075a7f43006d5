package outline

import (
	"strings"
	"testing"
)

func joinTitles(steps []Step) string {
	var titles []string
	for _, s := range steps {
		titles = append(titles, strings.TrimPrefix(s.Heading+": "+s.Title(), ": "))
	}
	return strings.Join(titles, "; ")
}

func TestEverySectionIsAStepOrListedOutsideTheSteps(t *testing.T) {
	for _, c := range []struct{ body, steps, sections string }{
		{"## Prepare\n´npm ci´\n## Per locale\n### 1. Extract\n### 2. Merge\n## Ship\n´npm pack´", "Prepare; Per locale: Extract; Merge; Ship", ""},
		{"# Title\nIntro.\n## Login\n´gh auth login´\n## Steps\n1. One\n2. Two\n\nThen run ´make´.", "Login; One; Two; Then run make", ""},
		{"## Step 1: Build\n## Interlude\n´make check´\n## Step 2: Tag\n## Wrap up\nTell the user.", "Build; Interlude; Tag", "Wrap up"},
		{"1. One\n## Troubleshooting\n### Port in use\n´make stop´\n## Finish\n´make done´", "One; Finish", "Troubleshooting; Port in use"},
		{"Wraps ´git log´.\n## Read\nText.\n## Write\nText.\n# Appendix\nText.", "Read; Write", "Wraps git log; Appendix"},
		{"<process>\n1. One\n2. Two\n</process>\n<!--\n\n3. Retired\n-->", "One; Two", ""},
	} {
		parsed := Parse(replaceBackticks(c.body))
		if steps, sections := joinTitles(parsed.Steps), joinTitles(parsed.Sections); steps != c.steps || sections != c.sections {
			t.Errorf("%q:\n     got %q and %q\nexpected %q and %q", c.body, steps, sections, c.steps, c.sections)
		}
	}
}
