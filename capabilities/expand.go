package capabilities

import "encoding/json"

// Format is the shape of an expanded prompt.
type Format string

// The shapes of an expanded prompt.
const (
	FormatText Format = "text"
	FormatACP  Format = "acp"
)

// ExpandParams are the parameters of mention/expand.
type ExpandParams struct {
	Common
	Text string `json:"text"`
	From string `json:"from,omitempty"`
	// Budget bounds the tokens of all that is added to the text, tags included. The default is 32,000.
	Budget *int   `json:"budget,omitempty"`
	Format Format `json:"format,omitempty"`
	// For names the agent that will get the text, so that it attaches nothing a second time.
	For Dialect `json:"for,omitempty"`
	// Traces also attaches the function around each frame of a pasted trace that is in the workspace.
	Traces bool `json:"traces,omitempty"`
	// TextBlocks makes every block of FormatACP text or a link, for an agent that lacks the embeddedContext capability.
	TextBlocks bool `json:"textBlocks,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ExpandParams) Validate() error {
	if p.Budget != nil && *p.Budget < 0 {
		return Errorf(InvalidParams, "budget must be 0 or more, not %d", *p.Budget)
	}
	if p.Format != "" {
		if err := oneOf("format", []Format{FormatText, FormatACP}, p.Format); err != nil {
			return err
		}
	}
	if p.For != "" {
		if err := oneOf("for", Dialects(), p.For); err != nil {
			return err
		}
	}
	// A prompt may hold a whole pasted log.
	return first(p.Common.Validate(), atMost("text", len(p.Text), maxDocument, "bytes"))
}

// Attachment is the receipt for one mentioned thing.
type Attachment struct {
	Mention string `json:"mention"`
	Status  Status `json:"status"`
	Tokens  int    `json:"tokens"`
	Path    string `json:"path,omitempty"`
	// Root is absolute, and set when the file is not from the current root.
	Root    string `json:"root,omitempty"`
	Exact   bool   `json:"exact,omitempty"`
	Range   *Range `json:"range,omitempty"`
	Content string `json:"content,omitempty"`
	// SHA256 is of the whole file as read.
	SHA256 string `json:"sha256,omitempty"`
	// Reason says, for people, why the content is not whole.
	Reason string `json:"reason,omitempty"`
	// Redactions counts the secrets that are masked in Content.
	Redactions int `json:"redactions,omitempty"`
}

// ExpandResult is a prompt with what it mentions.
type ExpandResult struct {
	Text        string       `json:"text"`
	Tokens      int          `json:"tokens"`
	Attachments []Attachment `json:"attachments"`
	// Blocks are Agent Client Protocol content blocks, with FormatACP.
	Blocks []json.RawMessage `json:"blocks,omitempty"`
	Shared bool              `json:"shared,omitempty"`
	// Frames counts the places in the workspace that the text's traces name, and that were not attached.
	Frames int `json:"frames,omitempty"`
}

// EstimateTokens estimates what so many bytes of UTF-8 text cost in a prompt.
func EstimateTokens(bytes int64) int { return int((bytes + 3) / 4) }
