package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/workspace/project"
	"github.com/mentionls/mentionls/internal/workspace/view"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/dep"
	"github.com/mentionls/mentionls/providers/editor"
	"github.com/mentionls/mentionls/providers/elsewhere"
	"github.com/mentionls/mentionls/providers/files"
	"github.com/mentionls/mentionls/providers/git"
	"github.com/mentionls/mentionls/providers/mcp"
	"github.com/mentionls/mentionls/providers/refs"
	"github.com/mentionls/mentionls/providers/sets"
	"github.com/mentionls/mentionls/providers/symbols"
	"github.com/mentionls/mentionls/server/internal/aggregate"
)

// builtIn returns the sources that read the workspace, in the order in which they are offered.
// Each is made anew for a request's view. With a nil view, it must still answer Info.
func builtIn(v *view.View, editors *editor.Editors, env []string) aggregate.Sources {
	return aggregate.Sources{files.New(v), symbols.New(v), git.New(v), sets.New(v), refs.New(v), editor.New(v, editors), dep.New(v, env)}
}

// yielding is a built-in source whose name users were once free to choose. Theirs keeps it.
type yielding interface{ YieldsName() }

// conditional is a built-in source that only some roots have.
type conditional interface{ Available() bool }

// contentBased is a built-in source whose answers come from the content index.
type contentBased interface{ RestsOnContent() }

// builtInWithoutView returns the built-in sources, for what can be known of them outside a request.
var builtInWithoutView = sync.OnceValue(func() aggregate.Sources { return builtIn(nil, nil, nil) })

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
	all := slices.DeleteFunc(builtIn(v, &s.config.Host.editors, s.config.Env), func(source providers.Source) bool {
		c, ok := source.(conditional)
		return ok && !c.Available() || s.isDisplaced(source)
	})
	for _, source := range s.outside {
		if shelved, ok := source.(*elsewhere.Source); ok {
			source = shelved.In(v)
		}
		all = append(all, source)
	}
	if s.config.Sources == nil {
		return all
	}
	return slices.DeleteFunc(all, func(source providers.Source) bool { return !slices.Contains(s.config.Sources, source.Info().ID) })
}

func (s *Service) isOutside(id string) bool {
	return slices.ContainsFunc(s.outside, func(source providers.Source) bool { return source.Info().ID == id })
}

// isForeign reports whether a source's text bypasses package disk, which restricts and masks that of the others.
func (s *Service) isForeign(id string) bool {
	settings := s.config.Servers[id]
	return s.isOutside(id) && settings.Path == "" && settings.Zoekt == nil
}

// configured returns the source that the user's config describes.
func (s *Service) configured(name string, settings config.Server) providers.Source {
	switch {
	case settings.Path != "":
		return elsewhere.New(name, name, nil, s.checkout(name, settings.Path))
	case settings.Zoekt != nil:
		return elsewhere.New(name, name, nil, s.config.Host.zoekt.Shelf(name, settings.Zoekt, settings.Headers))
	}
	reached := mcp.Config{Command: settings.Command, Args: settings.Args, Env: settings.Env, URL: settings.URL, Headers: settings.Headers}
	server := mcp.New(name, reached, s.config.SpoolDir, s.config.Log)
	s.servers = append(s.servers, server)
	return server
}

// checkout returns the shelf of another folder, which is leased when it is first asked for.
func (s *Service) checkout(name, path string) elsewhere.Checkout {
	return func(ctx context.Context, need index.Need) (*project.Snapshot, error) {
		root, err := s.config.Lease(path)
		if err != nil {
			return nil, capabilities.Errorf(capabilities.SourceFailed, "the source %s failed (%v); check the path of [sources.%[1]s] in your config.toml", name, err)
		}
		_, taken, err := snapshot(ctx, root, func(index.State) index.Need { return need })
		return taken, err
	}
}

// Sources implements [capabilities.Service].
func (s *Service) Sources(ctx context.Context, p capabilities.SourcesParams) (capabilities.SourcesResult, error) {
	return read(ctx, s, call{params: p, common: p.Common}, func(ctx context.Context, r *request) (capabilities.SourcesResult, error) {
		result := capabilities.SourcesResult{Sources: []capabilities.SourceInfo{}, Shared: r.fellBack}
		for _, source := range r.sources {
			info := source.Info()
			_, info.Capabilities.SearchText = source.(providers.Searcher)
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
