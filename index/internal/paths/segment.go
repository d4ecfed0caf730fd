package paths

import (
	"math"
	"math/bits"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
)

// segmentSize is about how many entries a segment holds: enough to make its
// columns long, and few enough to rebuild in well under a millisecond.
const segmentSize = 4096

// A segment keeps one bit for each entry in each column. ANDing a few columns
// rejects 64 names at a time, before any is looked at.
const (
	charColumns    = 48  // the name holds a character of this class
	firstColumns   = 32  // its first letter is of this class
	initialColumns = 32  // a word of it, or a separator, is
	pairColumns    = 112 // it holds two adjacent letters with this hash, separators aside
	// folderColumn has the folders, and the symlinks, which may lead to one.
	folderColumn = charColumns + firstColumns + initialColumns + pairColumns
	columnCount  = folderColumn + 1
)

var charClasses = func() (classes [256]uint8) {
	for i := range classes {
		switch c := byte(i); {
		case isLower(c):
			classes[c] = c - 'a'
		case isDigit(c):
			classes[c] = 26 + c - '0'
		case c == '.':
			classes[c] = 36
		default:
			classes[c] = 37 + c%(charColumns-37)
		}
	}
	return classes
}()

func charColumn(c byte) int { return int(charClasses[c]) }

func initialClass(c byte) int {
	if isLower(c) {
		return int(c - 'a')
	}
	return 26 + int(c)%(initialColumns-26)
}

func initialColumn(c byte) int { return charColumns + firstColumns + initialClass(c) }

// initials returns the classes of the bytes at which an abbreviation, or a whole word, may start.
func (n name) initials() (classes uint32) {
	if len(n.folded) > alignWindow {
		return math.MaxUint32
	}
	s := n.shape()
	for places := s.starts | s.separators; places != 0; places &= places - 1 {
		classes |= 1 << initialClass(n.folded[bits.TrailingZeros64(places)])
	}
	return classes
}

func firstColumn(c byte) int { return charColumns + charColumn(c)%firstColumns }

func pairColumn(a, b byte) int {
	hash := (uint32(a)<<8 | uint32(b)) * 0x9e3779b1 >> 16
	return charColumns + firstColumns + initialColumns + int(hash*pairColumns>>16)
}

func charMask(folded string) (mask uint64) {
	for i := range len(folded) {
		mask |= 1 << charColumn(folded[i])
	}
	return mask
}

type folder struct {
	prefix, folded string // the path and a slash; "" for the root
	mask           uint64 // the character classes of folded
	start, end     int    // its entries
	initials       uint32 // those of all the names in folded
	depth          uint8
	hidden         bool // it is at or below a dot name
	// The length and the first byte of its own folded name.
	ownSize, ownFirst uint8
}

func (f *folder) dir() string { return strings.TrimSuffix(f.prefix, "/") }

// ownName returns the last segment of the folder's folded path.
func (f *folder) ownName() string {
	_, own := Split(strings.TrimSuffix(f.folded, "/"))
	return own
}

// packedEntry is an [Entry] as a segment keeps it. It holds no pointer, so the garbage collector never looks inside a segment.
type packedEntry struct {
	spelledAt, foldedAt uint32 // where its name starts in each arena
	folder              uint16
	flags               Flags
	// The lengths of its stem and name without separators, which rule out an exact match or a typo unseen.
	stemLetters, nameLetters uint8
}

type segment struct {
	folders []folder
	// entries ends with a sentinel that marks the end of the arenas.
	entries                   []packedEntry
	spelledArena, foldedArena string
	columns                   []uint64
	words                     int // the length of one column
	files, directories        int
	// entryFiles lists the entries that also go by their folder's name.
	entryFiles []int32
}

func (s *segment) len() int { return len(s.entries) - 1 }

func (s *segment) spelled(i int) string {
	return s.spelledArena[s.entries[i].spelledAt:s.entries[i+1].spelledAt]
}

func (s *segment) name(i int) name {
	return name{s.spelled(i), s.foldedArena[s.entries[i].foldedAt:s.entries[i+1].foldedAt]}
}

func (s *segment) column(c int) []uint64 { return s.columns[c*s.words:][:s.words] }

func (s *segment) listing(at int) Listing {
	f := &s.folders[at]
	entries := make([]Entry, f.end-f.start)
	for i := range entries {
		entries[i] = Entry{s.spelled(f.start + i), s.entries[f.start+i].flags}
	}
	return Listing{f.dir(), entries}
}

func (s *segment) build(listings []Listing) {
	count, size := 0, 0
	for _, listing := range listings {
		count += len(listing.Entries)
		for _, e := range listing.Entries {
			size += len(e.Name)
		}
	}
	s.words = (count + 63) / 64
	s.columns = make([]uint64, columnCount*s.words)
	s.entries = make([]packedEntry, 0, count+1)
	s.folders = make([]folder, len(listings))
	var spelled, folded strings.Builder
	spelled.Grow(size)
	folded.Grow(size)
	var scratch []byte
	for at, listing := range listings {
		s.folders[at] = newFolder(listing, len(s.entries))
		for _, e := range listing.Entries {
			next := packedEntry{spelledAt: uint32(spelled.Len()), foldedAt: uint32(folded.Len()), folder: uint16(at), flags: e.Flags}
			scratch = appendFolded(scratch[:0], e.Name)
			spelled.WriteString(e.Name)
			folded.Write(scratch)
			next.stemLetters, next.nameLetters = s.mark(len(s.entries), name{e.Name, folded.String()[next.foldedAt:]}, e.Flags)
			if listing.Dir != "" && e.Flags&Directory == 0 && filetype.IsEntryFile(folded.String()[next.foldedAt:]) {
				s.entryFiles = append(s.entryFiles, int32(len(s.entries)))
			}
			s.entries = append(s.entries, next)
			s.tally(e.Flags)
		}
	}
	s.entries = append(s.entries, packedEntry{spelledAt: uint32(spelled.Len()), foldedAt: uint32(folded.Len())})
	s.spelledArena, s.foldedArena = spelled.String(), folded.String()
}

func newFolder(listing Listing, start int) folder {
	prefix := prefixOf(listing.Dir)
	folded := Fold(prefix)
	f := folder{
		prefix: prefix, folded: folded, mask: charMask(folded), start: start, end: start + len(listing.Entries),
		depth: clampByte(strings.Count(prefix, "/")), hidden: strings.HasPrefix(prefix, ".") || strings.Contains(prefix, "/."),
	}
	for prefix != "" {
		var own name
		own.spelled, prefix, _ = strings.Cut(prefix, "/")
		own.folded, folded, _ = strings.Cut(folded, "/")
		if own.folded != "" {
			f.ownFirst = own.folded[0]
		}
		f.initials, f.ownSize = f.initials|own.initials(), clampByte(len(own.folded))
	}
	return f
}

func (s *segment) tally(flags Flags) {
	switch flags & (Ignored | Directory) {
	case 0:
		s.files++
	case Directory:
		s.directories++
	}
}

// mark sets the columns of entry i, and counts its letters.
func (s *segment) mark(i int, n name, flags Flags) (stemLetters, nameLetters uint8) {
	cells, bit, words := s.columns[i/64:], uint64(1)<<(i%64), s.words
	if flags&(Directory|Symlink) != 0 {
		cells[folderColumn*words] |= bit
	}
	for classes := n.initials(); classes != 0; classes &= classes - 1 {
		cells[(initialColumn('a')+bits.TrailingZeros32(classes))*words] |= bit
	}
	letters, stem := 0, -1
	var previous byte
	for at, c := range []byte(n.folded) {
		cells[charColumn(c)*words] |= bit
		if isSeparator(c) {
			if c == '.' && at > 0 {
				stem = letters
			}
			continue
		}
		if letters == 0 {
			cells[firstColumn(c)*words] |= bit
		} else {
			cells[pairColumn(previous, c)*words] |= bit
		}
		previous, letters = c, letters+1
	}
	if stem < 0 {
		stem = letters
	}
	return clampByte(stem), clampByte(letters)
}

func clampByte(n int) uint8 { return uint8(min(n, math.MaxUint8)) }
