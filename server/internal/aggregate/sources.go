// Package aggregate routes requests to sources, merges their answers, and
// keeps a connection's cursors. It never looks inside a ref's id, never
// reorders a source's items, and never filters after paging.
package aggregate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/providers"
)

// Sources are those that one request may use, in their fixed order.
type Sources []providers.Source

// Check refuses two sources with one id or one prefix.
func Check(infos []capabilities.SourceInfo) error {
	for i, info := range infos {
		if info.ID == "" {
			return errors.New("a source has no id")
		}
		for _, other := range infos[:i] {
			if info.ID == other.ID || info.Prefix != "" && info.Prefix == other.Prefix {
				return fmt.Errorf("the source %q has the id or the prefix of the source %q; give it another name", info.ID, other.ID)
			}
		}
	}
	return nil
}

// ByID returns the source with an id.
func (s Sources) ByID(id string) (providers.Source, error) {
	ids := make([]string, len(s))
	for i, source := range s {
		ids[i] = source.Info().ID
		if ids[i] == id {
			return source, nil
		}
	}
	return nil, capabilities.Errorf(capabilities.UnknownSource, "there is no source %.80q on this connection, which has: %s", id, strings.Join(ids, ", "))
}

// ByPrefix returns the source whose prefix and a colon start text, and the rest of the text.
func (s Sources) ByPrefix(text string) (source providers.Source, rest string, ok bool) {
	prefix, rest, ok := strings.Cut(text, ":")
	if !ok || prefix == "" {
		return nil, "", false
	}
	at := slices.IndexFunc(s, func(source providers.Source) bool { return source.Info().Prefix == prefix })
	if at < 0 {
		return nil, "", false
	}
	return s[at], rest, true
}

// Prepare confirms every ref, or none.
func (s Sources) Prepare(ctx context.Context, refs []capabilities.Ref) ([]capabilities.Reference, error) {
	references := make([]capabilities.Reference, 0, len(refs))
	var discards []func()
	for _, ref := range refs {
		source, err := s.ByID(ref.Source)
		var prepared providers.Prepared
		if err == nil {
			prepared, err = source.Prepare(ctx, ref.ID)
		}
		if err == nil && prepared.Discard != nil {
			discards = append(discards, prepared.Discard)
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			for _, discard := range discards {
				discard()
			}
			return nil, err
		}
		references = append(references, prepared.Reference)
	}
	return references, nil
}

// Coded gives a source's failure a code if it has none. A cancellation stays as it is.
func Coded(err error) error {
	if err == nil || capabilities.CodeOf(err) != "" || errors.Is(err, context.Canceled) {
		return err
	}
	return capabilities.Errorf(capabilities.SourceFailed, "%v", err)
}
