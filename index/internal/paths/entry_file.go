package paths

import (
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
)

// An entry file stands for its folder: src/cors/index.ts is "cors" to those who work on it.
// The costs put it after the files whose own names start with the query.
const (
	costEntryFile       = 1 // "cors": cors_test.ts, cors/index.ts
	costEntryFilePrefix = 2 // "cors": cors/index.ts, corset/index.ts
)

// asEntryFile matches an entry file by the start of its folder's name.
func (sc *scorer) asEntryFile(f *folder, n name) score {
	if sc.text == "" || f.prefix == "" || f.ownFirst != sc.text[0] || !filetype.IsEntryFile(n.folded) {
		return score{}
	}
	v := score{tier: tierPrefix, cost: costEntryFilePrefix, split: clampByte(len(sc.text))}
	switch own := f.ownName(); {
	case own == sc.text:
		v.cost = costEntryFile
	case !strings.HasPrefix(own, sc.text):
		return score{}
	}
	return v
}

func (w *worker) entryFiles(s *segment) {
	for _, i := range s.entryFiles {
		if !w.scan.query.Folders {
			w.offer(int(i))
		}
	}
}
