package paths

import (
	"math/bits"
	"strings"
)

const (
	costWordInFolder  = 3  // "user api": user_api.go, api/user.go
	costNameUnused    = 30 // "order": order/order_list.go, order/ship.go
	costScatteredPath = 64 // "order": order/ship.go, coord/user.go
	// costSharedLetters is for two words that match only the same letters. "comm common": comm/x/common.c, common.c
	costSharedLetters = 12
	// costJoined is for a path that is spelled out but for its last slash. "nfssysctl": nfs_sys_ctl_x.c, nfs/sysctl.c, xfs_sysctl.c
	costJoined = costTypo
	// folderNameCost is the most that a folder's part and a name's part may cost together and still be meant.
	folderNameCost = 10
	// maxUntypedCost bounds the charge for the letters of a stem that no word covers.
	maxUntypedCost = 8
)

// score is how well one entry matches.
type score struct {
	tier tier
	cost int32
	typo bool
	// split is how many bytes of a scattered query matched in the folders.
	split uint8
}

// scorer says how well an entry matches a query. It defines the ranking, and the scan
// around it only avoids asking. It keeps scratch memory, so each worker has its own.
type scorer struct {
	*plan
	aligner                     aligner
	spreadIn, segmentIn, wordIn *folderCosts
	// scatteredIn remembers how the query is scattered over one folder, and lastSeen says over which.
	lastSeen    *folder
	scatteredIn scattering
}

func newScorer(p *plan) *scorer {
	sc := &scorer{plan: p}
	if p.words != nil {
		sc.wordIn = wordCosts(p, &sc.aligner)
	} else {
		sc.spreadIn, sc.segmentIn = spreadCosts(p, &sc.aligner), segmentCosts(p, &sc.aligner)
	}
	return sc
}

// way is one way in which an entry may match. The best of a plan's ways counts.
type way func(*scorer, *folder, name) score

func (sc *scorer) score(by way, f *folder, n name, flags Flags) score {
	v := by(sc, f, n)
	if sc.strict && sc.isScattered(v, f) {
		return score{}
	}
	if flags&Ignored != 0 && sc.text != "" {
		return sc.demoted(v)
	}
	return v
}

// isScattered reports whether a match rests on scattered letters. A path whose folders hold the query does not.
func (sc *scorer) isScattered(v score, f *folder) bool {
	return v.tier == tierWeakName || v.tier == tierWeakPath && sc.words == nil && !strings.Contains(f.folded, sc.text)
}

// demoted puts an ignored entry after the others, unless its path was spelled. Its folders' text alone does not find it.
func (sc *scorer) demoted(v score) score {
	switch {
	case v.split > 0:
		return score{}
	case v.tier >= tierExact && sc.dirPart == "":
		v.tier = tierIgnoredExact
	case v.tier >= tierExact, v.tier <= tierIgnored:
	default:
		v.cost += int32(tierExact-v.tier) * 2 * weakCost
		v.tier = tierIgnored
	}
	return v
}

// literal matches the query as it was typed: as the name, its stem, its start or a part of it.
func (sc *scorer) literal(f *folder, n name) score {
	t := sc.last
	if sc.dirPart != "" && f.folded != sc.dirPart {
		if strings.HasPrefix(f.folded, sc.text) {
			return score{tier: tierDeepPrefix}
		}
		return score{}
	}
	switch {
	case n.folded == t.text && f.folded == sc.dirPart:
		return score{tier: tierExactPath}
	case n.folded == t.text:
		return score{tier: tierExact}
	case sc.dirPart == "" && t.isStemOf(n.folded):
		// Whoever types a separator has said which naming style they mean.
		if len(t.fuzzy.text) < len(t.text) && sc.words == nil && !strings.HasPrefix(n.folded, t.text) {
			return score{tier: tierStem, cost: 1}
		}
		return score{tier: tierStem}
	case strings.HasPrefix(n.folded, t.text):
		return score{tier: tierPrefix}
	case sc.dirPart == "":
		if _, cost := t.find(n); cost < noMatch {
			return score{tier: tierSubstring, cost: cost}
		}
	}
	return score{}
}

func (sc *scorer) asAbbreviation(_ *folder, n name) score {
	switch cost := sc.aligner.abbreviated(sc.last.fuzzy, n).cost; {
	case cost < weakCost:
		return score{tier: tierFuzzy, cost: cost}
	case cost < noMatch:
		return score{tier: tierWeakName, cost: cost}
	}
	return score{}
}

func (sc *scorer) asTypo(_ *folder, n name) score {
	if cost := sc.last.typoCost(n.folded); cost < noMatch {
		return score{tier: tierFuzzy, cost: cost, typo: true}
	}
	return sc.last.typoInStart(n.folded, sc.lenient)
}

func (sc *scorer) asScatteredName(_ *folder, n name) score {
	if s := scatter(n.folded, sc.last.fuzzy.text); s.found == len(sc.last.fuzzy.text) {
		return score{tier: tierWeakName, cost: s.cost()}
	}
	return score{}
}

// asJoined matches a folder's whole name and then the start of the entry's: "schedfair" for sched/fair.c.
func (sc *scorer) asJoined(f *folder, n name) score {
	if size := sc.joinedAt(f); size > 0 && strings.HasPrefix(n.folded, sc.text[size:]) {
		return score{tier: tierFuzzy, cost: costJoined, split: uint8(max(len(withoutStyle(sc.text[:size])), 1))}
	}
	return score{}
}

// asSegments matches each part between slashes with one name, in order: "srv/hand" for server/http/handler.go.
func (sc *scorer) asSegments(f *folder, n name) score {
	above := sc.segmentIn.at(f)[len(sc.segments)]
	if above >= noMatch {
		return score{}
	}
	cost := sc.last.segmentCost(&sc.aligner, n)
	if cost > costFuzzyTerm+costTypo {
		if mistyped := costFuzzyTerm + sc.last.typoCost(n.folded); mistyped < min(cost, noMatch) {
			return score{tier: tierFuzzy, cost: above + mistyped, typo: true}
		}
	}
	if cost < noMatch {
		// A lenient run follows a strict one that found nothing, so a folder's name had the typo.
		return score{tier: tierFuzzy, cost: above + cost, typo: sc.lenient}
	}
	v := sc.last.typoInStart(n.folded, sc.lenient)
	v.cost += above
	return v
}

// asWords matches each word wherever it costs least, in the name or in a folder: "user api" for api/user.go.
func (sc *scorer) asWords(f *folder, n name) score {
	above := sc.wordIn.at(f)
	var total, worst int32
	// used has the bytes of the name that words have matched, and spare is what it costs the last of those to match a folder instead.
	var used uint64
	typed, spare := 0, int32(noMatch)
	for i, t := range sc.words {
		marks, cost := t.place(&sc.aligner, n)
		switch {
		case min(cost, above[i]) >= noMatch:
			return score{}
		case cost > above[i]:
			cost = above[i]
		case marks&used != 0:
			total += min(above[i]-cost, spare, costSharedLetters)
			typed += bits.OnesCount64(marks &^ used)
		default:
			typed, used, spare = typed+len(t.text)+1, used|marks, above[i]-cost
		}
		total, worst = total+cost, max(worst, cost)
	}
	if typed == 0 {
		return score{tier: tierWeakPath, cost: total}
	}
	total += untypedCost(len(stemOf(n.folded)), typed)
	if worst >= costFuzzyTerm+weakCost {
		return score{tier: tierWeakName, cost: total}
	}
	return score{tier: tierFuzzy, cost: total}
}

func untypedCost(stem, typed int) int32 { return int32(min(max(stem-typed+2, 0)/2, maxUntypedCost)) }

func (sc *scorer) inFolders(f *folder) scattering {
	if f != sc.lastSeen {
		sc.lastSeen, sc.scatteredIn = f, scatter(f.folded, sc.slashed)
	}
	return sc.scatteredIn
}

// asSpread takes the query for an abbreviation of some folders, and then of the name.
func (sc *scorer) asSpread(f *folder, n name) score {
	if found := sc.inFolders(f).found; found == 0 || !holdsInOrder(n.folded, sc.slashed[found:]) {
		return score{}
	}
	above := reachedPart(sc.spreadIn.at(f))
	var v score
	if size := len(sc.spread.text); len(above) > size {
		v = score{tier: tierWeakPath, cost: above[size] + costNameUnused, split: uint8(size)}
	}
	if best := sc.aligner.run(sc.spread, n, above, 1, nil); best.cost < noMatch && (v.tier == tierNone || best.cost < v.cost) {
		v = score{tier: spreadTier(best.cost), cost: best.cost, split: best.split}
	}
	return v
}

func spreadTier(cost int32) tier {
	if cost <= folderNameCost {
		return tierFolderName
	}
	return tierWeakPath
}

func (sc *scorer) asScatteredPath(f *folder, n name) score {
	above := sc.inFolders(f)
	rest := sc.slashed[above.found:]
	if s := scatter(n.folded, rest); above.found > 0 && s.found == len(rest) {
		return score{tier: tierWeakPath, cost: costScatteredPath + int32(above.breaks+s.breaks), split: clampByte(sc.lettersIn(above.found))}
	}
	return score{}
}
