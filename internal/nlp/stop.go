package nlp

// The word lists in this package are switch statements, which need no initialization at start-up.

func isStopWord(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "it", "its", "itself", "thats", "there", "theres", "here", "heres",
		"i", "im", "ive", "me", "my", "we", "weve", "us", "our", "you", "u", "youre", "youve", "youll", "your",
		"he", "she", "his", "her", "they", "theyre", "them", "their", "s",
		"is", "are", "am", "was", "were", "be", "been", "being", "do", "does", "did", "doing", "have", "has", "had", "having",
		"can", "could", "will", "would", "shall", "should", "may", "might", "must", "need", "needs", "want", "wanna", "gonna", "let", "lets",
		"no", "not", "nor", "never", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "cant", "cannot", "couldnt", "wont", "wouldnt",
		"shouldnt", "mustnt", "havent", "hasnt", "without", "instead", "rather", "always", "ever",
		"and", "or", "but", "so", "if", "then", "than", "as", "because", "since", "while", "when", "whenever", "once", "though", "whether",
		"of", "to", "in", "into", "on", "onto", "at", "by", "for", "from", "with", "via", "about", "over", "up", "out", "off", "per",
		"before", "after", "what", "whats", "which", "who", "why", "how", "where",
		"all", "any", "some", "each", "every", "both", "such", "own", "something", "anything", "everything", "thing", "things", "stuff",
		"also", "too", "just", "only", "now", "again", "still", "yet", "already", "very", "really", "actually", "maybe", "probably", "well", "etc", "e.g", "i.e",
		"please", "pls", "plz", "kindly", "thanks", "thank", "thx", "ok", "okay", "yes", "yeah", "yep", "yup", "nope", "sure", "alright",
		"hi", "hey", "hello", "oh", "ah", "hm", "hmm", "uh", "um", "btw", "great", "cool", "nice", "awesome", "perfect", "ahead":
		return true
	// Spanish, Portuguese, French, German and Russian, excluding English words and tool names.
	case "el", "la", "los", "las", "un", "una", "del", "de", "y", "que", "en", "por", "para", "con", "favor", "lo", "se", "es", "al",
		"o", "uma", "da", "dos", "das", "e", "na", "le", "les", "une", "des", "du", "et", "est", "pour", "avec", "dans", "sur", "ce", "ne",
		"à", "der", "die", "dem", "den", "ein", "eine", "einen", "und", "ist", "zu", "für", "von", "auf", "bitte", "ich", "wir", "auch",
		"siempre", "nunca", "sempre", "não", "toujours", "jamais", "pas", "immer", "nie", "niemals", "nicht", "kein", "keine",
		"и", "в", "на", "с", "к", "по", "для", "из", "а", "но", "что", "это", "я", "ты", "мы", "пожалуйста", "не", "всегда", "никогда":
		return true
	}
	return false
}

// isChineseStop matches stop words in simplified and traditional characters.
func isChineseStop(word string) bool {
	switch word {
	case "的", "了", "吗", "嗎", "呢", "吧", "啊", "喔", "哦", "呀", "啦", "嗯", "我", "你", "您", "它", "们", "們", "这", "這", "那", "个", "個", "些",
		"是", "在", "和", "与", "與", "跟", "或", "把", "将", "將", "被", "给", "給", "就", "都", "也", "还", "還", "又", "再", "前", "很", "请", "請", "帮", "幫",
		"要", "不", "别", "別", "没", "沒", "勿", "有", "会", "會", "让", "讓", "从", "從", "到", "而", "但", "并", "並", "好", "先", "只", "来", "來",
		"一下", "一个", "一個", "一些", "可以", "能不能", "能否", "是否", "应该", "應該", "需要", "然后", "然後", "现在", "現在", "目前", "另外", "还有", "還有", "以及", "而且",
		"因为", "因為", "所以", "如果", "但是", "不过", "不過", "或者", "什么", "什麼", "怎么", "怎麼", "为什么", "為什麼", "如何", "这样", "這樣", "这里", "這裡",
		"帮忙", "幫忙", "麻烦", "麻煩", "谢谢", "謝謝", "顺便", "順便", "已经", "已經", "所有", "任何", "直接", "全部", "时候", "時候", "之前", "之后", "之後", "进行", "進行",
		"总是", "總是", "始终", "始終", "永远", "永遠", "一律", "一定", "务必", "務必", "必须", "必須", "每次", "以后", "以後", "记得", "記得", "记住", "記住",
		"千万", "千萬", "绝对", "絕對", "禁止", "不准", "不许", "不許", "不能", "不用", "不要", "不是",
		"特别", "特別", "分别", "分別", "别的", "別的", "区别", "區別":
		return true
	}
	return false
}

// isJapaneseStop matches the stop words in kanji. Every run of hiragana is also a stop word.
func isJapaneseStop(word string) bool {
	switch word {
	case "絶対", "毎回", "今後", "今回", "場合", "直接", "禁止":
		return true
	}
	return false
}

// isJapaneseStopKanji matches the kanji that are stop words as a whole token: 常に, 必ず, お願い, 下さい.
func isJapaneseStopKanji(word string) bool {
	switch word {
	case "常", "必", "願", "下", "私", "今", "何", "時", "際", "前", "後", "事", "方", "的", "全", "代":
		return true
	}
	return false
}
