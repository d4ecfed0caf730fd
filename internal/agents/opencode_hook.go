package agents

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/hook"
)

// opencodePart is one part of a message. A file that the user picked is three: two synthetic texts
// that pose as a call of the read tool and its result, and then the file's own part.
type opencodePart struct {
	ID, Type, Text, URL string
	Synthetic           bool
	// Source holds the text of the prompt that stands for the part.
	Source struct {
		Path string
		Text struct{ Value string }
	}
}

func answerOpencode(call hook.Call) any {
	var event struct {
		Cwd   string
		Parts []opencodePart
	}
	err := call.Decode(&event)
	if err == nil && event.Parts == nil {
		err = hook.ErrNoPrompt
	}
	if err != nil {
		return hook.PluginReply{Receipt: hook.Failed(err).Receipt}
	}
	prompt, carriers := readOpencodeParts(event.Parts)
	prompt.Dir = event.Cwd
	outcome := call.Submit(prompt)
	reply := hook.PluginReply{Context: outcome.Pieces, Receipt: outcome.Receipt}
	for i, verdict := range outcome.Own {
		if verdict.Status != capabilities.StatusLeft {
			reply.Drop = append(reply.Drop, carriers[i]...)
		}
	}
	return reply
}

// readOpencodeParts also returns, for each of opencode's own attachments, the ids of the parts that carry it.
func readOpencodeParts(parts []opencodePart) (prompt hook.Prompt, carriers [][]string) {
	var reading, picked []string
	for _, part := range parts {
		switch {
		case part.Type == "text" && !part.Synthetic:
			prompt.Text, reading = prompt.Text+part.Text+"\n\n", nil
		case part.Type == "text" && strings.HasPrefix(part.Text, "Called the Read tool"):
			reading = []string{part.ID}
		case part.Type == "text" && reading != nil:
			reading = append(reading, part.ID)
		case part.Type == "file":
			if own, ok := opencodeOwn(part); ok {
				prompt.Own, carriers = append(prompt.Own, own), append(carriers, append(reading, part.ID))
			}
			reading = nil
		}
		if value := part.Source.Text.Value; value != "" {
			picked = append(picked, value)
		}
	}
	// opencode does not quote a name with spaces, so what it has read by itself is not read again.
	for _, value := range picked {
		prompt.Text = strings.Replace(prompt.Text, value+" ", " ", 1)
	}
	return prompt, carriers
}

func opencodeOwn(part opencodePart) (own capabilities.OwnAttachment, ok bool) {
	address, err := url.Parse(part.URL)
	if err != nil || address.Scheme != "file" {
		// An image comes as data, and only its source says where from.
		return capabilities.OwnAttachment{Path: part.Source.Path}, part.Source.Path != ""
	}
	own.Path = dialect.PathOfURI("file://" + address.EscapedPath())
	if start, _ := strconv.Atoi(address.Query().Get("start")); start > 0 {
		end, _ := strconv.Atoi(address.Query().Get("end")) // With no end, opencode reads on from the start.
		own.Range = &capabilities.Range{StartLine: start, EndLine: end}
		if end < start {
			own.Range.EndLine = start + opencodeMaxLines - 1
		}
	}
	return own, true
}
