//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
)

// shows reports whether got has each field that want has. Lists must be of one length.
func shows(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, ok := got.(map[string]any)
		for name, value := range want {
			ok = ok && shows(fields[name], value)
		}
		return ok
	case []any:
		elements, ok := got.([]any)
		ok = ok && len(elements) == len(want)
		for i, value := range want {
			ok = ok && shows(elements[i], value)
		}
		return ok
	}
	return got == want
}

func TestTheProtocolPagesExamples(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/protocol.md")
	must(t, err)
	forIDEs, err := os.ReadFile("../docs/ide.md")
	must(t, err)
	page = append(page, forIDEs...)
	w := newWorld(t)
	for name, content := range map[string]string{"README.md": "", ".env": "A=1\n", "src/auth/login.go": "package auth\n\nfunc Login() {}\n", "my docs/plan.md": ""} {
		w.write(name, content)
	}
	shown := map[string]bool{}
	for _, example := range regexp.MustCompile(`(?m)^--> (\S+) (.*)\n<-- (.*)$`).FindAllStringSubmatch(string(page), -1) {
		shown[example[1]] = true
		w.write("../request", `{"jsonrpc":"2.0","id":1,"method":"`+example[1]+`","params":`+example[2]+"}\n")
		output := w.run("mentionls rpc --writable < ../request")
		var want any
		var reply struct {
			Result any
			Error  struct{ Data struct{ Code string } }
		}
		must(t, json.Unmarshal([]byte(example[3]), &want))
		must(t, json.Unmarshal([]byte(output), &reply))
		if reply.Result == nil {
			reply.Result = map[string]any{"error": reply.Error.Data.Code}
		}
		if _, failed := reply.Result.(map[string]any)["error"]; !shows(reply.Result, want) || failed != strings.HasPrefix(example[3], `{"error"`) {
			t.Errorf("%s\n got %s", example[0], output)
		}
	}
	for _, method := range capabilities.Methods() {
		if !shown[method.Name] {
			t.Errorf("%s has no example", method.Name)
		}
	}
}
