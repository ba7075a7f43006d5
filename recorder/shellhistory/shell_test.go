package shellhistory

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spotter/internal/turn"
)

func collectTexts(commands []turn.ShellCommand) []string {
	var list []string
	for _, c := range commands {
		list = append(list, c.Text)
	}
	return list
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The files in testdata were written by zsh 5.9, bash 5.2 and fish 3.6.
func TestReadHistoryParsesEachShellFormat(t *testing.T) {
	const loop, continued = "for f in a b; do\necho $f\ndone", "echo one \\\ntwo"
	buildExpected := func(loop, continued string) []string {
		return []string{
			"true", "echo 日本語 héllo ダ", loop, continued, "cat <<EOF\nbody line\nEOF", "echo \"first\nsecond\"",
			`printf 'a\nb: #c\\'`, `echo ends\\`, "true", "exit",
		}
	}
	for _, test := range []struct {
		file     string
		first    int64
		expected []string
	}{
		{"zsh-plain", 0, buildExpected(loop, continued)},
		{"zsh-extended", 1799068841, buildExpected(loop, continued)},
		{"bash-plain", 0, buildExpected("for f in a b; do echo $f; done", "echo one two")},
		{"bash-timestamps", 1799068851, buildExpected(loop, "echo one two")},
		{"fish", 1799068856, []string{"true", "echo 日本語 héllo ダ", "for f in a b\necho $f\nend", `printf 'a\nb: #c\\'`, "ls /usr", "true", "exit"}},
	} {
		history, err := ReadHistory(filepath.Join("testdata", test.file))
		if actual := collectTexts(history.Commands); err != nil || !slices.Equal(actual, test.expected) {
			t.Errorf("%s: got %q, %v", test.file, actual, err)
			continue
		}
		if actual := max(0, history.Commands[0].Time.Unix()); actual != test.first {
			t.Errorf("%s: starts at %d, expected %d", test.file, actual, test.first)
		}
	}
}

func TestReadHistoryToleratesMalformedFiles(t *testing.T) {
	for name, content := range map[string]string{
		"CRLF and byte order mark": "\ufeffmake\r\n\r\ngit push\r\n",
		"CR alone":                 "make\rgit push\r",
		"UTF-16":                   "\xff\xfe" + strings.Join(strings.Split("make\ngit push\n", ""), "\x00") + "\x00",
		"zeros after a crash":      ": 1700000000:0;make\n\x00\x00\x00: 1700000009:0;git push",
		"timestamps turned on":     "make\n#1700000000\ngit push\n",
		"fish, trimmed":            "  when: 1700000000\n- cmd: make\n  when: 1700000001\n- cmd: git push\n",
	} {
		history, err := ReadHistory(writeFile(t, filepath.Join(t.TempDir(), "history"), content))
		if actual := collectTexts(history.Commands); err != nil || !slices.Equal(actual, []string{"make", "git push"}) {
			t.Errorf("%s: got %q, %v", name, actual, err)
		}
	}
}

func TestUnclosedQuoteDoesNotConsumeLaterCommands(t *testing.T) {
	expected := []string{`git commit -m "half`, "make", `git commit -m "whole"`, "git push"}
	if actual := collectTexts(parseHistory("history", strings.Join(expected, "\n"))); !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func TestMultilineBashEntriesAreSplitByGrammar(t *testing.T) {
	expected := []string{"docker run \\\n  -p 80:80 app", "make &&\n  make install", `echo "it's"`, "cat <<A <<B\n1\nA\n2\nB", "ls # don't", "make"}
	if actual := collectTexts(parseHistory(".bash_history", strings.Join(expected, "\n"))); !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func TestBulkTimestampsAreCleared(t *testing.T) {
	commands := parseHistory("history", strings.Repeat(": 1700000000:0;make\n", 30)+": 1700000060:0;git push\n")
	if !commands[0].Time.IsZero() || commands[30].Time.Unix() != 1700000060 {
		t.Errorf("times are %v and %v", commands[0].Time, commands[30].Time)
	}
}

func TestReadHistoryErrorIncludesPath(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		dir,
		filepath.Join(dir, "missing"),
		writeFile(t, filepath.Join(dir, "binary"), strings.Repeat("\x7fELF\x02\x01\x01\x00", 50)),
		writeFile(t, filepath.Join(dir, "broken.db"), sqliteHeader+"and no more"),
	} {
		if _, err := ReadHistory(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestReadingAtuinCreatesNoFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history #1.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE history (timestamp integer, exit integer, command text, cwd text, session text, deleted_at integer, author text);
		INSERT INTO history VALUES
			(1700000002000000000, 1, 'make', '/app', 's1', NULL, 'dev'),
			(1700000001000000000, -1, 'git pull', 'unknown', 's2', NULL, NULL),
			(1700000003000000000, 127, 'gti push', '/app', 's1', NULL, 'dev'),
			(1700000004000000000, 0, 'deleted', '/app', 's1', 1700000005000000000, 'dev'),
			(1700000006000000000, 0, 'go test', '/app', 's3', NULL, 'claude-code')`)
	if err != nil {
		t.Fatal(err)
	}
	expected := []turn.ShellCommand{{Text: "git pull", Time: time.Unix(1700000001, 0)}, {Text: "make", Time: time.Unix(1700000002, 0), Dir: "/app", Terminal: "s1", Failed: true}}
	for _, state := range []string{"open in atuin", "closed"} {
		if history, err := ReadHistory(path); err != nil || !history.IsDatabase || !slices.Equal(history.Commands, expected) {
			t.Errorf("%s: got %v, %v", state, history, err)
		}
		db.Close()
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("directory entries = %v", entries)
	}
}

func TestFindHistoryFilesListsEachFileOnce(t *testing.T) {
	home := t.TempDir()
	clearHistoryVariables(t)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	var expected []string
	for _, name := range []string{".local/share/atuin/history.db", "elsewhere", ".zsh_history", ".bash_history", ".local/share/fish/fish_history"} {
		expected = append(expected, writeFile(t, filepath.Join(home, name), ""))
	}
	t.Setenv("HISTFILE", expected[1])
	if actual := FindHistoryFiles(); !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
}

func FuzzParse(f *testing.F) {
	fixtures, _ := filepath.Glob("testdata/[bfz][ais]*")
	for _, path := range fixtures {
		data, _ := os.ReadFile(path)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		size := 0
		for _, c := range parseHistory("history", text) {
			if size += len(c.Text); c.Text == "" || size > len(text) {
				t.Fatalf("%q is empty, or was read twice", c.Text)
			}
		}
	})
}
