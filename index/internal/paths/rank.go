package paths

import (
	"fmt"
	"strings"
)

// tier is the first and strongest part of a rank.
type tier uint8

const (
	tierNone         tier = iota
	tierWeakPath          // scattered over folders and name, or in the folders alone
	tierIgnored           // an ignored entry, by its name
	tierWeakName          // scattered in the name
	tierPartialTypo       // the start of the name, with a typo
	tierFolderName        // the start of a folder, then the start of the name
	tierFuzzy             // abbreviated, with a typo, or as words or segments
	tierIgnoredExact      // an ignored entry, by its exact name
	tierSubstring
	tierDeepPrefix
	tierPrefix
	tierStem
	tierExact
	tierExactPath
)

func (t tier) String() string {
	return [...]string{
		"none", "scattered in the path", "ignored entry", "scattered in the name", "typo in a prefix", "folder and name",
		"fuzzy", "exact name of an ignored entry", "substring", "path prefix, deeper", "prefix", "exact stem", "exact", "exact path",
	}[t]
}

// Class is how convincing a match is.
type Class uint8

// The classes, weakest first.
const (
	Weak    Class = iota // scattered, or needing the folders' text
	Strong               // fuzzy in a way that a person would mean, or a typo
	Literal              // the name or path holds the query
	Exact                // the query is the name, the stem or the path
)

func (t tier) class() Class {
	switch {
	case t >= tierStem:
		return Exact
	case t >= tierIgnoredExact:
		return Literal
	case t >= tierFuzzy:
		return Strong
	}
	return Weak
}

// rank packs every reason to prefer an entry, most significant first, so that
// one comparison orders two matches. Higher is better.
type rank uint64

// The fields of a rank, least significant first.
const (
	shortPathShift = 0
	depthShift     = shortPathShift + 10
	shortNameShift = depthShift + 6
	sameCaseShift  = shortNameShift + 8
	// Depth counts twice: up to three folders before the name's length, and in full after it, where it says little.
	shallowShift = sameCaseShift + 1
	visibleShift = shallowShift + 2
	nudgeShift   = visibleShift + 1
	nearShift    = nudgeShift + 10
	cheapShift   = nearShift + 5
	liftShift    = cheapShift + 10
	// This bit is set unless a boost sinks the entry.
	afloatShift = liftShift + 6
	tierShift   = afloatShift + 1

	// bestPlace is the most that an entry's folder and name add to the rank of its match.
	bestPlace rank = (1<<cheapShift - 1) &^ (MaxNudge << nudgeShift)
	// bestName is the most that an entry's own name adds to its folder's rank.
	bestName rank = 1<<shallowShift - 1
)

// fewer fills the bits from shift up to next so that a smaller n ranks higher.
func fewer(n, shift, next int) rank {
	highest := 1<<(next-shift) - 1
	return rank(highest-min(n, highest)) << shift
}

func (r rank) field(shift, next int) int { return int(r>>shift) & (1<<(next-shift) - 1) }

func (r rank) tier() tier { return tier(r >> tierShift) }

func matchRank(t tier, cost int32) rank {
	return rank(t)<<tierShift | 1<<afloatShift | fewer(int(cost), cheapShift, liftShift)
}

// folderRank is what a folder gives all its entries. near is the prefix of the folder being written in.
func folderRank(f *folder, near string) rank {
	shared := 0
	for i := 0; i < len(near) && i < len(f.prefix) && near[i] == f.prefix[i]; i++ {
		if near[i] == '/' {
			shared++
		}
	}
	r := rank(min(shared, 1<<(cheapShift-nearShift)-1))<<nearShift | fewer(int(f.depth), shallowShift, visibleShift) | fewer(int(f.depth), depthShift, shortNameShift)
	if !f.hidden {
		r |= 1 << visibleShift
	}
	return r
}

// withName completes a folder's rank for one of its entries. typed is the query's last segment as it was typed.
func (r rank) withName(f *folder, spelled, typed string) rank {
	if spelled[0] == '.' {
		r &^= 1 << visibleShift
	}
	if r.tier() >= tierStem && strings.HasPrefix(spelled, typed) {
		r |= 1 << sameCaseShift
	}
	return r | fewer(len(spelled), shortNameShift, sameCaseShift) | fewer(len(f.prefix)+len(spelled), shortPathShift, depthShift)
}

// bestNameOf is the most that a name of so many bytes adds to its folder's rank, below tierStem.
func bestNameOf(size int) rank {
	return fewer(size, shortNameShift, sameCaseShift) | (1<<depthShift - 1)
}

// String spells a rank out, most significant part first. It leaves the boost to whoever gave it.
func (r rank) String() string {
	return fmt.Sprintf("%s; cost %d; shared folders %d; dot name %t; depth %d; name length %d",
		r.tier(), (^r).field(cheapShift, liftShift), r.field(nearShift, cheapShift), r.field(visibleShift, nudgeShift) == 0,
		(^r).field(depthShift, shortNameShift), (^r).field(shortNameShift, sameCaseShift))
}
