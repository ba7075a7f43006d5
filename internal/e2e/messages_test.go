//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"
)

// newMessagesAPI returns a mock of Anthropic's Messages API.
func newMessagesAPI(t *testing.T) *scriptedModel {
	api := &scriptedModel{isAuxiliaryRequest: func(r request) bool { return r.Get("tools.#").Int() == 0 }}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", api.serveMessages)
	mux.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"input_tokens": 100}`)
	})
	return api.startServer(t, mux)
}

func (api *scriptedModel) serveMessages(w http.ResponseWriter, r *http.Request) {
	modelRequest, response := api.handleRequest(r)
	block, delta, stopReason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": response.text}, "end_turn"
	if response.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": response.tool, "input": object{}}
		delta, stopReason = object{"type": "input_json_delta", "partial_json": toJSON(response.input)}, "tool_use"
	}
	usage := object{"input_tokens": 100, "output_tokens": 10}
	sendEvent(w, "message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": modelRequest.Get("model").Str, "content": []any{}, "usage": usage,
	}})
	sendEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	sendEvent(w, "content_block_stop", object{"index": 0})
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stopReason}, "usage": usage})
	sendEvent(w, "message_stop", object{})
}
