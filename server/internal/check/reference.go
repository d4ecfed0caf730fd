package check

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/internal/workspace/resolve"
	"github.com/mentionls/mentionls/server/internal/text"
)

// referenceForm is the way in which a reference is written.
type referenceForm int

// The forms.
const (
	// formMention is a mention, such as @src/a.go.
	formMention referenceForm = iota
	// formLink is the destination of a Markdown or HTML link.
	formLink
	// formCode is a path in a code span, alone or as a word of a command.
	formCode
)

// reference is a piece of a document that names a file, or may.
type reference struct {
	Form referenceForm
	At   text.Range
	// Text is the whole of a mention, a link's destination, or the path in a code span with its place.
	Text string
	// Target is the absolute path that it names, or "" if nothing is there.
	Target string

	span span
	// path is unquoted and unescaped. prefix and place are what Text has before and after it, as in "mdc:" and "#L5".
	prefix, path, place string
	origin              origin
	// mention is set for formMention. It has no Status if the resolver took the text for no mention.
	mention writtenMention
	// label is a link's label, and enclosed says that the path may hold spaces as they are.
	label    span
	enclosed bool
	// inHTML says that a link is an attribute, and asPage that it leaves out its file's extension or has .html for it.
	inHTML, asPage bool
	// include is set for a link that is an agent's mark.
	include *includeForm
	// inMoveCommand says that a code span is a command such as "git mv a b".
	inMoveCommand bool
}

// origin is where a reference's path starts.
type origin struct {
	kind originKind
	// folder is where a path starts for fromFolder and fromTail, and how the root is spelled for fromTop.
	folder string
}

type originKind int

const (
	// fromDocument is the document's folder, wherever the document goes.
	fromDocument originKind = iota
	// fromFolder is the root, or another folder above the document.
	fromFolder
	// fromTail is a folder that the path leaves out, as "button.tsx" does.
	fromTail
	// fromSlash is the root, written as a leading slash.
	fromSlash
	// fromTop is the top of the file system.
	fromTop
)

// start is one way to read a reference: where its path starts, and where it then leads.
type start struct {
	origin
	target string
	asPage bool
}

func (r reference) leadingTo(s start) reference {
	r.origin, r.Target, r.asPage = s.origin, s.target, s.asPage
	return r
}

func (r reference) isBareName() bool { return !strings.Contains(r.path, "/") }

func (r reference) isFileMention() bool {
	return r.Form == formMention && !text.NamesOtherSource(r.path)
}

func (r reference) isLinkMention() bool {
	return r.Form == formMention && strings.HasPrefix(r.Text, "[")
}

func (r reference) isDotted() bool {
	first, _, _ := strings.Cut(r.path, "/")
	return first == "." || first == ".."
}

// reader finds and resolves the references of one placed document.
type reader struct {
	*Workspace
	doc document
	scope
}

// references returns the document's references, in order.
func (rd reader) references(ctx context.Context) ([]reference, error) {
	doc := rd.doc
	references, err := rd.mentions(ctx)
	if err != nil {
		return nil, err
	}
	var layout markup
	if doc.From == "" || doc.instructs || filetype.IsMarkdown(doc.From) {
		layout = readMarkup(doc.String())
	}
	// In a prompt, an agent attaches what a comment mentions too.
	if doc.From != "" {
		references = slices.DeleteFunc(references, func(r reference) bool { return layout.hidden.hold(r.span.start) })
	}
	var mentioned spans
	for _, r := range references {
		if r.mention.Status != "" {
			mentioned = append(mentioned, r.span)
		}
	}
	for _, l := range layout.links {
		if !rd.covers(span{cmp.Or(l.label.start, l.destination.start), l.destination.end}) || mentioned.hold(l.destination.start) {
			continue
		}
		if r, ok := doc.linkAt(l); ok {
			references = append(references, rd.resolve(ctx, r))
		}
	}
	references = append(references, rd.includes(ctx, layout)...)
	for _, content := range layout.code {
		if rd.covers(content) {
			references = append(references, rd.pathsIn(ctx, content)...)
		}
	}
	slices.SortStableFunc(references, func(a, b reference) int { return a.span.start - b.span.start })
	return references, ctx.Err()
}

func (rd reader) covers(s span) bool {
	return rd.within == nil || rd.doc.Offset(rd.within.Start) <= s.end && s.start <= rd.doc.Offset(rd.within.End)
}

// Parse implements [text.Parser].
func (rd reader) Parse(ctx context.Context, p capabilities.ParseParams) (capabilities.ParseResult, error) {
	mentions, err := resolve.New(rd.doc.view, rd.Sources(rd.doc.view)).Parse(ctx, p.Text)
	return capabilities.ParseResult{Mentions: mentions}, err
}

// mentions returns what the resolver takes for a mention, and everything else that has the form of one.
func (rd reader) mentions(ctx context.Context) ([]reference, error) {
	doc := rd.doc
	if rd.skipSources {
		doc.Document = doc.WithoutSources()
	}
	prose := doc.String()[:doc.ProseEnd()]
	found, err := doc.MentionsIn(ctx, rd, *cmp.Or(rd.within, &text.Range{End: doc.End()}))
	if err != nil {
		return nil, err
	}
	var references []reference
	var taken spans
	for _, m := range found {
		references = append(references, rd.mentionAt(ctx, m, span{doc.Offset(m.At.Start), doc.Offset(m.At.End)}))
		taken = append(taken, references[len(references)-1].span)
	}
	for _, token := range mention.Scan(prose) {
		reading := mention.Read(prose[token.Start:token.End]).Likeliest
		at := span{token.Start, token.End - reading.Trailing}
		written := prose[at.start:at.end]
		if reading.Path != "" && rd.covers(at) && !taken.hold(at.start) && written[0] == '@' && !strings.ContainsAny(written, "\r\n") && !endsInWord(prose[:at.start]) {
			m := text.Mention{Mention: capabilities.Mention{Text: written}, At: doc.rangeOf(at)}
			references = append(references, rd.mentionAt(ctx, m, at))
		}
	}
	slices.SortFunc(references, func(a, b reference) int { return a.span.start - b.span.start })
	return references, nil
}

// endsInWord reports whether an @ after a text would be part of a word, such as an address.
func endsInWord(before string) bool {
	return before != "" && util.IsAlphaNumeric(before[len(before)-1])
}

func (rd reader) mentionAt(ctx context.Context, found text.Mention, at span) reference {
	const neighbourBytes = 64
	content := rd.doc.String()
	_, gap := mention.Gaps("", found.Text, content[at.end:min(at.end+neighbourBytes, len(content))])
	m := writtenMention{Mention: found, escapes: agents.Dialect(rd.doc.view.Dialect).Escapes, followsQuote: strings.HasSuffix(content[:at.start], `"`), touchesWord: gap != ""}
	doc, written := rd.doc, m.Written()
	r := reference{Form: formMention, At: m.At, Text: m.Text, span: at, path: written.Path, place: written.Place, mention: m}
	r.origin = rd.startsOf(r)[0].origin
	if folder := r.globFolder(); folder != "" {
		// A glob goes where its folder does.
		r.path, r.place = folder, r.path[len(folder):]
		return rd.resolve(ctx, r)
	}
	if m.Item == nil || m.Item.Path == "" || m.namesSource() {
		return r
	}
	r.Target = doc.Abs(*m.Item)
	spelledRoot, whole := strings.CutSuffix(path.Clean(r.path), "/"+m.Item.Path)
	switch {
	case whole && spelledRoot == "":
		r.origin = origin{kind: fromSlash}
	case whole && m.Item.Root == "" && (dialect.IsAbsolute(r.path) || strings.HasPrefix(r.path, "~/")):
		r.origin = origin{fromTop, spelledRoot}
	case dialect.IsAbsolute(r.path):
	case !m.Exact:
		r.origin = origin{fromTail, doc.Root}
	case m.FromRoot:
		r.origin = origin{fromFolder, doc.Root}
	case doc.folder() != doc.Root:
		r.origin = origin{kind: fromDocument}
	}
	return r
}

// globFolder returns the folder that a resolved glob spells out, with its slash, or "".
func (r reference) globFolder() string {
	if !glob.HasWildcard(r.path) || r.mention.Item == nil || r.mention.Item.Path != "" || r.mention.namesSource() {
		return ""
	}
	before, _, _ := strings.Cut(r.path, "*")
	if glob.HasList(r.path) {
		before, _, _ = strings.Cut(before, "{")
	}
	folder, _ := path.Split(before)
	return folder
}

// folder returns where the document's relative paths start. The folder of a document outside its root means nothing.
func (d document) folder() string {
	if _, inside := disk.Below(d.Root, d.From); d.From == "" || !inside {
		return cmp.Or(d.Base, d.Root)
	}
	return filepath.Dir(d.From)
}

// startsOf lists the ways to read a reference's path. The first is the one in which to write a repair, if nothing tells better.
func (rd reader) startsOf(r reference) []start {
	starts := rd.fileStartsOf(r)
	if r.Form == formLink && r.include == nil && r.path != "" && !strings.HasSuffix(r.path, "/") && len(pageSpellings(r.path)) > 0 {
		for _, page := range pageSpellings(starts[0].target) {
			starts = append(starts, start{starts[0].origin, page, true})
		}
	}
	return starts
}

func (rd reader) fileStartsOf(r reference) []start {
	doc, name := rd.doc, filepath.FromSlash(r.path)
	from := func(folder string) start {
		return start{origin: origin{fromFolder, folder}, target: filepath.Join(folder, name)}
	}
	beside := start{origin: origin{kind: fromDocument}, target: filepath.Join(doc.folder(), name)}
	_, underRoot := disk.Below(doc.Root, name)
	switch {
	case dialect.IsAbsolute(r.path) && (underRoot || !strings.HasPrefix(r.path, "/") || strings.Contains(r.Text, "file:")):
		return []start{{origin: origin{fromTop, filepath.ToSlash(doc.Root)}, target: filepath.Clean(name)}}
	case strings.HasPrefix(r.path, "/"):
		return []start{{origin: origin{kind: fromSlash}, target: filepath.Join(doc.Root, name)}}
	case r.include != nil && r.include.fromRoot:
		return []start{from(doc.Root)}
	case r.prefix == cursorScheme:
		return []start{from(doc.Root), beside}
	case r.Form == formLink && !doc.isForAgent(), strings.HasPrefix(r.path, "../") && r.Form != formLink:
		return []start{beside}
	case r.Form == formLink, r.isLinkMention(), r.Form == formMention && (r.isDotted() || len(doc.grammars) > 0):
		// An agent works in the root, and finds a link from there too.
		return []start{beside, from(doc.Root)}
	case r.Form == formMention && doc.Base != "":
		return []start{beside}
	case r.Form == formMention:
		return []start{from(doc.Root), beside}
	}
	// A code span counts from the root, or from the package that the document belongs to.
	var starts []start
	if r.isDotted() || doc.folder() != doc.Root {
		starts = append(starts, beside)
	}
	for folder := doc.folder(); folder != doc.Root && folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		starts = append(starts, from(folder))
	}
	if doc.folder() == doc.Root {
		starts = append(starts, from(doc.Root))
	}
	return starts
}

// resolve finds the target of a link or a code span. Nothing outside the roots is looked at.
func (rd reader) resolve(ctx context.Context, r reference) reference {
	starts := rd.startsOf(r)
	r.origin = starts[0].origin
	if r.path == "" {
		return r
	}
	for _, s := range starts {
		s.target = rd.firstExisting(ctx, []start{s})
		if s.target != "" {
			return r.leadingTo(s)
		}
	}
	return r
}

// firstExisting returns the first target that exists, in either Unicode normal form, or "".
func (rd reader) firstExisting(ctx context.Context, starts []start) string {
	for _, s := range starts {
		for _, target := range slices.Compact([]string{s.target, norm.NFC.String(s.target), norm.NFD.String(s.target)}) {
			if rd.exists(ctx, target) {
				return target
			}
		}
	}
	return ""
}
