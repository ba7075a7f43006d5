package feature

import (
	"strings"

	"spotter/internal/step"
	"spotter/internal/wordlist"
)

// operationSet is a set of tool-independent operations, of which the task categories consist.
type operationSet int64

const (
	commits operationSet = 1 << iota
	pushes
	opensPR
	mergesPR
	viewsPR
	readsPRDiff
	readsComments
	readsCI
	readsCILog
	integrates
	pulls
	movesCommits
	viewsIssue
	filesIssue
	closesIssue
	releases
	editsChangelog
	editsDocs
	readsDiff
	installs
	checksCode
	readsFiles
	editsPR
)

func classifyOperation(s step.Step) operationSet {
	program, rest, _ := strings.Cut(s.Template, " ")
	switch {
	case s.Class == step.Checks:
		return checksCode
	case isVersionControl(program) && (rest != "tag" || s.Class != step.Reads):
		if rest == "pull" && strings.Contains(s.Command, "--rebase") {
			return pulls | integrates
		}
		return classifyVersionControl(rest)
	case cutForgeClient(s.Template) != "":
		return classifyForgeCommand(cutForgeClient(s.Template), s.Command)
	case program == "mcp":
		return classifyTool(rest, s.Class == step.Reads)
	case program == step.EditSource:
		return classifyEdit(strings.ToLower(rest))
	case s.Class == step.Reads && rest == "" && !isStatusCheck(program):
		return readsFiles
	case s.Class != step.Effect:
	case wordlist.ContainsAnySubstring(s.Template, "publish", "release", " version", "twine upload", "gem push"):
		return releases
	case program == "changeset" || rest == "changeset":
		return editsChangelog
	case rest == "update" || rest == "upgrade" || rest == "get" || rest == "lock" || rest == "install" || rest == "add" || rest == "sync":
		return installs
	}
	return 0
}

func isVersionControl(program string) bool {
	switch program {
	case "git", "jj", "hg", "svn", "sl", "gt":
		return true
	}
	return false
}

// cutForgeClient returns the subcommand of a client for pull requests and issues, or "" for any other program.
func cutForgeClient(template string) string {
	for _, client := range [...]string{"gh ", "glab ", "tea ", "az repos ", "az boards ", "jira ", "acli jira ", "linear "} {
		if subcommand, ok := strings.CutPrefix(template, client); ok {
			return subcommand
		}
	}
	return ""
}

func classifyVersionControl(subcommand string) operationSet {
	switch subcommand {
	case "commit", "describe":
		return commits
	case "push", "git push":
		return pushes
	case "submit":
		return pushes | opensPR
	case "rebase", "merge", "restack":
		return integrates
	case "pull", "sync":
		return pulls
	case "tag":
		return releases
	case "cherry-pick", "revert":
		return movesCommits
	case "diff", "show", "log":
		return readsDiff
	}
	return 0
}

func classifyForgeCommand(subcommand, command string) operationSet {
	switch subcommand {
	case "pr create", "mr create":
		return opensPR
	case "pr merge", "mr merge":
		return mergesPR
	case "pr edit", "pr update", "mr update":
		return editsPR
	case "pr diff", "mr diff":
		return readsPRDiff | readsDiff
	case "pr view", "mr view":
		if wordlist.ContainsAnySubstring(command, "comments", "reviews") {
			return viewsPR | readsComments
		}
		return viewsPR
	case "pr checks", "run list", "ci view", "ci status":
		return readsCI
	case "run view", "ci trace":
		return readsCI | readsCILog
	case "issue view", "workitem view", "work-item show":
		return viewsIssue
	case "issue create", "workitem create", "work-item create":
		return filesIssue
	case "issue close":
		return closesIssue
	case "release create":
		return releases
	}
	switch {
	case !strings.HasPrefix(subcommand, "api "):
	case wordlist.ContainsAnySubstring(subcommand, "/comments", "/reviews", "/discussions", "/notes"), wordlist.ContainsAnySubstring(command, "reviewThread", "ReviewThread"):
		return readsComments
	case wordlist.ContainsAnySubstring(subcommand, "/actions/", "/check-runs", "/pipelines"):
		return readsCI
	case strings.HasSuffix(subcommand, "/issues/*"):
		return viewsIssue
	}
	return 0
}

// classifyTool returns the operations of the MCP tool with this name, such as "create_issue" or "getPullRequestComments".
func classifyTool(tool string, isReadOnly bool) operationSet {
	name := normalizeToolName(tool)
	isPR, isIssue := wordlist.ContainsAnySubstring(name, "pullrequest", "mergerequest"), wordlist.ContainsAnySubstring(name, "issue", "ticket", "workitem")
	isIssue = isIssue && !strings.Contains(strings.ToLower(tool), "sentry") // its issues are crashes
	isComment := wordlist.ContainsAnySubstring(name, "comment", "review")
	switch {
	case isPR && isComment:
		return readsComments
	case isPR && isReadOnly:
		return viewsPR
	case isPR && strings.Contains(name, "create"):
		return opensPR
	case isPR && strings.HasPrefix(name, "merge"):
		return mergesPR
	case isIssue && isReadOnly && !wordlist.ContainsAnySubstring(name, "list", "search"):
		return viewsIssue
	case isIssue && !isReadOnly && !isComment && wordlist.ContainsAnySubstring(name, "create", "save", "write"):
		return filesIssue
	case isReadOnly && strings.Contains(name, "joblog"):
		return readsCI | readsCILog
	case isReadOnly && wordlist.ContainsAnySubstring(name, "workflowrun", "pipeline"):
		return readsCI
	case isReadOnly && strings.Contains(name, "diff"):
		return readsDiff
	}
	return 0
}

// normalizeToolName returns the last part of "server/get_issue" or "server/getIssue" as "getissue".
func normalizeToolName(tool string) string {
	return strings.ToLower(strings.ReplaceAll(tool[strings.LastIndexByte(tool, '/')+1:], "_", ""))
}

func classifyEdit(document string) operationSet {
	switch {
	case wordlist.ContainsAnySubstring(document, "changelog", "changes", "history.", "news.") || strings.HasPrefix(document, "release") && strings.Contains(document, "notes"):
		return editsChangelog
	case wordlist.ContainsAnySubstring(document, "readme", "doc/", "docs/", "documentation/", "wiki/", "claude.md", "agents.md", "gemini.md"):
		return editsDocs
	}
	return 0
}
