package excerpt

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/filetype"
)

// maxSignatureBytes limits a signature that is shown on one line.
const maxSignatureBytes = 200

// Signature returns what introduces a definition, on one line and without its body or its value.
func (l Lines) Signature(path string, symbol index.Symbol) string {
	const maxBefore, maxAfter = 80, 1000
	line := l.At(symbol.Line)
	nameEnd := symbol.Column + len(symbol.Name)
	if symbol.Kind == "heading" || nameEnd > len(line) {
		return Clip(strings.TrimSpace(strings.Repeat("#", symbol.Depth+1)+" "+symbol.Name), maxSignatureBytes)
	}
	// Another statement may come before it on its line.
	before := line[max(symbol.Column-maxBefore, 0):symbol.Column]
	before = before[strings.LastIndexAny(before, ";{}")+1:]
	after := line[nameEnd:min(len(line), nameEnd+maxAfter)]
	for number := symbol.Line + 1; number <= min(symbol.EndLine, symbol.Line+3*maxSignatureLines) && len(after) < maxAfter; number++ {
		next := l.At(number)
		after += next[:min(len(next), maxAfter)]
	}
	// A type of one line is all signature.
	if symbol.Kind != "type" || symbol.EndLine > symbol.Line || len(line) > maxSignatureBytes {
		after = headOf(after, symbol.Kind, filetype.Of(path).Language)
	}
	text := strings.ToValidUTF8(before, "") + symbol.Name + after
	text = strings.Join(strings.Fields(text), " ")
	return Clip(OneLine(strings.TrimRight(tightBrackets.Replace(text), " :,")), maxSignatureBytes)
}

// tightBrackets closes up a list of parameters that had a line for each.
var tightBrackets = strings.NewReplacer("( ", "(", ", )", ")", " )", ")", "< ", "<", ", >", ">", ", }", " }")

// headOf returns the part of a definition after its name that is not yet its body or its value. It leaves out comments.
func headOf(text, kind, language string) string {
	isCallable := kind == "function" || kind == "method"
	var head []byte
	depth, angles := 0, 0
	for at := 0; at < len(text); at++ {
		rest, outside := text[at:], depth == 0 && angles == 0
		switch c := text[at]; {
		case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "# "):
			at += strings.IndexByte(rest+"\n", '\n') - 1
			continue
		case strings.HasPrefix(rest, "/*"):
			at += strings.Index(rest+"*/", "*/") + 1
			continue
		case c == '"', c == '\'' && language == "python":
			length := strings.IndexByte(rest[1:], c) + 2
			head, at = append(head, rest[:length]...), at+length-1
			continue
		case strings.HasPrefix(rest, "=>") && outside && !isBound(head), outside && (strings.HasPrefix(rest, "do:") || strings.HasPrefix(rest, "return ")):
			return string(head)
		case strings.HasPrefix(rest, "=>") && outside:
			return string(head) + "=>"
		case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "->"), strings.HasPrefix(rest, "{}") && strings.HasSuffix(string(head), "interface"):
			head, at = append(head, rest[:2]...), at+1
			continue
		case c == '(', c == '[', c == '{' && !outside:
			depth++
		case c == ')', c == ']', c == '}':
			depth--
		case c == '<' && depth == 0 && !strings.HasPrefix(rest, "< ") && !strings.HasPrefix(rest, "<:"):
			angles++
		case c == '>' && depth == 0 && angles > 0:
			angles--
		case !outside:
		case c == '{', c == ';', c == '\n', c == ':' && language == "python", c == ' ' && kind == "macro":
			return string(head)
		// A function may be the value of a name: const f = (a) => a.
		case c == '=' && (!isCallable || strings.Contains(string(head), ")") && !strings.Contains(rest, "=>")):
			return string(head)
		}
		if depth < 0 {
			break
		}
		head = append(head, text[at])
	}
	return string(head)
}

// isBound reports whether the start of a definition gives a name a value.
func isBound(head []byte) bool {
	before, _, _ := strings.Cut(string(head), "(")
	return strings.ContainsAny(before, "=:")
}

// OneLine keeps a name on one line, and free of control characters.
func OneLine(name string) string {
	if !strings.ContainsFunc(name, unicode.IsControl) {
		return name
	}
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}
