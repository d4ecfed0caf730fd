package resolve

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

var (
	systemFolder    = lazy.Pattern(`^/(?:etc|bin|sbin|lib|proc|sys|dev|usr/(?:bin|lib|share|local/(?:bin|lib|share)))/`)
	containerFolder = lazy.Pattern(`^(?:[A-Za-z]:)?(?:/usr/src/app|/go/src/app|/opt/app|/home/[^/]+/app|/var/www|/[^/]+)`)
)

const (
	maxAmbiguous = 50
	maxNearest   = 5
)

// inferred resolves a reference that is no path as it stands.
func (r *Resolver) inferred(ctx context.Context, reference mention.Reference) answer {
	if isGlob(reference.Likeliest.Path) {
		return r.unresolved(capabilities.StatusMissing, reference.Likeliest, "no file matches")
	}
	if !reference.Mention && filetype.IsLibrary(r.tailOf(reference.Likeliest.Path)) {
		return r.unresolved(capabilities.StatusOutside, reference.Likeliest, "it is in a dependency or a standard library")
	}
	if found, ok := r.byTail(ctx, reference); ok {
		return found
	}
	if found, ok := r.byShorterTail(ctx, reference); ok {
		return found
	}
	reading := reference.Likeliest
	if r.leavesRoots(slashed(reading.Path)) {
		return r.unresolved(capabilities.StatusOutside, reading, "")
	}
	missing := r.unresolved(capabilities.StatusMissing, reading, "")
	missing.Candidates = r.nearest(ctx, reading)
	return missing
}

func slashed(text string) string { return strings.ReplaceAll(text, `\`, "/") }

func climbs(clean string) bool { return clean == ".." || strings.HasPrefix(clean, "../") }

// tailOf cleans a path, and makes it relative if it is an absolute one inside a root.
func (r *Resolver) tailOf(text string) string {
	text = path.Clean(slashed(text))
	if place, inside := r.view.Follow(r.view.Home(), text); inside && dialect.IsAbsolute(text) {
		return place.Path
	}
	return text
}

func (r *Resolver) byTail(ctx context.Context, reference mention.Reference) (answer, bool) {
	return firstFound(reference, func(reading mention.Reading) (answer, bool) {
		tail := r.tailOf(reading.Path)
		if climbs(tail) || dialect.IsAbsolute(tail) {
			return answer{}, false
		}
		return r.choose(ctx, r.endingIn(tail, namesFolder(reading.Path)), reading)
	})
}

// mayBeRoot reports whether some folders may be the root as a diff or another machine names it.
// They are not if they hold one of the root's own folders, from which the file has then gone.
func (r *Resolver) mayBeRoot(folders, name string) bool {
	if !dialect.IsAbsolute(folders + "/") {
		return len(folders) == 1 && strings.Contains("ciow", folders) && !r.view.Current().Has(folders)
	}
	if _, err := os.Stat(folders + "/" + name); err == nil || systemFolder().MatchString(folders+"/") {
		return false
	}
	// Containers keep the project in such folders, whatever folders it has itself.
	inner := containerFolder().ReplaceAllString(folders, "")
	return !slices.ContainsFunc(strings.Split(inner, "/"), func(folder string) bool { return folder != "" && r.view.Current().Has(folder) })
}

// byShorterTail drops leading words and folders until the rest matches, so that "FAIL src/a.go" and /ci/build/src/a.go find src/a.go.
// After a folder, at least two segments must match, or one for a file at the top of the root, or after a diff's a/ or b/.
func (r *Resolver) byShorterTail(ctx context.Context, reference mention.Reference) (answer, bool) {
	if reference.Mention {
		return answer{}, false
	}
	return firstFound(reference, func(reading mention.Reading) (answer, bool) {
		for _, start := range pathStarts(slashed(reading.Path), reference.Quoted) {
			written := r.tailOf(start)
			if start != slashed(reading.Path) && !climbs(written) && !dialect.IsAbsolute(written) {
				if found, ok := r.choose(ctx, r.atRootOr(r.endingIn(written, namesFolder(reading.Path)), written), reading); ok {
					return found, true
				}
			}
			// Where a word may yet be dropped, the first folder's name is not known.
			if first, _, _ := strings.Cut(start, "/"); reference.Quoted || len(pathStarts(first+"/", false)) == 1 {
				return r.withoutLeadingFolders(ctx, written, reading)
			}
		}
		return answer{}, false
	})
}

// pathStarts returns a text, and each end of it that follows a word before its first slash, as in "modified: a/b" and "Read(a/b".
func pathStarts(text string, quoted bool) []string {
	const maxWords = 16
	starts := []string{text}
	head, _, _ := strings.Cut(text, "/")
	for at := 1; !quoted && at <= len(head) && at < len(text) && len(starts) <= maxWords; at++ {
		// A folder may be called "(shop)", and a drive "C:".
		afterWord := strings.IndexByte(" \t\"'`=", text[at-1]) >= 0 || text[at-1] == '(' && strings.Count(head[at:], ")") <= strings.Count(head[at:], "(")
		// "Copy of plan.md" is one name, and "FAIL plan.md" and "modified: plan.md" are not.
		isOneName := head == text && !strings.ContainsAny(text[:at], ":(\t") && strings.ToUpper(text[:at]) != text[:at]
		if afterWord && !isOneName && text[at] != ' ' && text[at] != '\t' {
			starts = append(starts, text[at:])
		}
	}
	return starts
}

// atRootOr returns the match that is the tail itself, since what is left of a path most often starts at the root, or else all matches.
func (r *Resolver) atRootOr(matches []view.Entry, tail string) []view.Entry {
	if at := slices.IndexFunc(matches, func(e view.Entry) bool { return e.Root == r.view.Current() && e.Path == tail }); at >= 0 {
		return matches[at : at+1]
	}
	return matches
}

func (r *Resolver) withoutLeadingFolders(ctx context.Context, whole string, reading mention.Reading) (answer, bool) {
	root := r.view.Current()
	first, _, _ := strings.Cut(whole, "/")
	// A path that starts in one of the root's own folders names a file that has gone, and not its namesake further up.
	if climbs(whole) || len(first) > len("a") && root.Has(first) && first != path.Base(root.Root()) {
		return answer{}, false
	}
	named := r.withName(path.Base(whole), namesFolder(reading.Path))
	for _, tail, ok := strings.Cut(whole, "/"); ok && named != nil; _, tail, ok = strings.Cut(tail, "/") {
		matches := keepEndingIn(named, tail)
		if dropped := strings.TrimSuffix(whole, "/"+tail); !strings.Contains(tail, "/") && dropped != "a" && dropped != "b" {
			matches = slices.DeleteFunc(matches, func(e view.Entry) bool { return e.Path != tail || !r.mayBeRoot(dropped, tail) })
		}
		if found, ok := r.choose(ctx, r.atRootOr(matches, tail), reading); ok {
			return found, true
		}
		if strings.Count(tail, "/") > 1 && root.Has(path.Dir(tail)) {
			break
		}
	}
	return answer{}, false
}

// withName lists the entries of all roots that have a name, loosely compared.
func (r *Resolver) withName(name string, foldersOnly bool) []view.Entry {
	var entries []view.Entry
	for _, root := range r.view.Roots {
		for _, e := range root.Named(name) {
			if e.Folder || !foldersOnly {
				entries = append(entries, view.Entry{Root: root, Entry: e})
			}
		}
	}
	if len(r.view.Roots) > 1 {
		return view.Distinct(entries, func(e view.Entry) string { return e.Place().ID() })
	}
	return entries
}

func (r *Resolver) endingIn(tail string, foldersOnly bool) []view.Entry {
	return keepEndingIn(r.withName(path.Base(tail), foldersOnly), tail)
}

// keepEndingIn returns the entries that end in a tail as it is written or, failing that, in another letter case.
func keepEndingIn(entries []view.Entry, tail string) []view.Entry {
	for _, spelling := range []func(string) string{norm.NFC.String, func(s string) string { return strings.ToLower(norm.NFC.String(s)) }} {
		want := spelling(tail)
		var matches []view.Entry
		for _, e := range entries {
			if rest, ok := strings.CutSuffix(spelling(e.Path), want); ok && (rest == "" || namesFolder(rest)) {
				matches = append(matches, e)
			}
		}
		if matches != nil {
			return matches
		}
	}
	return nil
}

// choose resolves to the only match, and never guesses among several.
func (r *Resolver) choose(ctx context.Context, matches []view.Entry, reading mention.Reading) (answer, bool) {
	switch len(matches) {
	case 0:
		return answer{}, false
	case 1:
		if _, err := r.view.Target(matches[0]); err != nil {
			return r.unresolved(capabilities.StatusOutside, reading, view.Refusal(matches[0].Path, err).Error()), true
		}
		return r.at(ctx, matches[0], reading), true
	}
	found := r.unresolved(capabilities.StatusAmbiguous, reading, "")
	if len(matches) > maxAmbiguous {
		found.Reason = fmt.Sprintf("%d paths end so; these are the likeliest %d", len(matches), maxAmbiguous)
	}
	r.sortLikeliestFirst(matches, "")
	found.Candidates = r.items(matches[:min(len(matches), maxAmbiguous)], reading)
	return found, true
}

// sortLikeliestFirst orders namesakes. Sharing folders' names with the path that was written counts most.
func (r *Resolver) sortLikeliestFirst(entries []view.Entry, written string) {
	home, folders := r.view.Home(), strings.Split(path.Dir(written), "/")
	keys := make(map[view.Place][7]int, len(entries))
	for _, e := range entries {
		shared, near := 0, 0
		for segment := range strings.SplitSeq(e.Place().Dir().Path, "/") {
			shared += count(slices.Contains(folders, segment))
		}
		for dir := home; dir.Path != "" && dir.Root == e.Root; dir = dir.Dir() {
			near += count(strings.HasPrefix(e.Path, dir.Path+"/"))
		}
		hidden := strings.HasPrefix(e.Path, ".") || strings.Contains(e.Path, "/.")
		keys[e.Place()] = [...]int{slices.Index(r.view.Roots, e.Root), count(e.Ignored), -shared, -near, count(hidden), strings.Count(e.Path, "/"), len(e.Path)}
	}
	slices.SortFunc(entries, func(a, b view.Entry) int {
		x, y := keys[a.Place()], keys[b.Place()]
		return cmp.Or(slices.Compare(x[:], y[:]), strings.Compare(a.Path, b.Path))
	})
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// items keeps the reference's lines, so that a candidate's insertText can replace it.
func (r *Resolver) items(entries []view.Entry, reading mention.Reading) []capabilities.Item {
	items := make([]capabilities.Item, len(entries))
	for i, e := range entries {
		if e.Folder {
			items[i] = r.view.Item(e, nil)
		} else {
			items[i] = r.view.Item(e, reading.Range)
		}
	}
	return items
}

func (r *Resolver) leavesRoots(text string) bool {
	text = view.ExpandHome(text)
	if _, inside := r.view.Follow(r.view.Home(), text); inside {
		return dialect.IsAbsolute(text) && !strings.HasPrefix(text, "/") && !filepath.IsAbs(text)
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(text), "/"), "/")
	entry, err := r.view.Current().Lookup(first)
	return !strings.HasPrefix(text, "/") || err != nil || !entry.Folder
}

// nearest suggests what a missing path may have meant: the file after a move, a slip, or another extension.
func (r *Resolver) nearest(ctx context.Context, reading mention.Reading) []capabilities.Item {
	written := strings.TrimLeft(strings.ReplaceAll(r.tailOf(reading.Path), "../", ""), "/")
	r.suggestions--
	if r.suggestions < 0 || written == "." || written == "" {
		return nil
	}
	name, root := path.Base(written), r.view.Current()
	found := r.withName(name, false)
	r.sortLikeliestFirst(found, written)
	for i, text := range slices.Compact([]string{written, name, strings.TrimSuffix(name, path.Ext(name))}) {
		if len(found) >= maxNearest || text == "" {
			break
		}
		ranking, err := root.Match(ctx, index.Query{Text: text, Near: r.view.Home().Path})
		if err != nil {
			break
		}
		matches, _ := ranking.Top(ctx, maxNearest)
		for _, m := range matches {
			if m.Strength == index.Exact || m.Strength > index.Weak && (i == 0 || text == name) {
				found = append(found, view.Entry{Root: root, Entry: m.Entry})
			}
		}
	}
	found = view.Distinct(found, func(e view.Entry) string { return e.Place().ID() })
	return r.items(found[:min(len(found), maxNearest)], reading)
}

func (r *Resolver) nearSymbols(ctx context.Context, outline view.Outline, name string) []capabilities.Item {
	r.suggestions--
	if r.suggestions < 0 {
		return nil
	}
	items, _ := r.view.Matching(ctx, outline, name)
	return items[:min(len(items), maxNearest)]
}
