package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
)

// readLimit is about 12,000 tokens, which every common agent takes as one tool result.
const readLimit = 48 << 10

type readInput struct {
	Path      string `json:"path" jsonschema:"a path, perhaps with :5-10 or #Name after it, or a mention"`
	StartLine int    `json:"startLine,omitempty" jsonschema:"first line, from 1"`
	EndLine   int    `json:"endLine,omitempty" jsonschema:"last line, included"`
	Offset    int64  `json:"offset,omitempty" jsonschema:"byte to start at, in place of lines; negative counts from the end"`
	where
}

// window is the part that the arguments ask for, or else the part that the path named.
func (in readInput) window(named *capabilities.Range) capabilities.Window {
	window := capabilities.Window{Offset: in.Offset, Limit: new(readLimit)}
	switch {
	case in.StartLine != 0 || in.EndLine != 0:
		window.Range = &capabilities.Range{StartLine: cmp.Or(in.StartLine, 1), EndLine: cmp.Or(in.EndLine, math.MaxInt32)}
	case in.Offset == 0:
		window.Range = named
	}
	return window
}

type content struct {
	Path      string   `json:"path"`
	StartLine int      `json:"startLine,omitempty"`
	Content   string   `json:"content"`
	Size      int64    `json:"size" jsonschema:"bytes of the whole"`
	Next      int64    `json:"next,omitempty" jsonschema:"present when the content was cut; pass it as offset"`
	Notes     []string `json:"notes,omitempty"`
}

func (v view) read(ctx context.Context, in readInput) (content, error) {
	found, err := v.find(ctx, in.where, in.Path)
	if err != nil {
		return content{}, err
	}
	item := *found.Item
	params := capabilities.ReadParams{Common: in.common(), Window: in.window(cmp.Or(found.Range, item.Range)), Path: pathIn(item.Root, item.Path)}
	if item.Path == "" {
		params.Path, params.Ref = "", &item.Ref
	}
	read, err := v.Read(ctx, params)
	if err != nil {
		return content{}, err
	}
	if !read.Present {
		return content{}, capabilities.Errorf(capabilities.NotFound, "%.200q is gone", in.Path)
	}
	out := content{
		Path: entryOf(item).Path, Size: read.Size,
		Notes: append(inexact(in.Path, found), in.notes(read.Shared, capabilities.Freshness{})...),
	}
	if read.Binary {
		out.Notes = append(out.Notes, fmt.Sprintf("It is binary (%s), and is not shown.", cmp.Or(read.Mime, "of no known type")))
		return out, nil
	}
	out.Content = read.Content
	whole := false
	if r := params.Range; r != nil {
		out.StartLine, whole = r.StartLine, strings.Count(read.Content, "\n") > r.EndLine-r.StartLine || read.Bytes < readLimit/2
	}
	if end := read.Offset + read.Bytes; end < read.Size && !whole {
		out.Next = end
	}
	return out, nil
}

// text puts every remark before the content, so that no content can pass for one.
func (c content) text() string {
	head := fmt.Sprintf("%s (%d bytes)", oneLine(c.Path), c.Size)
	if c.StartLine > 0 {
		head += fmt.Sprintf(" from line %d", c.StartLine)
	}
	if c.Next > 0 {
		head += fmt.Sprintf(", cut: go on with offset=%d", c.Next)
	}
	return strings.Join(append([]string{head}, c.Notes...), "\n") + "\n\n" + c.Content
}

type expandInput struct {
	Text   string `json:"text" jsonschema:"a text with @-mentions"`
	Budget *int   `json:"budget,omitempty" jsonschema:"most tokens of attached content; default 12000"`
	From   string `json:"from,omitempty" jsonschema:"the file that the text came from"`
	where
}

type receipt struct {
	Mention string              `json:"mention"`
	Status  capabilities.Status `json:"status"`
	Path    string              `json:"path,omitempty"`
	Reason  string              `json:"reason,omitempty"`
}

type expansion struct {
	Text     string    `json:"text"`
	Tokens   int       `json:"tokens"`
	Receipts []receipt `json:"receipts"`
	Notes    []string  `json:"notes,omitempty"`
}

func (v view) expand(ctx context.Context, in expandInput) (expansion, error) {
	budget := cmp.Or(in.Budget, new(12_000))
	expanded, err := v.Expand(ctx, capabilities.ExpandParams{Common: in.common(), Text: in.Text, From: in.From, Budget: budget})
	out := expansion{
		Text: expanded.Text, Tokens: expanded.Tokens,
		Receipts: make([]receipt, len(expanded.Attachments)), Notes: in.notes(expanded.Shared, capabilities.Freshness{}),
	}
	for i, a := range expanded.Attachments {
		out.Receipts[i] = receipt{Mention: a.Mention, Status: a.Status, Path: pathIn(a.Root, a.Path), Reason: a.Reason}
	}
	return out, err
}

func (e expansion) text() string {
	var head []string
	for _, r := range e.Receipts {
		if r.Status != capabilities.StatusFull {
			head = append(head, strings.TrimSpace(fmt.Sprintf("%s: %s. %s", oneLine(cmp.Or(r.Path, r.Mention)), r.Status, r.Reason)))
		}
	}
	if len(e.Receipts) == 0 {
		head = append(head, "The text holds no mention.")
	}
	if head = append(head, e.Notes...); len(head) == 0 {
		return e.Text
	}
	return strings.Join(head, "\n") + "\n\n" + e.Text
}
