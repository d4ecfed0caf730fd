package setup

import (
	"strings"
	"testing"
)

// FuzzTOML holds that a table which was added can be removed again, and that neither edit loses a comment.
func FuzzTOML(f *testing.F) {
	for _, text := range []string{"", "model = 'x'", "# mine\r\n[mcp_servers.a]\r\ncommand = 'a' # too\r\n", "mcp_servers = {}\n"} {
		f.Add(text)
	}
	e := Site{Program: "mentionls"}.Server("mcp_servers", "", Object{"command": "mentionls"})
	f.Fuzz(func(t *testing.T, text string) {
		added, step, err := editTOML(text, e, false)
		if err != nil || step == "" || strings.Contains(text, "mentionls") {
			return
		}
		removed, step, err := editTOML(added, e, true)
		if err != nil || step == "" || strings.Count(removed, "#") != strings.Count(text, "#") {
			t.Errorf("%q became %q and then %q: %v", text, added, removed, err)
		}
	})
}
