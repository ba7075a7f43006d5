package draft

import (
	"slices"
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/step"
)

// Step purposes that are compared elsewhere in the package.
const (
	purposeReviewChanges  = "review the changes"
	purposeFindPR         = "find the pull request"
	purposeReadComments   = "read the review comments"
	purposeReadCI         = "find what failed in CI"
	purposeReadIssue      = "read the issue"
	purposeRunChecks      = "run the checks"
	purposeRunTests       = "run the tests"
	purposeRebase         = "rebase the branch"
	purposeMerge          = "merge the branch"
	purposeStage          = "stage the files"
	purposeCommit         = "commit"
	purposeStageAndCommit = "stage and commit"
	purposeCreateBranch   = "create a branch"
	purposeSwitchBranch   = "check out the branch"
	purposePush           = "push to the remote"
	purposeOpenPR         = "open a pull request"
	purposeOpenDraftPR    = "open a draft pull request"
	purposeFastForward    = "fast-forward the branch"
	purposeUseBrowser     = "use the browser"
	purposeReadCommits    = "read the recent commits"
	purposeFollowRequest  = "do what the user asks, and report the result"
	purposeMakeChanges    = "make the changes that the request calls for"
)

// commandPurposes gives the purpose of a command; the first matching row applies. A row matches if it has the
// command's program and subcommand and, if it has arguments, the command has one of them. "*" matches any value.
var commandPurposes = [...]struct{ programs, subcommands, arguments, purpose string }{
	{"*", "*", "--help --version --abort", ""},
	{"*", "*", "--dry-run", "do a dry run"},
	{"git", "status,diff,log,show", "", purposeReviewChanges},
	{"git", "add", "", purposeStage},
	{"git", "commit", "--amend", "amend the commit"},
	{"git", "commit", "", purposeCommit},
	{"git", "push", "--delete -d", "delete it from the remote"},
	{"git", "push", "", purposePush},
	{"git", "fetch", "", "fetch the latest commits"},
	{"git", "pull", "", "pull the latest commits"},
	{"git", "cherry-pick", "", "cherry-pick the commits"},
	{"git", "checkout,switch", "-b -B -c -C", purposeCreateBranch},
	{"git", "checkout", "-- . -p --ours --theirs", "restore the files"},
	{"git", "checkout,switch", "", purposeSwitchBranch},
	{"git", "branch", "-d -D --delete", "delete the local branch"},
	{"git", "branch", "--show-current", "find the current branch"},
	{"git", "branch", "-a -r --all --list --merged", "list the branches"},
	{"git", "merge-base", "", "find where the branch started"},
	{"git", "rebase", "", purposeRebase},
	{"git", "merge", "--ff-only", purposeFastForward},
	{"git", "merge", "", purposeMerge},
	{"git", "tag", "-d --delete", "delete the tag"},
	{"git", "tag", "-l --list -n --sort --contains --points-at --merged -v", "list the tags"},
	{"git", "tag", "*", "tag the commit"},
	{"git", "tag", "", "list the tags"},
	{"git", "describe", "", "find the latest tag"},
	{"git", "stash,stash push", "", "stash any uncommitted work"},
	{"git", "stash pop", "", "restore the stashed work"},
	{"git", "worktree add", "", "create a worktree"},
	{"git", "worktree list", "", "list the worktrees"},
	{"git", "worktree prune", "", "prune the stale worktrees"},
	{"git", "worktree remove", "", "remove the worktree"},
	{"gh glab", "pr create", "--draft", purposeOpenDraftPR},
	{"gh glab", "pr create", "", purposeOpenPR},
	{"gh glab", "pr view", "--comments", purposeReadComments},
	{"gh glab", "pr view,pr list", "", purposeFindPR},
	{"gh glab", "pr diff", "", purposeReviewChanges},
	{"gh glab", "pr checks", "--watch", "wait for CI"},
	{"gh glab", "run watch", "", "wait for CI"},
	{"gh glab", "pr checks,run list,run view,ci status,ci view", "", purposeReadCI},
	{"gh", "workflow run", "", "start the workflow"},
	{"gh glab", "issue view", "", purposeReadIssue},
	{"gh glab", "issue create", "", "file the issue"},
	{"gh glab", "release create", "", "create the release"},
	{"gh glab", "pr comment,issue comment", "", "leave a comment"},
	{"docker podman docker-compose", "up,compose up", "", "start the containers"},
	{"docker podman docker-compose", "down,compose down", "", "stop the containers"},
	{"terraform tofu terragrunt pulumi", "plan,preview", "", "plan the change"},
	{"terraform tofu terragrunt pulumi kubectl", "apply,up,set,set image", "", "apply the change"},
	{"kubectl", "rollout status", "", "wait for the rollout"},
	{"helm", "upgrade,install", "", "deploy the chart"},
	{packageManagers, "install,ci,sync", "", "install the dependencies"},
	{packageManagers, "update,upgrade,up,get", "", "update the dependencies"},
	{packageManagers + " changeset", "version", "*", "set the version"},
	{"pg_dump mysqldump mongodump", "*", "", "dump the database"},
	{"curl", "", "/dev/null -X -d --data -F -T", ""},
	{"curl", "*", "-o -O --output", "download the file"},
	{"rsync scp cp", "*", "", "copy the files"},
	{"rm rimraf", "*", "", "delete the files"},
}

const packageManagers = "npm pnpm yarn bun uv pip poetry bundle pod composer"

// inferPurpose returns the purpose of a as a lower-case imperative phrase, or "" if it is unknown.
func inferPurpose(a action) string {
	program, subcommand, _ := strings.Cut(strings.Replace(a.Template, " mr ", " pr ", 1), " ")
	// Only the arguments before the first operator belong to the command.
	start := slices.IndexFunc(a.tokens, func(t step.Token) bool { return t.Text == program }) + 1
	arguments := a.tokens[start:]
	if end := slices.IndexFunc(arguments, func(t step.Token) bool { return t.Kind == step.Operator }); start > 0 && end >= 0 {
		arguments = arguments[:end]
	}
	for _, row := range commandPurposes {
		if row.programs != "*" && !isOneOf(program, row.programs) || row.subcommands != "*" && !slices.Contains(strings.Split(row.subcommands, ","), subcommand) {
			continue
		}
		if row.arguments == "" || slices.ContainsFunc(arguments, func(t step.Token) bool {
			name, _, _ := strings.Cut(t.Text, "=")
			return isOneOf(name, row.arguments) || row.arguments == "*" && !isFlag(name) && !isOneOf(name, a.Template)
		}) {
			return row.purpose
		}
	}
	if isOneOf(program, "gh glab") {
		return inferForgePurpose(subcommand, joinTokens(a.tokens))
	}
	return inferPurposeFromName(a)
}

func inferForgePurpose(subcommand, command string) string {
	noun, verb, _ := strings.Cut(subcommand, " ")
	isCommentRequest := strings.Contains(command, "pulls/") && (strings.Contains(command, "/comments") || strings.Contains(command, "/reviews"))
	switch {
	case isOneOf(noun, "pr issue") && isOneOf(verb, "merge edit close review"):
		return verb + " the " + strings.Replace(noun, "pr", "pull request", 1)
	case strings.Contains(command, "resolveReviewThread"):
		return "resolve the threads that are dealt with"
	case isCommentRequest && strings.HasPrefix(subcommand, "api POST"), strings.Contains(command, "addPullRequestReviewThreadReply"):
		return "reply to each comment"
	case isCommentRequest && !isOneOf(getFirstWord(verb), "PATCH PUT DELETE"), strings.Contains(command, "reviewThreads"):
		return purposeReadComments
	}
	return ""
}

// inferPurposeFromName infers the purpose of a from the words of its script or subcommand name. For a
// side effect only the last word counts, because `release:notes` and `migrate:rollback` do something else.
func inferPurposeFromName(a action) string {
	words := slices.DeleteFunc(nlp.SplitIdentifier(a.Template), func(word string) bool { return isEnvironment(word) || isOneOf(word, "sh py js ts") })
	hasAnyWord := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return isOneOf(word, list) })
	}
	switch {
	case len(words) == 0, strings.HasSuffix(a.Template, step.InlineSuffix):
	case a.Class == step.Checks && strings.Contains(a.Template, " build:"):
		return "build" // as in `build:test`
	case a.Class == step.Checks && hasAnyWord("test tests pytest vitest jest rspec phpunit nextest e2e tox ctest unittest"):
		return purposeRunTests
	case a.Class == step.Checks && hasAnyWord("bench benchmark hyperfine"):
		return "run the benchmarks"
	case a.Class == step.Checks && hasAnyWord("build xcodebuild compile assemble package"):
		return "build"
	case a.Class == step.Checks:
		return purposeRunChecks
	case a.Class == step.Reads && hasAnyWord("get view read") && hasAnyWord("issue ticket"):
		return purposeReadIssue
	case a.Class == step.Reads && hasAnyWord("logs journalctl"):
		return "read the logs"
	case a.Class == step.Effect && isOneOf(words[len(words)-1], "build deploy generate migrate publish push release restart seed upload"):
		return words[len(words)-1]
	}
	return ""
}

// getStepCategory returns a key that is equal for alternative steps, such as rebase and merge, or "" if a has no category.
func getStepCategory(a action) string {
	if a.Class == step.Edits {
		return step.EditSource
	}
	switch purpose := inferPurpose(a); purpose {
	case purposeRebase, purposeMerge:
		return purposeMerge
	case purposeRunTests, purposeRunChecks, purposeReadCI, purposeReadComments, purposeReadIssue, purposeReviewChanges:
		return purpose
	}
	return ""
}
