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
	costJoined = costSlip
	// folderNameCost is the most that a folder's part and a name's part may cost together and still be meant.
	folderNameCost = 10
	// mostUntypedCost bounds the charge for the letters of a stem that no word covers.
	mostUntypedCost = 8
)

// verdict is how well one entry matches.
type verdict struct {
	tier tier
	cost int32
	slip bool
	// split is how many bytes of a scattered query matched in the folders.
	split uint8
}

// judge says how well an entry matches a query. It defines the ranking; the
// scan around it only avoids asking. It is one worker's, as it keeps scratch memory.
type judge struct {
	*plan
	aligner                     aligner
	spreadIn, segmentIn, wordIn *trail
	// scatteredIn is the query scattered over the folder lastSeen.
	lastSeen    *folder
	scatteredIn scattering
}

func newJudge(p *plan) *judge {
	j := &judge{plan: p}
	if p.words != nil {
		j.wordIn = wordTrail(p, &j.aligner)
	} else {
		j.spreadIn, j.segmentIn = spreadTrail(p, &j.aligner), segmentTrail(p, &j.aligner)
	}
	return j
}

// way is one way in which an entry may match. The best of a plan's ways counts.
type way func(*judge, *folder, name) verdict

func (j *judge) judge(by way, f *folder, n name, flags Flags) verdict {
	v := by(j, f, n)
	if flags&Ignored != 0 && j.text != "" {
		return j.demoted(v)
	}
	return v
}

// demoted puts an ignored entry after the others, unless its path was spelled. Its folders' text alone does not find it.
func (j *judge) demoted(v verdict) verdict {
	switch {
	case v.split > 0:
		return verdict{}
	case v.tier == tierExact && j.dirPart == "":
		v.tier = tierIgnoredExact
	case v.tier == tierExact, v.tier <= tierIgnored:
	default:
		v.cost += int32(tierExact-v.tier) * 2 * weakCost
		v.tier = tierIgnored
	}
	return v
}

func (j *judge) literal(f *folder, n name) verdict {
	t := j.last
	if j.dirPart != "" && f.folded != j.dirPart {
		if strings.HasPrefix(f.folded, j.text) {
			return verdict{tier: tierDeepPrefix}
		}
		return verdict{}
	}
	switch {
	case n.folded == t.text:
		return verdict{tier: tierExact}
	case j.dirPart == "" && t.isStemOf(n.folded):
		// Whoever types a separator has said which naming style they mean.
		if len(t.fuzzy.text) < len(t.text) && j.words == nil && !strings.HasPrefix(n.folded, t.text) {
			return verdict{tier: tierStem, cost: 1}
		}
		return verdict{tier: tierStem}
	case strings.HasPrefix(n.folded, t.text):
		return verdict{tier: tierPrefix}
	case j.dirPart == "":
		if _, cost := t.find(n); cost < noMatch {
			return verdict{tier: tierSubstring, cost: cost}
		}
	}
	return verdict{}
}

func (j *judge) asAbbreviation(_ *folder, n name) verdict {
	switch cost := j.aligner.abbreviated(j.last.fuzzy, n).cost; {
	case cost < weakCost:
		return verdict{tier: tierFuzzy, cost: cost}
	case cost < noMatch:
		return verdict{tier: tierWeakName, cost: cost}
	}
	return verdict{}
}

func (j *judge) asSlip(_ *folder, n name) verdict {
	if cost := j.last.slipCost(n.folded); cost < noMatch {
		return verdict{tier: tierFuzzy, cost: cost, slip: true}
	}
	return j.last.startSlip(n.folded, j.lenient)
}

func (j *judge) asScatteredName(_ *folder, n name) verdict {
	if s := scatter(n.folded, j.last.fuzzy.text); s.found == len(j.last.fuzzy.text) {
		return verdict{tier: tierWeakName, cost: s.cost()}
	}
	return verdict{}
}

func (j *judge) asJoined(f *folder, n name) verdict {
	if size := j.joinedAt(f); size > 0 && strings.HasPrefix(n.folded, j.text[size:]) {
		return verdict{tier: tierFuzzy, cost: costJoined, split: uint8(max(len(withoutStyle(j.text[:size])), 1))}
	}
	return verdict{}
}

func (j *judge) asSegments(f *folder, n name) verdict {
	above := j.segmentIn.at(f)[len(j.segments)]
	if above >= noMatch {
		return verdict{}
	}
	cost := j.last.segmentCost(&j.aligner, n)
	if cost > costFuzzyTerm+costSlip {
		if slipped := costFuzzyTerm + j.last.slipCost(n.folded); slipped < min(cost, noMatch) {
			return verdict{tier: tierFuzzy, cost: above + slipped, slip: true}
		}
	}
	if cost < noMatch {
		// A lenient run follows a strict one that found nothing, so a folder's name had the slip.
		return verdict{tier: tierFuzzy, cost: above + cost, slip: j.lenient}
	}
	v := j.last.startSlip(n.folded, j.lenient)
	v.cost += above
	return v
}

func (j *judge) asWords(f *folder, n name) verdict {
	above := j.wordIn.at(f)
	var total, worst int32
	// used has the bytes of the name that words have matched, and spare is what it costs the last of those to match a folder instead.
	var used uint64
	typed, spare := 0, int32(noMatch)
	for i, t := range j.words {
		marks, cost := t.place(&j.aligner, n)
		switch {
		case min(cost, above[i]) >= noMatch:
			return verdict{}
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
		return verdict{tier: tierWeakPath, cost: total}
	}
	total += untypedCost(len(stemOf(n.folded)), typed)
	if worst >= costFuzzyTerm+weakCost {
		return verdict{tier: tierWeakName, cost: total}
	}
	return verdict{tier: tierFuzzy, cost: total}
}

func untypedCost(stem, typed int) int32 { return int32(min(max(stem-typed+2, 0)/2, mostUntypedCost)) }

func (j *judge) inFolders(f *folder) scattering {
	if f != j.lastSeen {
		j.lastSeen, j.scatteredIn = f, scatter(f.folded, j.slashed)
	}
	return j.scatteredIn
}

// asSpread takes the query for an abbreviation of some folders, and then of the name.
func (j *judge) asSpread(f *folder, n name) verdict {
	if found := j.inFolders(f).found; found == 0 || !holdsInOrder(n.folded, j.slashed[found:]) {
		return verdict{}
	}
	above := reachedPart(j.spreadIn.at(f))
	var v verdict
	if size := len(j.spread.text); len(above) > size {
		v = verdict{tier: tierWeakPath, cost: above[size] + costNameUnused, split: uint8(size)}
	}
	if best := j.aligner.run(j.spread, n, above, 1, nil); best.cost < noMatch && (v.tier == tierNone || best.cost < v.cost) {
		v = verdict{tier: spreadTier(best.cost), cost: best.cost, split: best.split}
	}
	return v
}

func spreadTier(cost int32) tier {
	if cost <= folderNameCost {
		return tierFolderName
	}
	return tierWeakPath
}

func (j *judge) asScatteredPath(f *folder, n name) verdict {
	above := j.inFolders(f)
	rest := j.slashed[above.found:]
	if s := scatter(n.folded, rest); above.found > 0 && s.found == len(rest) {
		return verdict{tier: tierWeakPath, cost: costScatteredPath + int32(above.breaks+s.breaks), split: clampByte(j.lettersIn(above.found))}
	}
	return verdict{}
}
