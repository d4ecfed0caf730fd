package queries

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// habit is a way of asking with all its random choices made, so that it can be applied to any file.
type habit struct {
	// write returns what is typed for a file, or "" if the habit does not suit it.
	write func(file) string
	// unusable, if set, reports whether nobody could expect that to find the target among files.
	unusable func(target file, files []file) bool
}

// alike returns a test for the files that would be asked for just as the target is.
func alike(write func(file) string, target file) func(file) bool {
	text := write(target)
	return func(f file) bool { return write(f) == text }
}

type way struct {
	name string
	draw func(*rand.Rand) habit
}

func ways() []way {
	return []way{
		{"the name", wholeName},
		{"its start", startOfName},
		{"the stem without separators", joinedStem},
		{"an abbreviation", abbreviation},
		{"words in any order", someWords},
		{"dir/name", folderAndName("/")},
		{"dir name", folderAndName(" ")},
		{"dirname", folderAndName("")},
		{"a slip", slip},
	}
}

// wholeName is typed with its capitals one time in three.
func wholeName(r *rand.Rand) habit {
	if r.IntN(3) == 0 {
		return habit{write: func(f file) string { return f.name }}
	}
	return habit{write: func(f file) string { return f.stem + f.ext }}
}

// head returns that share of text, but at least three letters, and no separator at its end.
func head(text string, share float64) string {
	letters := []rune(text)
	count := min(max(int(share*float64(len(letters))+0.5), 3), len(letters))
	return strings.TrimRight(string(letters[:count]), "_-. ")
}

func startOfName(r *rand.Rand) habit {
	share := 0.4 + 0.45*r.Float64()
	write := func(f file) string {
		if start := head(f.stem, share); start != f.stem {
			return start
		}
		return ""
	}
	return habit{write, func(target file, files []file) bool {
		start := write(target)
		return unfinished(files, start, func(f *file) bool { return strings.HasPrefix(f.stem, start) }, alike(write, target))
	}}
}

func joinedStem(*rand.Rand) habit {
	return habit{write: func(f file) string {
		if len(f.words) < 2 {
			return ""
		}
		return strings.Join(f.words, "")
	}}
}

// abbreviation takes the initials, or the first few letters of each word, or drops the vowels.
func abbreviation(r *rand.Rand) habit {
	minWords, shorten := 1, dropVowels
	if letters := []int{0, 1, 2, 3, 3, 4}[r.IntN(6)]; letters > 0 {
		minWords, shorten = 2, func(word string) string { return string([]rune(word)[:min(letters, len([]rune(word)))]) }
	}
	return habit{write: func(f file) string {
		var short string
		for _, word := range f.words {
			short += shorten(word)
		}
		if len(f.words) < minWords || len(short) < 3 || len(short) > len(strings.Join(f.words, ""))-2 {
			return ""
		}
		return short
	}}
}

func dropVowels(word string) string {
	letters := []rune(word)
	return string(letters[0]) + string(slices.DeleteFunc(letters[1:], func(r rune) bool { return strings.ContainsRune("aeiou", r) }))
}

// someWords takes two or three of the name's words, and shuffles them.
func someWords(r *rand.Rand) habit {
	count, seed := 2+r.IntN(2), r.Uint64()
	choose := func(f file) []string {
		words := slices.DeleteFunc(slices.Clone(f.words), func(word string) bool { return len(word) < 2 })
		if len(words) < 2 {
			return nil
		}
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return words[:min(count, len(words))]
	}
	write := func(f file) string { return strings.Join(choose(f), " ") }
	return habit{write, func(target file, files []file) bool {
		words := choose(target)
		return unfinished(files, write(target), func(f *file) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(f.words, word) })
		}, alike(write, target))
	}}
}

// folderAndName takes all or the start of a folder, most often the nearest, and then all, the start or one word of the stem.
func folderAndName(between string) func(*rand.Rand) habit {
	return func(r *rand.Rand) habit {
		up, folderShare := []int{1, 1, 1, 1, 2, 2, 3}[r.IntN(7)], min(0.4+1.2*r.Float64(), 1)
		nameShare, lastWord := min(0.4+1.2*r.Float64(), 1), r.IntN(5) == 0
		parts := func(f file) (folder, name string) {
			if len(f.folders) < up || len(f.words) == 0 {
				return "", ""
			}
			name = head(f.stem, nameShare)
			if lastWord {
				name = f.words[len(f.words)-1]
			}
			return head(f.folders[len(f.folders)-up], folderShare), name
		}
		write := func(f file) string {
			if folder, name := parts(f); len(folder) > 1 && len(name) > 1 {
				return folder + between + name
			}
			return ""
		}
		return habit{write, func(target file, files []file) bool {
			folder, name := parts(target)
			return unfinished(files, write(target), func(f *file) bool {
				return (strings.HasPrefix(f.stem, name) || lastWord && slices.Contains(f.words, name)) &&
					slices.ContainsFunc(f.folders, func(each string) bool { return strings.HasPrefix(each, folder) })
			}, alike(write, target))
		}}
	}
}

// slip mistypes one letter of the name, of the stem, or of most of a long stem. The first letter is typed with care.
func slip(r *rand.Rand) habit {
	const shortest, long = 5, 12
	form, kind, where := r.IntN(5), r.IntN(4), r.Float64()
	write := func(f file) string {
		meant, ext := f.stem, ""
		if form < 2 {
			ext = f.ext
		} else if form == 2 && len(meant) >= long {
			meant = head(meant, 0.8)
		}
		if len(meant) < shortest {
			return ""
		}
		if typed := mistype(meant, 1+int(where*float64(len(meant)-1)), kind); typed != meant {
			return typed + ext
		}
		return ""
	}
	return habit{write, func(target file, files []file) bool {
		// What spells the start of a name is no slip to anyone who sees the tree.
		typed := strings.TrimSuffix(write(target), target.ext)
		return slices.ContainsFunc(files, func(f file) bool { return strings.HasPrefix(f.stem, typed) })
	}}
}

// mistype swaps, misses, drops or doubles the letter at that place. It leaves anything but a letter alone.
func mistype(text string, at, kind int) string {
	const keys, neighbours = "qwertyuiopasdfghjklzxcvbnm", "wertyuioposdfghjklkxcvbnmn"
	key := strings.IndexByte(keys, text[at])
	switch {
	case key < 0:
	case kind == 0 && at+1 < len(text) && strings.IndexByte(keys, text[at+1]) >= 0:
		return text[:at] + text[at+1:at+2] + text[at:at+1] + text[at+2:]
	case kind == 1:
		return text[:at] + neighbours[key:key+1] + text[at+1:]
	case kind == 2:
		return text[:at] + text[at+1:]
	case kind == 3:
		return text[:at+1] + text[at:]
	}
	return text
}
