package nlp

import (
	"path"
	"strings"
)

// classifyURL returns the stem of a URL: its resource type or its hostname, because the full
// URL differs in every request. It returns "" if text is not a URL.
func classifyURL(text string) string {
	_, address, ok := strings.Cut(text, "://")
	if !ok {
		return ""
	}
	hostname, urlPath, _ := strings.Cut(strings.ToLower(address), "/")
	for part := range strings.SplitSeq(urlPath, "/") {
		switch part {
		case "pull", "pulls", "merge_requests", "pull-requests", "pullrequest":
			return "link:pr"
		case "issue", "issues", "browse", "work_items":
			return "link:issue"
		case "actions", "runs", "jobs", "pipelines", "builds":
			return "link:ci"
		case "commit", "commits", "compare":
			return "link:commit"
		}
	}
	hostname = hostname[strings.LastIndexByte(hostname, '@')+1:]
	hostname, _, _ = strings.Cut(hostname, ":")
	return "link:" + strings.TrimPrefix(strings.TrimRight(hostname, "."), "www.")
}

// extractFileName returns the case-folded base name of a path without its extension, so that
// "@docs/CHANGELOG.md" matches "the changelog". It returns "" if text is not a path.
func extractFileName(text string) string {
	text = strings.ReplaceAll(strings.TrimRight(text, ".`"), `\`, "/")
	base := path.Base(strings.TrimPrefix(text, "@"))
	base, _, _ = strings.Cut(base, ":") // a line number
	extension := path.Ext(base)
	// "and/or", "lint/test/build" and "done.Then" are words.
	isFile := len(extension) > 2 && len(extension) <= 6 && strings.Trim(extension, ".abcdefghijklmnopqrstuvwxyz") == "" ||
		strings.Contains(text, "/") && (len(extension) > 1 || strings.ContainsAny(text[:1], "@.~") || strings.HasSuffix(text, "/") ||
			text[0] == '/' && strings.Count(text, "/") > 1)
	if !isFile || !strings.ContainsFunc(base, isWordRune) || len(base) > maxWordBytes {
		return ""
	}
	if extension != base {
		base = strings.TrimSuffix(base, extension)
	}
	return foldCase(strings.TrimFunc(base, isSymbol))
}
