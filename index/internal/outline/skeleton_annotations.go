package outline

import (
	"slices"
	"strings"
)

// dropAnnotations blanks the words that are neither a keyword, the type nor the name,
// as in "asmlinkage long __init f(void) __acquires(lock)".
func (s *skeleton) dropAnnotations(h head, typed, hasBody bool) {
	if !h.plain {
		s.dropLeadingMacros(h)
		return
	}
	name := h.function()
	isFunction := name >= 0
	var words []int // that could be the type or the name
	for i, it := range h.items {
		switch {
		case isFunction && i >= name:
		case listed(cTypes, it.word), listed("decltype typeof __typeof__", it.word):
			typed = true
		case listed(cTags, it.word):
			// The tag's name is the type, and all before it are annotations.
			s.drop(h, words)
			words = nil
		case !it.isKeyword():
			words = append(words, i)
		}
	}
	definesTag := hasBody && !isFunction && !h.assigns && h.hasTag()
	if !isFunction && !definesTag && (typed || len(words) > 1) {
		words = without(words, h.variable(words, typed))
	}
	if !typed && len(words) > 0 && (!s.isCPP || !isFunction || h.mayReturn(name, words)) {
		kept := h.typeName(words, definesTag)
		words = without(words, kept)
		if kept >= 0 && h.items[kept].open > 0 {
			blank(s.code[h.items[kept].open:h.items[kept].end]) // API(int) f(void)
		}
	}
	s.drop(h, words)
	if isFunction {
		s.reduceSignature(h, name)
	}
}

// mayReturn tells a function whose type is in capitals from a constructor after a macro.
func (h head) mayReturn(name int, words []int) bool {
	word := h.items[name].word
	parts := splitQualified(word)
	special := strings.Contains(word, "~") || len(parts) > 1 && parts[len(parts)-1] == parts[len(parts)-2] || h.has("explicit")
	return !special || slices.ContainsFunc(words, func(i int) bool { return !h.items[i].isMacro() })
}

// variable picks the name among words: the last that is no macro and has a type before it.
func (h head) variable(words []int, typed bool) int {
	last := -1
	for n, i := range slices.Backward(words) {
		if it := h.items[i]; it.open == 0 && (typed || n > 0) {
			if !it.isMacro() {
				return i
			}
			if last < 0 || strings.HasPrefix(h.items[last].word, "__") {
				last = i
			}
		}
	}
	if last >= 0 && listed("__packed __aligned", h.items[last].word) {
		return -1
	}
	return last
}

// typeName picks the type among words: the first that is no macro, or else the last.
func (h head) typeName(words []int, definesTag bool) int {
	for _, i := range words {
		if !h.items[i].isMacro() {
			return i
		}
	}
	last := words[len(words)-1]
	if definesTag && (h.items[last].open > 0 || h.items[last].word == "__packed") {
		return -1
	}
	return last
}

func without(words []int, i int) []int {
	return slices.DeleteFunc(words, func(other int) bool { return other == i })
}

func (s *skeleton) drop(h head, words []int) {
	for _, i := range words {
		blank(s.code[h.items[i].start:h.items[i].end])
	}
}

// reduceSignature blanks the annotations after a function's parameters, and in C the parameters too.
func (s *skeleton) reduceSignature(h head, name int) {
	oldStyle := false
	for _, it := range h.items[name+1:] {
		if it.isMacro() {
			blank(s.code[it.start:it.end])
		} else {
			oldStyle = true
		}
	}
	if !s.isCPP && !oldStyle {
		s.hollow(h.items[name].open, h.items[name].end)
	}
}

// dropLeadingMacros blanks the macros before a declaration's first keyword,
// and the calling convention in "void (CALLBACK *name)(int)".
func (s *skeleton) dropLeadingMacros(h head) {
	if i := slices.IndexFunc(h.items, func(it item) bool { return it.open > 0 }); i >= 0 {
		word, end := s.wordAt(h.items[i].open+1, h.items[i].end)
		if (item{word: word}).isMacro() && skipSpace(s.code, end) < h.items[i].end-1 && h.has("typedef") {
			blank(s.code[end-len(word) : end])
		}
	}
	first := slices.IndexFunc(h.items, func(it item) bool { return !it.isMacro() })
	if first > 0 && h.items[first].isKeyword() {
		blank(s.code[h.items[0].start:h.items[first].start])
	}
}
