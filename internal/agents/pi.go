package agents

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	plugins "github.com/mentionls/mentionls/editors/agents"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/phrase"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/internal/setup"
)

var pi = agent{
	name: "pi", label: "pi", hook: answerPi,
	setup: setup.Target{
		Programs: []string{"pi"}, Folder: places.Place{Variable: "PI_CODING_AGENT_DIR", Default: ".pi/agent"},
		Gives: "mentions arrive at Enter, and the popup is ranked by the draft",
		Files: func(site setup.Site) []setup.File {
			return []setup.File{site.Plugin("extensions/mentionls.ts", plugins.Pi)}
		},
	},
}

// piEvent is what our extension sends. Event is submit or complete.
type piEvent struct {
	Event, Cwd          string
	Text                string
	Draft, Conversation string
}

func answerPi(call hook.Call) any {
	var event piEvent
	if err := call.Decode(&event); err != nil {
		return hook.PluginReply{Receipt: hook.Failed(err).Receipt}
	}
	switch event.Event {
	case "submit":
		return submitPi(call, event)
	case "complete":
		return completePi(call, event)
	}
	return hook.PluginReply{}
}

// piFile matches the form in which `pi @FILE` puts a text file into the prompt.
var piFile = lazy.Pattern(`(?s)<file name="([^\n]+?)">\n(.*?)\n</file>\n`)

func submitPi(call hook.Call, event piEvent) hook.PluginReply {
	prompt := hook.Prompt{Dir: event.Cwd}
	var between []string
	end := 0
	for _, match := range piFile().FindAllStringSubmatchIndex(event.Text, -1) {
		if name := event.Text[match[2]:match[3]]; filepath.IsAbs(name) {
			prompt.Own = append(prompt.Own, capabilities.OwnAttachment{Path: name, Text: new(event.Text[match[4]:match[5]])})
			between, end = append(between, event.Text[end:match[0]]), match[1]
		}
	}
	between = append(between, event.Text[end:])
	prompt.Text = strings.Join(between, "\n")
	outcome := call.Submit(prompt)
	text := between[0]
	for i, verdict := range outcome.Own {
		if own := prompt.Own[i]; verdict.Status == capabilities.StatusLeft {
			text += `<file name="` + own.Path + "\">\n" + *cmp.Or(verdict.Text, own.Text) + "\n</file>\n"
		}
		text += between[i+1]
	}
	reply := hook.PluginReply{Context: outcome.Pieces, Receipt: outcome.Receipt}
	if text != event.Text {
		reply.Text = &text
	}
	return reply
}

func completePi(call hook.Call, event piEvent) (reply hook.PluginReply) {
	items, err := call.Suggest(hook.Query{Dir: event.Cwd, Text: event.Text, Draft: event.Draft, Conversation: event.Conversation})
	if err != nil {
		// The extension then falls back on pi's own popup.
		return hook.PluginReply{Receipt: err.Error()}
	}
	for _, item := range items {
		row := hook.Row{Value: item.InsertText, Label: item.Label, Description: phrase.Join(" · ", item.Detail, item.Reason)}
		// pi goes on completing after a label that ends in a slash.
		if item.Kind == capabilities.KindDirectory {
			row.Label += "/"
		}
		reply.Rows = append(reply.Rows, row)
	}
	return reply
}
