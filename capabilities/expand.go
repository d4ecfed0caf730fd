package capabilities

import "encoding/json"

// Format is the shape of an expanded prompt.
type Format string

// The shapes of an expanded prompt. FormatContext has only the attachments, for a hook that hands them over beside the prompt.
const (
	FormatText    Format = "text"
	FormatACP     Format = "acp"
	FormatContext Format = "context"
)

// DefaultBudget is how many tokens an expansion may add, unless it is told otherwise.
const DefaultBudget = 32_000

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
	// Own lists the files that the agent attaches to this prompt by itself. Each gets a verdict, and none is attached twice.
	Own []OwnAttachment `json:"own,omitempty"`
}

// OwnAttachment is a file or a folder that an agent attaches without mentionls.
type OwnAttachment struct {
	// Path is absolute, or counts from the base. It may lie outside the roots.
	Path  string `json:"path"`
	Range *Range `json:"range,omitempty"`
	// Mention is the text from which the agent took the path, with its @, if the user may have meant something else by that.
	Mention string `json:"mention,omitempty"`
	// Text is the content as the caller holds it, if the caller can send a masked copy in its place.
	Text *string `json:"text,omitempty"`
	// Fixed says that the caller cannot take this attachment back.
	Fixed bool `json:"fixed,omitempty"`
	// Unread says that the agent only names the file to its model, so that the content is still wanted.
	Unread bool `json:"unread,omitempty"`
}

// OwnVerdict says what is to become of an agent's own attachment.
type OwnVerdict struct {
	// Status is left if it may stay, replaced if the caller must drop it in favour of ours, or restricted if it must not be sent.
	Status Status `json:"status"`
	// Reason names the rule that restricts it.
	Reason string `json:"reason,omitempty"`
	// Secrets counts what there is to mask in it.
	Secrets int `json:"secrets,omitempty"`
	// Text is to be sent in place of the caller's own.
	Text *string `json:"text,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ExpandParams) Validate() error {
	if p.Budget != nil && *p.Budget < 0 {
		return Errorf(InvalidParams, "budget must be 0 or more, not %d", *p.Budget)
	}
	if p.Format != "" {
		if err := oneOf("format", []Format{FormatText, FormatACP, FormatContext}, p.Format); err != nil {
			return err
		}
	}
	if p.For != "" {
		if err := oneOf("for", Dialects(), p.For); err != nil {
			return err
		}
	}
	for _, own := range p.Own {
		if r := own.Range; r != nil && (r.StartLine < 1 || r.EndLine < r.StartLine) {
			return Errorf(InvalidParams, "own: a range needs 1 <= startLine <= endLine, not %d and %d", r.StartLine, r.EndLine)
		}
	}
	// A prompt may hold a whole pasted log.
	return first(p.Common.Validate(), atMost("text", len(p.Text), maxDocument, "bytes"), atMost("own", len(p.Own), maxBatch, "entries"))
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
	// Own has a verdict for each entry of the parameter with that name, in order.
	Own []OwnVerdict `json:"own,omitempty"`
}

// EstimateTokens estimates what so many bytes of UTF-8 text cost in a prompt.
func EstimateTokens(bytes int64) int { return int((bytes + 3) / 4) }
