package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/role"
)

// dictionarySteps bounds each pass over the names, to a few milliseconds.
const dictionarySteps = 60_000

// fileSet gathers the files that are worth a closer look, up to a number.
type fileSet struct {
	view  *view
	limit int
	files []*indexer.File
	paths map[string]bool
	// cut says that some were left out.
	cut bool
}

func (f *fileSet) has(file *indexer.File) bool { return f.paths[file.Path] }

func (f *fileSet) wants(file fulltext.File) bool { return !f.paths[file.Path] && f.view.keeps(file) }

func (f *fileSet) add(file fulltext.File) {
	if f.paths == nil {
		f.paths = map[string]bool{}
	}
	f.paths[file.Path] = true
	f.files = append(f.files, f.view.Get(file.Path))
}

func (f *fileSet) addDefiners(ctx context.Context, r *fulltext.Reader, name string, limit int) error {
	room := limit - len(f.files)
	found, err := r.Definers(ctx, name, 4*f.limit, f.wants)
	slices.SortFunc(found, func(a, b fulltext.Definer) int {
		return cmp.Or(definerOrder(a, b), strings.Compare(a.Path, b.Path))
	})
	f.cut = f.cut || len(found) > room
	for _, d := range found[:max(0, min(room, len(found)))] {
		f.add(d.File)
	}
	return err
}

// definerOrder puts definitions before prototypes, and then goes by the files' ranks.
func definerOrder(a, b fulltext.Definer) int {
	if a.Defines != b.Defines {
		if a.Defines {
			return -1
		}
		return 1
	}
	return cmp.Compare(role.Of(a.Path).Rank(a.Path), role.Of(b.Path).Rank(b.Path))
}

// addLike adds the files whose symbols' names are most like one.
func (f *fileSet) addLike(ctx context.Context, r *fulltext.Reader, container string, name nameQuery) error {
	if container != "" {
		_, inner := splitName(container)
		if err := f.addHolding(ctx, r, inner+" "+name.text); err != nil {
			return err
		}
		if err := f.addDefiners(ctx, r, strings.ToLower(inner), f.limit/2); err != nil {
			return err
		}
		f.limit += len(f.files)
	}
	names, complete, err := namesLike(r, name, f.limit)
	if err != nil {
		return err
	}
	for _, found := range names {
		if len(f.files) >= f.limit {
			f.cut = true
			break
		}
		if err := f.addDefiners(ctx, r, found, f.limit); err != nil {
			return err
		}
	}
	if complete {
		return nil
	}
	// The dictionary is too large to search inside every name, but whole words are indexed.
	f.cut = true
	return f.addHolding(ctx, r, name.text)
}

func (f *fileSet) addHolding(ctx context.Context, r *fulltext.Reader, words string) error {
	holding, err := r.Holding(ctx, fulltext.NameWords, stemsOf(words), f.limit/2)
	for _, file := range holding {
		if f.wants(file) {
			f.add(file)
		}
	}
	return err
}

// namesLike returns indexed names, best first. It widens its search until it has count of them.
func namesLike(r *fulltext.Reader, name nameQuery, count int) (names []string, complete bool, err error) {
	scores := map[string]float64{name.lower: scoreExact}
	visit := func(found string) { scores[found] = name.score(found) }
	passes := [][2]string{{name.lower, ""}}
	for _, anchored := range [...]int{3, 1, 0} {
		if anchored < len(name.letters) {
			passes = append(passes, [2]string{name.letters[:anchored], name.letters[anchored:]})
		}
	}
	for _, pass := range passes {
		if complete, err = r.Names(pass[0], pass[1], dictionarySteps, visit); err != nil {
			return nil, false, err
		}
		complete = complete && pass[0] == ""
		if len(scores) > count {
			break
		}
	}
	names = slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b))
	})
	return names, complete, nil
}
