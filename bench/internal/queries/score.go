package queries

// Depth is how many of a picker's results are looked at. An answer below them counts as none.
const Depth = 20

// Score sums up where a picker put the answers.
type Score struct {
	Asked, First, FirstFive int
	reciprocals             float64
}

// Add counts one query, given its [Query.Rank].
func (s *Score) Add(rank int) {
	s.Asked++
	if rank == 0 || rank > Depth {
		return
	}
	s.reciprocals += 1 / float64(rank)
	if rank == 1 {
		s.First++
	}
	if rank <= 5 {
		s.FirstFive++
	}
}

// MRR is the mean reciprocal rank.
func (s Score) MRR() float64 { return s.reciprocals / float64(s.Asked) }
