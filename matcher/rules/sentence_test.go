package rules

import "testing"

func TestSentenceIsGrammatical(t *testing.T) {
	for text, expected := range map[string]string{
		"use fixtures for the parser and":                                      "Use fixtures for the parser.",
		"use a container to build this":                                        "Use a container to build a change.",
		"always sign the tags as usual":                                        "Always sign the tags.",
		"make sure to sanitize the headers":                                    "Make sure to sanitize the headers.",
		"we agreed on Monday that before tagging we should run the benchmarks": "Before tagging, run the benchmarks.",
	} {
		if actual := formatSentence(trimReportedSpeech(text), noPractice); actual != expected {
			t.Errorf("%q gives %q, expected %q", text, actual, expected)
		}
	}
}

func TestSentenceKeepsASharedCondition(t *testing.T) {
	var r rule
	for _, text := range []string{"regenerate the mocks", "regenerate the mocks before tagging", "regenerate mocks before tagging", "regenerate the mocks"} {
		r.representatives = append(r.representatives, statement{text: text, terms: joinTokens(text).terms(), isOrder: !joinTokens(text).has("before")})
	}
	if actual := r.selectGeneralText(); !joinTokens(actual).has("before") {
		t.Errorf("selectGeneralText() = %q, expected the condition", actual)
	}
}

func TestSentenceOmitsWhatOneStatementHas(t *testing.T) {
	for _, specific := range []string{"regenerate the mocks when the build is slow", "regenerate the 12 mocks"} {
		var r rule
		for _, text := range []string{specific, "regenerate mocks", "regenerate the mocks", "regenerate mocks"} {
			r.representatives = append(r.representatives, statement{text: text, terms: joinTokens("regenerate mocks").terms(), isOrder: text == specific})
		}
		if actual := r.selectGeneralText(); actual == specific {
			t.Errorf("selectGeneralText() = %q", actual)
		}
	}
}
