package query

import (
	"math"
	"strings"

	"github.com/mentionls/mentionls/index/internal/fulltext"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/filetype"
)

// The evidence here comes from what files are called.

// weighNames records how far the question spells out each file's name, and what the files named after it say.
func (in *asking) weighNames() {
	s := newSpotter(in.question)
	// A test, a header or a page of the manual describes its subject, often in plainer words than the code has.
	described, sources := map[string]float64{}, map[string]float64{}
	subjects := make(map[*evidence]string, len(in.files))
	for path, e := range in.files {
		var words []string
		var concepts uint32
		spelled, subject := 0.0, filetype.Subject(filetype.Title(path))
		fulltext.Split([]byte(subject), func(start, end int) {
			words = append(words, subject[start:end])
			if found := s.concepts(subject[start:end]); found != 0 {
				spelled, concepts = spelled+1, concepts|found
			}
		})
		if len(words) == 0 {
			continue
		}
		e.spelled = math.Pow(spelled/float64(len(words)), 2) * math.Sqrt(in.coverage(concepts))
		subjects[e] = strings.ToLower(strings.Join(words, ""))
		if e.file.Role == role.Source {
			sources[subjects[e]]++
		} else if e.file.Role <= role.Test {
			described[subjects[e]] = max(described[subjects[e]], e.words)
		}
	}
	for e, subject := range subjects {
		if e.file.Role == role.Source && in.asksFor == nil {
			e.described = described[subject] / sources[subject]
		}
	}
}
