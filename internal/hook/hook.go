// Package hook is what the coding agents' prompt hooks have in common. Package agents turns each agent's
// events into the calls of a [Box], and the answers into that agent's replies. Package promptbox implements the Box.
package hook

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mentionls/mentionls/capabilities"
)

// Box does the work of one agent's prompt box.
type Box interface {
	// Submit never fails. If the workspace does not answer, the receipt says so.
	Submit(Prompt) Outcome
	// Draft keeps the prompt that is being typed, for the popup of that session.
	Draft(dir, session, text string) error
	// Suggest returns the rows of a popup, and no restricted file among them.
	Suggest(Query) ([]capabilities.Item, error)
}

// Prompt is what the user sends with Enter.
type Prompt struct {
	// Dir is the absolute folder that the agent counts paths from.
	Dir  string
	Text string
	Own  []capabilities.OwnAttachment
	// JudgeOnly asks for the verdicts on Own, and for nothing to be added.
	JudgeOnly bool
	// IsRepeat says that another call records the use of this prompt's files.
	IsRepeat bool
	Room     Room
}

// Room is how much an agent takes from a hook. The zero value is one text of any length.
type Room struct {
	// Pieces texts are taken, of at most Size UTF-16 code units each.
	Pieces, Size int
	// Entities says that the agent writes angle brackets as HTML's entities.
	Entities bool
}

// Outcome is what becomes of a prompt.
type Outcome struct {
	// Pieces are the texts to hand to the model beside the prompt.
	Pieces []string
	// Own has a verdict for each of the prompt's own attachments.
	Own []capabilities.OwnVerdict
	// Receipt is one line for the user, or "" if there is nothing to say.
	Receipt string
	// Stop, if it is not empty, tells the user why the prompt must not be sent.
	Stop string
}

// Piece returns one of the pieces, counted from 1, or "".
func (o Outcome) Piece(number int) string {
	if number < 1 || number > len(o.Pieces) {
		return ""
	}
	return o.Pieces[number-1]
}

// Notice returns the receipt with its author, for an agent that does not say whose it is.
func (o Outcome) Notice() string {
	if o.Receipt == "" {
		return ""
	}
	return "mentionls: " + o.Receipt
}

// Failed returns the outcome of a prompt that mentionls could not look at.
func Failed(err error) Outcome {
	return Outcome{Receipt: fmt.Sprintf("nothing was attached, because %v", err)}
}

// Query is one key in a popup.
type Query struct {
	// Dir is the folder that the agent counts paths from. Only what is below Project is offered.
	Dir, Project string
	Text         string
	// Draft is the prompt without the mention. If it is empty, the one that was kept for Session counts.
	Draft, Session, Conversation string
}

// Call is one run of `mentionls hook`.
type Call struct {
	Box
	// Input is the agent's event, and Part says which of several hooks for that event this is, from 1.
	Input []byte
	Part  int
}

// Decode reads the event. A field of another type than we know is passed over, since a newer agent may have changed it.
func (c Call) Decode(event any) error {
	err := json.Unmarshal(c.Input, event)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && wrong.Field != "" {
		return nil
	}
	return fmt.Errorf("the agent's event cannot be read: %w", err)
}

// Text is a field of an event that must be a string.
type Text struct {
	Value string
	IsSet bool
}

// UnmarshalJSON implements [json.Unmarshaler]. Any other value leaves the text unset.
func (t *Text) UnmarshalJSON(raw []byte) error {
	t.IsSet = raw[0] == '"' && json.Unmarshal(raw, &t.Value) == nil
	return nil
}

// ErrNoPrompt is the fault of an event in which no prompt was found.
var ErrNoPrompt = errors.New("the agent's event has no prompt that this version can read")

// Handler answers a call. The reply is written as JSON, a [Lines] as one value on each line, and nil as nothing.
type Handler func(Call) (reply any)

// Lines is a reply of several values.
type Lines []any
