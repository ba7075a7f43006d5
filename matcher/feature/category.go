package feature

// category is a task that developers everywhere know by name. They phrase it in too many
// ways to compare ("fix ci", "why is it red?", a bare link), so a classifier recognises it.
type category uint8

const (
	noCategory category = iota
	addressComments
	fixCI
	openPR
	describePR
	mergePR
	syncBranch
	fileIssue
	fixIssue
	closeIssue
	commitAndPush
	commit
	push
	reviewChanges
	// Each project does the remaining categories in its own way.
	reviewTests
	reviewSecurity
	runChecks
	cutRelease
	updateChangelog
	updateDocs
	updateDependencies
	// Each of the remaining categories is one task per project. It is not part of a signature, so the task counts as personal.
	startApp
	testEndToEnd
	fixFindings
	cleanUpBranch
	updatePlan
	getSecondOpinion
	recordLearnings
	triageBacklog
)

// categories holds each category's name, the topics by which a prompt mentions it, and its defining operations.
var categories = [...]struct {
	name      string
	topics    topicSet
	operation operationSet
}{
	addressComments:    {"address-pr-comments", aboutComments | aboutReview, readsComments},
	fixCI:              {"fix-ci", aboutCI, readsCI},
	openPR:             {"open-pr", aboutPR, opensPR},
	describePR:         {"describe-pr", aboutPR, editsPR},
	mergePR:            {"merge-pr", aboutMerge, mergesPR},
	syncBranch:         {"sync-branch", aboutSync | aboutConflict | aboutMerge, integrates},
	fileIssue:          {"file-issue", aboutIssue, filesIssue},
	fixIssue:           {"fix-issue", aboutIssue, viewsIssue},
	closeIssue:         {"close-issue", aboutClosing, closesIssue},
	commitAndPush:      {"commit-and-push", aboutPush, pushes},
	commit:             {"commit", aboutCommit, commits},
	push:               {"push", aboutPush, pushes},
	reviewChanges:      {"review-changes", aboutReview, readsDiff},
	reviewTests:        {"review-tests", aboutTests, 0},
	reviewSecurity:     {"review-security", aboutSecurity, 0},
	runChecks:          {"run-checks", aboutTests | aboutLint, checksCode},
	cutRelease:         {"cut-release", aboutRelease, releases},
	updateChangelog:    {"update-changelog", aboutChangelog, editsChangelog},
	updateDocs:         {"update-docs", aboutDocs, editsDocs},
	updateDependencies: {"update-dependencies", aboutDependencies, installs},
	startApp:           {name: "start-app"},
	testEndToEnd:       {name: "test-end-to-end"},
	fixFindings:        {name: "fix-review-findings"},
	cleanUpBranch:      {name: "clean-up-branch"},
	updatePlan:         {name: "update-plan"},
	getSecondOpinion:   {name: "get-second-opinion"},
	recordLearnings:    {name: "record-learnings"},
	triageBacklog:      {name: "triage-backlog"},
}

// CategoryNames returns the name of each class of the category classifier. That of class 0 is empty.
func CategoryNames() []string {
	names := make([]string, len(categories))
	for c := range categories {
		names[c] = categories[c].name
	}
	return names
}

func (c category) String() string { return categories[int(c)%len(categories)].name }

func parseCategory(name string) category {
	for c := range categories {
		if categories[c].name == name {
			return category(c)
		}
	}
	return noCategory
}

func (c category) isMentioned(topics topicSet) bool { return categories[c].topics&topics != 0 }

func (c category) isDelivery() bool { return c == commit || c == commitAndPush || c == push }

// isPerProject reports whether c only groups and names the requests of one project.
func (c category) isPerProject() bool { return c >= startApp }

// isUniversal reports whether c is the same task in every project.
func (c category) isUniversal() bool { return c != noCategory && c <= reviewChanges }
