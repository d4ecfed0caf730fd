package setup

import (
	"testing"

	"github.com/mentionls/mentionls/internal/jsonc"
)

// FuzzJSON holds that an edit leaves valid JSON, in which the entry can be found and removed again.
func FuzzJSON(f *testing.F) {
	for _, text := range []string{
		"", "{}", "{ /* none yet */ }", `{"permissions":{"allow":["Bash(ls)"]},"hooks":{"AfterTool":[]}}`,
		"{\n\t\"theme\": {\"name\": \"dark\"}\n}\n", "{\r\n    // mine\r\n    \"mcpServers\": {\"a\": {}}, // too\r\n}\r\n",
	} {
		f.Add(text)
	}
	f.Add("{\"hooks\": {\"AfterTool\": [1, // one\n\"mentionls record --\"]}}")
	e := Site{Program: "mentionls"}.RecordHook("AfterTool", "a")
	f.Fuzz(func(t *testing.T, text string) {
		for _, remove := range []bool{false, true} {
			edited, step, err := editJSON(text, e, remove)
			if err != nil && !remove {
				return
			}
			if _, invalid := jsonc.Parse(edited); err != nil || invalid != nil || remove && step == "" {
				t.Fatalf("%q became %q: %v, %v", text, edited, err, invalid)
			}
			text = edited
		}
	})
}
