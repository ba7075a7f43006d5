package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
)

func TestWindowsEntryIsValidInCmdAndPowerShell(t *testing.T) {
	for program, expected := range map[string]string{
		`C:\Users\A Dev\spotter-hook.exe`: `cmd /d /c if exist "C:\Users\A Dev\spotter-hook.exe" "C:\Users\A Dev\spotter-hook.exe" codex`,
		`C:\R&D\$x\spotter-hook.exe`: `powershell -NoProfile -Command ` +
			`"try { & ('C:\R'+[char]38+'D\'+[char]36+'x\spotter-hook.exe') codex } catch {}; exit 0"`,
	} {
		actual := formatHookCommand(CmdOrPowerShell, program, "codex")
		if actual != expected || !isHookCommand(actual, "codex") || isHookCommand(actual, "gemini") {
			t.Errorf("program %s: command = %s", program, actual)
		}
	}
}

func TestEntryWithOtherQuotingIsRecognisedAndKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("requires POSIX entries")
	}
	for program, word := range map[string]string{
		"/home/rené/spotter-hook":      `'/home/rené/spotter-hook'`,
		"/home/o'neil/$1/spotter-hook": `'/home/o'\''neil/$''1/spotter-hook'`,
	} {
		file := HookFile{Path: filepath.Join(t.TempDir(), "hooks.json"), Agent: "codex", Events: []string{"Stop"}}
		expected := `{"hooks": {"Stop": [{"hooks": [{"command": ` + strconv.Quote(word+formatPOSIXSuffix("codex")) + `}]}]}}`
		if err := os.WriteFile(file.Path, []byte(expected), 0o600); err != nil {
			t.Fatal(err)
		}
		isInstalled, err := file.IsInstalled(program), file.Install(program)
		if actual, _ := os.ReadFile(file.Path); !isInstalled || err != nil || string(actual) != expected || file.Check(program).Fix != "" {
			t.Errorf("program %s: installed = %v, error = %v, file = %s", program, isInstalled, err, actual)
		}
	}
}
