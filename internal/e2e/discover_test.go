//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"spotter/internal/agents/agenttest"
	"spotter/internal/turn"
)

const (
	toneSentence  = "Write user-facing text in a plain, modest tone."
	digestEndLine = "End of the digest."
	privateText   = "CONTENT-OF-A-PRIVATE-FILE"
)

// recordTonePrompts records one preference in three sessions, with no term in common. One prompt mentions a file.
func (s *sandbox) recordTonePrompts() {
	s.t.Helper()
	privateFile := filepath.Join(s.home, "private.txt")
	s.writeFile(privateFile, privateText)
	for i, prompt := range []string{"the landing page sounds like an advert", "too much hype in @" + privateFile, "drop the superlatives from that email"} {
		recordedTurn := turn.Turn{ID: int64(i + 1), Session: string(rune('a' + i)), Project: s.project, Prompt: prompt}
		for _, payload := range agenttest.BuildClaudeHookPayloads(recordedTurn, "") {
			hook := s.newCommand(filepath.Join(binDir, "spotter-hook"), "claude")
			hook.Stdin = strings.NewReader(payload)
			requireNoError(s.t, hook.Run())
		}
	}
}

// proposeToneRule replies to a digest with a rule over all its turns, in a code fence between two sentences.
func proposeToneRule(sent string) reply {
	var ids []string
	for _, match := range regexp.MustCompile(`(?m)^(t\d+) `).FindAllStringSubmatch(sent, -1) {
		ids = append(ids, match[1])
	}
	proposals := object{"patterns": []object{{"kind": "rule", "sentence": toneSentence, "turns": ids}}}
	return newTextReply("I found one.\n```json\n" + toJSON(proposals) + "\n```\nThat is all.")
}

func (s *sandbox) assertToneRuleIsReady() {
	s.t.Helper()
	var status struct {
		Patterns []struct{ State, Sentence string }
	}
	if s.runSpotterJSON(&status, "status"); len(status.Patterns) != 1 || status.Patterns[0].State != "ready" || status.Patterns[0].Sentence != toneSentence {
		s.t.Errorf("patterns = %+v", status.Patterns)
	}
}

func TestDiscoverStoresProposalsOfAnIsolatedRun(t *testing.T) {
	runForEachAgent(t, func(t *testing.T, r *evalFixture) {
		r.writeFile("AGENTS.md", privateText)
		r.commitAll()
		r.recordTonePrompts()
		if _, err := r.tryCommand(filepath.Join(binDir, "spotter"), "discover"); err == nil || len(r.api.listRequests()) > 0 {
			t.Fatalf("without consent: error %v, %d requests", err, len(r.api.listRequests()))
		}
		if _, err := r.tryCommand(filepath.Join(binDir, "spotter"), "discover", "--yes"); err == nil || !strings.Contains(err.Error(), "malformed proposals") {
			t.Fatalf("a reply without JSON: error %v", err)
		}

		r.setReplyPlan(func(sent string) []reply { return []reply{proposeToneRule(sent)} })
		if output := r.runSpotter("discover", "--yes"); !strings.Contains(output, "This sends 3 prompts") || !strings.Contains(output, "1 repeat found") {
			t.Errorf("output:\n%s", output)
		}
		r.assertToneRuleIsReady()
		if sent := r.api.joinRequestText(); strings.Contains(sent, privateText) || r.findFilesContaining(digestEndLine) != "" {
			t.Errorf("a file was sent, or the digest remains in %q", r.findFilesContaining(digestEndLine))
		}
		for _, sent := range r.api.listRequests() {
			// Codex cannot remove its script runner, whose description lists the tools that it can call.
			codexTools := sent.Get(`input.#(type=="additional_tools")`).Raw
			if strings.Contains(sent.Get("tools").Raw, `"name"`) || regexp.MustCompile("### `(view_image|exec_command|shell|web)").MatchString(codexTools) {
				t.Errorf("tools = %.200s%.200s", sent.Get("tools").Raw, codexTools)
			}
		}
		requestCount := len(r.api.listRequests())
		if output := r.runSpotter("discover", "--yes"); !strings.Contains(output, "no unread prompts") || len(r.api.listRequests()) != requestCount {
			t.Errorf("second run:\n%s", output)
		}
	})
}

func TestCodexPatchToolReadsNoFileDuringDiscover(t *testing.T) {
	r := newEvalFixture(t, "codex")
	r.recordTonePrompts()
	// If the tool read the file, its error would say that the line is missing.
	patch := "*** Begin Patch\n*** Update File: " + filepath.Join(r.home, "private.txt") + "\n@@\n-a missing line\n+a new line\n*** End Patch\n"
	r.setReplyPlan(func(sent string) []reply {
		return []reply{newToolReply("Patch", object{"patch": patch}), proposeToneRule(sent)}
	})
	r.runSpotter("discover", "--yes")
	if sent := r.api.joinRequestText(); !strings.Contains(sent, "No execution environment") || strings.Contains(sent, "Failed to find expected lines") {
		t.Errorf("the patch was not refused:\n%s", sent[max(len(sent)-500, 0):])
	}
}

func TestClaudeDiscoverCommandKeepsTheDigestOutOfTheSession(t *testing.T) {
	c := newInstalledClaudeCode(t)
	c.addToPath(c.program)
	c.recordTonePrompts()
	commandPattern := regexp.MustCompile("Run `([^`]+ discover --[a-z-]+ --agent) AGENT`")
	c.api.setResponder(func(r request) reply {
		sent := r.joinStrings()
		if strings.Contains(sent, digestEndLine) {
			if strings.Contains(sent, "/spotter:discover") {
				t.Error("the digest reached the user's session")
			}
			return proposeToneRule(sent)
		}
		if commands, callCount := commandPattern.FindAllStringSubmatch(sent, -1), strings.Count(r.Raw, `"type":"tool_result"`); callCount < len(commands) {
			return newBashReply(commands[callCount][1] + " claude")
		}
		return reply{}
	})
	c.runHeadless("/spotter:discover")
	if sent := c.joinRequestText(); !strings.Contains(sent, "This sends 3 prompts to Claude Code") || !strings.Contains(sent, "1 repeat found") {
		t.Error("the session did not get the plan and the result")
	}
	c.assertToneRuleIsReady()
	if digest := c.runSpotter("discover", "--all", "--digest"); digest != "" {
		t.Errorf("a session was recorded:\n%s", digest)
	}
}
