package skill

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

func TestValidateName(t *testing.T) {
	for _, name := range []string{"a", "fix-ci", "v2", "café", "发布", "console", "com10", strings.Repeat("a", 64)} {
		if err := ValidateName(name); err != nil {
			t.Error(err)
		}
	}
	for _, name := range []string{"", "../x", "a/b", `a\b`, "CON", "con", "lpt1", "Fix", "a b", "a_b", "-a", "a-", "a--b", "a.b", "\xff", strings.Repeat("a", 65)} {
		if ValidateName(name) == nil {
			t.Errorf("accepted %q", name)
		}
	}
}

func TestParseAcceptsFrontmatterVariants(t *testing.T) {
	const description = "Ship it: tag and push"
	for name, c := range map[string]struct {
		text   string
		flawed bool
	}{
		"quoted":         {"---\nname: ship\ndescription: 'Ship it: tag and push'\n---\nGo.", false},
		"folded":         {"---\nname: ship\ndescription: >\n  Ship it: tag\n  and push\n---\n\n\nGo.\n\n", false},
		"unknown keys":   {"--- \n# mine\nname: ship\nx: [1]\ndescription: \"Ship it: tag and push\"\n---\t\nGo.", false},
		"unquoted colon": {"---\nname: ship\ndescription: Ship it: tag and push\nargument-hint: [a] [b]\n---\nGo.", true},
		"blank start":    {"\n---\nname: ship\ndescription: 'Ship it: tag and push'\n---\nGo.", true},
		"capitals":       {"---\nName: ship\nDescription: 'Ship it: tag and push'\n---\nGo.", true},
	} {
		s, err := Parse(c.text)
		if err != nil || s.Name != "ship" || s.Description != description || s.Body != "Go." || (len(s.FormatViolations) > 0) != c.flawed {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}

func TestParseReportsInvalidFrontmatter(t *testing.T) {
	for text, expected := range map[string]string{
		"# Title":                                      "no frontmatter",
		"---\rname: a\r---\r":                          "carriage return",
		"---\nname: a\n":                               "no closing",
		"---\n- a\n---\n":                              "key: value",
		"---\nname: a\nname: b\n---\n":                 "twice",
		"---\ndescription: [a]\n---\n":                 "plain text",
		"---\ndisable-model-invocation: maybe\n---\n":  "true or false",
		"---\nname: a\n\tb\n c: d\n---\n":              "line ",
		"---\nname: caf\xe9\n---\n":                    "UTF-8",
		"---\n" + strings.Repeat("a: b\n", 1e5) + "--": "larger than",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.40q: %v, expected %q", text, err, expected)
		}
	}
}

func generateText(r *rand.Rand, tokens []string) string {
	var text strings.Builder
	for range 1 + r.IntN(8) {
		text.WriteString(tokens[r.IntN(len(tokens))])
	}
	return text.String()
}

func generateEdgeCaseSkills(count int) []Skill {
	tokens := []string{"fix", "true", "null", "1.0", ": ", ":", " #", "#", `"`, "'", "---", "-", "\n", "\n---\n", "\t", `\`, " ", "|", ">", "&a", "*a", "[", "{", "%", "日本", "😀", "\x1b", "\u0085", "\u2028", "\ufeff", "\u00a0"}
	names := []string{"ship", "true", "no", "1e3", "007", "2026-01-01", "café"}
	r := rand.New(rand.NewPCG(1, 2))
	var skills []Skill
	for len(skills) < count {
		s := Skill{Name: names[r.IntN(len(names))], Description: strings.TrimSpace(generateText(r, tokens)), Body: trimBody(generateText(r, tokens)), IsManual: r.IntN(2) == 0}
		if s.Description != "" {
			skills = append(skills, s)
		}
	}
	return skills
}

func assertRoundTrip(t *testing.T, s Skill) Skill {
	t.Helper()
	actual, err := Parse(s.Markdown())
	if err != nil || actual.Name != s.Name || actual.Description != s.Description || actual.Body != s.Body || actual.IsManual != s.IsManual || len(actual.ExtraKeys()) != len(s.ExtraKeys()) {
		t.Fatalf("wrote %+v as %q, read %+v, %v", s, s.Markdown(), actual, err)
	}
	return actual
}

func TestMarkdownRoundTrip(t *testing.T) {
	for _, s := range generateEdgeCaseSkills(3000) {
		if actual := assertRoundTrip(t, s); len(actual.FormatViolations) > 0 {
			t.Fatalf("%q: %v", s.Markdown(), actual.FormatViolations)
		}
	}
}

func TestUnknownKeysAreKept(t *testing.T) {
	const text = "---\nname: a\ndescription: b\nlicense: MIT # why not\nmetadata:\n  version: 1.10\n---\n\nGo.\n"
	s, err := Parse(text)
	if err != nil || s.Markdown() != text || s.ExtraValue("license") != "MIT" || s.BodyLine != 9 {
		t.Errorf("%q, line %d, %v", s.Markdown(), s.BodyLine, err)
	}
}

func FuzzSimplePairsMatchYAMLParser(f *testing.F) {
	f.Add("name: a\ndescription: \"b: c\"\nx y: true\nz: it's [d], é\n")
	f.Fuzz(func(t *testing.T, frontmatter string) {
		pairs, isSimple := parseSimplePairs(frontmatter)
		if !isSimple || !utf8.ValidString(frontmatter) {
			return
		}
		var s Skill
		expected, err := s.parseYAMLPairs(frontmatter)
		if err != nil || s.FormatViolations != nil || !slices.EqualFunc(pairs, expected, func(a, b *yaml.Node) bool { return a.Value == b.Value && a.Style == b.Style }) {
			t.Errorf("the YAML parser disagrees on %q: %v %v", frontmatter, s.FormatViolations, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("---\nname: a\ndescription: >\n  b\nx: &y [1, {a: b}]\nz: *y\n---\nbody")
	f.Add("\n---\ndescription: a: b\ndisable-model-invocation: yes\n---")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := Parse(text); err == nil {
			assertRoundTrip(t, s)
		}
	})
}
