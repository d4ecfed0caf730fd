package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/editor"
	"github.com/mentionls/mentionls/providers/files"
	"github.com/mentionls/mentionls/providers/git"
	"github.com/mentionls/mentionls/providers/refs"
	"github.com/mentionls/mentionls/providers/sets"
	"github.com/mentionls/mentionls/providers/symbols"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// builtIn returns the sources that read the workspace, in the order in which they are offered.
// Each is made anew for a request's view. With a nil view, it must still answer Info.
func builtIn(v *view.View, editors *editor.Editors) aggregate.Sources {
	return aggregate.Sources{files.New(v), symbols.New(v), git.New(v), sets.New(v), refs.New(v), editor.New(v, editors)}
}

// yielding is a built-in source whose name users were once free to choose. Theirs keeps it.
type yielding interface{ YieldsName() }

// conditional is a built-in source that only some roots have.
type conditional interface{ Available() bool }

// contentBased is a built-in source whose answers come from the content index.
type contentBased interface{ RestsOnContent() }

// builtInWithoutView returns the built-in sources, for what can be known of them outside a request.
var builtInWithoutView = sync.OnceValue(func() aggregate.Sources { return builtIn(nil, nil) })

var builtInPrefixes = sync.OnceValue(func() (prefixes []string) {
	for _, source := range builtInWithoutView() {
		if prefix := source.Info().Prefix; prefix != "" {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
})

// BuiltInNames lists the ids and prefixes that no configured source may take.
func BuiltInNames() (names []string) {
	for _, source := range builtInWithoutView() {
		if _, yields := source.(yielding); !yields {
			names = append(names, source.Info().ID, source.Info().Prefix)
		}
	}
	return names
}

// isDisplaced reports whether a source of the user's has a built-in one's name, and keeps it.
func (s *Service) isDisplaced(source providers.Source) bool {
	_, yields := source.(yielding)
	return yields && slices.ContainsFunc(s.outside, func(other providers.Source) bool {
		return other.Info().ID == source.Info().ID || other.Info().Prefix == source.Info().Prefix
	})
}

// basisOf says what an answer rests on, given a text that may hold prefixes and the ids of the sources that are asked.
func basisOf(text string, ids ...string) basis {
	for _, source := range builtInWithoutView() {
		if _, ok := source.(contentBased); !ok {
			continue
		}
		if info := source.Info(); strings.Contains(text, info.Prefix+":") || slices.Contains(ids, info.ID) {
			return content
		}
	}
	return paths
}

// sources returns the sources that a request may use.
func (s *Service) sources(v *view.View) aggregate.Sources {
	all := slices.DeleteFunc(builtIn(v, &s.config.Host.editors), func(source providers.Source) bool {
		c, ok := source.(conditional)
		return ok && !c.Available() || s.isDisplaced(source)
	})
	all = append(all, s.outside...)
	if s.config.Sources == nil {
		return all
	}
	return slices.DeleteFunc(all, func(source providers.Source) bool { return !slices.Contains(s.config.Sources, source.Info().ID) })
}

func (s *Service) isOutside(id string) bool {
	return slices.ContainsFunc(s.outside, func(source providers.Source) bool { return source.Info().ID == id })
}

// Sources implements [capabilities.Service].
func (s *Service) Sources(ctx context.Context, p capabilities.SourcesParams) (capabilities.SourcesResult, error) {
	return read(ctx, s, call{params: p, common: p.Common}, func(ctx context.Context, r *request) (capabilities.SourcesResult, error) {
		result := capabilities.SourcesResult{Sources: []capabilities.SourceInfo{}, Shared: r.fellBack}
		for _, source := range r.sources {
			info := source.Info()
			info.Capabilities.Provenance = append([]string{}, info.Capabilities.Provenance...)
			result.Sources = append(result.Sources, info)
		}
		// A repository that git cannot read leaves the recorded authors, and a filter by provenance reports it.
		agents, members, _ := r.view.Current().Authors(ctx)
		result.Provenance = capabilities.Authors{Agents: authors(agents), Members: authors(members)}
		return result, ctx.Err()
	})
}

func authors(names map[string]string) []capabilities.Author {
	list := []capabilities.Author{}
	for _, id := range slices.Sorted(maps.Keys(names)) {
		list = append(list, capabilities.Author{ID: id, Label: cmp.Or(names[id], id)})
	}
	return list
}
