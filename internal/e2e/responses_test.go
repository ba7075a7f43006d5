//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// newResponsesAPI returns a mock of OpenAI's Responses API.
func newResponsesAPI(t *testing.T) *scriptedModel {
	api := &scriptedModel{isAuxiliaryRequest: func(r request) bool { return r.Get("text.format").IsObject() }}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", func(w http.ResponseWriter, r *http.Request) {
		_, response := api.handleRequest(r)
		id := "resp_" + rand.Text()
		sendEvent(w, "response.created", object{"response": object{"id": id}})
		sendEvent(w, "response.output_item.done", object{"item": buildResponseItem(response)})
		sendEvent(w, "response.completed", object{"response": object{
			"id": id, "usage": object{"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
		}})
	})
	return api.startServer(t, mux)
}

// buildResponseItem calls the shell and the editor from JavaScript, as Codex's
// current models do. Any other tool is named "NAME" or "NAMESPACE/NAME".
func buildResponseItem(response reply) object {
	buildScriptCall := func(tool string, input any) object {
		code := fmt.Sprintf("text(await tools.%s(%s));", tool, toJSON(input))
		return object{"type": "custom_tool_call", "call_id": "call_" + rand.Text(), "name": "exec", "input": code}
	}
	switch response.tool {
	case "":
		return object{"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "content": []any{object{"type": "output_text", "text": response.text}}}
	case "Bash":
		return buildScriptCall("exec_command", object{"cmd": response.input["command"]})
	case "Patch":
		return buildScriptCall("apply_patch", response.input["patch"])
	case "Write":
		lines := strings.ReplaceAll(strings.TrimSuffix(fmt.Sprint(response.input["content"]), "\n"), "\n", "\n+")
		return buildScriptCall("apply_patch", fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", response.input["file_path"], lines))
	}
	call := object{"type": "function_call", "call_id": "call_" + rand.Text(), "name": response.tool, "arguments": toJSON(response.input)}
	if namespace, name, ok := strings.Cut(response.tool, "/"); ok {
		call["namespace"], call["name"] = namespace, name
	}
	return call
}
