package rules

import (
	"spotter/internal/nlp"
	"spotter/matcher/model"
)

// practice is a way of working that many developers ask for, in phrasings that share hardly a word.
type practice uint8

const (
	noPractice practice = iota
	testFirst
	reportBeforeChanging
	addTests
	updateDocs
	newBranch
	noAttribution
	// The remaining practices have specific variants, such as running one linter.
	planFirst
	addChangelogEntry
	useWorktree
	verifyYourself
	checkBeforeFinishing
	checkSideEffects
	useSubagents
	keepSimple
	followConventions
	fixRootCause
	askQuestions
	noGuessing
	smallCommits
	noUnrequestedCommit
	stayInScope
	keepGoing
	translateUIText
)

// practicePrefix marks the name of a practice in a signature.
const practicePrefix = "#"

var practices = [...]struct {
	name      string
	sentences [4]string // by language
}{
	testFirst: {"test-first", [...]string{
		"Write a failing test first, then the code that makes it pass.", "구현하기 전에 테스트를 먼저 작성하세요.", "実装の前に、先にテストを書いてください。", "先写测试，再写实现。",
	}},
	reportBeforeChanging: {"report-before-changing", [...]string{
		"When asked to look into something, report what you find and don't change anything until told to.",
		"확인을 요청받으면 결과만 보고하고, 코드는 수정하지 마세요.", "調査を頼まれたら結果を報告し、コードは変更しないでください。", "被要求调查时，先汇报结果，不要修改代码。",
	}},
	addTests: {"add-tests", [...]string{
		"Always add tests for new or changed behaviour.", "코드를 변경하면 항상 테스트도 추가하세요.", "コードを変更したら、必ずテストも追加してください。", "每次修改代码都要添加测试。",
	}},
	updateDocs: {"update-docs", [...]string{
		"Always update the documentation to reflect a change.", "코드를 변경하면 항상 문서도 업데이트하세요.", "コードを変更したら、必ずドキュメントも更新してください。", "每次修改代码都要更新文档。",
	}},
	newBranch: {"new-branch", [...]string{
		"Always start new work on a new branch.", "새 작업은 항상 새 브랜치에서 시작하세요.", "新しい作業は必ず新しいブランチで始めてください。", "新的工作一律使用新分支。",
	}},
	noAttribution: {"no-attribution", [...]string{
		"Don't add AI attribution or Co-Authored-By lines to commits and pull requests.", "커밋과 PR에 Co-Authored-By를 넣지 마세요.",
		"コミットやPRにCo-Authored-Byを入れないでください。", "不要在提交和PR中添加Co-Authored-By。",
	}},
	planFirst: {"plan-first", [...]string{
		"Write a plan and get it approved before implementing a large change.",
		"큰 변경은 구현하기 전에 계획을 먼저 작성하세요.", "大きな変更は、実装の前に計画を書いてください。", "较大的改动先写方案，再动手实现。",
	}},
	addChangelogEntry: {"add-changelog-entry", [...]string{
		"Add a changelog entry with each change.",
		"변경할 때마다 체인지로그에 항목을 추가하세요.", "変更のたびに変更履歴に追記してください。", "每次改动都要补充更新日志。",
	}},
	useWorktree: {"use-worktree", [...]string{
		"Do new work in a separate git worktree.",
		"새 작업은 별도의 git worktree에서 하세요.", "新しい作業は別の git worktree で行ってください。", "新的工作放在单独的 git worktree 里做。",
	}},
	verifyYourself: {"verify-yourself", [...]string{
		"Run and test a change yourself, end to end, instead of leaving the verification to me.",
		"변경 사항은 직접 실행해서 끝까지 검증하세요.", "変更は自分で実行して、最後まで動作確認してください。", "改动要自己实际运行验证，不要留给我来测。",
	}},
	checkBeforeFinishing: {"check-before-finishing", [...]string{
		"Run the project's checks before you commit or call the work done.",
		"커밋하거나 작업을 마치기 전에 프로젝트의 검사를 실행하세요.", "コミットや完了報告の前に、プロジェクトのチェックを実行してください。", "提交或宣告完成之前，先运行项目的检查。",
	}},
	checkSideEffects: {"check-side-effects", [...]string{
		"Check each change for regressions and for other places that it affects.",
		"변경할 때마다 회귀와 영향받는 다른 곳을 확인하세요.", "変更のたびに、デグレと他の箇所への影響を確認してください。", "每次改动都要检查是否引起回归或影响其他地方。",
	}},
	useSubagents: {"use-subagents", [...]string{
		"Delegate work to subagents.",
		"작업은 서브에이전트에 위임하세요.", "作業はサブエージェントに任せてください。", "把工作交给子代理去做。",
	}},
	keepSimple: {"keep-simple", [...]string{
		"Choose the simplest solution that works, and don't over-engineer.",
		"가장 단순한 방법을 택하고, 과하게 설계하지 마세요.", "いちばん単純な方法を選び、作り込みすぎないでください。", "选择最简单的方案，不要过度设计。",
	}},
	followConventions: {"follow-conventions", [...]string{
		"Follow the existing patterns, and reuse existing code instead of duplicating it.",
		"기존 패턴을 따르고, 중복 대신 기존 코드를 재사용하세요.", "既存のパターンに従い、重複させずに既存のコードを再利用してください。", "遵循现有写法，复用已有代码，不要重复实现。",
	}},
	fixRootCause: {"fix-root-cause", [...]string{
		"Fix the root cause instead of working around it.",
		"우회하지 말고 근본 원인을 고치세요.", "回避策ではなく、根本原因を直してください。", "修复根本原因，不要绕过问题。",
	}},
	askQuestions: {"ask-questions", [...]string{
		"Ask me when something is unclear.",
		"불분명한 점이 있으면 먼저 물어보세요.", "不明な点があれば質問してください。", "有不清楚的地方先问我。",
	}},
	noGuessing: {"no-guessing", [...]string{
		"Don't guess: check the source or the documentation first.",
		"추측하지 말고 소스나 문서를 먼저 확인하세요.", "推測せず、先にソースかドキュメントを確認してください。", "不要猜测，先查看源码或文档。",
	}},
	smallCommits: {"small-commits", [...]string{
		"Make a separate commit for each logical change.",
		"논리적 변경마다 따로 커밋하세요.", "論理的な変更ごとにコミットを分けてください。", "每个逻辑改动单独提交。",
	}},
	noUnrequestedCommit: {"no-unrequested-commit", [...]string{
		"Don't commit or push unless I ask you to.",
		"요청하기 전에는 커밋하거나 푸시하지 마세요.", "指示があるまでコミットやプッシュをしないでください。", "没有我的要求，不要提交或推送。",
	}},
	stayInScope: {"stay-in-scope", [...]string{
		"Change and commit only what the request needs, and leave unrelated files alone.",
		"요청에 필요한 것만 수정하고, 관련 없는 파일은 건드리지 마세요.", "依頼に必要な箇所だけを変更し、無関係なファイルには触れないでください。", "只改动需求涉及的内容，不要动无关的文件。",
	}},
	keepGoing: {"keep-going", [...]string{
		"Finish the whole task without stopping to ask whether to continue.",
		"계속할지 묻지 말고 작업을 끝까지 진행하세요.", "続けてよいか確認せず、最後まで作業を進めてください。", "把任务一次做完，不要停下来问是否继续。",
	}},
	translateUIText: {"translate-ui-text", [...]string{
		"Put all UI text in the translation files, for every language.",
		"모든 UI 문구는 모든 언어의 번역 파일에 넣으세요.", "UI の文言はすべて、全言語の翻訳ファイルに入れてください。", "所有界面文字都要放进各语言的翻译文件。",
	}},
}

// PracticeNames returns the name of each class of the practice classifier. That of class 0 is empty.
func PracticeNames() []string {
	names := make([]string, len(practices))
	for p := range practices {
		names[p] = practices[p].name
	}
	return names
}

func (p practice) String() string { return practices[int(p)%len(practices)].name }

// isAlsoTask reports whether an order for p is often a request by itself: "update the readme".
func (p practice) isAlsoTask() bool { return p == updateDocs || p == addChangelogEntry }

// hasVariants reports whether a rule about p can be more specific than p, as "run ktlint before you commit" is.
func (p practice) hasVariants() bool { return p > noAttribution }

// classifyPractice returns the practice that c most probably asks for. terms is the result of parseTerms.
func (c clause) classifyPractice(terms []term) (practice, float64) {
	var v model.Vector
	c.addFeatures(&v, terms)
	class, probability := v.Classify(model.Practice, len(practices))
	return practice(class), probability
}

// ClassifyPractice returns the name of the practice that text, read as one clause, most probably asks for, and its probability.
func ClassifyPractice(text string) (name string, probability float64) {
	c := parseClause(nlp.Normalize(text))
	p, probability := c.classifyPractice(c.parseTerms())
	return p.String(), probability
}
