//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// newGenerateAPI returns a mock of Google's generateContent API.
func newGenerateAPI(t *testing.T) *scriptedModel {
	api := &scriptedModel{isAuxiliaryRequest: func(r request) bool { return r.Get("tools.0.functionDeclarations.#").Int() == 0 }}
	return api.startServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ":countTokens") {
			fmt.Fprint(w, `{"totalTokens": 100}`)
			return
		}
		modelRequest, response := api.handleRequest(r)
		if modelRequest.Get("generationConfig.responseMimeType").Str == "application/json" {
			response = newTextReply("{}")
		}
		body := toJSON(object{
			"candidates":    []any{object{"content": object{"role": "model", "parts": []any{buildContentPart(response)}}, "finishReason": "STOP"}},
			"usageMetadata": object{"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
		})
		if strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
			w.Header().Set("Content-Type", "text/event-stream")
			body = "data: " + body + "\n\n"
		}
		fmt.Fprint(w, body)
	}))
}

func buildContentPart(response reply) object {
	switch response.tool {
	case "":
		return object{"text": response.text}
	case "Bash":
		response.tool = "run_shell_command"
	case "Write":
		response.tool = "write_file"
	}
	return object{"functionCall": object{"name": response.tool, "args": response.input}}
}
