package relevance

import (
	"context"
	"path"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/filetype"
)

// These signals follow from the paths of the files that the prompt mentions already.

// sameStem favours a mentioned file's test, subject, header or style sheet. Among several, the nearest count most.
func sameStem(ctx context.Context, in *input, add addFunc) {
	const maxCompared = 60
	for _, mentioned := range in.mentioned {
		subject := filetype.Subject(filetype.Title(mentioned))
		var namesakes []string
		nearest := 0
		for _, file := range in.root.NamesHolding(ctx, subject, maxCompared) {
			if file != mentioned && strings.EqualFold(filetype.Subject(filetype.Title(file)), subject) {
				namesakes, nearest = append(namesakes, file), max(nearest, sharedFolders(file, mentioned))
			}
		}
		for _, file := range namesakes {
			strength := fading(len(namesakes)-1, 4)
			if sharedFolders(file, mentioned) < nearest {
				strength /= 2
			} else {
				strength = (1 + strength) / 2
			}
			reason := "goes with "
			if index.IsTest(file) && !index.IsTest(mentioned) {
				reason = "tests "
			}
			add(file, strength, reason+path.Base(mentioned))
		}
	}
}

// sharedFolders counts the folder names of one path that the other has too, at any
// depth, so that src/billing/tax.py is nearer to tests/billing/ than to tests/shop/.
func sharedFolders(a, b string) (count int) {
	other := "/" + path.Dir(b) + "/"
	for folder := range strings.SplitSeq(path.Dir(a), "/") {
		if strings.Contains(other, "/"+folder+"/") {
			count++
		}
	}
	return count
}

// inFolder favours what a mentioned folder holds. A crowded folder says less.
func inFolder(_ context.Context, in *input, add addFunc) {
	const maxEntries = 200
	for _, dir := range in.mentionedFolders {
		folder, err := in.root.Lookup(dir)
		if err != nil {
			continue
		}
		if count, _ := folder.Count(); count <= maxEntries {
			entries, _ := in.root.List(dir)
			for _, e := range entries {
				if !e.Folder && !e.Ignored {
					add(e.Path, fading(count, 20), "in "+path.Base(dir)+"/")
				}
			}
		}
	}
}
