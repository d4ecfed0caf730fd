package acp

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/server/internal/promptbox"
	"github.com/mentionls/mentionls/server/internal/text"
)

// object keeps the members that the proxy does not know as they are.
type object map[string]json.RawMessage

// with returns a JSON object with one member changed, which keys lead to.
func with(raw json.RawMessage, value any, keys ...string) json.RawMessage {
	if len(keys) > 0 {
		members := object{}
		_ = json.Unmarshal(raw, &members) // The caller has read it as an object before.
		members[keys[0]] = with(members[keys[0]], value, keys[1:]...)
		value = members
	}
	encoded, _ := json.Marshal(value) // All of it was JSON before.
	return encoded
}

// block is what the proxy reads of a content block.
type block struct {
	Type, Text, URI string
	Resource        struct {
		URI  string
		Text *string
	}
}

// prompt is a prompt's blocks, taken apart.
type prompt struct {
	hook.Prompt
	blocks []json.RawMessage
	// texts and owns hold the number of the block that each text, and each of Own, comes from.
	texts, owns []int
	// separator stands between the texts, and in none of them.
	separator string
}

func readPrompt(blocks []json.RawMessage, agent agents.ACPAgent) prompt {
	p := prompt{blocks: blocks, separator: "\n\n" + rand.Text() + "\n\n"}
	var texts []string
	for number, raw := range blocks {
		var b block
		_ = json.Unmarshal(raw, &b) // A block of another form is passed on.
		if uri := cmp.Or(b.Resource.URI, b.URI); strings.HasPrefix(uri, "file://") {
			address, fragment, _ := strings.Cut(uri, "#")
			address, _, _ = strings.Cut(address, "?")
			own := capabilities.OwnAttachment{
				Path: dialect.PathOfURI(address), Range: mention.Read("x#" + fragment).Likeliest.Range, Text: b.Resource.Text,
				Unread: b.Type == "resource_link" && !agent.ReadsLinks,
			}
			p.Own, p.owns = append(p.Own, own), append(p.owns, number)
		} else if b.Type == "text" {
			texts, p.texts = append(texts, b.Text), append(p.texts, number)
		}
	}
	p.Text = strings.Join(texts, p.separator)
	return p
}

// rewrite returns the line to send for a session/prompt request, and shows the client the receipt.
func (p *proxy) rewrite(line []byte, session string) []byte {
	var request struct {
		Params struct{ Prompt []json.RawMessage }
	}
	_ = json.Unmarshal(line, &request) // The agent refuses a request without a prompt.
	p.mu.Lock()
	agent, takesResources, folder := p.agent, p.takesResources, p.folders[session]
	p.mu.Unlock()

	given, box := readPrompt(request.Params.Prompt, agent), p.box
	given.Dir, box.Options.Agent = folder, agent.Name
	var expanded string
	outcome, result := box.Send(given.Prompt, func(expand promptbox.Expander, params capabilities.ExpandParams) (capabilities.ExpandResult, error) {
		expanded, params.Format, params.TextBlocks = params.Text, capabilities.FormatACP, !takesResources
		if !agent.ReadsText {
			params.For = ""
		}
		return expand(params)
	})
	if outcome.Receipt != "" {
		// The reader of the agent's output notices a client that has gone.
		_ = p.tellClient(notice(session, outcome.Notice()))
	}
	blocks := given.rewritten(outcome.Own, expanded, result.Blocks)
	if slices.EqualFunc(blocks, given.blocks, func(a, b json.RawMessage) bool { return slices.Equal(a, b) }) {
		return line
	}
	return append(with(line, blocks, "params", "prompt"), '\n')
}

// rewritten returns the blocks to send. Of the added ones, the first is the end of the prompt's text that was expanded, defused.
func (p prompt) rewritten(verdicts []capabilities.OwnVerdict, expanded string, added []json.RawMessage) []json.RawMessage {
	blocks := slices.Clone(p.blocks)
	if added != nil {
		var defused block
		_ = json.Unmarshal(added[0], &defused) // It is our own.
		before := strings.Split(p.Text, p.separator)
		for i, after := range strings.Split(strings.TrimSuffix(p.Text, expanded)+defused.Text, p.separator) {
			if after != before[i] {
				blocks[p.texts[i]] = with(blocks[p.texts[i]], after, "text")
			}
		}
		blocks = append(blocks, added[1:]...)
	}
	for i, verdict := range verdicts {
		switch number := p.owns[i]; {
		case verdict.Status != capabilities.StatusLeft:
			blocks[number] = nil
		case verdict.Text != nil:
			blocks[number] = with(blocks[number], *verdict.Text, "resource", "text")
		}
	}
	blocks = slices.DeleteFunc(blocks, func(b json.RawMessage) bool { return b == nil })
	// An agent refuses a prompt of no blocks.
	if len(blocks) == 0 && len(p.blocks) > 0 {
		return []json.RawMessage{with(nil, map[string]string{"type": "text", "text": "[The file that was attached here is withheld.]"})}
	}
	return blocks
}

// notice returns the update that shows a line as the start of the agent's answer. Clients draw that as Markdown, so it is code.
func notice(session, line string) []byte {
	update := map[string]any{"sessionUpdate": "agent_message_chunk", "content": map[string]string{"type": "text", "text": text.CodeSpan(line) + "\n\n"}}
	return append(with(nil, map[string]any{"jsonrpc": "2.0", "method": "session/update", "params": map[string]any{"sessionId": session, "update": update}}), '\n')
}
