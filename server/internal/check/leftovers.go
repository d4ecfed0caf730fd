package check

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/server/internal/text"
)

// This file finds the text that still seems to refer to an old place after a move, in files of any kind. It is only ever shown.

// trace is how any text may spell something that moves: its name, perhaps after some of its folders.
type trace struct {
	// from and to are absolute, and have no extension. That of a file is in extension.
	from, to, extension string
	isFolder, renamed   bool
	name                *regexp.Regexp
	// namesakes are what else has that name, as from spells it. children are the stems of a folder's entries.
	namesakes, children []string
}

var (
	// pathBefore and pathAfter match the rest of a path on either side of a name in it.
	pathBefore = lazy.Pattern(`[\pL\pN_.:/\\@~$%+-]*$`)
	pathAfter  = lazy.Pattern(`^[\pL\pN_./%+-]*[\pL\pN_/]`)
	// lastSeparator matches the end of a folder, a package or a module.
	lastSeparator = lazy.Pattern(`(?:[/\\.]|::)$`)
	// importLine matches an import that names modules, and has no path in quotes.
	importLine = lazy.Pattern(`^\s*(?:pub |export |@|#\s*)?(?:import|from|use|using|mod|require|include)\b[^"']*$`)
	// fixedRevision matches the start of a mention of a file as it was in a commit or a release, which no move changes.
	fixedRevision = lazy.Pattern(`@"?git:(?:[0-9a-f]{7,64}|v?\d+(?:\.\d+)+|v\d+)[~^\d]*:[^\s:]*$`)
	relativePath  = lazy.Pattern(`(?:^|[\s"'(=` + "`" + `])(\.\.?/[\pL\pN_./@+-]*[\pL\pN_])`)
)

// tracesOf returns the traces of some moves. A folder's entry file, such as index.ts, also goes by its folder's name.
func (w *Workspace) tracesOf(moves Moves) (traces []trace) {
	for from, to := range moves {
		if w.isFolder(from) {
			t := w.traceOf(from, to, "")
			t.isFolder = true
			for _, name := range w.namesIn(from) {
				t.children = append(t.children, firstWord(name))
			}
			traces = append(traces, t)
			continue
		}
		t := w.traceOf(withoutExtension(from), withoutExtension(to), from[len(withoutExtension(from)):])
		t.renamed = filepath.Base(from) != filepath.Base(to)
		traces = append(traces, t)
		if filetype.IsEntryFile(strings.ToLower(filepath.Base(from))) && !slices.Contains(w.roots, filepath.Dir(from)) {
			traces = append(traces, w.traceOf(filepath.Dir(from), t.to, t.extension))
		}
	}
	return traces
}

func (w *Workspace) traceOf(from, to, extension string) trace {
	name := filepath.Base(from)
	t := trace{from: from, to: to, extension: extension, renamed: name != filepath.Base(to)}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(name), " ", "(?: |%20)")
	if filetype.IsMarkdown(name + extension) {
		// Wiki links and many sites ignore case.
		pattern = "(?i:" + pattern + ")"
	}
	t.name = regexp.MustCompile(strings.ToValidUTF8(pattern, "."))
	for _, root := range w.view.Roots {
		for _, entry := range slices.Concat(root.Named(name), root.Named(name+extension)) {
			if other := strings.TrimSuffix(absOf(view.Place{Root: root, Path: entry.Path}), extension); other != from && !entry.Ignored {
				t.namesakes = append(t.namesakes, other)
			}
		}
	}
	return t
}

// withoutExtension keeps a name such as .env whole.
func withoutExtension(abs string) string {
	if stem(filepath.Base(abs)) == "" {
		return abs
	}
	return strings.TrimSuffix(abs, filepath.Ext(abs))
}

func firstWord(name string) string {
	word, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return word
}

// sighting is a trace's name in a line of a file, with the rest of its path before and after it, and the text around that.
type sighting struct {
	file, line         string
	lead, tail         string
	preceded, followed string
}

// leftoversIn returns the stretches of a file's text that lead elsewhere after the moves than they did before.
func (m *moving) leftoversIn(file, content string) (found spans) {
	for _, t := range m.traces {
		for _, at := range t.name.FindAllStringIndex(content, -1) {
			// A line may be megabytes long.
			const reach = 300
			before, after := content[max(0, at[0]-reach):at[0]], content[at[1]:min(len(content), at[1]+reach)]
			before, after = before[strings.LastIndexAny(before, "\r\n")+1:], after[:strings.IndexAny(after+"\n", "\r\n")]
			s := sighting{file: file, line: before + content[at[0]:at[1]] + after, lead: pathBefore().FindString(before), tail: pathAfter().FindString(after)}
			s.preceded, s.followed = before[:len(before)-len(s.lead)], after[len(s.tail):]
			isSpelled := filetype.IsProse(file) || strings.EqualFold(s.tail, t.extension) || !isOtherCase(content[at[0]:at[1]], filepath.Base(t.from))
			if isSpelled && t.readsAsPath(s) && !fixedRevision().MatchString(before) && m.breaks(t, s) {
				found = append(found, span{at[0] - len(s.lead), at[1] + len(s.tail)})
			}
		}
	}
	if folder, next := filepath.Dir(file), filepath.Dir(m.moves.After(file)); folder != next {
		for _, at := range relativePath().FindAllStringSubmatchIndex(content, -1) {
			name := filepath.FromSlash(content[at[2]:at[3]])
			target := filepath.Join(folder, name)
			isTarget := func(other string) bool { return firstWord(other) == firstWord(filepath.Base(target)) }
			if m.moves.After(target) != filepath.Join(next, name) && slices.ContainsFunc(m.namesIn(filepath.Dir(target)), isTarget) {
				found = append(found, span{at[2], at[3]})
			}
		}
	}
	return found
}

func isOtherCase(a, b string) bool { return a != b && strings.EqualFold(a, b) }

// readsAsPath tells a path, a module or a page from a word of prose or of code.
func (t trace) readsAsPath(s sighting) bool {
	isImport, isPage := importLine().MatchString(s.line), filetype.IsMarkdown("a"+t.extension)
	extension := "." + firstWord(path.Base("a" + s.tail)[1:])
	switch next, _, _ := strings.Cut(strings.TrimPrefix(s.tail, "/"), "/"); {
	case s.lead != "" && !lastSeparator().MatchString(s.lead) && !strings.ContainsAny(s.lead[len(s.lead)-1:], "@:"):
		return false
	case strings.HasPrefix(s.tail, "/") && t.isFolder:
		return next == "" || foldersIn(s.lead, t.from) > 0 || slices.Contains(t.children, firstWord(next))
	case s.tail == "/":
		return isPage
	case strings.HasPrefix(s.tail, ".") && !t.isFolder && !strings.Contains(s.tail, "/") && filetype.HasCommonExtension("a"+s.tail):
		// A compiler or a generator may change the extension.
		return s.tail == t.extension || isPage && extension == ".html" || strings.HasSuffix(extension, "js") && strings.Contains(t.extension, "ts")
	case s.tail == t.extension && s.tail != "":
		return true
	case s.tail != "" && !strings.HasPrefix(s.tail, "."):
		return false
	case isImport && !isPage, foldersIn(s.lead, t.from) > 0:
		return true
	case s.tail != "", strings.HasSuffix(s.lead, "."), strings.HasSuffix(s.lead, ":"):
		return false
	}
	// A name alone counts in a wiki link, in quotes or on a line of its own as in a list of pages, and anywhere in a build file.
	isQuoted := s.preceded != "" && s.followed != "" && s.preceded[len(s.preceded)-1] == s.followed[0] && strings.Contains("\"'`", s.followed[:1])
	isAlone := strings.Trim(s.preceded, " \t-") == "" && strings.TrimSpace(s.followed) == ""
	isWhole := t.isFolder || t.extension == ""
	return s.lead != "" || strings.HasSuffix(s.preceded, "[[") || (isPage || isWhole) && (isQuoted || isAlone) || isWhole && isBuildFile(s.file)
}

func isBuildFile(file string) bool {
	return slices.Contains([]string{"makefile", "dockerfile", "cmake", "bash", "just"}, filetype.Of(filepath.ToSlash(file)).Language)
}

// breaks reports whether a path fits what moves as well as anything else of that name, and will not fit it afterwards.
func (m *moving) breaks(t trace, s sighting) bool {
	folder, root := filepath.Dir(s.file), disk.Innermost(m.roots, s.file)
	lead := filepath.FromSlash(strings.TrimPrefix(s.lead, "@"))
	fit := func(abs string) []int {
		exact := slices.Index([]string{filepath.Join(root, lead), filepath.Join(folder, lead)}, filepath.Dir(abs))
		near := len(filepath.Join(folder, strings.Repeat("../", strings.Count(disk.Relative(folder, abs), "../"))))
		return []int{exact, foldersIn(s.lead, abs), near}
	}
	// A path that fits more than a few things alike, as "src" does at the top of a monorepo, names none of them.
	const maxRivals = 2
	own, rivals := fit(t.from), 0
	for _, other := range t.namesakes {
		order := slices.Compare(fit(other), own)
		if order == 0 {
			rivals++
		}
		if order > 0 || rivals > maxRivals {
			return false
		}
	}
	switch isRelative := strings.HasPrefix(s.lead, "."); {
	case filepath.Join(folder, lead) == filepath.Dir(t.from) && (isRelative || folder != root || s.lead == ""):
		return t.renamed || filepath.Join(filepath.Dir(m.moves.After(s.file)), lead) != filepath.Dir(t.to)
	case own[0] >= 0:
		return true
	case own[1] == 0 && strings.Trim(s.lead, "./@~$") != "":
		// In some other folder it may be a route, or be behind a package's name, if nothing else is called so.
		mayBeOurs := s.tail != "" || filetype.IsMarkdown("a"+t.extension) || strings.HasPrefix(s.lead, "@") || importLine().MatchString(s.line)
		return t.renamed && mayBeOurs && len(t.namesakes) == 0
	}
	return t.renamed || foldersIn(s.lead, t.to) < own[1]
}

// foldersIn counts the last folders of an absolute path in which a text ends.
func foldersIn(lead, abs string) (count int) {
	for folder := filepath.Dir(abs); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		separator := lastSeparator().FindString(lead)
		rest, ok := strings.CutSuffix(strings.TrimSuffix(lead, separator), filepath.Base(folder))
		if separator == "" || !ok || endsInWord(rest) {
			break
		}
		lead, count = rest, count+1
	}
	return count
}

// leftover states the stretches of a file's text as the protocol does.
func leftover(file, content string, found spans) []capabilities.Leftover {
	if len(found) == 0 {
		return nil
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	left := capabilities.Leftover{File: file, Text: strings.ToValidUTF8(content[found[0].start:found[0].end], "")}
	lines := text.New(content)
	for _, at := range found {
		left.Lines = append(left.Lines, lines.RangeOf(at.start, at.start).Region().Line)
	}
	left.Lines = slices.Compact(left.Lines)
	return []capabilities.Leftover{left}
}

// leftoversElsewhere looks into the files that were not surveyed: those that hold a trace's name, and those that move.
func (m *moving) leftoversElsewhere(ctx context.Context, surveyed map[string]bool) ([]capabilities.Leftover, error) {
	var names, files []string
	for _, t := range m.traces {
		names = append(names, t.name.String())
	}
	for _, root := range m.view.Roots {
		holding, err := filesMatching(ctx, root, strings.Join(names, "|"))
		if err != nil {
			return nil, err
		}
		files = append(files, holding...)
		for entry := range root.Walk("", false) {
			if abs := absOf(view.Place{Root: root, Path: entry.Path}); !entry.Folder && !entry.Ignored && entry.Link == nil && m.moves.After(abs) != abs {
				files = append(files, abs)
			}
		}
	}
	slices.Sort(files)
	files = slices.DeleteFunc(slices.Compact(files), func(file string) bool { return surveyed[file] })
	found, err := inParallel(ctx, files, func(file string) ([]capabilities.Leftover, error) {
		// A file that is no text, or is a secret, holds nothing to show.
		content, _ := m.read(ctx, file)
		return leftover(file, content, m.leftoversIn(file, content)), ctx.Err()
	})
	return slices.Concat(found...), err
}

// filesMatching returns the absolute path of each file in a root that has a line which matches a pattern.
func filesMatching(ctx context.Context, root *view.Root, pattern string) (files []string, err error) {
	const pageSize = 10_000
	if pattern == "" {
		return nil, nil
	}
	page, err := root.Search(ctx, capabilities.SearchParams{Query: pattern, Mode: capabilities.ModeFind, CaseSensitive: true, Paging: capabilities.Paging{Limit: new(pageSize)}})
	for ; err == nil; page, err = page.Next(ctx, pageSize) {
		for _, group := range page.Result.Groups {
			files = append(files, absOf(view.Place{Root: root, Path: group.Path}))
		}
		if page.Next == nil {
			break
		}
	}
	return files, err
}
