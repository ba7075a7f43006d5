package redact

import (
	_ "embed" // for bip39Words
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// bip39Words is the English word list of BIP 39 (MIT licence), sorted, one word on each line.
//
//go:embed bip39_english.txt
var bip39Words string

// minSeedWords is the length of the shortest seed phrase.
const minSeedWords = 12

const (
	// walletLabels precede the private key of a wallet.
	walletLabels = "wallet private priv_ privkey signer signing secret metamask keypair from_key fromkey accounts deployer pk= pk: " +
		"지갑 개인키 비밀키 프라이빗 ウォレット 秘密鍵 钱包 錢包 私钥 私鑰"
	// chainLabels precede the public values that have the same shape.
	chainLabels = "tx hash transaction receipt block topic slot root digest sha checksum commit salt public pubkey message calldata " +
		"트랜잭션 해시 トランザクション ハッシュ 交易 哈希"
)

// redactWalletKey redacts 64 hexadecimal digits if the nearest label before them is one of walletLabels.
func (t *scanner) redactWalletKey(word span) {
	const keyDigits, labelDistance = 64, 100
	if digits := strings.TrimPrefix(t.slice(word), "0x"); len(digits) != keyDigits || !isHexadecimal(digits) || !isRandom(digits) {
		return
	}
	label := t.lowerBefore(word.start, labelDistance)
	label = label[max(0, strings.LastIndex(label, "\n\n\n")):]
	if lastIndexOfAny(label, walletLabels) > lastIndexOfAny(label, chainLabels) && !isByteIn(t.byteAt(word.start-1), "/@") &&
		(t.hasPrefixAt(word.start, "0x") || !strings.Contains(label, "\n")) {
		t.redactSpan(word)
	}
}

// lastIndexOfAny returns the last index in s of an item of a space-separated list, or -1.
func lastIndexOfAny(s, list string) int {
	last := -1
	for item := range strings.SplitSeq(list, " ") {
		last = max(last, strings.LastIndex(s, item))
	}
	return last
}

// redactKeypairBytes redacts a JSON array of 64 random bytes, which is the format of a Solana key file.
func (t *scanner) redactKeypairBytes(bracket span) {
	const keypairBytes, minDistinct = 64, 32
	var seen [256]bool
	count, distinct, i := 0, 0, bracket.start
	for separator := byte('['); t.byteAt(i) == separator && count <= keypairBytes; separator = ',' {
		start := t.skipClass(i+1, space)
		n := 0
		for i = start; digit.contains(t.byteAt(i)) && n < len(seen); i++ {
			n = 10*n + int(t.raw[i]-'0')
		}
		if i == start || n >= len(seen) {
			return
		}
		if n >= keypairBytes+1 && !seen[n] { // 0 to 64 could be a list of indexes
			distinct++
		}
		seen[n], count, i = true, count+1, t.skipClass(i, space)
	}
	if count == keypairBytes && distinct >= minDistinct && t.byteAt(i) == ']' {
		t.redactSpan(span{bracket.end, i})
	}
}

// redactSeedWords redacts minSeedWords or more consecutive words of the BIP 39 list. It needs no label.
func (t *scanner) redactSeedWords(first span) {
	if first.start < t.seedScanEnd {
		return
	}
	// Prose seldom has so many short words in a row, so the list is seldom searched.
	count, end := 0, first.end
	for word := t.nextSeedWord(first.start); word.len() > 0; word = t.nextSeedWord(word.end) {
		count, end = count+1, word.end
	}
	t.seedScanEnd = end
	if count < minSeedWords {
		return
	}
	var run span
	count = 0
	for word := t.nextSeedWord(first.start); word.len() > 0; word = t.nextSeedWord(word.end) {
		if !isBIP39Word(t.lowerSlice(word)) {
			count = 0
			continue
		}
		if count == 0 {
			run.start = word.start
		}
		if run.end, count = word.end, count+1; count == minSeedWords {
			t.redactSpan(run)
		} else if count > minSeedWords {
			t.secrets[len(t.secrets)-1] = run
		}
	}
}

// nextSeedWord returns the word of three to eight letters after the separators and list numbers at index i, or an empty span.
func (t *scanner) nextSeedWord(i int) span {
	const minLetters, maxLetters, maxSeparatorBytes = 3, 8, 12
	start := i
	for start-i < maxSeparatorBytes && ((space | digit | quote).contains(t.byteAt(start)) || t.byteAt(start) == ',' ||
		isByteIn(t.byteAt(start), ".):") && digit.contains(t.byteAt(start-1))) {
		start++
	}
	word := span{start, t.skipClass(start, letter)}
	if word.len() < minLetters || word.len() > maxLetters || nameChar.contains(t.byteAt(word.end)) {
		return span{}
	}
	return word
}

func isBIP39Word(word string) bool {
	wordAt := func(offset int) string {
		rest := bip39Words[strings.LastIndexByte(bip39Words[:offset], '\n')+1:]
		return rest[:strings.IndexAny(rest, "\r\n")]
	}
	offset := sort.Search(len(bip39Words), func(offset int) bool { return wordAt(offset) >= word })
	return offset < len(bip39Words) && wordAt(offset) == word
}

// redactRecoveryPhrase redacts minSeedWords or more short words after a keyword such as "mnemonic", from any word list.
func (t *scanner) redactRecoveryPhrase(keyword span) {
	const maxLabelBytes = 48
	start := t.skipClass(keyword.end, space|quote)
	for _, word := range [...]string{"phrase", "words", "is ", "are ", ":", "=", "：", "は", "是", "는", "은"} {
		if t.hasPrefixAt(start, word) {
			start = t.skipClass(start+len(word), space|quote)
		}
	}
	if t.redactWordList(start) {
		return
	}
	if offset := strings.IndexAny(t.raw[keyword.end:min(len(t.raw), keyword.end+maxLabelBytes)], ":：\n"); offset >= 0 {
		_, size := utf8.DecodeRuneInString(t.raw[keyword.end+offset:])
		t.redactWordList(t.skipClass(keyword.end+offset+size, space|quote))
	}
}

// redactWordList redacts the space-separated words at index start if they can be a seed phrase, and reports whether it did.
func (t *scanner) redactWordList(start int) bool {
	const maxRunes = 8
	firstOfList, _ := utf8.DecodeRuneInString(t.raw[start:])
	end, count, isHangul := start, 0, false
	for next := start; ; {
		rest := t.raw[next:min(len(t.raw), next+(maxRunes+1)*utf8.UTFMax)]
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool {
			return unicode.IsLetter(r) && !unicode.IsUpper(r) ||
				unicode.IsMark(r)
		}))]
		first, _ := utf8.DecodeRuneInString(word)
		if len(word) < 3 || isUnspacedScript(first) != isUnspacedScript(firstOfList) || utf8.RuneCountInString(word) > maxRunes ||
			isListed(word, "the and for with are was not from") ||
			isUnspacedScript(first) && matchesAny(strings.HasSuffix, word, "는 를 에서 해줘 니다 세요") {
			break
		}
		end, count, isHangul = next+len(word), count+1, unicode.Is(unicode.Hangul, first)
		t.bytesRead += len(word)
		next = len(t.raw) - len(strings.TrimPrefix(strings.TrimPrefix(t.raw[end:], " "), "　"))
	}
	// Korean prose has short words too, so it needs one of the standard lengths.
	if count < minSeedWords || isHangul && count%3 != 0 {
		return false
	}
	t.redactSpan(span{start, end})
	return true
}
