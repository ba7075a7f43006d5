package feature

import "spotter/internal/nlp"

// tokenize returns the words of a text, with one stem for those that developers use interchangeably.
func tokenize(text string) []nlp.Word {
	all := nlp.Split(text)
	for i, word := range all {
		all[i].Stem = canonicalize(word.Stem)
	}
	return all
}

func extractStems(text string) []string {
	var content []string
	for _, word := range tokenize(text) {
		if isContent(word) {
			content = append(content, word.Stem)
		}
	}
	return content
}

func canonicalize(stem string) string {
	switch stem {
	case "refresh", "bump", "upgrad":
		return "updat"
	case "summari", "summaris", "recap":
		return "summar"
	case "remov":
		return "delet"
	case "execut", "rerun":
		return "run"
	case "regener", "regen":
		return "generat"
	case "rebuild":
		return "build"
	case "redeploy":
		return "deploy"
	case "document":
		return "doc"
	case "db":
		return "databas"
	// The most common imperatives in Spanish, Portuguese, French and German.
	case "añad", "añadir", "agrega", "adiciona", "adicion", "ajout", "füge":
		return "add"
	case "crea", "crear", "cria", "crie", "crée", "erstell":
		return "creat"
	case "escrib", "escrev", "escreva", "écris", "schreib":
		return "write"
	case "actualiza", "atualiza", "aktualisier":
		return "updat"
	case "arregla", "corrig", "corrija", "beheb":
		return "fix"
	case "env":
		return "environ"
	case "var", "vars":
		return "variabl"
	case "prod":
		return "product"
	case "formatt":
		return "format"
	case "linter":
		return "lint"
	}
	return stem
}

// isGeneric reports whether stem can describe any task, or only controls the conversation.
func isGeneric(stem string) bool {
	switch stem {
	case "bug", "error", "issu", "problem", "break", "wrong", "fail", "happen", "same", "get", "see", "seem", "like", "think", "make", "chang",
		"featur", "task", "step", "phase", "plan", "item", "point", "part", "next", "new", "other", "more", "last", "file", "code",
		"check", "investig", "debug", "find", "take", "read", "help", "start", "finish", "skip", "undo", "revert", "run", "use",
		"critic", "high", "medium", "low", "minor", "major", "top", "suggest", "recommend", "screenshot",
		"go", "continu", "proceed", "resum", "retri", "tri", "try", "keep", "carri", "fix", "appli", "address", "implement",
		"good", "fine", "look", "sound", "lgtm", "agre", "approv", "confirm", "correct", "right", "exact", "done", "work", //nolint:misspell // stems
		"option", "first", "second", "third", "one", "two", "three", "rest", "remain",
		"여전히", "아직", "안돼", "문제", "계속", "진행", "動", "直", "同", "続", "進", "一样", "一樣", "解决", "解決", "继续", "繼續", "问题", "問題":
		return true
	}
	return len(stem) == 1
}
