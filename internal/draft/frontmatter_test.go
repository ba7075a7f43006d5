package draft

import (
	"strings"
	"testing"
)

func TestFrontmatterIsNeverSavedAsBody(t *testing.T) {
	const body = "Run:\n\n```sh\nmake\n```"
	const text = "---\nname: mine\ndescription: Mine.\n---\n" + body
	for _, test := range []struct{ text, name, body, errorText string }{
		{text: "```markdown\n" + text + "\n```\n", name: "mine", body: body},
		{text: "````\n" + text + "\n````", name: "mine", body: body},
		{text: "```sh\nmake\n```", body: "```sh\nmake\n```"},
		{text: "Start the post with:\n\n```\n---\ndescription: A post.\n---\n```", body: "Start the post with:\n\n```\n---\ndescription: A post.\n---\n```"},
		{text: strings.TrimPrefix(text, "---\n"), errorText: "line 2 looks like frontmatter"},
		{text: "Here is the skill:\n\n" + text, errorText: "line 5 looks like frontmatter"},
	} {
		s, err := parseSkillOrBody(test.text)
		if (err != nil) != (test.errorText != "") || err != nil && !strings.Contains(err.Error(), test.errorText) || s.Name != test.name || s.Body != test.body {
			t.Errorf("%q: name %q, body %q, error %v", test.text, s.Name, s.Body, err)
		}
	}
}
