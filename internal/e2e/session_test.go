//go:build e2e

package e2e

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// agentSession is an agent's terminal UI.
type agentSession struct {
	*terminal
	api *scriptedModel
}

// runTurn submits prompt, makes the model issue calls, and waits for the turn and its hooks to end.
func (s *agentSession) runTurn(prompt string, calls ...reply) {
	s.t.Helper()
	finalText := "Done (" + rand.Text()[:4] + ")."
	s.api.queueReplies(append(slices.Clip(calls), newTextReply(finalText))...)
	s.submitPrompt(prompt)
	s.waitForTurn(finalText)
}

// submitPrompt enters prompt and waits for a request to the model.
func (s *agentSession) submitPrompt(prompt string) {
	s.t.Helper()
	before := len(s.api.listRequests())
	s.submitLine(prompt, "a request to the model", func() bool { return len(s.api.listRequests()) > before })
}

// submitLine enters line and waits for condition. It repeats Enter, which an agent can drop
// while redrawing and ignores at an empty prompt.
func (s *agentSession) submitLine(line, description string, condition func() bool) {
	s.t.Helper()
	const retryInterval = 10 * time.Second
	s.enterLine(line)
	lastPressTime := time.Now()
	s.waitUntil(description, func(string) bool {
		isMet := condition()
		if !isMet && time.Since(lastPressTime) > retryInterval {
			s.pressKeys("Enter")
			lastPressTime = time.Now()
		}
		return isMet
	})
}

func (s *agentSession) waitForTurn(finalText string) {
	s.t.Helper()
	s.waitUntil("the end of the turn", func(screen string) bool {
		isShown := func(text string) bool { return strings.Contains(screen, text) }
		return isShown(finalText) && !slices.ContainsFunc([]string{"esc to interrupt", "esc to cancel", "esc interrupt"}, isShown)
	})
}

func (s *agentSession) exit() {
	s.t.Helper()
	s.submitLine("/exit", "the program to end", s.hasExited)
}
