package skill

import "testing"

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	const key = "disable-model-invocation: true"
	for file, expected := range map[string]string{
		"old\n": "---\n" + key + "\n---\n\nnew\nline\n",
		"---\n# note\ndescription:   'old'\n---\nold":                         "---\n# note\ndescription:   'old'\n" + key + "\n---\nnew\nline",
		"\ufeff---\r\ndisable-model-invocation: no\r\na: b\r\n---\r\nold\r\n": "\ufeff---\r\n" + key + "\r\na: b\r\n---\r\nnew\r\nline\r\n",
	} {
		actual, err := ReplaceBody([]byte(file), "old", "new\nline")
		if err == nil {
			actual, err = SetManualKey(actual, true)
		}
		if err != nil || string(actual) != expected {
			t.Errorf("%q became %q, %v; expected %q", file, actual, err, expected)
		}
	}
}
