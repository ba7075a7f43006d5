package redact

import "strings"

// cardLabels are the words for a payment card, in lower case.
const cardLabels = "card visa amex credit debit karte tarjeta carte cartão карт 카드 カード クレカ 卡号 卡號 信用卡 银行卡 銀行卡"

// redactCardNumber redacts a payment card number that starts at word, and the security code after it.
// Without a label nearby, the number needs an issuer's prefix and a valid check digit.
func (t *scanner) redactCardNumber(word span) {
	const minDigits, maxDigits, labelDistance, codeDistance = 14, 19, 19, 24
	if !digit.contains(t.byteAt(word.start)) || word.len() < 4 ||
		isByteIn(t.byteAt(word.start-1), "./#+") && alnum.contains(t.byteAt(word.start-2)) {
		return
	}
	var buffer [maxDigits]byte
	digits, end, groupCount := buffer[:0], word.start, 0
	for i := word.start; len(digits) < 15; i = end + 1 {
		stop := t.skipClass(i, digit)
		if stop-i < 4 || len(digits)+stop-i > maxDigits || groupCount > 0 && stop-i > 6 {
			break
		}
		digits, end, groupCount = append(digits, t.raw[i:stop]...), stop, groupCount+1
		if !isByteIn(t.byteAt(end), " -") {
			break
		}
	}
	if len(digits) < minDigits || nameChar.contains(t.byteAt(end)) || t.byteAt(end) == '.' && digit.contains(t.byteAt(end+1)) ||
		t.hasPrefixAt(word.start-1, "/") {
		return
	}
	label := t.lowerBefore(word.start, labelDistance)
	isLabelled := matchesAny(strings.Contains, strings.ReplaceAll(label, "discard", ""), cardLabels) ||
		matchesAny(strings.Contains, t.lower[end:min(len(t.raw), end+codeDistance)], "cvv cvc")
	isValid := hasIssuerPrefix(string(digits)) && hasLuhnCheckDigit(digits)
	switch {
	case hasIdentifierLabel(label):
		return
	case isLabelled && (isValid || groupCount > 1 || len(digits) == 16 && digits[0] > '2'):
	case !isValid || matchesAny(strings.Contains, label, "order tracking invoice imei serial 주문 注文 订单"):
		return
	}
	// A number of 19 digits ends in a group of three.
	if t.skipClass(end+1, digit) == end+4 && groupCount == 4 && t.byteAt(end) == t.byteAt(word.start+4) {
		end += 4
	}
	t.redactSpan(span{word.start, end})
	// The expiry date and the security code often follow without labels.
	month := t.skipClass(end, blank)
	if slash := t.skipClass(month, digit); slash == month+2 && t.byteAt(slash) == '/' {
		start := t.skipClass(t.skipClass(slash+1, digit), blank)
		if code := (span{start, t.skipClass(start, nameChar)}); digit.matchesAll(t.slice(code)) && code.len() >= 3 && code.len() <= 4 {
			t.redactSpan(code)
		}
	}
}

// hasIssuerPrefix reports whether number has the prefix and length of Visa, Mastercard, Amex, Diners, JCB, Discover or UnionPay.
func hasIssuerPrefix(number string) bool {
	switch prefix := number[:2]; len(number) {
	case 14:
		return prefix == "36"
	case 15:
		return prefix == "34" || prefix == "37"
	case 16:
		return prefix[0] == '4' || isListed(prefix, "51 52 53 54 55 35 60 62 64 65") || "2221" <= number[:4] && number[:4] <= "2720"
	case 19:
		return prefix == "62"
	}
	return false
}

func hasLuhnCheckDigit(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		n := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			n = 2*n%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

// redactSecurityCode redacts the three or four digits after a keyword such as "CVV".
func (t *scanner) redactSecurityCode(keyword span) {
	const maxGapBytes = 8
	gap := t.lower[keyword.end:min(len(t.raw), keyword.end+maxGapBytes)]
	offset := strings.IndexAny(gap, "0123456789\n")
	if offset < 0 {
		return
	}
	s := span{keyword.end + offset, t.skipClass(keyword.end+offset, nameChar)}
	if link := strings.Trim(gap[:offset], " :=：\"'"); (link == "" || isListed(link, "is 는 은 は 是")) && digit.matchesAll(t.slice(s)) &&
		s.len() >= 3 && s.len() <= 4 {
		t.redactSpan(s)
	}
}
