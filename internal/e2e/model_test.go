//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// reply is the model's answer to one request: a tool call, or text that ends the turn.
type reply struct {
	text  string
	tool  string
	input object
}

func newTextReply(text string) reply               { return reply{text: text} }
func newToolReply(name string, input object) reply { return reply{tool: name, input: input} }
func newBashReply(command string) reply            { return newToolReply("Bash", object{"command": command}) }

func newWriteReply(name, content string) reply {
	return newToolReply("Write", object{"file_path": name, "content": content})
}

// request is the JSON body of one request to the model.
type request struct{ gjson.Result }

// joinStrings returns every string value in the request, decoded, one per line.
func (r request) joinStrings() string {
	var text strings.Builder
	var walk func(gjson.Result)
	walk = func(value gjson.Result) {
		switch value.Type {
		case gjson.String:
			text.WriteString(value.Str + "\n")
		case gjson.JSON:
			for _, inner := range value.ForEach {
				walk(inner)
			}
		}
	}
	walk(r.Result)
	return text.String()
}

// scriptedModel is a mock model API. Each API translates the Bash and Write tools to its agent's equivalents.
type scriptedModel struct {
	url string
	// isAuxiliaryRequest reports whether a request is outside any turn, such as title generation.
	isAuxiliaryRequest func(request) bool

	mu         sync.Mutex
	respond    func(request) reply
	requestLog []request
}

// startServer serves the routes until the test ends.
func (api *scriptedModel) startServer(t *testing.T, routes http.Handler) *scriptedModel {
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	api.url = server.URL
	api.queueReplies()
	return api
}

// setResponder makes respond handle all later requests, one at a time.
func (api *scriptedModel) setResponder(respond func(request) reply) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.respond = respond
}

// queueReplies returns replies in order, and then "Done.". Auxiliary requests do not consume a reply.
func (api *scriptedModel) queueReplies(replies ...reply) {
	api.setResponder(func(r request) (next reply) {
		if len(replies) > 0 && !api.isAuxiliaryRequest(r) {
			next, replies = replies[0], replies[1:]
		}
		return next
	})
}

// listRequests returns all requests received so far.
func (api *scriptedModel) listRequests() []request {
	api.mu.Lock()
	defer api.mu.Unlock()
	return slices.Clone(api.requestLog)
}

// joinRequestText returns the text of all requests so far.
func (api *scriptedModel) joinRequestText() string {
	var text strings.Builder
	for _, request := range api.listRequests() {
		text.WriteString(request.joinStrings())
	}
	return text.String()
}

// handleRequest records the body of r, and returns it with its reply.
func (api *scriptedModel) handleRequest(r *http.Request) (request, reply) {
	body, _ := io.ReadAll(r.Body)
	modelRequest := request{gjson.ParseBytes(body)}
	api.mu.Lock()
	defer api.mu.Unlock()
	api.requestLog = append(api.requestLog, modelRequest)
	response := api.respond(modelRequest)
	response.text = cmp.Or(response.text, "Done.")
	return modelRequest, response
}

// sendEvent writes a server-sent event that also names its type in its data.
func sendEvent(w http.ResponseWriter, kind string, event object) {
	event["type"] = kind
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, toJSON(event))
}

func toJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
