package fulltext

import (
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// lists reads many terms' postings straight from the segments. Bleve's own reader opens each segment's
// dictionary anew for each term, and takes twice as long over each posting. It is for one goroutine.
type lists struct {
	reader       *Reader
	dictionaries map[Field][]segment.TermDictionary
	// list and iterator are reused.
	list     segment.PostingsList
	iterator segment.PostingsIterator
}

func (r *Reader) lists() *lists {
	return &lists{reader: r, dictionaries: map[Field][]segment.TermDictionary{}}
}

// eachList visits a term's list in each segment that has one, with the number of the segment's first document.
func (l *lists) eachList(field Field, term string, visit func(first uint32) error) (err error) {
	first, spelled := uint32(0), []byte(term)
	for i, s := range l.reader.snapshot.Segments() {
		if i == len(l.dictionaries[field]) {
			dictionary, err := s.Segment().Dictionary(string(field))
			if err != nil {
				return err
			}
			l.dictionaries[field] = append(l.dictionaries[field], dictionary)
		}
		l.list, err = l.dictionaries[field][i].PostingsList(spelled, s.Deleted(), l.list)
		if err == nil && l.list.Count() > 0 {
			err = visit(first)
		}
		if err != nil {
			return err
		}
		first += uint32(s.FullSize())
	}
	return nil
}

// holders counts the documents that have a term in their text.
func (l *lists) holders(term string) (count int, err error) {
	err = l.eachList(Body, term, func(uint32) error {
		count += int(l.list.Count())
		return nil
	})
	return count, err
}

// addFrequencies adds to each document how often a field of it has a term, corrected for the field's length.
func (l *lists) addFrequencies(field Field, term string, frequencies *accumulator) error {
	w := field.weighting()
	return l.eachList(field, term, func(first uint32) error {
		l.iterator = l.list.Iterator(true, true, false, l.iterator)
		for {
			posting, err := l.iterator.Next()
			if posting == nil || err != nil {
				return err
			}
			// This is the length as it is stored. Norm would take its root.
			length := posting.(interface{ NormUint64() uint64 }).NormUint64()
			*frequencies.at(first + uint32(posting.Number())) += w.frequency(float32(posting.Frequency()), float32(length))
		}
	})
}
