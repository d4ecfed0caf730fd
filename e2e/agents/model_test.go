//go:build agents && linux

package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

type object = map[string]any

// call is a tool call that the mock model makes.
type call struct {
	name string
	// namespace holds the tool, in OpenAI's API.
	namespace string
	arguments object
}

// model is the mock. It speaks Anthropic's, OpenAI's and Google's streaming APIs.
// It answers each turn with the next scripted call, and with "Done." when none is left.
type model struct {
	mu     sync.Mutex
	script []call
	turns  []object
}

// reset forgets the turns so far, and sets the calls to make.
func (m *model) reset(script ...call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.turns = script, nil
}

// lastTurn returns the latest request, or nil.
func (m *model) lastTurn() object {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.turns) == 0 {
		return nil
	}
	return m.turns[len(m.turns)-1]
}

// turnCount counts the requests since the last reset.
func (m *model) turnCount() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.turns)
}

// next records a request, and returns the call to answer it with and a fresh id.
func (m *model) next(request object) (*call, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A request without tools is an agent's own errand, such as naming the session.
	if tools, _ := request["tools"].([]any); len(tools) == 0 {
		return nil, "errand"
	}
	m.turns = append(m.turns, request)
	id := fmt.Sprint("turn_", len(m.turns))
	if len(m.turns) > len(m.script) {
		return nil, id
	}
	return &m.script[len(m.turns)-1], id
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var answer func(*call, string) []object
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		answer = anthropicEvents
	case strings.HasSuffix(r.URL.Path, "/responses"):
		answer = openAIEvents
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		answer = googleEvents
	}
	var request object
	if answer == nil || json.NewDecoder(r.Body).Decode(&request) != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range answer(m.next(request)) {
		if kind, ok := event["type"]; ok {
			_, _ = fmt.Fprintf(w, "event: %s\n", kind)
		}
		_, _ = io.WriteString(w, "data: "+encode(event)+"\n\n")
	}
}

func anthropicEvents(c *call, id string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	if c != nil {
		block = object{"type": "tool_use", "id": id, "name": c.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(c.arguments)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(c *call, id string) []object {
	item := object{"type": "message", "role": "assistant", "id": id, "content": []any{object{"type": "output_text", "text": "Done."}}}
	if c != nil {
		item = object{"type": "function_call", "call_id": id, "name": c.name, "arguments": encode(c.arguments)}
		if c.namespace != "" {
			item["namespace"] = c.namespace
		}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

func googleEvents(c *call, _ string) []object {
	part := object{"text": "Done."}
	if c != nil {
		part = object{"functionCall": object{"name": c.name, "args": c.arguments}}
	}
	return []object{{"candidates": []any{object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}}}}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// textOf joins every string in a decoded request, one on a line.
func textOf(value any) string {
	var out strings.Builder
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, each := range value {
			out.WriteString(textOf(each))
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			out.WriteString(textOf(value[key]))
		}
	}
	return out.String()
}
