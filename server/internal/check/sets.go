package check

import (
	"context"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/config"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/glob"
	"github.com/mentionls/mentionls/server/internal/text"
)

// planSets makes the globs of a root's sets follow the files and folders that they spell out.
func (m *moving) planSets(ctx context.Context, root, file string) Plan {
	// A config that cannot be read has no sets.
	content, _ := m.read(ctx, file)
	lines, rewrite := text.New(content), Rewrite{Path: file}
	var followed, left spans
	for _, value := range config.SetGlobs(content) {
		at := span{value[0], value[1]}
		written := content[at.start:at.end]
		pattern := strings.TrimLeft(written, "!")
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		renewed := pattern
		for from, to := range m.moves {
			old, next := disk.Relative(root, from), disk.Relative(root, to)
			if rest, ok := strings.CutPrefix(pattern, old); ok && (rest == "" || rest[0] == '/') {
				renewed = next + rest
			}
		}
		// A name that needs an escape is written differently in each kind of string.
		plain := strings.Count(glob.Escape(renewed), `\`) == strings.Count(glob.Escape(pattern), `\`) && !strings.ContainsAny(renewed, "\"'\\\r\n")
		switch {
		case renewed != pattern && plain && !strings.HasPrefix(renewed, "../"):
			rewrite.add([]capabilities.Edit{{Region: lines.RangeOf(at.start, at.end).Region(), Old: written, New: strings.TrimSuffix(written, pattern) + renewed}})
		case renewed != pattern, m.leavesGlob(root, pattern), m.leavesGlob(root, strings.TrimSuffix(pattern, "/")+"/**"):
			left = append(left, at)
		}
		followed = append(followed, at)
	}
	return m.planOf(rewrite, content, followed, left)
}

// leavesGlob reports whether something that moves matches a glob from a folder, and then no longer does.
func (m *moving) leavesGlob(folder, pattern string) bool {
	matches := func(abs string) bool {
		rest, inside := disk.Below(folder, abs)
		return inside && doublestar.MatchUnvalidated(pattern, rest)
	}
	for from, to := range m.moves {
		if matches(from) && !matches(to) {
			return true
		}
	}
	return false
}
