package wordlist

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestHasAndHasPhraseMatchWholeItems(t *testing.T) {
	const list = "rmdir rm clear text"
	for _, c := range []struct {
		text         string
		word, phrase bool
	}{
		{"rmdir", true, true},
		{"rm", true, true},
		{"text", true, true},
		{"clear text", false, true},
		{"rm text", false, false},
		{"dir", false, false},
		{"tex", false, false},
		{" ", false, false},
		{"", false, false},
	} {
		if word, phrase := Has(list, c.text), HasPhrase(list, c.text); word != c.word || phrase != c.phrase {
			t.Errorf("%q: Has is %v and HasPhrase is %v, expected %v and %v", c.text, word, phrase, c.word, c.phrase)
		}
	}
}

func TestHasPhraseEqualsSearchOfPaddedList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	generateText := func(length int) string {
		const alphabet = "aab  \x00\x01\x80\xff"
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	for range 100_000 {
		list, phrase := generateText(random.IntN(40)), generateText(1+random.IntN(3))
		if expected := strings.Contains(" "+list+" ", " "+phrase+" "); HasPhrase(list, phrase) != expected {
			t.Fatalf("HasPhrase(%q, %q) is %v", list, phrase, !expected)
		}
	}
}
