package rules

// The lists are switches, which cost nothing at start-up. They hold stems unless they say otherwise.

// marker is the function of a word that modifies an instruction.
type marker int

const (
	noMarker          marker = iota
	emphasisMarker           // always
	prohibitionMarker        // don't
	rejectionMarker          // instead of
	conditionMarker          // when, before
)

func classifyMarker(t token) marker {
	switch t.lower {
	case "always", "remember", "siempre", "sempre", "toujours", "immer", "всегда",
		"항상", "언제나", "늘", "매번", "반드시", "꼭", "무조건", "절대", "앞으로", "앞으로는", "常", "必", "毎回", "今後", "絶対",
		"始终", "始終", "永远", "永遠", "一律", "一定", "务必", "務必", "必须", "必須", "每次", "以后", "以後", "记得", "記得", "记住", "記住", "千万", "千萬", "绝对", "絕對":
		return emphasisMarker
	case "never", "dont", "no", "avoid", "shouldnt", "mustnt", "nunca", "não", "jamais", "ne", "nie", "niemals", "nicht", "kein", "keine", "не", "никогда",
		"不要", "别", "別", "勿", "不用", "不准", "不许", "不許", "不能", "禁止":
		return prohibitionMarker
	case "not", "instead", "rather", "without", "less", "fewer", "sin", "sem", "sans", "ohne", "statt", "без", "вместо", "不是":
		return rejectionMarker
	case "before", "after", "when", "whenever", "if", "once", "unless", "until":
		return conditionMarker
	}
	return noMarker
}

// isImperative lists the verbs, not stemmed, with which instructions to a programmer begin.
func isImperative(word string) bool {
	switch word {
	case "activate", "add", "address", "amend", "analyse", "analyze", "annotate", "answer", "apologize", "apply", "ask", "assign", "assume", "attach", "base", "be", "branch", "build", "bump",
		"call", "capitalize", "catch", "change", "check", "cite", "clean", "close", "comment", "commit", "communicate", "compare", "compile", "confirm", "consult",
		"continue", "cover", "create", "declare", "define", "delete", "deploy", "describe", "disable", "discuss", "do", "document", "draft", "drop", "edit", "end",
		"explain", "explore", "export", "favor", "favour", "file", "find", "fix", "follow", "format", "generate", "get", "give", "go", "guess", "handle", "hardcode",
		"ignore", "implement", "import", "include", "indent", "install", "investigate", "keep", "leave", "let", "limit", "link", "lint", "list", "log", "look",
		"make", "mark", "match", "mention", "merge", "migrate", "mock", "modify", "move", "name", "omit", "open", "pass", "pin", "place", "plan", "prefix",
		"preserve", "print", "propose", "pull", "push", "put", "quote", "raise", "read", "rebase", "rebuild", "refactor", "refer", "reference", "regenerate",
		"remove", "rename", "replace", "reply", "report", "reproduce", "research", "resolve", "respond", "restart", "return", "reuse", "review", "rewrite", "run",
		"save", "say", "search", "send", "set", "show", "sign", "skip", "sort", "spawn", "speak", "split", "squash", "stage", "start", "stay", "stick", "store", "suggest",
		"summarise", "summarize", "switch", "tag", "take", "talk", "tell", "test", "think", "throw", "touch", "translate", "treat", "try", "typecheck", "update",
		"use", "validate", "verify", "wait", "work", "wrap", "write":
		return true
	}
	return false
}

// isLightWord lists the stems that do not indicate what an instruction is about.
func isLightWord(stem string) bool {
	switch stem {
	case "use", "make", "made", "keep", "get", "go", "take", "put", "give", "stick", "tri", "try", "like", "way", "time", "one", "more", "other", "new", "accord", "anymor",
		"repo", "codebas", "project", "much", "mani", "bit", "even", "right", "proper", "possibl", "necessari", "first", "follow", "contain", "belong", "prefer", "favour",
		"everywher", "anywher", "afterward", "done", "finish", "forget", "forgot", "told", "said", "allow", "forbidden", "prohibit", "ban", "mandatori", "exclus",
		"direct", "lot", "howev", "anyway", "otherwis", "want", "need", "prior", "yourself", "unnecessari", "languag", "automat",
		"忘", "勝手", "自动", "自動", "자동", "마음", "직접", "바로", "불필", "余計", "終", "最後", "through", "goe", "against", "끝나", "작업", "作業", "insid", "anoth", "完", "点", "點", "一点", "一點", "多余", "多餘", "里", "裡", "中":
		return true
	}
	return false
}

// canonicalize returns one stem for the words that instructions use for the same thing.
func canonicalize(stem string) string {
	switch stem {
	case "write", "creat", "includ", "insert": //nolint:misspell // stems
		return "add"
	case "edit", "modifi", "modif", "touch", "alter", "alon":
		return "chang"
	case "respond", "answer", "respons", "speak", "talk", "communic", "说", "說":
		return "repli"
	case "document", "readm":
		return "doc"
	case "brief", "briefli", "concis", "ters", "succinct", "shorter":
		return "short"
	case "wordi", "lengthi":
		return "verbos"
	case "overengin", "overcompl":
		return "complic"
	case "assum", "assumpt", "specul", "invent", "fabric":
		return "guess"
	case "minim", "smaller":
		return "small"
	case "summar":
		return "summari"
	case "char":
		return "charact"
	case "delet":
		return "remov"
	case "execut":
		return "run"
	case "linter":
		return "lint"
	case "formatt":
		return "format"
	case "db":
		return "databas"
	case "prod":
		return "product"
	case "simpli", "simpler":
		return "simpl"
	case "logger":
		return "log"
	case "virtualenv":
		return "venv"
	case "md":
		return "markdown"
	case "old":
		return "exist"
	case "colour":
		return "color"
	case "master":
		return "main"
	case "annot":
		return "hint"
	case "emoticon":
		return "emoji"
	case "librari", "lib", "packag":
		return "depend"
	}
	return stem
}

// findAntonym returns what a prohibition of t requires, or an empty term.
func findAntonym(t term) term {
	switch t {
	case "verbos":
		return "short"
	case "complic":
		return "simpl"
	}
	return ""
}

// isGenericStem lists the words of all kinds of requests, and those that steer a conversation.
func isGenericStem(stem string) bool {
	switch stem {
	case "add", "address", "analys", "analyz", "appli", "approach", "back", "branch", "bug", "chang", "check", "ci", "code", "commit", "continu", "current", "detail", "discuss", "suggest", "improv", "debug", "caus", "分析", "原因",
		"skill", "tool", "command", "deploy", "error",
		"explain", "fail", "failur", "file", "find", "fix", "good", "help", "idea", "implement", "investig", "issu", "know", "last", "later", "latest", "leav", "line", "look",
		"main", "merg", "move", "next", "open", "option", "pass", "plan", "pr", "prioriti", "high", "low", "urgent", "asap", "problem", "proceed", "pull", "push", "read", "rebas", "releas", "remov", "request", "resolv", "rest",
		"review", "run", "same", "screenshot", "imag", "see", "show", "skip", "start", "step", "stop", "tell", "think", "updat", "wait", "work", "wrong":
		return true
	}
	return false
}

// isProcessStem lists the parts of the development process that most rules are about.
func isProcessStem(stem string) bool {
	switch stem {
	case "test", "comment", "messag", "doc", "build", "function", "name", "variabl", "repli", "type", "style", "titl":
		return true
	}
	return false
}

// isPermissionStem lists the words for asking permission.
func isPermissionStem(stem string) bool {
	switch stem {
	case "ask", "permiss", "approv", "confirm", "consent":
		return true
	}
	return false
}

// optionGroup names the set of alternatives that t belongs to, or returns an empty string.
func (t term) optionGroup() string {
	switch t.stem() {
	//nolint:misspell // stems
	case "english", "korean", "japanes", "chines", "spanish", "french", "german", "portugues", "russian", "italian", "dutch", "polish", "turkish", "vietnames", "ukrainian",
		"español", "português", "françai", "deutsch", "italiano", "русск":
		return "languages"
	case "npm", "pnpm", "yarn", "bun":
		return "node packages"
	case "pip", "uv", "poetri", "pipenv", "conda", "pdm":
		return "python packages"
	case "tab", "space":
		return "indentation"
	case "jest", "vitest", "mocha":
		return "node tests"
	case "pytest", "unittest":
		return "python tests"
	case "docker", "podman":
		return "containers"
	case "maven", "gradl":
		return "java builds"
	}
	return ""
}
