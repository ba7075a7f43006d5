package rules

import "strings"

func formatKorean(text string) string {
	isComplaint := isKoreanComplaint(text)
	text = trimPrefixes(text, "아니 ", "아니야 ", "아 ", "그리고 ", "제발 ", "참고로 ", "내가 ", "왜 ", "또 ", "자꾸 ", "계속 ", "앞으로는 ", "앞으로 ")
	if isComplaint {
		return replaceEnding(text, "썼어", "쓰지 마세요", "써", "쓰지 마세요", "했어", "하지 마세요", "해", "하지 마세요", "넣었어", "넣지 마세요", "넣어", "넣지 마세요") + "."
	}
	if strings.HasSuffix(text, "어요") {
		text = strings.TrimSuffix(text, "요")
	}
	text = trimSuffixes(text, " 했잖아", "했잖아", " 말했잖아", " 했지", " 말", " 제발")
	return replaceEnding(text,
		"말라고", "마세요", "말라니까", "마세요", "라고", "세요", "라니까", "세요", "지 마", "지 마세요", "지마", "지 마세요", "지 말고", "지 마세요",
		"했어", "하세요", "했니", "하세요", "했나요", "하세요", "렸어", "리세요", "렸나요", "리세요", "봤어", "보세요", "썼어", "쓰세요",
		"해서", "하세요", "써서", "쓰세요", "금지야", "금지", "줄래", "주세요", "주실래요", "주세요", "줘", "주세요", "주고", "주세요", "하고", "하세요", "해", "하세요", "써", "쓰세요", "로", "로 하세요") + "."
}

func formatJapanese(text string) string {
	isComplaint := isJapaneseComplaint(text)
	text = trimPrefixes(text, "あと", "それと", "だから", "なんで", "なぜ", "どうして", "また", "今後は", "、", ",")
	if used, _, _ := strings.Cut(text, "使"); isComplaint {
		return used + "使わないでください。"
	}
	for _, reminder := range [...]string{"って言", "と言", "だってば", "ってば"} {
		text, _, _ = strings.Cut(text, reminder)
	}
	text = replaceEnding(strings.TrimRight(text, "ねよ"), "しましたか", "して", "書きましたか", "書いて", "た", "て")
	text = trimSuffixes(text, "くれる", "もらえる", "くれますか", "もらえますか", "ほしい", "欲しい")
	return replaceEnding(strings.ReplaceAll(text, ",", "、"), "て", "てください", "ないで", "ないでください", "で", "でお願いします") + "。"
}

func formatChinese(text string) string {
	if _, action, _ := strings.Cut(text, "又"); isChineseComplaint(text) {
		text = "不要" + strings.Replace(strings.TrimPrefix(action, "在"), "了", "", 1)
	}
	text = trimPrefixes(text, "另外", "还有", "還有", "顺便", "順便", "然后", "然後", "都", "我们", "我們", "我", "跟你", "说过", "說過", "说了", "說了", "多少次", "了", "你", "请", "請", "以后", "以後", ",", " ")
	if done := trimSuffixes(text, "了吗", "了嗎", "了没", "了沒"); done != text {
		text = "每次都要" + done
	}
	return strings.NewReplacer(",", "，", "?", "，", "先别", "别", "先不要", "不要").Replace(strings.TrimSpace(trimSuffixes(text, "吧", "啊", "哦", "喔"))) + "。"
}
