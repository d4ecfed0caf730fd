package document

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
	"github.com/mentionls/mentionls/internal/disk"
)

// Form is the way in which a reference is written.
type Form int

// The forms.
const (
	// FormMention is a mention, such as @src/a.go.
	FormMention Form = iota
	// FormLink is the destination of a Markdown or HTML link.
	FormLink
	// FormCode is a path in a code span, alone or as a word of a command.
	FormCode
)

// Reference is a piece of a document that names a file, or may.
type Reference struct {
	Form Form
	At   Range
	// Text is the whole of a mention, a link's destination, or the path in a code span with its place.
	Text string
	// Target is the absolute path that it names, or "" if nothing is there.
	Target string

	span span
	// path is unquoted and unescaped. prefix and place are what Text has before and after it, as in "mdc:" and "#L5".
	prefix, path, place string
	origin              origin
	// mention is set for FormMention. It has no Status if the Service took the text for no mention.
	mention Mention
	// label is a link's label, and enclosed says that the path may hold spaces as they are.
	label    span
	enclosed bool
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
}

// Item returns what a mention resolves to, or nil.
func (r Reference) Item() *capabilities.Item { return r.mention.Item }

func (r Reference) isFileMention() bool { return r.Form == FormMention && !namesOtherSource(r.path) }

func (r Reference) isLinkMention() bool {
	return r.Form == FormMention && strings.HasPrefix(r.Text, "[")
}

func (r Reference) isDotted() bool {
	first, _, _ := strings.Cut(r.path, "/")
	return first == "." || first == ".."
}

// namesOtherSource tells "git:HEAD" and "mention://sets/docs" from a file's path.
func namesOtherSource(path string) bool {
	prefix, _, ok := strings.Cut(path, ":")
	return ok && len(prefix) > 1 && !strings.ContainsAny(prefix, "/.")
}

// reader finds and resolves the references of one placed document.
type reader struct {
	*Workspace
	doc Document
	Scope
}

// references returns the document's references, in order.
func (rd reader) references(ctx context.Context) ([]Reference, error) {
	doc := rd.doc
	references, err := rd.mentions(ctx)
	if err != nil || rd.OnlySources && len(references) == 0 {
		return nil, err
	}
	var layout markup
	if doc.From == "" || doc.instructs || isMarkdown(doc.From) {
		layout = readMarkup(doc.content)
	}
	// In a prompt, an agent attaches what a comment mentions too.
	if doc.From != "" {
		references = slices.DeleteFunc(references, func(r Reference) bool { return layout.hidden.hold(r.span.start) })
	}
	if rd.OnlySources {
		return references, nil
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
	for _, content := range layout.code {
		if rd.covers(content) {
			references = append(references, rd.pathsIn(ctx, content)...)
		}
	}
	slices.SortStableFunc(references, func(a, b Reference) int { return a.span.start - b.span.start })
	return references, ctx.Err()
}

func (rd reader) covers(s span) bool {
	return rd.Within == nil || rd.doc.offset(rd.Within.Start) <= s.end && s.start <= rd.doc.offset(rd.Within.End)
}

// masking returns the document without the mentions that drop chooses, and the tokens that are left. Every position stays.
func (d Document) masking(drop func(otherSource bool) bool) (Document, []mention.Token) {
	masked := []byte(d.content)
	tokens := slices.DeleteFunc(mention.Scan(d.content[:d.proseEnd()]), func(token mention.Token) bool {
		text := d.content[token.Start:token.End]
		dropped := drop(namesOtherSource(mention.Read(text).Likeliest.Path))
		if dropped {
			masked[token.Start+strings.IndexByte(text, '@')] = 'x'
		}
		return dropped
	})
	d.Text = &Text{content: string(masked), starts: d.starts}
	return d, tokens
}

// WithoutSources returns the document without the mentions of sources other than files, which may be slow to answer.
func (d Document) WithoutSources() Document {
	d, _ = d.masking(func(otherSource bool) bool { return otherSource })
	return d
}

// mentions returns what the Service takes for a mention, and everything else that has the form of one.
func (rd reader) mentions(ctx context.Context) ([]Reference, error) {
	doc, prose := rd.doc, rd.doc.content
	masked, tokens := doc.masking(func(otherSource bool) bool { return otherSource && rd.SkipSources || !otherSource && rd.OnlySources })
	if rd.OnlySources && len(tokens) == 0 {
		return nil, nil
	}
	found, err := masked.MentionsIn(ctx, rd.Service, *cmp.Or(rd.Within, new(doc.rangeOf(span{0, len(prose)}))))
	if err != nil {
		return nil, err
	}
	var references []Reference
	var taken spans
	for _, m := range found {
		references = append(references, rd.mentionAt(m, span{doc.offset(m.At.Start), doc.offset(m.At.End)}))
		taken = append(taken, references[len(references)-1].span)
	}
	for _, token := range tokens {
		reading := mention.Read(prose[token.Start:token.End]).Likeliest
		at := span{token.Start, token.End - reading.Trailing}
		text := prose[at.start:at.end]
		if reading.Path != "" && rd.covers(at) && !taken.hold(at.start) && text[0] == '@' && !strings.ContainsAny(text, "\r\n") && !endsInWord(prose[:at.start]) {
			m := Mention{Mention: capabilities.Mention{Text: text}, At: doc.rangeOf(at), escapes: doc.escapes()}
			references = append(references, rd.mentionAt(m, at))
		}
	}
	slices.SortFunc(references, func(a, b Reference) int { return a.span.start - b.span.start })
	return references, nil
}

// endsInWord reports whether an @ after a text would be part of a word, such as an address.
func endsInWord(before string) bool {
	return before != "" && util.IsAlphaNumeric(before[len(before)-1])
}

func (rd reader) mentionAt(m Mention, at span) Reference {
	doc, written := rd.doc, m.Written()
	r := Reference{Form: FormMention, At: m.At, Text: m.Text, span: at, path: written.Path, place: written.Place, mention: m}
	r.origin = rd.startsOf(r)[0].origin
	if m.Item == nil || m.Item.Path == "" || m.NamesSource() {
		return r
	}
	r.Target = doc.Abs(*m.Item)
	spelledRoot, whole := strings.CutSuffix(path.Clean(r.path), "/"+m.Item.Path)
	switch {
	case whole && spelledRoot == "":
		r.origin = origin{kind: fromSlash}
	case whole && m.Item.Root == "" && (mention.IsAbsolute(r.path) || strings.HasPrefix(r.path, "~/")):
		r.origin = origin{fromTop, spelledRoot}
	case mention.IsAbsolute(r.path):
	case !m.Exact:
		r.origin = origin{fromTail, doc.Root}
	case m.FromRoot:
		r.origin = origin{fromFolder, doc.Root}
	case doc.folder() != doc.Root:
		r.origin = origin{kind: fromDocument}
	}
	return r
}

// folder returns where the document's relative paths start. The folder of a document outside its root means nothing.
func (d Document) folder() string {
	from := d.From
	if from != "" && !filepath.IsAbs(from) {
		from = filepath.Join(d.Root, from)
	}
	if _, inside := disk.Relative(d.Root, from); from == "" || !inside {
		return cmp.Or(d.Base, d.Root)
	}
	return filepath.Dir(from)
}

// startsOf lists the ways to read a reference's path. The first is the one in which to write a repair, if nothing tells better.
func (rd reader) startsOf(r Reference) []start {
	doc, name := rd.doc, filepath.FromSlash(r.path)
	from := func(folder string) start { return start{origin{fromFolder, folder}, filepath.Join(folder, name)} }
	beside := start{origin{kind: fromDocument}, filepath.Join(doc.folder(), name)}
	_, underRoot := disk.Relative(doc.Root, name)
	switch {
	case mention.IsAbsolute(r.path) && (underRoot || !strings.HasPrefix(r.path, "/") || strings.Contains(r.Text, "file:")):
		return []start{{origin{fromTop, filepath.ToSlash(doc.Root)}, filepath.Clean(name)}}
	case strings.HasPrefix(r.path, "/"):
		return []start{{origin{kind: fromSlash}, filepath.Join(doc.Root, name)}}
	case r.prefix == cursorScheme:
		return []start{from(doc.Root), beside}
	case r.Form == FormLink && !doc.instructs && doc.From != "", strings.HasPrefix(r.path, "../") && r.Form != FormLink:
		return []start{beside}
	case r.Form == FormLink, r.isLinkMention(), r.Form == FormMention && (r.isDotted() || len(doc.grammars) > 0):
		// An agent works in the root, and finds a link from there too.
		return []start{beside, from(doc.Root)}
	case r.Form == FormMention && doc.Base != "":
		return []start{beside}
	case r.Form == FormMention:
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
func (rd reader) resolve(ctx context.Context, r Reference) Reference {
	starts := rd.startsOf(r)
	r.origin = starts[0].origin
	if r.path == "" {
		return r
	}
	for _, s := range starts {
		if r.Target = rd.firstExisting(ctx, []start{s}); r.Target != "" {
			r.origin = s.origin
			break
		}
	}
	return r
}

// firstExisting returns the first target that exists, in either Unicode normal form, or "".
func (rd reader) firstExisting(ctx context.Context, starts []start) string {
	for _, s := range starts {
		for _, target := range slices.Compact([]string{s.target, norm.NFC.String(s.target), norm.NFD.String(s.target)}) {
			if Innermost(rd.Roots, target) != "" && rd.exists(ctx, target) {
				return target
			}
		}
	}
	return ""
}
