package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestLoadSettingsIgnoresLineEndingsBOMAndKeyCase(t *testing.T) {
	t.Setenv("HOME", "/home/dev")
	expected := DefaultSettings()
	expected.Headless, expected.Exclude = true, []string{"~/고객"}
	for name, text := range map[string]string{
		"clean":           "headless = true\nexclude = ['~/고객']\n",
		"CRLF":            "headless = true\r\n\r\nexclude = ['~/고객']",
		"byte order mark": "\uFEFFheadless = true\nexclude = ['~/고객']\n",
		"letter case":     "Headless = true\nEXCLUDE = ['~/고객']\n",
	} {
		home := Home(t.TempDir())
		if err := os.WriteFile(home.SettingsFile(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		setErr := home.Set("headless", "on")
		if actual, err := home.LoadSettings(); setErr != nil || err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: got %+v, %v, %v", name, actual, setErr, err)
		}
	}
}

func TestTypeErrorNamesExpectedType(t *testing.T) {
	for text, expected := range map[string]string{
		`exclude = "~/clients"`: `line 1: exclude takes a list of directories, such as ["~/clients"]`,
		`exclude = [1]`:         `line 1: exclude takes a list of directories, such as ["~/clients"]`,
		"\ndaily_limit = '5'":   "line 2: daily_limit takes an integer, without quotes",
		`retention_days = 1.5`:  "line 1: retention_days takes an integer, without quotes",
		`Headless = "true"`:     "line 1: headless takes true or false, without quotes",
		`daemon = 0`:            "line 1: daemon takes true or false, without quotes",
	} {
		if _, err := parseSettings(text); err == nil || err.Error() != expected {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestParseValueAcceptsAllDirectoryListFormats(t *testing.T) {
	dir := t.TempDir()
	a, b, comma := filepath.Join(dir, "a"), filepath.Join(dir, "b c"), filepath.Join(dir, "Acme, Inc")
	if err := os.Mkdir(comma, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ args, expected []string }{
		{[]string{a, b}, []string{a, b}},
		{[]string{a + "," + b}, []string{a, b}},
		{[]string{a + ",", b}, []string{a, b}},
		{[]string{"[" + a + ",", b + "]"}, []string{a, b}},
		{[]string{fmt.Sprintf("[\n  %q,\n  %q\n]", a, b)}, []string{a, b}},
		{[]string{comma}, []string{comma}},
		{[]string{"[]"}, []string{}},
	} {
		if actual, err := parseValue("exclude", test.args); err != nil || !reflect.DeepEqual(actual, test.expected) {
			t.Errorf("%q: got %q, %v", test.args, actual, err)
		}
	}
}

func FuzzReplaceEntryPreservesOtherKeys(f *testing.F) {
	f.Add("# daily_limit = 1\nexclude = [\n'/a', # b\n]\n\"daily_limit\" = 2")
	f.Fuzz(func(t *testing.T, text string) {
		expected, err := parseSettings(text)
		if err != nil {
			return
		}
		expected.DailyLimit = 7
		// writeEntry rejects an edit that does not parse, so only valid results are compared.
		if actual, err := parseSettings(replaceEntry(text, "daily_limit", "daily_limit = 7\n")); err == nil && !reflect.DeepEqual(actual, expected) {
			t.Errorf("got %+v, expected %+v", actual, expected)
		}
	})
}
