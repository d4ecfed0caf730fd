package popup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

const transcript = `cut off", "type":"user"}
{"type":"user","message":{"content":"Why is it slow?"}}
{"type":"user","isMeta":true,"message":{"content":"A reminder"}}
{"type":"api-request-blob","message":{"role":"user","content":"An attachment"}}
{"message":{"content":[{"type":"text","text":"I will look."},{"type":"tool_use","input":{"file_path":"/p/a.go"}}]},"type":"assistant"}
{"type":"user","message":{"content":[{"type":"tool_result","content":"A file's text"}]}}
{"type":"assistant","message":{"content":7}}
`

func TestTheConversationIsWhatWasSaidAndWhatWasOpened(t *testing.T) {
	file := filepath.Join(t.TempDir(), "session.jsonl")
	for _, before := range []string{"", strings.Repeat("x", 2*maxTranscriptBytes)} {
		if err := os.WriteFile(file, []byte(before+transcript), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := (Key{Transcript: file}).Conversation(); got != "Why is it slow?\nI will look. /p/a.go" {
			t.Errorf("got %q", got)
		}
	}
}

func FuzzAnyTranscriptGivesBoundedText(f *testing.F) {
	f.Add(transcript)
	f.Add(`{"type":"user","message":{"content":"` + strings.Repeat("語", maxConversationBytes) + `"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := saidIn([]byte(text)); len(got) > maxConversationBytes || !utf8.ValidString(got) {
			t.Errorf("got %q", got)
		}
	})
}
