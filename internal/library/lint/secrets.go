package lint

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"spotter/internal/fsutil"
	"spotter/internal/skill"
	"spotter/redact"
)

// SecretRule is the Rule of a finding that reports a secret.
const SecretRule = "secret"

func (c *checker) checkSecrets() {
	files := skill.Files{}
	if c.Dir() != "" {
		var err error
		if files, err = skill.ReadFiles(c.Dir()); err != nil {
			c.report(Error, "link", noOffset, "%v", err)
		}
	}
	// SKILL.md is decoded separately, because it may be UTF-16.
	text, err := fsutil.ReadRegular(c.Path)
	if err != nil {
		text = c.Markdown()
	}
	c.checkFileSecrets(c.Path, text)
	delete(files, filepath.Base(c.Path))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if data := files[name].Data; utf8.Valid(data) {
			c.checkFileSecrets(filepath.Join(c.Dir(), name), string(data))
		}
	}
}

func (c *checker) checkFileSecrets(path, text string) {
	line, countedOffset, warned := 1, 0, false
	for start, end := range redact.FindSecrets(text) {
		line, countedOffset = line+strings.Count(text[countedOffset:start], "\n"), start
		finding := Finding{path, line, Error, SecretRule, "this looks like a secret; read it from the environment instead"}
		switch match := newSecretMatch(path, text, start, end); {
		case match.isPlaceholder() || match.isSourceCode():
			continue
		case !match.isExample() && !match.isUnlabelled():
		case warned:
			continue
		default:
			finding.Severity, finding.Message, warned = Warning, "make sure that the secrets in this file are only examples", true
		}
		if !slices.Contains(c.findings, finding) && c.admitFinding(finding.Severity, SecretRule) {
			c.findings = append(c.findings, finding)
		}
	}
}
