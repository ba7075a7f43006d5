//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"
)

// newChatCompletionsMock serves the streaming Chat Completions API. translateCall converts a call to the agent's tool.
func newChatCompletionsMock(t *testing.T, translateCall func(reply) (name string, input object)) *scriptedModel {
	api := &scriptedModel{isAuxiliaryRequest: func(r request) bool { return len(r.Get("tools").Array()) == 0 }}
	return api.startServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, response := api.handleRequest(r)
		delta, finishReason := object{"role": "assistant", "content": response.text}, "stop"
		if response.tool != "" {
			name, input := translateCall(response)
			call := object{"index": 0, "id": "call_" + rand.Text(), "type": "function", "function": object{"name": name, "arguments": toJSON(input)}}
			delta, finishReason = object{"role": "assistant", "tool_calls": []object{call}}, "tool_calls"
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", toJSON(object{
			"id": rand.Text(), "object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finishReason}},
			"usage": object{"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
		}))
	}))
}
