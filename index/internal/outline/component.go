package outline

import "bytes"

// scriptBlocks blanks all of a Vue or Svelte file but the code in its script elements.
func scriptBlocks(text []byte) (language, []byte) {
	lang, code := langJavaScript, bytes.Clone(text)
	blank(code)
	for at := 0; at < len(text); {
		switch {
		case hasPrefix(text[at:], "<!--"):
			at = indexFrom(text, at, "-->")
		case hasPrefix(text[at:], "<script") && wordEnd(text, at+1, "-") == at+len("<script"):
			start := tagEnd(text, at)
			tag := text[at:start]
			at = start
			if !bytes.HasSuffix(tag, []byte("/>")) {
				lang = scriptLanguage(tag, lang)
				at = indexFrom(text, start, "</script")
				copy(code[start:], text[start:at])
			}
		default:
			at = indexFrom(text, at+1, "<")
		}
	}
	return lang, code
}

// indexFrom returns the offset of the first needle from at on, or the text's length.
func indexFrom(text []byte, at int, needle string) int {
	if n := bytes.Index(text[at:], []byte(needle)); n >= 0 {
		return at + n
	}
	return len(text)
}

// tagEnd returns the offset after a tag, whose attributes may hold ">": generic="T extends A<B>".
func tagEnd(text []byte, at int) int {
	for ; at < len(text); at++ {
		switch text[at] {
		case '>':
			return at + 1
		case '"', '\'':
			at = indexFrom(text, at+1, string(text[at]))
		}
	}
	return len(text)
}

func scriptLanguage(tag []byte, otherwise language) language {
	_, value, _ := bytes.Cut(tag, []byte("lang="))
	value = bytes.TrimLeft(value, `"'`)
	switch string(value[:wordEnd(value, 0, "")]) {
	case "ts", "typescript":
		return langTypeScript
	case "tsx":
		return langTSX
	}
	return otherwise
}
