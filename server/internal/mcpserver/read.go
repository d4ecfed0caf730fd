package mcpserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
)

const (
	// maxResultBytes limits the text of a result. Claude Code cuts one of over about 50 kB to a preview of 2 kB.
	maxResultBytes = 40_000
	// readLimit leaves room for the numbers of lines of a usual length.
	readLimit = 32 << 10
)

// maxImageBytes keeps an image under the 5 MB of base64 that model APIs accept.
const maxImageBytes = 3_500_000

// imageTypes are the formats that models can see.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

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

	// firstLine is the number of Content's first line, or 0 if its lines are not a file's or their numbers are unknown.
	firstLine int
	image     *sdk.ImageContent
}

func (c content) picture() *sdk.ImageContent { return c.image }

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
		return content{}, capabilities.Errorf(capabilities.NotFound, "%.200q: %s", in.Path, cmp.Or(read.Warning, "it is gone"))
	}
	out := content{
		Path: entryOf(item).Path, Size: read.Size,
		Notes: append(inexact(in.Path, found), in.notes(read.Shared, capabilities.Freshness{})...),
	}
	if read.Binary && slices.Contains(imageTypes, read.Mime) && read.Size <= maxImageBytes {
		out.image = &sdk.ImageContent{MIMEType: read.Mime}
		out.image.Data, err = v.readWhole(ctx, params)
		return out, err
	}
	if read.Binary {
		out.Notes = append(out.Notes, fmt.Sprintf("It is binary (%s), and is not shown.", cmp.Or(read.Mime, "of no known type")))
		return out, nil
	}
	out.Content = read.Content
	for _, namesake := range found.Also {
		out.Notes = append(out.Notes, fmt.Sprintf("The name is defined again, at %s.", quoteIfNeeded(namesake.InsertText)))
	}
	if read.Redactions > 0 {
		out.Notes = append(out.Notes, "Secrets in it are masked with *.")
	}
	whole := false
	if r := params.Range; r != nil {
		out.StartLine = r.StartLine
		whole = strings.Count(read.Content, "\n") > r.EndLine-r.StartLine || read.Bytes < readLimit/2
	}
	if (item.Path != "" || item.Kind == capabilities.KindFile || item.Kind == capabilities.KindSymbol) && params.Offset == 0 {
		out.firstLine = max(out.StartLine, 1)
	}
	if end := read.Offset + read.Bytes; end < read.Size && !whole {
		out.Next = end
	}
	return out, nil
}

// readWhole returns all the bytes of a binary item, which may take several windows.
func (v view) readWhole(ctx context.Context, params capabilities.ReadParams) ([]byte, error) {
	var data []byte
	for len(data) <= maxImageBytes {
		params.Window = capabilities.Window{Offset: int64(len(data))}
		read, err := v.Read(ctx, params)
		if err != nil {
			return nil, err
		}
		if !read.Binary {
			break
		}
		if data, err = base64.StdEncoding.AppendDecode(data, []byte(read.Content)); err != nil {
			return nil, fmt.Errorf("decoding the image: %w", err)
		}
		if int64(len(data)) >= read.Size {
			return data, nil
		}
	}
	return nil, capabilities.Errorf(capabilities.SourceFailed, "the image changed while it was read; try again")
}

// text puts every remark before the content, so that no content can pass for one.
func (c content) text() string {
	head := fmt.Sprintf("%s (%d bytes)", quoteIfNeeded(c.Path), c.Size)
	body := c.Content
	if c.firstLine > 0 {
		body = numbered(body, c.firstLine)
	}
	// A cut file is shown to the end of a line, so that the next part has line numbers too.
	wholeLines := body[:strings.LastIndexByte(body[:min(len(body), maxResultBytes)], '\n')+1]
	switch {
	case (c.Next > 0 || len(body) > maxResultBytes) && c.firstLine > 0 && wholeLines != "":
		body = wholeLines
		head += fmt.Sprintf(", cut: go on with startLine=%d", c.firstLine+strings.Count(body, "\n"))
	case c.Next > 0:
		head += fmt.Sprintf(", cut: go on with offset=%d", c.Next)
	}
	return strings.Join(append([]string{head}, c.Notes...), "\n") + "\n\n" + body
}

// numbered puts its number and a tab before each line.
func numbered(text string, number int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		fmt.Fprintf(&out, "%d\t%s", number, line)
		number++
	}
	return out.String()
}
