package quick

import (
	"strings"
	"testing"
)

const opened = `{"id":1,"result":{}}` + "\n"

func replyWith(items string) string { return opened + `{"id":2,"result":{"items":[` + items + `]}}` }

func TestEachItemIsALineAndAFolderEndsInASlash(t *testing.T) {
	for items, want := range map[string]string{
		"": "",
		`{"kind":"file","path":"b é.go"},{"kind":"directory","path":"a"}`: "b é.go\na/\n",
	} {
		if got, ok := readRows(strings.NewReader(replyWith(items))); !ok || got != want {
			t.Errorf("%s: got %q, %v", items, got, ok)
		}
	}
}

func TestAnUnusualReplyIsLeftToTheOrdinaryCommand(t *testing.T) {
	const usual = `{"kind":"file","path":"a"}`
	replies := []string{
		opened + `{"id":2,"error":{"code":-32000}}`,
		opened + `{"method":"mention/didChangeIndex"}`,
		replyWith(usual + `,{"kind":"file"}`),
		replyWith(usual + `,{"kind":"file","path":"b","root":"/other"}`),
		replyWith(usual + `,{"kind":"file","path":"two\nlines"}`),
	}
	for length := range len(replyWith(usual)) {
		replies = append(replies, replyWith(usual)[:length])
	}
	for _, reply := range replies {
		if got, ok := readRows(strings.NewReader(reply)); ok || got != "" {
			t.Errorf("%s: got %q, %v", reply, got, ok)
		}
	}
}
