package zoekt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/internal/charset"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers/elsewhere"
	"github.com/mentionls/mentionls/providers/internal/remote"
)

// repository is the first branch of a repository on one server.
type repository struct {
	shelf  *shelf
	server *server
	*listed
}

func (r *repository) name() string { return r.Repository.Name }

// treeName turns a repository's name into a relative path. Zoekt names a clone of a local folder by that folder's absolute path.
func treeName(repository string) string { return strings.TrimPrefix(path.Clean("/"+repository), "/") }

// version names the commit that was indexed. A plain folder has none.
func (r *repository) version() string {
	const maxLength = 60
	if len(r.Repository.Branches) == 0 {
		return ""
	}
	return remote.OneLine(fmt.Sprintf("%s at %.12s", r.Repository.Branches[0].Name, r.Repository.Branches[0].Version), maxLength)
}

// scope starts each query of the repository. To Zoekt, HEAD is the first branch of whatever name, and a plain folder has none.
func (r *repository) scope() string {
	if len(r.Repository.Branches) == 0 {
		return inRepositories(r.name()) + " "
	}
	return inRepositories(r.name()) + " b:HEAD "
}

// has reports whether a file that a search found is the repository's, on its first branch.
func (r *repository) has(f file) bool {
	branches := r.Repository.Branches
	return f.Repository == r.name() && (len(branches) < 2 || slices.Contains(f.Branches, branches[0].Name))
}

// explain names the server in a failure, unless the caller has given up.
func (r *repository) explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	// Another server may have the repository too.
	if _, isTooLong := errors.AsType[tooLongError](err); !isTooLong {
		r.shelf.fail(r.server, err)
	}
	failures := make([]error, len(r.shelf.servers))
	failures[slices.Index(r.shelf.servers, r.server)] = err
	return r.shelf.explain(failures)
}

// held is some files of a repository by their paths. Every file of rules is among them.
type held map[string][]byte

// unlimited is more matches than any repository has.
const unlimited = 1 << 30

// wholeFiles asks for every file that matches, with its content.
var wholeFiles = options{Whole: true, ShardMaxMatchCount: unlimited, TotalMaxMatchCount: unlimited}

// read fetches the files at some paths, as far as they exist.
func (r *repository) read(ctx context.Context, paths ...string) (held, error) {
	found, err := search[file](ctx, r.server, r.scope()+filesCalled(paths...), wholeFiles, answerTime, maxReply)
	files := held{}
	for _, f := range found.Files {
		if r.has(f) {
			files[f.FileName] = f.Content
		}
	}
	return files, r.explain(ctx, err)
}

// notIndexed starts what Zoekt holds in place of a file that it skipped.
const notIndexed = "NOT-INDEXED: "

func (h held) fetch(path string) ([]byte, error) {
	content, ok := h[path]
	why, isSkipped := bytes.CutPrefix(content, []byte(notIndexed))
	switch {
	case !ok:
		return nil, fs.ErrNotExist
	case isSkipped && !bytes.Contains(why, []byte("\n")):
		if string(why) == "contains binary content" {
			return nil, fmt.Errorf("%w, so Zoekt has only its name", disk.ErrBinary)
		}
		return nil, capabilities.Errorf(capabilities.SourceFailed, "Zoekt has only the name of %.200q, which %s", path, remote.OneLine(string(why), 100))
	}
	return content, nil
}

// rules returns the texts of the files of rules. One that cannot be had may restrict anything.
func (h held) rules() map[string]string {
	texts := map[string]string{}
	for path, content := range h {
		// Zoekt also skips a file of one or two bytes, which is too short for a rule that has to be kept.
		if !agents.IsRuleFile(path) || string(content) == notIndexed+"contains too few trigrams" {
			continue
		}
		raw, err := h.fetch(path)
		if err == nil {
			raw, err = disk.Decode(slices.Clone(raw), charset.Charset{})
		}
		if err != nil {
			return map[string]string{config.RootFile: `restrict = ["**"]`}
		}
		texts[path] = string(raw)
	}
	return texts
}

// snapshot returns the tree of some paths, of which only the files that are held can be read.
func (h held) snapshot(v *view.View, paths []string) *project.Snapshot {
	return v.Current().Beside(index.Tree{Listing: index.NewListing(paths), Fetch: h.fetch, RuleTexts: h.rules()})
}

// Open implements [elsewhere.Files].
func (r *repository) Open(ctx context.Context, v *view.View, need elsewhere.Need) (elsewhere.Opened, error) {
	switch need.For {
	case elsewhere.Matching:
		return r.openForKey(ctx, v, need.Text)
	case elsewhere.Mapping:
		return r.openFolder(ctx, v, need.Text)
	case elsewhere.Defining:
		return r.openDefiners(ctx, v, need.Text)
	}
	files, err := r.read(ctx, need.Text)
	if err != nil {
		return elsewhere.Opened{}, err
	}
	if _, isFile := files[need.Text]; isFile {
		return elsewhere.Opened{Snapshot: files.snapshot(v, []string{need.Text})}, nil
	}
	all, err := r.allNames(ctx, project.Forever)
	if err != nil {
		return elsewhere.Opened{}, err
	}
	return elsewhere.Opened{Snapshot: r.lazily(v, all.listing, files.rules())}, nil
}

// lazily returns a tree that fetches each file when it is first read.
func (r *repository) lazily(v *view.View, listing *index.Listing, rules map[string]string) *project.Snapshot {
	var fetched sync.Map
	fetch := func(path string) ([]byte, error) {
		once, _ := fetched.LoadOrStore(path, sync.OnceValues(func() (held, error) { return r.read(r.shelf.tasks.Life, path) }))
		files, err := once.(func() (held, error))()
		if err != nil {
			return nil, err
		}
		return files.fetch(path)
	}
	return v.Current().Beside(index.Tree{Listing: listing, Fetch: fetch, RuleTexts: rules})
}

// openFolder fetches a folder's chief files in one request.
func (r *repository) openFolder(ctx context.Context, v *view.View, folder string) (elsewhere.Opened, error) {
	const maxMapped = 200
	all, err := r.allNames(ctx, project.Forever)
	if err != nil {
		return elsewhere.Opened{}, err
	}
	var code []string
	for e := range r.lazily(v, all.listing, all.rules).Walk(folder, false) {
		if !e.Folder && index.IsCode(e.Path) {
			code = append(code, e.Path)
		}
	}
	slices.SortFunc(code, elsewhere.MostWantedFirst)
	// The README may say what the folder is for.
	files, err := r.read(ctx, append([]string{view.Join(folder, "README.md")}, code[:min(len(code), maxMapped)]...)...)
	opened := elsewhere.Opened{Snapshot: v.Current().Beside(index.Tree{Listing: all.listing, Fetch: files.fetch, RuleTexts: files.rules()})}
	if len(code) > maxMapped {
		opened.Note = fmt.Sprintf("only %d of its %d files of code were fetched", maxMapped, len(code))
	}
	return opened, err
}

func (r *repository) openDefiners(ctx context.Context, v *view.View, name string) (elsewhere.Opened, error) {
	const maxDefiners = 50
	found, isCut, err := r.server.candidates(ctx, r.scope(), definers(name, r.Repository.HasSymbols), maxDefiners, true, answerTime)
	opened := elsewhere.Opened{Snapshot: found[r.name()].snapshot(v, r)}
	if isCut {
		opened.Note = fmt.Sprintf("only %d of the files that hold the name were read", maxDefiners)
	}
	return opened, r.explain(ctx, err)
}

// MatchDefinitions implements [elsewhere.Files]. It fetches a few of the files that Zoekt ranks best for the text, and outlines those.
func (r *repository) MatchDefinitions(ctx context.Context, v *view.View, text string) ([]index.Definition, capabilities.Freshness, error) {
	const maxFiles = 10
	field := "c"
	if r.Repository.HasSymbols {
		field = "sym"
	}
	if len(ownName(text)) < minTerm {
		return nil, capabilities.Freshness{}, nil
	}
	found, _, err := r.server.candidates(ctx, r.scope(), []ask{{query: atom(field, regexp.QuoteMeta(ownName(text))) + " case:no"}}, maxFiles, true, firstKeyTime)
	if err != nil {
		return nil, capabilities.Freshness{}, r.explain(ctx, err)
	}
	definitions, _, err := found[r.name()].snapshot(v, r).Definitions(ctx, text, false, false, elsewhere.MaxDefinitions)
	return definitions, capabilities.Freshness{}, err
}
