package expand

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
)

const (
	maxNotebookBytes = 64 << 20
	// An output shows its first lines, up to these limits.
	maxOutputLines, maxOutputBytes = 15, 1200
)

// notebook is the part of a Jupyter notebook that is worth a model's tokens.
type notebook struct {
	Cells []struct {
		Type    string `json:"cell_type"`
		Source  lines
		Outputs []struct {
			Text          lines
			Data          map[string]json.RawMessage
			Ename, Evalue string
		}
	}
}

// lines is text that a notebook stores as one string, or as a list of them.
type lines string

// UnmarshalJSON implements [json.Unmarshaler].
func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if err := json.Unmarshal(data, &list); err != nil {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

// fillNotebook shows each cell and its short text output. If that is too much, it leaves out the outputs, and then the last cells.
func fillNotebook(file *disk.Content, limit int) (content, error) {
	text, err := file.ReadText(maxNotebookBytes, nil)
	if err != nil {
		return content{}, err
	}
	var book notebook
	if err := json.Unmarshal(text, &book); err != nil {
		return content{}, err
	}
	if book.Cells == nil {
		return content{}, errors.New("it has no list of cells")
	}
	// JSON's escapes may have hidden a secret from the file's own masking.
	cells, masked := secret.MaskString(book.text(true), secret.Source)
	shown := content{status: capabilities.StatusFull, text: cells, note: "shown as its cells, with short outputs and no images"}
	if !fits(cells, limit) {
		cells, masked = secret.MaskString(book.text(false), secret.Source)
		shown = passage{text: cells, first: 1}.fit(limit, nil)
		shown.note = "shown as its cells, with no outputs"
		if shown.cut {
			shown.note += fmt.Sprintf("; only the first %d of its %d fit the budget", strings.Count(shown.text, "# %% cell "), len(book.Cells))
		}
		shown.status, shown.cut = capabilities.StatusTruncated, true
	}
	shown.redactions = masked + file.Redactions(0, file.Size())
	return shown, nil
}

func (n notebook) text(withOutputs bool) string {
	var out strings.Builder
	for i, cell := range n.Cells {
		fmt.Fprintf(&out, "# %%%% cell %d, %s\n%s\n", i+1, excerpt.OneLine(cell.Type), strings.TrimRight(withoutEncodedData(string(cell.Source)), "\n"))
		if !withOutputs {
			continue
		}
		for _, output := range cell.Outputs {
			text := output.Text
			switch plain := output.Data["text/plain"]; {
			case output.Ename != "":
				text = lines(output.Ename + ": " + output.Evalue)
			case plain != nil && text.UnmarshalJSON(plain) == nil:
			case output.Data != nil:
				text = lines("(" + strings.Join(slices.Sorted(maps.Keys(output.Data)), ", ") + ")")
			}
			out.WriteString(shortOutput(withoutEncodedData(string(text))))
		}
	}
	return out.String()
}

func shortOutput(text string) string {
	all := strings.Split(strings.TrimRight(text, "\n"), "\n")
	var out strings.Builder
	for i, line := range all {
		if i == maxOutputLines || out.Len() > maxOutputBytes {
			fmt.Fprintf(&out, "#> … %d more lines\n", len(all)-i)
			break
		}
		// A progress bar rewrites its line many times.
		line = strings.TrimRight(line, "\r")
		fmt.Fprintf(&out, "#> %.*s\n", maxOutputBytes/4, line[strings.LastIndexByte(line, '\r')+1:])
	}
	return out.String()
}

// withoutEncodedData drops the long runs of base64 in which images are stored.
func withoutEncodedData(text string) string {
	const minEncodedBytes, base64Letters = 400, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	var out strings.Builder
	for text != "" {
		run := len(text) - len(strings.TrimLeft(text, base64Letters))
		if run >= minEncodedBytes {
			out.WriteString("(encoded data)")
		} else {
			run = max(run, 1)
			out.WriteString(text[:run])
		}
		text = text[run:]
	}
	return out.String()
}
