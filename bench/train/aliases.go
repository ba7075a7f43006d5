package main

import "slices"

// findClass returns the index in names of the category or practice that an annotation's key stands for, or 0.
func findClass(names []string, key string) int {
	return max(slices.IndexFunc(names, func(name string) bool { return name == key || slices.Contains(aliasesByName[name], key) }), 0)
}

// aliasesByName lists the other keys under which the annotations have a category or practice.
var aliasesByName = map[string][]string{
	"commit-and-push":        {"commit-push", "push-new-branch"},
	"open-pr":                {"open-and-merge-pr"},
	"describe-pr":            {"pr-description"},
	"address-pr-comments":    {"reply-to-pr-comments"},
	"sync-branch":            {"sync-base"},
	"close-issue":            {"commit-close-issue"},
	"test-end-to-end":        {"run-e2e", "run-manual-verification", "manual-test", "run-uat"},
	"start-app":              {"rebuild-app"},
	"clean-up-branch":        {"cleanup-branch", "remove-worktree", "post-merge-sync", "switch-to-main"},
	"update-plan":            {"mark-finding-done"},
	"get-second-opinion":     {"codex-review", "coderabbit-cli-review"},
	"triage-backlog":         {"whats-next", "triage-issues", "audit-resolved-todos", "group-todos-into-phases", "find-parallel-issues", "plan-wave"},
	"review-security":        {"security-review"},
	"run-checks":             {"run-tests", "fix-lint", "fix-failing-tests"},
	"cut-release":            {"release"},
	"update-changelog":       {"changelog", "create-changeset"},
	"update-dependencies":    {"update-deps"},
	"report-before-changing": {"discuss-first", "report-only", "analysis-only", "investigate-before-editing", "investigate-only", "analyze-before-editing", "discuss-before-editing", "plan-only"},
	"add-tests":              {"add-unit-tests", "add-integration-tests"},
	"update-docs":            {"keep-readme-updated", "update-docs-and-schema", "bilingual-docs"},
	"new-branch":             {"new-branch-for-pr", "use-feature-branch", "branch-from-latest-main", "no-commit-to-main", "docs-branch", "docs-on-separate-branch", "no-push-to-merged-branch"},
	"plan-first":             {"design-doc-first"},
	"add-changelog-entry":    {"update-changelog", "add-changeset", "changelog-entry"},
	"use-worktree":           {"parallel-worktrees"},
	"verify-yourself":        {"do-it-yourself", "automate-verification", "run-e2e-yourself", "verify-on-local-stack", "run-manually", "test-it-yourself", "run-it-yourself", "run-e2e-locally", "verify-in-browser", "verify-before-done"},
	"check-before-finishing": {"run-checks", "run-tests", "run-linter", "run-formatter", "run-build-checks", "use-bun-verify", "verify-build", "run-checks-before-commit", "build-before-reporting", "build-before-done", "run-ktlint", "run-shellcheck", "run-changed-specs", "run-race-detector", "race-detector"},
	"check-side-effects":     {"check-regressions", "check-other-occurrences"},
	"use-subagents":          {"delegate-to-agents", "background-agents", "parallel-subagents", "use-background-agents", "use-explore-agent", "delegate-to-subagents", "multi-agent-review"},
	"follow-conventions":     {"no-duplication", "follow-existing-patterns", "reuse-ui-components", "reuse-existing-code"},
	"fix-root-cause":         {"find-root-cause", "no-silent-fallbacks", "no-swallowed-errors", "no-lint-suppression"},
	"ask-questions":          {"use-ask-user-question", "ask-when-unclear"},
	"no-guessing":            {"no-hallucination", "check-official-docs", "check-current-docs"},
	"small-commits":          {"meaningful-commits", "separate-commits", "commit-as-you-go", "atomic-commits", "commit-often"},
	"no-unrequested-commit":  {"ask-before-push", "no-unrequested-commits", "no-auto-commit"},
	"stay-in-scope":          {"minimal-diff"},
	"keep-going":             {"no-pause-between-phases", "work-autonomously"},
	"translate-ui-text":      {"update-i18n", "i18n-strings", "use-i18n", "use-string-resources", "no-hardcoded-text"},
}
