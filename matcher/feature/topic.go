package feature

import (
	"strings"

	"spotter/internal/nlp"
	"spotter/internal/wordlist"
)

// topicSet is a set of topics that a prompt mentions.
type topicSet int64

const (
	aboutCommit topicSet = 1 << iota
	aboutPush
	aboutPR
	aboutMerge
	aboutSync
	aboutConflict
	aboutComments
	aboutReview
	aboutReport
	aboutChanges
	aboutCI
	aboutTests
	aboutFailure
	aboutIssue
	aboutClosing
	aboutRelease
	aboutChangelog
	aboutDocs
	aboutUpdate
	aboutDependencies
	aboutSecurity
	aboutLint
	aboutFixing
	aboutAdding
	aboutInspecting
	aboutShowing
	aboutFiling
	aboutDescription
	aboutPublishing
)

func findTopics(text []nlp.Word) topicSet {
	var topics topicSet
	previous := ""
	for i, word := range text {
		if word.Stem == "look" && i+1 < len(text) && text[i+1].Stem == "for" {
			continue // "look for" is a search, not a request to show something
		}
		if word.Stem == "how" || word.Stem == "where" {
			topics |= aboutShowing
		}
		if isContent(word) {
			topics |= lookUpTopics(word.Stem) | lookUpPhraseTopics(previous, word.Stem) | lookUpPathTopics(word)
			previous = word.Stem
		}
	}
	return topics
}

// lookUpTopics returns the topics of stem. Package nlp gives
// most Korean, Japanese and Chinese terms their English stem.
func lookUpTopics(stem string) topicSet {
	switch stem {
	case "pr", "mr", "link:pr":
		return aboutPR | aboutChanges
	case "merg", "land":
		return aboutMerge
	case "rebas", "sync", "pull", "upstream", "main", "master", "同步", "同期", "동기화", "최신", "最新":
		return aboutSync
	case "conflict":
		return aboutConflict
	case "comment", "feedback", "thread", "nit", "nitpick", "suggest", "指摘", "피드백", "フィードバック", "意见", "意見", "反馈", "回饋":
		return aboutComments
	case "review", "audit", "审核", "審核":
		return aboutReview
	case "summar", "report", "standup", "digest", "triag", "정리", "보고서", "レポート", "報告", "报告", "汇总", "整理":
		return aboutReport
	case "chang", "diff", "branch", "code", "uncommit", "stage", "差分":
		return aboutChanges
	case "ci", "link:ci", "pipelin", "action", "파이프라인", "パイプライン", "流水":
		return aboutCI
	case "test", "e2e", "coverag":
		return aboutTests
	case "fail", "failur", "red", "break", "flaki", "실패", "깨졌", "失敗", "失败", "落", "挂", "掛":
		return aboutFailure
	case "issu", "link:issue", "ticket", "bug", "jira", "linear", "티켓", "チケット", "起票", "工单", "工單":
		return aboutIssue
	case "close", "닫아", "クローズ", "閉", "关闭", "關閉":
		return aboutClosing
	case "releas", "version", "发版", "發版":
		return aboutRelease
	case "publish", "tag":
		return aboutRelease | aboutPublishing
	case "descript", "bodi":
		return aboutDescription
	case "describ", "설명", "説明", "说明", "說明", "描述":
		return aboutDescription | aboutShowing
	case "file", "open", "rais":
		return aboutFiling
	case "changelog", "changeset", "releasenot":
		return aboutChangelog
	case "doc", "readm":
		return aboutDocs
	case "updat", "outdat", "stale", "date", "reflect", "accur", "match", "align", "反映", "반영", "升级", "升級":
		return aboutUpdate
	case "depend", "packag":
		return aboutDependencies
	case "secur", "vulner", "보안", "セキュリティ", "安全":
		return aboutSecurity
	case "lint", "typecheck", "format", "clippi", "eslint", "ruff", "mypi", "rubocop", "build", "compil":
		return aboutLint
	case "fix", "repair", "直":
		return aboutFixing
	case "add", "write", "creat", "implement":
		return aboutAdding
	case "check", "verifi", "inspect":
		return aboutInspecting
	case "show", "explain", "read", "list", "print", "display", "look", "status", "state", "tell", "보여", "알려", "教", "表示", "解释", "解釋", "显示", "顯示":
		return aboutShowing
	}
	if script, _, ok := strings.Cut(stem, ":"); ok && script != "link" {
		return lookUpTopics(script) // "test:e2e"
	}
	// Other languages borrow these, and conjugate or compound them: "commitea", "закоммить", "코드리뷰".
	switch {
	case wordlist.ContainsAnySubstring(stem, "commit", "comit", "коммит", "커밋", "コミット") && !strings.Contains(stem, "lint"):
		return aboutCommit | aboutChanges
	case strings.HasPrefix(stem, "push") || wordlist.ContainsAnySubstring(stem, "пуш", "푸시"):
		return aboutPush
	case wordlist.ContainsAnySubstring(stem, "revis", "ревью", "리뷰", "レビュー") && stem != "revis" && stem != "revisit":
		return aboutReview
	case wordlist.ContainsAnySubstring(stem, "coment", "komment", "коммент"):
		return aboutComments
	}
	return 0
}

func lookUpPhraseTopics(first, second string) topicSet {
	switch {
	case (first == "pull" || first == "merg") && second == "request":
		return aboutPR
	case first == "releas" && (second == "note" || second == "노트" || second == "ノート"), first == "chang" && (second == "log" || second == "set"):
		return aboutChangelog
	case first == "type" && (second == "error" || second == "check"):
		return aboutLint
	}
	return 0
}

// lookUpPathTopics returns aboutDocs if word is the path of a documentation file.
func lookUpPathTopics(word nlp.Word) topicSet {
	if word.Kind == nlp.File && (strings.Contains(word.Text, "docs/") || word.Stem == "claud" || word.Stem == "agent") {
		return aboutDocs
	}
	return 0
}
