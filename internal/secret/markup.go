package secret

import "bytes"

// This file finds the values that the name of an XML element gives away.

// element looks at the text before a closing tag, as in <password>…</password> and <entry name="password">…</entry>.
func (f *finder) element(end int) {
	from := max(end-maxJudged, 0)
	if tag := bytes.LastIndexAny(f.text[from:end], "<>\n"); tag >= 0 && f.text[from+tag] == '>' {
		f.take(value{Span: Span{from + tag + 1, end}}, f.syntax.least(f.labelOfTag(from+tag)))
	}
}

// labelOfTag judges the opening tag that ends at an offset.
func (f *finder) labelOfTag(end int) label {
	switch name := f.nameEndingAt(end); {
	case quotes[byteAt(f.text, end-1)]:
		return min(f.labelBefore(end), f.labelOfAttribute(end-1))
	case byteAt(f.text, name.Start-1) != '<':
		return noLabel
	case string(name.in(f.text)) == "string":
		return f.labelBefore(f.skipBack(joinsLines, name.Start))
	}
	return f.labelBefore(end)
}

// labelOfAttribute lets only the attributes that name an element label its text. The attribute's value ends at an offset.
func (f *finder) labelOfAttribute(end int) label {
	start := f.nameEndingAt(end).Start - len(`="`)
	if hasAt(f.text, start-len("name"), "name") || hasAt(f.text, start-len("key"), "key") {
		return passwordLabel
	}
	return noLabel
}
