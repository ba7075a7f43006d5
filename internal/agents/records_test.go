package agents

import (
	"slices"
	"testing"
)

func splitRecords(line string) (records []string, isIntact bool) {
	found, isIntact := AppendRecords(nil, []byte(line))
	for _, record := range found {
		records = append(records, string(record))
	}
	return records, isIntact
}

func TestAppendRecordsSplitsALine(t *testing.T) {
	const first, second = `{"n":1,"text":"a \"}{\" b\\"}`, `{"n":2,"list":[{"text":"{"}]}`
	for _, test := range []struct {
		line     string
		expected []string
		isIntact bool
	}{
		{"", nil, true},
		{first, []string{first}, true},
		{first + second + first, []string{first, second, first}, true},
		{"\x00\x00" + first + "\x00" + second, []string{first, second}, true},
		{`{"text":"raw	tab"}`, []string{`{"text":"raw	tab"}`}, true},
		{first + `{"text":"cut` + second, []string{first, second}, false},
		{first + `{"text":`, []string{first}, false},
		{`{"text":"cut`, nil, false},
		{"not JSON}", nil, false},
	} {
		if records, isIntact := splitRecords(test.line); !slices.Equal(records, test.expected) || isIntact != test.isIntact {
			t.Errorf("%q: got %q, %t; expected %q, %t", test.line, records, isIntact, test.expected, test.isIntact)
		}
	}
}

func TestRecordSurvivesTruncationOfItsPredecessorAtAnyByte(t *testing.T) {
	const predecessor = `{"message":{"content":[{"text":"say \"}\" and \\ 한"},{"n":[1,2]}]},"id":"a"}`
	const record = `{"message":{"content":"fix \"{\" in C:\\"},"id":"b"}`
	for length := range len(predecessor) + 1 {
		if records, _ := splitRecords(predecessor[:length] + record); len(records) == 0 || records[len(records)-1] != record {
			t.Errorf("after %d bytes: got %q", length, records)
		}
	}
}
