package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// passwordCopulas separate the word for a password from the password.
	passwordCopulas = "는 은 は 就是 是 ： :"
	// finalCopulas end a sentence of the form "A is B".
	finalCopulas = "입니다 이에요 예요 이야 이고 이다 です だよ"
	// unspacedPredicates are substrings of statements that describe a password without disclosing it.
	unspacedPredicates = "필수 선택 평문 암호 해시 해싱 문자 숫자 자리 이상 이하 최소 최대 동일 비밀 공백 빈 값 필요 무엇 뭐 어디 그대로 다음 아래 임시 기본 변경 입력 " +
		"확인 오류 에러 문제 랜덤 설정 환경 필드 저장 만료 정보 없 있 않 같 틀 것 거 " +
		"必須 任意 平文 暗号 ハッシュ 文字 数字 桁 以上 以下 同じ 秘密 空 必要 不要 何 どこ どれ まま 次 下記 仮 初期 デフォルト 変更 入力 確認 エラー 問題 ランダム 設定 環境 保存 " +
		"期限 無効 有効 不明 間違 正し ない ませ って てい して され これ それ あれ 大丈夫 表示 済 未 " +
		"的 了 不 没 沒 否 吗 嗎 呢 么 麼 啥 哪 多少 几 幾 这 這 那 个 個 在 被 用 从 從 由 通过 通過 怎 如何 必 可选 可選 明文 密 哈希 字符 位 错 錯 对 對 正确 正確 " +
		"默认 預設 随机 隨機 一样 一樣 相同 输入 輸入 存 过期 過期 临时 臨時 敏感 请 請 至少 需 要 问题 問題 无效 無效 同上 编码 編碼 写死 寫死 发送 發送 重置 修改 验证 驗證 数字 數字 信息"
)

// redactUnspacedPassword redacts a password in the sentence's own script, as in 密码是芝麻开门.
// i is the end of the keyword. The password must be the whole predicate.
func (t *scanner) redactUnspacedPassword(i int) {
	const minLength, maxLength = 3, 16 // characters
	copula := findListedPrefix(t.raw[i:], passwordCopulas)
	if copula == "" {
		return
	}
	start := t.skipClass(i+len(copula), blank)
	rest := t.raw[start:min(len(t.raw), start+(maxLength+len("입니다"))*utf8.UTFMax)]
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }))]
	after := strings.TrimLeft(rest[len(word):], " ")
	next, _ := utf8.DecodeRuneInString(after)
	closed := findListedPrefix(after, finalCopulas+" 야") != ""
	for closer := range strings.SplitSeq(finalCopulas, " ") {
		if before, _, found := strings.Cut(word, closer); found {
			word, closed = before, true
		}
	}
	// Korean and Japanese put the copula last. Without one, the word is a verb.
	if !isListed(copula, "는 은 は") && !unicode.IsLetter(next) && !unicode.IsDigit(next) {
		closed = true
	}
	first, _ := utf8.DecodeRuneInString(word)
	size := utf8.RuneCountInString(word)
	if closed && next != '?' && next != '？' && isUnspacedScript(first) && minLength <= size && size <= maxLength && !isPredicatePhrase(word) {
		t.redactSpan(span{start, start + len(word)})
	}
}

// isPredicatePhrase reports whether run is a statement and not a password. Kanji with hiragana form a phrase.
func isPredicatePhrase(run string) bool {
	has := func(script *unicode.RangeTable) bool {
		return strings.ContainsFunc(run, func(r rune) bool { return unicode.Is(script, r) })
	}
	return matchesAny(strings.Contains, run, unspacedPredicates) || has(unicode.Han) && has(unicode.Hiragana)
}
