package fulltext

import (
	"encoding/binary"
	"strings"

	index "github.com/blevesearch/bleve_index_api"

	"github.com/mentionls/mentionls/index/internal/outline"
)

// Field is a searchable part of a document.
type Field string

// The fields of a document of words, and of one of symbols.
const (
	Body        Field = "body"
	folderNames Field = "folders"
	fileName    Field = "file"
	// opening is the start of the text, where a file tends to say what it is for.
	opening Field = "opening"

	// NameWords holds the words of symbols' names and of headings.
	NameWords Field = "words"
	// names holds whole names in lower case, with a frequency that says how they occur.
	names Field = "names"
	// symbols holds the outline, which is stored and not searched.
	symbols Field = "outline"
)

// The frequencies of a name: as a definition, or as a prototype or a heading only.
// The usual case is 1 because Bleve stores that in next to no space.
const (
	defined   = 1
	mentioned = 2
)

// omitted is the one name in the document of a file that is left out.
const omitted = "\x00"

const (
	openingBytes = 1536
	maxNameBytes = 128
)

// File is one state of a file.
type File struct {
	Path string
	// Sum is the checksum of its text.
	Sum uint32
}

func (f File) id() string { return string(binary.BigEndian.AppendUint32([]byte(f.Path), f.Sum)) }

func fileOf(id string) (File, error) {
	end := len(id) - 4
	if end <= 0 {
		return File{}, ErrDamaged
	}
	return File{id[:end], binary.BigEndian.Uint32([]byte(id[end:]))}, nil
}

// Document is a file, analyzed and ready to commit.
type Document struct {
	file  File
	bleve document
}

func newDocument(file File, fields ...*field) *Document {
	id := &field{name: "_id", options: index.IndexField | index.StoreField, value: []byte(file.id())}
	id.set(file.id(), 1)
	return &Document{file, document{id: file.id(), fields: append(fields, id)}}
}

// Words returns the document of a file's words.
func (a *Analyzer) Words(file File, text []byte) *Document {
	name := strings.LastIndexByte(file.Path, '/') + 1
	return newDocument(file,
		a.field(Body, text),
		a.field(opening, text[:min(len(text), openingBytes)]),
		a.field(folderNames, []byte(file.Path[:name])),
		a.field(fileName, []byte(file.Path[name:])))
}

// Symbols returns the document of a file's symbols.
func (a *Analyzer) Symbols(file File, all []outline.Symbol) *Document {
	whole := &field{name: names, options: index.IndexField}
	var words []byte
	for _, s := range all {
		words = append(append(words, s.Name...), ' ')
		name, how := strings.ToLower(s.Name), defined
		if s.Declaration || s.Kind == outline.KindHeading {
			how = mentioned
		}
		// A name may be written with its scope, as in Ruby's class A::B.
		for _, name := range [...]string{name, name[strings.LastIndexAny(name, ".:")+1:]} {
			name = nameTerm(name)
			if name != "" && (how == defined || whole.terms[name] == nil) {
				whole.set(name, how)
			}
		}
	}
	return newDocument(file, whole, a.field(NameWords, words), &field{name: symbols, options: index.StoreField, value: encodeOutline(all)})
}

// Omitted returns the document of a file that is left out on purpose, so that it is not read again.
func Omitted(file File) *Document {
	whole := &field{name: names, options: index.IndexField}
	whole.set(omitted, mentioned)
	return newDocument(file, whole)
}

func nameTerm(name string) string { return name[:min(len(name), maxNameBytes)] }

// document and field are the least that scorch needs. Bleve's own would
// allocate a token for each word of each file.
type document struct {
	id     string
	fields []*field
}

func (d *document) ID() string                                 { return d.id }
func (d *document) Size() int                                  { return 0 }
func (d *document) VisitComposite(index.CompositeFieldVisitor) {}
func (d *document) HasComposite() bool                         { return false }
func (d *document) NumPlainTextBytes() uint64                  { return 0 }
func (d *document) AddIDField()                                {}
func (d *document) StoredFieldsBytes() uint64                  { return 0 }
func (d *document) Indexed() bool                              { return true }

func (d *document) VisitFields(visit index.FieldVisitor) {
	for _, f := range d.fields {
		visit(f)
	}
}

type field struct {
	name    Field
	options index.FieldIndexingOptions
	value   []byte
	terms   index.TokenFrequencies
	length  int
}

func (f *field) set(term string, frequency int) {
	if f.terms == nil {
		f.terms = index.TokenFrequencies{}
	}
	f.terms[term] = new(index.TokenFreq)
	f.terms[term].SetFrequency(frequency)
	f.length++
}

func (f *field) Name() string                                     { return string(f.name) }
func (f *field) Value() []byte                                    { return f.value }
func (f *field) ArrayPositions() []uint64                         { return nil }
func (f *field) EncodedFieldType() byte                           { return 't' }
func (f *field) Analyze()                                         {}
func (f *field) Options() index.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedLength() int                              { return f.length }
func (f *field) AnalyzedTokenFrequencies() index.TokenFrequencies { return f.terms }
func (f *field) NumPlainTextBytes() uint64                        { return 0 }
