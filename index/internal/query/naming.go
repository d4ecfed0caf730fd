package query

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/index/internal/role"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/ranking"
)

// The evidence here comes from what files are called, and where they lie.

// gatherWritten favours the files whose paths the question has, and those of a trace, the innermost most.
func (in *weighing) gatherWritten() {
	const maxFrames = 60
	for _, written := range in.paths {
		files := in.endingAs(written.text)
		for _, file := range files {
			in.sheet.Add(ranking.Written, file, written.worth/float64(len(files)), "named in the prompt")
		}
	}
	seen, depth := map[string]bool{}, 0
	for _, frame := range in.frames {
		if seen[frame.text] || len(seen) == maxFrames {
			continue
		}
		seen[frame.text] = true
		files := in.endingAs(frame.text)
		for _, file := range files {
			in.sheet.Add(ranking.Trace, file, 2/float64(2+depth)/float64(len(files)), "in the trace")
		}
		depth += min(len(files), 1)
	}
}

// endingAs returns the files that share the longest end with a path, which may be from another machine or from an installed copy.
func (in *weighing) endingAs(written string) (files []string) {
	const maxFiles = 8
	parts, most := strings.Split(written, "/"), 1
	for _, file := range in.table.Named(path.Base(written)) {
		own, shared := strings.Split(file, "/"), 0
		for shared < min(len(own), len(parts)) && own[len(own)-1-shared] == parts[len(parts)-1-shared] {
			shared++
		}
		// The same name in another folder is another project's file.
		if shared < most || shared == 1 && min(len(own), len(parts)) > 1 || !in.keeps(file) {
			continue
		}
		if shared > most {
			files, most = nil, shared
		}
		files = append(files, file)
	}
	if len(files) == 0 || len(files) > maxFiles {
		return nil
	}
	// A library is this project only if all of its own path agrees.
	own := filetype.InLibrary(written)
	return slices.DeleteFunc(files, func(file string) bool { return own != written && !strings.HasSuffix("/"+file, "/"+own) })
}

// gatherCalled puts forward the files whose names hold a word of the subject. That works before the content is indexed, and for an image.
func (in *weighing) gatherCalled(ctx context.Context) {
	const maxWords, perWord, minLetters = 12, 10, 3
	asked := 0
	for _, w := range in.words {
		if in.inSubject(w) == 0 || len(w.stem) < minLetters || isWeak(w.text) || asked == maxWords {
			continue
		}
		asked++
		for _, file := range in.table.Holding(ctx, rootOf(w.stem), perWord) {
			if in.keeps(file) {
				in.sheet.Enter(file)
			}
		}
	}
}

// rootOf drops the letter that a stem may end in and its words lack, as "queri" and "make" do.
func rootOf(stem string) string {
	if len(stem) > 3 {
		return strings.TrimRight(stem, "ie")
	}
	return stem
}

// weighPaths adds what the path of each file on the sheet says.
func (in *weighing) weighPaths() {
	s := newSpotter(in.question)
	// A test, a header or a page of the manual describes its subject, often in plainer words than the code has.
	described, sources := map[string]float64{}, map[string][]*ranking.File{}
	subjects := make([]string, len(in.sheet.Files))
	for i, file := range in.sheet.Files {
		subjects[i] = in.weighName(file, s)
		r := in.describe(file.Path).Role
		if r == role.Source {
			sources[subjects[i]] = append(sources[subjects[i]], file)
		} else if r <= role.Test {
			described[subjects[i]] = max(described[subjects[i]], in.holding[file.Path])
		}
	}
	// The more a text says, the less it needs the help of descriptions and of sizes.
	brevity := 1 / max(in.scale, 1)
	for i, file := range in.sheet.Files {
		known := in.describe(file.Path)
		r, held := known.Role, math.Sqrt(in.holding[file.Path])
		file.Add(ranking.Words, held*worthOfWords(file.Path, r), "")
		file.Add(ranking.Size, brevity*brevity*file.Strength(ranking.Words)*substance(known), "")
		namesakes := sources[subjects[i]]
		if r == role.Source && in.asksFor == nil {
			file.Add(ranking.Described, brevity*described[subjects[i]]/float64(len(namesakes)), "")
		}
		if slices.Contains(in.asksFor, r) {
			reason := ""
			if r == role.Test && len(namesakes) == 1 {
				reason = "tests " + path.Base(namesakes[0].Path)
			}
			file.Add(ranking.Words, held, "")
			file.Add(ranking.Asked, held, reason)
		}
	}
}

// substance grows from 0 to 1 with a file's size. BM25 favours short files, but a short file is more often an interface or a constant than the answer.
func substance(f *indexer.File) float64 {
	const least, full = 256, 128 << 10
	return min(math.Log(float64(max(f.Stamp.Size, least))/least)/math.Log(full/least), 1)
}

// worthOfWords is how much it counts that a file holds a question's words, unless the question asks for its kind.
// It falls far more steeply than [role.Role.Weight], which is for exact matches, since tests and prose repeat the words of the code.
func worthOfWords(file string, r role.Role) float64 {
	if r == role.Source && filetype.Of(file).Kind != filetype.Code {
		return 0.7 // settings, and the like
	}
	return [...]float64{role.Source: 1, role.Header: 0.6, role.Prose: 0.1, role.Data: 0.3, role.Example: 0.3, role.Test: 0.02, role.Vendored: 0.3, role.Generated: 0.01}[r]
}

// weighName records how far the question spells out a file's name and its folders. It returns what the file is named after.
func (in *weighing) weighName(file *ranking.File, s *spotter) string {
	subject := filetype.Subject(filetype.Title(file.Path))
	words := lowerWords(subject)
	var named uint64
	spelled := 0.0
	s.each([]byte(subject), func(_, _ int, concepts uint64) { spelled, named = spelled+1, named|concepts })
	file.Add(ranking.Name, math.Pow(spelled/float64(max(len(words), 1)), 2)*math.Sqrt(in.coverage(named)), "named in the prompt")
	file.Add(ranking.Folder, in.scale*in.coverage(s.concepts(path.Dir(file.Path))&^named), "its folder is named in the prompt")
	subject = strings.Join(words, "")
	for i, w := range in.words {
		if named>>i&1 == 0 && (len(w.stem) >= 4 && strings.Contains(subject, w.stem) || len(subject) >= 3 && strings.HasPrefix(w.text, subject)) {
			file.Add(ranking.PartOfName, in.scale*in.shares[i], "")
		}
	}
	return subject
}
