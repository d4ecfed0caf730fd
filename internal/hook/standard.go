package hook

// Event is the prompt event of Claude Code's plain hooks, whose form Codex and Gemini CLI have taken over.
type Event struct {
	Name   string `json:"hook_event_name"`
	Cwd    string
	Prompt Text
	// Source says who wrote the prompt.
	Source string
}

type reply struct {
	Decision      string `json:"decision,omitempty"`
	Reason        string `json:"reason,omitempty"`
	SystemMessage string `json:"systemMessage,omitempty"`
	Output        *added `json:"hookSpecificOutput,omitempty"`
}

type added struct {
	Name    string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Standard answers an [Event] with that name. read turns it into a prompt. Of several parts, the first speaks to the user.
func Standard(call Call, name string, read func(Event) Prompt) any {
	var event Event
	err := call.Decode(&event)
	if event.Name != "" && event.Name != name {
		return nil
	}
	if err == nil && !event.Prompt.IsSet {
		err = ErrNoPrompt
	}
	var outcome Outcome
	if err != nil {
		outcome = Failed(err)
	} else {
		prompt := read(event)
		prompt.Dir, prompt.IsRepeat = event.Cwd, call.Part > 1
		outcome = call.Submit(prompt)
	}
	var answer reply
	if text := outcome.Piece(call.Part); text != "" {
		answer.Output = &added{Name: name, Context: text}
	}
	switch {
	case call.Part > 1:
	case outcome.Stop != "":
		answer.Decision, answer.Reason = "block", outcome.Stop
	default:
		answer.SystemMessage = outcome.Notice()
	}
	if answer == (reply{}) {
		return nil
	}
	return answer
}

// StandardNotice returns the reply that only shows the user a message.
func StandardNotice(message string) any { return reply{SystemMessage: message} }

// PluginReply is the answer to one of our own plugins, which editors/agents has.
type PluginReply struct {
	// Context goes to the model beside the prompt, and Receipt to the user.
	Context []string `json:"context,omitempty"`
	Receipt string   `json:"receipt,omitempty"`
	// Text takes the prompt's place.
	Text *string `json:"text,omitempty"`
	// Drop names the agent's own attachments that must not be sent.
	Drop []string `json:"drop,omitempty"`
	Rows []Row    `json:"rows,omitempty"`
}

// Row is a row of a popup.
type Row struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}
