package eval

import (
	"context"
	"fmt"
	"strings"

	"spotter/internal/agents/headless"
)

// Query sends prompt to the agent without tools, and returns its reply.
func (r *Runner) Query(ctx context.Context, label, prompt string) (string, error) {
	// The second turn allows for an agent that first attempts a tool call.
	result, err := r.runTask(ctx, label, headless.Task{Prompt: prompt, Access: headless.AccessNone, MaxTurns: 2})
	return result.Response, err
}

// queryAgent sends prompt to the agent without tools, and returns the content of the last <tag> element in its reply.
func (r *Runner) queryAgent(ctx context.Context, label, prompt, tag string) (string, error) {
	reply, err := r.Query(ctx, label, prompt)
	if err != nil {
		return "", err
	}
	openingTag := "<" + tag + ">"
	if _, after, ok := strings.CutLast(reply, openingTag); ok {
		if text, _, closed := strings.Cut(after, "</"+tag+">"); closed {
			return strings.TrimSpace(text), nil
		}
	}
	return "", fmt.Errorf("the agent's reply has no %s", openingTag)
}
