package shellhistory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spotter/internal/config"
	"spotter/internal/turn"
)

func TestCommandsThatMayRunInExcludedDirectoryAreBlanked(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, dir := range []string{"clients/acme/api", "shop/src", "my blog"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	settings := config.Settings{Exclude: []string{"~/clients"}}
	// Each history has one command per line, and is followed by the command under test.
	for history, isExpectedKept := range map[string]bool{
		"cd ~/clients/acme":                      false,
		"cd clients/acme\ncd api":                false,
		"cd ~/shop\ncd clients":                  false,
		"cd ~/clients\ncd ~/shop\ncd -":          false,
		"git pull && cd \"$HOME/clients\"":       false,
		"builtin cd -P ~/clients":                false,
		"z acme":                                 false,
		"j acme\ncd src":                         false,
		"cd $PROJECT":                            false,
		"cd \"$(fzf)\"":                          false,
		"cd (fzf)":                               false,
		"cd ~/cli*/acme":                         false,
		"cd acme":                                false,
		"acme":                                   false,
		"~/clients/acme":                         false,
		"popd":                                   false,
		"cd ~/clients\npushd ~/shop\npopd":       false,
		"cd ~/clients\n(cd ~/shop && make)":      false,
		"cd ~/clients\necho 'x; cd ~/shop'":      false,
		"cd ~/clients\ncd ~/shpo":                false,
		"cd ~/shop\ncd src\ncd ..":               true,
		"cd ~/'my blog'":                         true,
		"cd ~/removed":                           true,
		"z acme\ncd ~/shop":                      true,
		"z acme\nexit":                           true,
		"cd ~/clients/acme\ncd ../..":            true,
		"cd ~/shop\npushd ~/clients\npopd":       true,
		"(cd ~/clients && make)":                 true,
		"tar z -f a.tar\n./build.sh\nmake -j cd": true,
	} {
		var commands []turn.ShellCommand
		for text := range strings.SplitSeq(history+"\nmake deploy", "\n") {
			commands = append(commands, turn.ShellCommand{Text: text})
		}
		blankExcluded(commands, settings)
		if isKept := commands[len(commands)-1].Text != ""; isKept != isExpectedKept {
			t.Errorf("%q: next command kept: %v, expected %v", history, isKept, isExpectedKept)
		}
		if slices.ContainsFunc(commands, func(c turn.ShellCommand) bool { return strings.Contains(c.Text, "acme") }) {
			t.Errorf("%q: the directory change itself was kept", history)
		}
	}

	recorded := []turn.ShellCommand{
		{Text: "z acme", Dir: home}, {Text: "make", Dir: filepath.Join(home, "clients")}, {Text: "make", Dir: filepath.Join(home, "shop")},
	}
	blankExcluded(recorded, settings)
	if texts := []string{recorded[0].Text, recorded[1].Text, recorded[2].Text}; !slices.Equal(texts, []string{"", "", "make"}) {
		t.Errorf("with recorded directories: got %q", texts)
	}
}
