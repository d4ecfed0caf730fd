package capabilities

import "encoding/json"

// Status is the outcome of resolving or attaching a mention.
type Status string

// The outcomes of resolving. The last three are receipts too.
const (
	StatusResolved  Status = "resolved"
	StatusAmbiguous Status = "ambiguous"
	StatusMissing   Status = "missing"
	StatusOutside   Status = "outside"
)

// The receipts of attaching. A parsed mention whose source could not answer has StatusFailed too.
const (
	StatusFull       Status = "full"
	StatusOutline    Status = "outline"
	StatusTruncated  Status = "truncated"
	StatusListing    Status = "listing"
	StatusOmitted    Status = "omitted"
	StatusBinary     Status = "binary"
	StatusRestricted Status = "restricted"
	StatusFailed     Status = "failed"
)

// The verdicts on what an agent attaches by itself. StatusLeft is also the receipt of a mention that is left to the agent.
const (
	StatusLeft     Status = "left"
	StatusReplaced Status = "replaced"
)

// ResolveParams are the parameters of mention/resolve.
type ResolveParams struct {
	Common
	// Reference is a mention, or a path as a compiler, a diff or a model wrote it.
	Reference string `json:"reference"`
	From      string `json:"from,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ResolveParams) Validate() error {
	return first(p.Common.Validate(), short("reference", p.Reference))
}

// Resolution is what a reference stands for.
type Resolution struct {
	Status Status `json:"status"`
	// Exact says that the text is the item's path as it stands.
	Exact      bool   `json:"exact,omitempty"`
	Item       *Item  `json:"item,omitempty"`
	Range      *Range `json:"range,omitempty"`
	Candidates []Item `json:"candidates,omitempty"`
	// Also holds the further definitions of a name that its file defines more than once. They are attached too.
	Also   []Item `json:"also,omitempty"`
	Shared bool   `json:"shared"`
	// FromRoot says that a relative path leads to the item from the root, and not from the folder of from.
	FromRoot bool `json:"fromRoot,omitempty"`
	// Lines counts the lines of a readable text file whose reference gave line numbers.
	Lines *int `json:"lines,omitempty"`
	// Reason says, for people, why the status is not resolved, where the status alone does not.
	Reason string `json:"reason,omitempty"`
}

// ParseParams are the parameters of mention/parse.
type ParseParams struct {
	Common
	Text string `json:"text"`
	From string `json:"from,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ParseParams) Validate() error {
	return first(p.Common.Validate(), atMost("text", len(p.Text), maxText, "bytes"))
}

// Mention is a mention found in a text.
type Mention struct {
	Resolution
	Text string `json:"text"`
	Span Span   `json:"span"`
}

// ParseResult holds a text's mentions, in order.
type ParseResult struct {
	Mentions []Mention `json:"mentions"`
}

// ReadParams are the parameters of mention/read. One of Ref and Path is set.
type ReadParams struct {
	Common
	Window
	Ref  *Ref   `json:"ref,omitempty"`
	Path string `json:"path,omitempty"`
}

// Window is the part of an item to read: bytes, or lines with Range.
type Window struct {
	// Offset counts from the end when it is negative.
	Offset int64 `json:"offset,omitempty"`
	// Limit counts bytes. The default, and the most, is 1 MiB.
	Limit *int   `json:"limit,omitempty"`
	Range *Range `json:"range,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p ReadParams) Validate() error {
	switch r := p.Range; {
	case (p.Ref == nil) == (p.Path == ""):
		return Errorf(InvalidParams, "give either ref or path")
	case r != nil && (r.StartLine < 1 || r.EndLine < r.StartLine):
		return Errorf(InvalidParams, "range needs 1 <= startLine <= endLine, not %d and %d", r.StartLine, r.EndLine)
	case r != nil && p.Offset != 0:
		return Errorf(InvalidParams, "give either range or offset")
	}
	return first(p.Common.Validate(), positive("limit", p.Limit))
}

// ReadResult is a window of an item's content. Size, Offset and Bytes count bytes on disk.
type ReadResult struct {
	Present bool   `json:"present"`
	Path    string `json:"path,omitempty"`
	// Content is base64 when Binary is set.
	Content string `json:"content"`
	Size    int64  `json:"size"`
	Offset  int64  `json:"offset"`
	Bytes   int64  `json:"bytes"`
	Shared  bool   `json:"shared"`
	Binary  bool   `json:"binary,omitempty"`
	Mime    string `json:"mime,omitempty"`
	// Redactions counts the secrets that are masked in Content.
	Redactions int `json:"redactions,omitempty"`
	// Encoding names the file's encoding, unless that is UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// Warning says, for people, that the text may have been decoded wrongly, and which setting corrects that.
	Warning string `json:"warning,omitempty"`
}

// MarshalJSON implements [json.Marshaler]. An absent file has no content fields.
func (r ReadResult) MarshalJSON() ([]byte, error) {
	if !r.Present {
		absent := map[string]any{"present": false, "path": r.Path}
		if r.Warning != "" {
			absent["warning"] = r.Warning
		}
		return json.Marshal(absent)
	}
	type fields ReadResult
	return json.Marshal(fields(r))
}

// PrepareParams are the parameters of mention/prepare.
type PrepareParams struct {
	Common
	Refs []Ref `json:"refs"`
	// From is the path of the document being written.
	From string `json:"from,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p PrepareParams) Validate() error {
	return first(p.Common.Validate(), atMost("refs", len(p.Refs), maxBatch, "entries"))
}

// Reference is a confirmed item, with a URI that its consumer can read.
type Reference struct {
	Item
	URI string `json:"uri"`
}

// PrepareResult holds one reference for each ref, in order.
type PrepareResult struct {
	References []Reference `json:"references"`
	Shared     bool        `json:"shared,omitempty"`
}
