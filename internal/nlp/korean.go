package nlp

import "unicode/utf8"

const syllableBytes = 3 // in UTF-8

func (s *splitter) splitKorean(text string) {
	base := stemKorean(text)
	// A particle or ending is a separate token after a word in another script: "pnpm으로", "push해줘".
	if isKoreanStop(text) || isKoreanStop(base) || isParticle(base) || isEnding(base) {
		s.appendWord(text, text, Stop)
		return
	}
	s.addTerm(text, base)
}

// stemKorean repeatedly strips particles and endings from word. A noun whose last syllable resembles a
// particle loses it in every form, so its forms still have the same stem.
func stemKorean(word string) string {
	const maxSuffixBytes = 5 * syllableBytes
	for size := maxSuffixBytes; size > 0 && translateTerm(word) == ""; size -= syllableBytes {
		stemLength := len(word) - size
		if stemLength < syllableBytes || !utf8.RuneStart(word[stemLength]) {
			continue
		}
		// Few nouns have one syllable, so 결과 and 경로 keep their second.
		if suffix := word[stemLength:]; isEnding(suffix) || isParticle(suffix) && (stemLength > syllableBytes || suffix == "을" || suffix == "를") {
			word, size = word[:stemLength], maxSuffixBytes+syllableBytes
		}
	}
	return word
}

func isParticle(s string) bool {
	switch s {
	case "은", "는", "이", "가", "을", "를", "의", "에", "로", "와", "과", "도", "만", "랑", "들", "요", "나", "야", "고", "지",
		"서", "면", "게", "어", "아", "기", "해", "한", "할", "함", "된", "될", "돼", "인", "엔", "좀", "시", "다", "자", "라":
		return true
	}
	return false
}

func isEnding(s string) bool {
	switch s {
	case "으로", "에서", "에게", "한테", "부터", "까지", "보다", "처럼", "마다", "이랑", "이나", "에는", "에도", "로만", "대로", "말고",
		"줘", "줘요", "줄래", "주세요", "주고", "주라", "주십시오", "주실래요", "주겠니", "봐", "봐요", "보자", "보고", "보세요", "볼래",
		"세요", "십시오", "습니다", "습니까", "입니다", "합니다", "됩니다", "이야", "예요", "에요", "는데", "는지", "으면", "니까", "라고", "라니까",
		"해줘", "해주세요", "해봐", "해요", "해라", "해서", "해야", "해도", "해주고", "하고", "하자", "하세요", "하지", "하면", "하기", "하게",
		"하는", "하다", "한다", "하라", "하라고", "하십시오", "하도록", "하여", "할래", "할까", "할게", "하니", "하지마", "지마", "지말고",
		"했어", "했어요", "했니", "했나", "했나요", "했지", "했는데", "했는지", "했으면", "했잖아", "했다", "했습니다",
		"되는", "되면", "되게", "되지", "되어", "됐어", "됐는지", "시켜", "었어", "았어", "잖아":
		return true
	}
	return false
}

func isKoreanStop(s string) bool {
	switch s {
	case "그", "저", "이거", "그거", "저거", "이것", "그것", "이걸", "그걸", "이건", "그건", "여기", "거기", "것", "거", "걸", "건", "수", "때", "때는",
		"이제", "지금", "일단", "우선", "그냥", "그리고", "그럼", "그러면", "그런데", "근데", "그래서", "그래", "하지만", "또", "또한", "및", "다시", "더", "잘", "한번",
		"제발", "부탁", "부탁드립니다", "부탁드려요", "감사", "고마워", "좋아", "응", "네", "예", "아니", "아니야", "아니라", "오케이", "ㅇㅇ", "ㄱㄱ",
		"내", "내가", "제", "제가", "우리", "너", "네가", "왜", "뭐", "어떻게", "이번", "이렇게", "그렇게", "있어", "있는", "있으면", "있는지", "같아",
		"항상", "언제나", "늘", "매번", "반드시", "꼭", "무조건", "절대", "앞으로", "앞으로는", "자꾸", "안", "못", "마", "마세요", "마라", "말아", "말라고", "말", "않게", "않도록", "대신", "없이", "금지",
		"전", "전에", "전에는", "후", "후에", "뒤에", "다음", "먼저", "모든", "모두", "전부", "했잖아", "말했잖아":
		return true
	}
	return false
}
