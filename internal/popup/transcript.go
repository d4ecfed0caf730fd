package popup

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
)

const (
	// maxTranscriptBytes is how much of a transcript's end is looked at, and maxConversationBytes how much of what was said is kept.
	maxTranscriptBytes, maxConversationBytes = 512 << 10, 8 << 10
	maxMessages                              = 20
)

// Conversation returns what the user and the model said last, with the paths that the model gave to its tools. It is "" before the first prompt.
func (k Key) Conversation() string {
	if info, err := os.Stat(k.Transcript); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(k.Transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-maxTranscriptBytes, io.SeekEnd) // A shorter file is read from its start.
	tail := make([]byte, maxTranscriptBytes)
	length, _ := io.ReadFull(file, tail) // What could be read serves.
	return saidIn(tail[:length])
}

// saidIn reads a transcript, which has one JSON object on each line. The first line may be cut.
func saidIn(transcript []byte) string {
	var said []string
	size := 0
	for _, line := range slices.Backward(bytes.Split(transcript, []byte("\n"))) {
		// Most of a transcript is the results of tools and copies of requests, which are not worth decoding.
		isMessage := bytes.Contains(line, []byte(`"type":"user"`)) || bytes.Contains(line, []byte(`"type":"assistant"`))
		if !isMessage || bytes.Contains(line, []byte(`"type":"tool_result"`)) {
			continue
		}
		if text := textOf(line); text != "" {
			said, size = append(said, text), size+len(text)
		}
		if size > maxConversationBytes || len(said) == maxMessages {
			break
		}
	}
	slices.Reverse(said)
	all := strings.Join(said, "\n")
	return strings.ToValidUTF8(all[max(len(all)-maxConversationBytes, 0):], "")
}

func textOf(line []byte) string {
	var row struct {
		IsMeta  bool
		Message struct{ Content json.RawMessage }
	}
	var text string
	if json.Unmarshal(line, &row) != nil || row.IsMeta || json.Unmarshal(row.Message.Content, &text) == nil {
		return text
	}
	var blocks []struct {
		Text  string
		Input struct {
			Path string `json:"file_path"`
		}
	}
	_ = json.Unmarshal(row.Message.Content, &blocks) // The blocks that have the known form serve.
	for _, block := range blocks {
		text += " " + block.Text + block.Input.Path
	}
	return strings.TrimSpace(text)
}
