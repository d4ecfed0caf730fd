package excerpt

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mentionls/mentionls/index"
)

// signatureOf takes the symbol to be the first "Name" in the code.
func signatureOf(path, kind, code string) string {
	before, _, _ := strings.Cut(code, "Name")
	return Split(code).Signature(path, index.Symbol{
		Name: "Name", Kind: kind, Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndexByte(before, '\n') - 1,
		EndLine: strings.Count(code, "\n") + 1,
	})
}

var signatures = []struct{ path, kind, code, want string }{
	{"a.go", "method", "func (s *S) Name(a interface{}) interface{} { return 1 }", "func (s *S) Name(a interface{}) interface{}"},
	{"a.go", "function", "func Name(\r\n\ta int, // why\r\n) (int, error) {\r\n}", "func Name(a int) (int, error)"},
	{"a.go", "constant", `const Name = "value"`, "const Name"},
	{"a.py", "function", "def Name(a: int = 1, b=')') -> dict[str, int]: return 2", "def Name(a: int = 1, b=')') -> dict[str, int]"},
	{"a.ts", "function", "x(); export const Name = async <T>(a: T = {}): Promise<T> => a", "export const Name = async <T>(a: T = {}): Promise<T> =>"},
	{"a.ts", "class", "class Name<T extends { a: 1 } = {}> extends B {\n  x = 1\n}", "class Name<T extends { a: 1 } = {}> extends B"},
	{"a.ts", "type", "type Name = 'a' | 'b'", "type Name = 'a' | 'b'"},
	{"a.c", "macro", "#define Name(a, b) ((a) + 7)", "#define Name(a, b)"},
	{"a.kt", "function", "fun Name(a: Int): Int = a + 7", "fun Name(a: Int): Int"},
	{"a.cs", "method", "public int Name(int a) => a + 7;", "public int Name(int a)"},
	{"a.rs", "function", "pub fn Name<'a>(a: &'a str) -> Vec<u8> { body() }", "pub fn Name<'a>(a: &'a str) -> Vec<u8>"},
	{"a.ex", "function", "def Name(a), do: a + 7", "def Name(a)"},
	{"a.lua", "function", "local function Name(a) return a + 7 end", "local function Name(a)"},
	{"a.rb", "method", "def Name(a) = a + 7", "def Name(a)"},
}

func TestASignatureHasNoBody(t *testing.T) {
	for _, c := range signatures {
		if got := signatureOf(c.path, c.kind, c.code); got != c.want {
			t.Errorf("%q has the signature %q, want %q", c.code, got, c.want)
		}
	}
}

func FuzzSignature(f *testing.F) {
	for _, c := range signatures {
		f.Add(c.path, c.kind, c.code)
	}
	f.Fuzz(func(t *testing.T, path, kind, code string) {
		got := signatureOf(path, kind, code)
		if strings.ContainsAny(got, "\r\n") || len(got) > maxSignatureBytes+len("…") || utf8.ValidString(code) && !utf8.ValidString(got) {
			t.Errorf("%q has the signature %q", code, got)
		}
	})
}
