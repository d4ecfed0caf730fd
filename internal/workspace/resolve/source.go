package resolve

import (
	"context"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
)

// fromSource resolves @PREFIX:TEXT, and a group's URI.
func (r *Resolver) fromSource(ctx context.Context, reference mention.Reference) (answer, bool, error) {
	if r.sources == nil {
		return answer{}, false, nil
	}
	if rest, ok := strings.CutPrefix(reference.Likeliest.Path, mention.GroupScheme); ok {
		found, err := r.group(ctx, rest, reference.Likeliest)
		return found, true, err
	}
	var failure error
	// In "HEAD~" the tilde is part of the name, whether or not that exists.
	endsInTilde := false
	found, ok := firstFound(reference, func(reading mention.Reading) (answer, bool) {
		source, text, ok := r.sources.ByPrefix(reading.Path)
		if !ok || text == "" || endsInTilde || reading.Place != "" || reading.Trailing < reference.Likeliest.Trailing && !isWorthAsking(text) {
			return answer{}, false
		}
		endsInTilde = strings.HasSuffix(text, "~")
		resolution, err := source.Resolve(ctx, text)
		if err != nil {
			failure = err
			return r.unresolved(capabilities.StatusFailed, reference.Likeliest, err.Error()), true
		}
		resolution.Shared = r.view.Base == nil
		return answer{Resolution: resolution, reading: reading}, true
	})
	if prefix, text, _ := strings.Cut(reference.Likeliest.Path, ":"); !ok && reference.Mention && text != "" && slices.Contains(r.view.Prefixes, prefix) {
		return r.unresolved(capabilities.StatusMissing, reference.Likeliest, "no source here answers to "+prefix+":"), true, nil
	}
	return found, ok, failure
}

// isWorthAsking accepts a name that may really end in its punctuation, as "valid?", "HEAD~" and "src/*" do.
func isWorthAsking(text string) bool {
	return strings.ContainsAny(text[len(text)-1:], "?!~)]}") || strings.HasSuffix(text, "/*")
}

func (r *Resolver) group(ctx context.Context, sourceAndID string, reading mention.Reading) (answer, error) {
	sourceID, id, _ := strings.Cut(sourceAndID, "/")
	source, err := r.sources.ByID(sourceID)
	if err != nil {
		return r.unresolved(capabilities.StatusMissing, reading, err.Error()), nil //nolint:nilerr // an unknown source is an answer here
	}
	prepared, err := source.Prepare(ctx, dialect.PercentDecoded(id))
	if capabilities.CodeOf(err) == capabilities.NotFound {
		return r.unresolved(capabilities.StatusMissing, reading, err.Error()), nil
	} else if err != nil {
		return r.unresolved(capabilities.StatusFailed, reading, err.Error()), err
	}
	if prepared.Discard != nil {
		prepared.Discard()
	}
	found := r.unresolved(capabilities.StatusResolved, reading, "")
	found.Exact, found.Item, found.Range = true, &prepared.Reference.Item, prepared.Reference.Range
	return found, nil
}
