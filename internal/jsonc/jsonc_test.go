package jsonc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadText(t *testing.T, text string) (*File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func saveAndRead(t *testing.T, f *File, err error) string {
	t.Helper()
	if err == nil {
		err = f.Save()
	}
	if err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(f.path)
	return string(data)
}

var appendCases = []struct{ name, before, after string }{
	{"empty", "{}\n", "{\n  \"new\": [\n    1\n  ]\n}\n"},
	{"tabs and no final newline", "{\n\t\"z\": 1.50\n}", "{\n\t\"z\": 1.50,\n\t\"new\": [\n\t\t1\n\t]\n}"},
	{"CRLF and a byte order mark", "\ufeff{\r\n \"z\": 1\r\n}\r\n", "\ufeff{\r\n \"z\": 1,\r\n \"new\": [\r\n  1\r\n ]\r\n}\r\n"},
	{"comments", "// a\n{\n \"z\": 1 // b\n} // c", "// a\n{\n \"z\": 1, // b\n \"new\": [\n  1\n ]\n} // c"},
	{"only a comment", "{ // a\n}", "{ // a\n  \"new\": [\n    1\n  ]\n}"},
	{"one line", `{"z":"<\u00e9>"}`, "{\"z\":\"<\\u00e9>\",\n  \"new\": [\n    1\n  ]}"},
}

func TestAppendPreservesFormattingAndDeleteRevertsIt(t *testing.T) {
	for _, test := range appendCases {
		t.Run(test.name, func(t *testing.T) {
			f, err := loadText(t, test.before)
			if err != nil {
				t.Fatal(err)
			}
			if actual := saveAndRead(t, f, f.Append(1, "new")); actual != test.after {
				t.Errorf("after Append: %q, expected %q", actual, test.after)
			}
			if actual := saveAndRead(t, f, f.Delete("new")); actual != test.before {
				t.Errorf("after Delete: %q, expected %q", actual, test.before)
			}
		})
	}
}

func TestDeletePreservesNewlineAfterLineComment(t *testing.T) {
	f, _ := loadText(t, "{\"a\": [ // why\n 1, 2]}")
	saveAndRead(t, f, f.Delete("a", "0"))
	if actual := f.Get("a"); actual != "[2]" {
		t.Errorf("got %s", actual)
	}
}

func TestSetUpdatesLastDuplicateKey(t *testing.T) {
	f, _ := loadText(t, `{"a": 1, "a": 2}`)
	if actual := saveAndRead(t, f, f.Set(3, "a")); actual != `{"a": 1, "a": 3}` {
		t.Errorf("got %s", actual)
	}
}

func TestErrorHasLineNumberAndNoFileContent(t *testing.T) {
	for text, expected := range map[string]string{
		"{\n\"key\": hunter2\n}":   "invalid JSON at line 2",
		"{\n\"a\": 1\n":            "invalid JSON at line 2",
		"{\n\"a\": 1,\n}":          "invalid JSON at line 2, a comma",
		"{\"a\": [1, // b\n]}":     "invalid JSON at line 1, a comma",
		"\n[]":                     "expected an object at line 2",
		"{\n\n\"a\": \"hunter2\"}": "expected an object at line 3",
		"{\"a\": {\n\"b\": {}}}":   "expected a list at line 2",
		strings.Repeat("[", 1<<22): "too large",
	} {
		f, err := loadText(t, text)
		if err == nil {
			err = f.Append(1, "a", "b")
		}
		if err == nil || !strings.Contains(err.Error(), "settings.json: "+expected) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.30q: got %v, expected %q", text, err, expected)
		}
	}
}

func FuzzDeleteUndoesAppend(f *testing.F) {
	for _, test := range appendCases {
		f.Add(test.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := &File{}
		if file.parse(text) != nil || file.root.Value.Kind() != '{' || file.Get("new") != "" {
			return
		}
		expected := file.Get()
		if err := file.Append(1, "new"); err != nil || file.Get("new") != "[1]" {
			t.Fatalf("Append gave %q, %v", file.text, err)
		}
		if err := file.Delete("new"); err != nil || file.Get() != expected {
			t.Fatalf("Delete gave %q, %v", file.text, err)
		}
		for list := listItems(&file.root); len(list) > 0; list = listItems(&file.root) {
			if err := file.Delete(list[0].key); err != nil {
				t.Fatal(err)
			}
		}
	})
}
