package overview

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/index"
	"github.com/mentionls/mentionls/internal/cores"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

const (
	// maxNamesakes is the number of definitions from which a name says nothing of any one of them.
	maxNamesakes = 20
	// These are the weights of a use in a file that the prompt mentions, and of one in the defining file itself.
	byMentioned, byItself = 16, 0.25
)

// word is a name that is defined, or that leads to a definition: that of its file, its folder or its type.
type word struct {
	definitions []definition
	// isCompound says that it is no word of prose, as parseURL and max_size are not.
	isCompound bool
}

type definition struct {
	file, symbol int
	// leads holds the numbers of the words by which a user of the definition would show that it means this one.
	leads [3]int32
}

// vocabulary numbers the words of some files.
type vocabulary struct {
	numbers map[string]int32
	words   []word
	// mayHold is indexed by a quick hash, and rules out most identifiers before the map is asked.
	mayHold [1 << 18]bool
}

func quickHash[T string | []byte](name T) uint32 {
	n := len(name)
	return (uint32(name[0]) | uint32(name[n/2])<<8 | uint32(name[n-1])<<16 ^ uint32(name[n*3/4])<<4 | uint32(n)<<24) * 2654435761 >> 14
}

// number returns a word's number, which is 0 for "".
func (v *vocabulary) number(name string) int32 {
	number, known := v.numbers[name]
	if !known && name != "" {
		number = int32(len(v.words))
		v.numbers[name], v.mayHold[quickHash(name)] = number, true
		v.words = append(v.words, word{isCompound: strings.Contains(strings.Trim(name, "_"), "_") || name[1:] != strings.ToLower(name[1:])})
	}
	return number
}

// lastWord returns the end of a file's or a folder's name that an import would show as one word.
func lastWord(name string) string { return name[strings.LastIndexAny(name, "-. ")+1:] }

func vocabularyOf(files []*File) *vocabulary {
	v := &vocabulary{numbers: map[string]int32{}, words: make([]word, 1)}
	for i, file := range files {
		file.Uses, file.folder = make([]float64, len(file.Symbols)), path.Dir(file.Path)
		title, folder := v.number(lastWord(filetype.Title(file.Path))), v.number(lastWord(path.Base(file.folder)))
		for j, symbol := range file.Symbols {
			if symbol.Kind == "heading" || symbol.Kind == "export" {
				continue
			}
			d := definition{i, j, [...]int32{title, folder, v.number(symbol.Container)}}
			// Naming the package says little of a method, whose type may be any.
			if symbol.Container != "" {
				d.leads[1] = 0
			}
			number := v.number(symbol.Name)
			v.words[number].definitions = append(v.words[number].definitions, d)
		}
	}
	return v
}

// reader finds the words of one file after another. It is for one goroutine.
type reader struct {
	*vocabulary
	// seenIn holds for each word the turn of the last file that had it, and inCode how often that file had it as code.
	seenIn, inCode []int32
	turn           int32
	seen           []int32
	scratch        []byte
}

var isNameByte = func() (is [256]bool) {
	for c := range is {
		is[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
	}
	return is
}()

// read notes the words of a text. A word of prose counts as code only in a call or after a dot.
func (r *reader) read(text []byte) {
	r.turn, r.seen = r.turn+1, r.seen[:0]
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isNameByte[text[at]] {
			at++
		}
		if at == start || !r.mayHold[quickHash(text[start:at])] {
			continue
		}
		number := r.numbers[string(text[start:at])]
		if number == 0 {
			continue
		}
		if r.seenIn[number] != r.turn {
			r.seenIn[number], r.inCode[number], r.seen = r.turn, 0, append(r.seen, number)
		}
		if r.words[number].isCompound || text[start] < 'a' || at < len(text) && text[at] == '(' || start > 0 && text[start-1] == '.' {
			r.inCode[number]++
		}
	}
}

// credit is a part of a file's use of a name, for one of the name's definitions.
type credit struct {
	definition
	share float64
}

// credits shares out the names of the file that was read last among the definitions that it may mean. own is its place among the files, or -1.
func (r *reader) credits(files []*File, user string, own int) (credits []credit) {
	folder := path.Dir(user)
	var likely []definition
	for _, number := range r.seen {
		w := r.words[number]
		if r.inCode[number] == 0 || len(w.definitions) > maxNamesakes {
			continue
		}
		if at := slices.IndexFunc(w.definitions, func(d definition) bool { return d.file == own }); at >= 0 {
			if r.inCode[number] > 1 {
				credits = append(credits, credit{w.definitions[at], byItself})
			}
			continue
		}
		likely = likely[:0]
		for _, d := range w.definitions {
			isNeighbour := files[d.file].folder == folder && d.leads[2] == 0
			if isNeighbour || slices.ContainsFunc(d.leads[:], func(lead int32) bool { return lead != 0 && r.seenIn[lead] == r.turn }) {
				likely = append(likely, d)
			}
		}
		if len(likely) == 0 && w.isCompound {
			likely = append(likely, w.definitions...)
		}
		for _, d := range likely {
			credits = append(credits, credit{d, 1 / float64(len(likely))})
		}
	}
	return credits
}

// countUses fills in the Uses of some files, from their own text and that of others.
func countUses(ctx context.Context, root *view.Root, files []*File, others, mentioned []string) error {
	v := vocabularyOf(files)
	readers, credits := make([]reader, cores.Count()), make([][]credit, len(files)+len(others))
	for i := range readers {
		readers[i] = reader{vocabulary: v, seenIn: make([]int32, len(v.words)), inCode: make([]int32, len(v.words))}
	}
	pathOf := func(i int) string {
		if i < len(files) {
			return files[i].Path
		}
		return others[i-len(files)]
	}
	err := cores.Each(ctx, len(readers), len(credits), func(worker, i int) error {
		r := &readers[worker]
		switch {
		case i >= len(files):
			r.read(textOf(root, pathOf(i), &r.scratch))
			credits[i] = r.credits(files, pathOf(i), -1)
		case index.IsCode(pathOf(i)):
			r.read(files[i].Text)
			credits[i] = r.credits(files, pathOf(i), i)
		}
		return nil
	})
	for i, given := range credits {
		weight := index.Weight(pathOf(i))
		if slices.Contains(mentioned, pathOf(i)) {
			weight = byMentioned
		}
		for _, c := range given {
			files[c.file].Uses[c.symbol] += weight * c.share
		}
	}
	return err
}
