//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestGeminiExpandedFilesAreNeverStored(t *testing.T) {
	const content = "the diary says marmalade"
	a := newAgentDriver(newSandbox(t), "gemini")
	a.writeFile("diary.txt", content+"\n")
	a.writeFile(filepath.Join(a.home, ".gemini", "commands", "diary.toml"), `prompt = "Summarise @{diary.txt} for {{args}}"`)
	a.runSpotter("install", "gemini")
	a.runSpotter("config", "set", "headless", "true")
	session := a.openSession()
	session.runTurn("summarise @diary.txt in one line")
	session.runTurn("/diary today")
	session.exit()
	a.runHeadless("/diary yesterday")
	a.assertSent(true, content)
	for _, subcommand := range []string{"stats", "import", "stats"} {
		if matchingFiles, err := a.tryCommand("grep", "-rlaF", content, a.dataDir()); err == nil {
			t.Errorf("before %s, the content is in %s", subcommand, matchingFiles)
		}
		a.runSpotter(subcommand)
	}
	a.assertTotals(3, 0)
}

func TestGeminiSubagentInterruptAndClearCountOnce(t *testing.T) {
	a := newAgentDriver(newSandbox(t), "gemini")
	a.runSpotter("install", "gemini")
	session := a.openSession()
	session.runTurn("have the files counted",
		newToolReply("invoke_agent", object{"agent_name": "generalist", "prompt": "count the files"}), newBashReply("ls | wc -l"), newToolReply("complete_task", object{"result": object{"response": "none"}}))
	a.api.queueReplies(newBashReply("echo $((6*7))000; sleep 600"))
	session.submitPrompt("wait for the build")
	session.waitForText("42000")
	session.pressKeys("Escape")
	session.waitForTurn("Request cancelled")
	session.runTurn("never mind")
	session.enterLine("/clear")
	session.waitUntil("the new session", func(screen string) bool {
		_, after, _ := strings.Cut(screen, "> /clear")
		return strings.Contains(after, "Tips for getting started") || !strings.Contains(screen, "never mind")
	})
	session.runTurn("list the files", newBashReply("ls"))
	session.exit()
	a.assertHookAndLogTotals(4, 4)
}
