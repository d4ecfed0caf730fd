package resolve

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// This file finds where a mention ends when no space follows it, as in
// "@a.go,@b.go", "@a.go—then" and "@a.goを直して".

// joiners are the marks that join the parts of one name. "@README.md.bak" is not a mention of README.md.
const joiners = `/\.-_+@#$%&=^~`

// cuts returns the offsets at which the mention in a word may end, in order.
func cuts(word string) []int {
	// A longer path is no path that a person types in the middle of a sentence.
	const maxBytes = 512
	var offsets []int
	if strings.HasPrefix(word, `@"`) || strings.HasPrefix(word, "[") {
		return nil
	}
	for at, r := range word {
		switch {
		case at > maxBytes:
			return offsets
		case at <= len("@") || word[at-1] == '\\':
		case strings.HasPrefix(word[at:], "--"), strings.HasPrefix(word[at:], "..."):
			offsets = append(offsets, at)
		case strings.ContainsRune(joiners, r):
			if next, _ := utf8.DecodeRuneInString(strings.TrimLeft(word[at:], joiners)); !continuesName(next) {
				offsets = append(offsets, at)
			}
		case dialect.IsCJK(r), unicode.IsPunct(r), unicode.IsSymbol(r), unicode.IsSpace(r):
			offsets = append(offsets, at)
		}
	}
	return offsets
}

func continuesName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("([{*", r)
}

// longestExisting returns the longest start of a word that is a path as it stands.
func (r *Resolver) longestExisting(ctx context.Context, word string) (answer, bool) {
	for _, at := range slices.Backward(cuts(word)) {
		reference := mention.Read(word[:at])
		if strings.Trim(reference.Likeliest.Path, "./") == "" {
			continue
		}
		found, ok := r.exact(ctx, reference)
		if !ok || found.Status != capabilities.StatusResolved {
			continue
		}
		// In "@docs/设计.md" and "@app/(shop)/gone.tsx" a file is missing. They do not mention its folder.
		if found.entry.Folder && (continuesPath(word[at:]) || isGlob(word)) || continuesFileName().MatchString(word[at:]) {
			return answer{}, false
		}
		found.reading.Trailing += len(word) - at
		return found, true
	}
	return answer{}, false
}

// continuesFileName matches the rest of a name such as "report(1).pdf", which is no mention of "report".
var continuesFileName = lazy.Pattern(`^[(\[{][^)\]}]*[)\]}][\w-]*\.\w`)

// continuesPath reports whether what follows a folder's name reads as more of a path.
func continuesPath(rest string) bool {
	if end := strings.IndexAny(rest, ",;:|<>@—"); end >= 0 {
		rest = rest[:end]
	}
	return strings.ContainsAny(rest, "/([{") || filetype.HasCommonExtension(mention.Read(rest).Likeliest.Path)
}

// likelyEnd returns where the mention in a word ends if no file can tell: after the first known
// extension, or at the first cut within the place or the source's text. It is 0 if there is no such cut.
func likelyEnd(word string) int {
	detail := strings.IndexAny(word, "#:")
	for _, at := range cuts(word) {
		next, _ := utf8.DecodeRuneInString(word[at:])
		previous, _ := utf8.DecodeLastRuneInString(word[:at])
		switch {
		case strings.ContainsRune(":([{*.-~^", next), dialect.IsCJK(next) && dialect.IsCJK(previous):
		case 0 <= detail && detail+1 < at, filetype.HasCommonExtension(word[:at]):
			return at
		}
	}
	return 0
}
