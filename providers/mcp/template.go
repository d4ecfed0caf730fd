package mcp

import (
	"fmt"
	"strings"

	"github.com/mentionls/mentionls/internal/dialect"
)

// template is a URI template (RFC 6570) whose variables are filled one at a
// time, from the left. Template libraries expand and match only whole URIs.
type template struct {
	// raw is the server's spelling, by which it knows the template.
	raw           string
	label, detail string
	slots         []slot
	// end is the text after the last slot.
	end string
}

// slot is a variable, and the fixed text before it.
type slot struct {
	before, name string
	// plain lists the punctuation that a value keeps without percent-encoding.
	plain string
}

const (
	unreserved = "-._~"
	reserved   = ":/?#[]@!$&'()*+,;="
)

// parseTemplate reads a template with at least one variable. Query parameters
// after the first variable are optional, and are left out.
func parseTemplate(raw string) (template, bool) {
	t := template{raw: raw}
	for rest := raw; ; {
		fixed, open, found := strings.Cut(rest, "{")
		t.end += fixed
		if !found {
			return t, len(t.slots) > 0
		}
		expression, after, closed := strings.Cut(open, "}")
		if !closed || !t.addExpression(expression) {
			return template{}, false
		}
		rest = after
	}
}

func (t *template) addExpression(expression string) bool {
	operator := ""
	if expression != "" && strings.Contains("+#./;?&", expression[:1]) {
		operator, expression = expression[:1], expression[1:]
	}
	for i, variable := range strings.Split(expression, ",") {
		name, _, _ := strings.Cut(strings.TrimSuffix(variable, "*"), ":")
		if name == "" || strings.Contains(name, "{") {
			return false
		}
		s := slot{name: name, plain: unreserved}
		switch operator {
		case "?", "&", ";":
			if len(t.slots) > 0 {
				continue
			}
			s.before = operator + name + "="
		case "/", ".":
			s.before = operator
		default:
			s.before = strings.TrimPrefix(operator, "+")
			if i > 0 {
				s.before = ","
			}
		}
		if operator == "+" || operator == "#" {
			s.plain += reserved
		} else if strings.HasSuffix(variable, "*") {
			s.plain += "/"
		}
		s.before, t.end = t.end+s.before, ""
		t.slots = append(t.slots, s)
	}
	return true
}

// spell fills the first slots with values, and writes the others as {name}.
func (t template) spell(values []string) string {
	var uri strings.Builder
	for i, s := range t.slots {
		uri.WriteString(s.before)
		if i < len(values) {
			uri.WriteString(s.encode(values[i]))
		} else {
			uri.WriteString("{" + s.name + "}")
		}
	}
	return uri.String() + t.end
}

func (s slot) encode(value string) string {
	var encoded strings.Builder
	for _, c := range []byte(value) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte(s.plain, c) >= 0 {
			encoded.WriteByte(c)
		} else {
			fmt.Fprintf(&encoded, "%%%02X", c)
		}
	}
	return encoded.String()
}

// bind reads the start of a URI: the values of the slots that it has passed, and what is typed of the next.
func (t template) bind(text string) (values []string, typed string, ok bool) {
	rest, ok := strings.CutPrefix(text, t.slots[0].before)
	if !ok {
		return nil, "", false
	}
	for _, next := range t.slots[1:] {
		value, after, passed := strings.Cut(rest, next.before)
		if !passed || value == "" {
			break
		}
		values, rest = append(values, dialect.PercentDecoded(value)), after
	}
	return values, dialect.PercentDecoded(rest), true
}

// spelled returns how many bytes of text are the template's own, before the value that is being typed.
func (t template) spelled(text string) int {
	_, typed, _ := t.bind(text)
	return len(text) - len(typed)
}

// resource is what the template stands for with its first slots filled: a group until all are.
func (t template) resource(values []string) resource {
	r := resource{uri: t.spell(values), label: t.label, detail: t.detail, group: len(values) < len(t.slots)}
	if len(values) > 0 {
		r.label, r.detail = labelOf(values[len(values)-1], r.uri), t.label
	}
	return r
}
