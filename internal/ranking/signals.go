// Package ranking is the one table of signals by which a text's files are ranked, for a bare @ and for search alike.
//
// A signal gives some files a strength, which is about 1 for strong evidence. A file's score is the weighted
// sum, in log odds: one more point makes it e times as likely. The index finds what the text says of a file,
// and package relevance adds what only the picker knows.
//
// A new signal is a row here, and a call of [Sheet.Add]. bench/fit finds its weight, and says what it earns.
package ranking

// Origin is what a signal follows from.
type Origin uint8

// The origins, in the order in which their weights are fitted. Each is fitted with those before it held still.
const (
	// Text is what a prompt or a query says.
	Text Origin = iota
	// Model is what an installed model makes of that.
	Model
	// Mentions is the paths that a prompt mentions already.
	Mentions
	// Past is what the user and git did before. It never displaces a file that the rest clearly points to.
	Past
)

// Signal is one kind of evidence.
type Signal struct {
	Name   string
	Origin Origin
	// Fitted says that bench/fit finds the weight, which is Least or more. Any other weight is set by judgement.
	Fitted bool
	Least  float64
	Weight float64
	// WithoutPrompt is the weight when there is no text.
	WithoutPrompt float64
	// place is the signal's index in All.
	place int
}

// All lists the signals. Of the reasons for a file that count, the earliest is given.
var All []*Signal

func set(name string, origin Origin, weight, withoutPrompt float64) *Signal {
	s := &Signal{Name: name, Origin: origin, Weight: weight, WithoutPrompt: withoutPrompt, place: len(All)}
	All = append(All, s)
	return s
}

func fit(name string, origin Origin, least float64) *Signal {
	s := set(name, origin, fitted[name], 0)
	s.Fitted, s.Least = true, least
	return s
}

// The signals. docs/search.md says what each measures.
var (
	// The fit sees few traces, and mostly names that the words give away too. Each has to lead where it stands alone.
	Trace   = fit("trace", Text, 4)
	Defines = fit("defines", Text, 2)

	// A mentioned file's test has to come before a file that was merely used.
	Namesake = fit("namesake", Mentions, 3.5)

	Written    = fit("written path", Text, 0)
	Asked      = fit("asked for", Text, 0)
	Name       = fit("name", Text, 0)
	PartOfName = fit("part of the name", Text, 0)
	Symbol     = fit("one symbol", Text, 0)
	Subject    = fit("subject", Text, 0)
	Words      = fit("words", Text, 0)
	Folder     = fit("folder", Text, 0)
	Cursor     = fit("cursor", Text, 0)
	Pairs      = fit("pairs", Text, 0)
	Phrase     = fit("phrase", Text, 0)
	Described  = fit("described", Text, 0)
	Size       = fit("size", Text, 0)
	Meaning    = fit("meaning", Model, 0)

	// Only a search has these, since a query may be a name or a piece of the text that is sought.
	IsDefined = set("the query is defined", Text, 30, 0)
	IsHeld    = set("the query as it stands", Text, 9, 0)
	IsPath    = set("the query is a path", Text, 9, 0)

	InFolder        = set("in a mentioned folder", Mentions, 3, 0)
	ChangedTogether = fit("changed together", Past, 0)
	Conversation    = set("conversation", Past, 4, 0)
	SimilarCommits  = fit("similar commits", Past, 0)

	// Clear is what [Sheet.Rank] gives a file that the text clearly points to, so that the past cannot displace it.
	Clear = set("clearly meant", Past, 1, 0)

	// Without a prompt, each of the first three outranks all that follow it.
	Used            = set("mentioned lately", Past, 2, 1e12)
	Changed         = set("changed", Past, 2.5, 1e4)
	Open            = set("open", Past, 1.5, 1e2)
	OnBranch        = set("on this branch", Past, 1, 10)
	FrequentCommits = set("frequent commits", Past, 0.5, 3)
	RecentCommits   = set("recent commits", Past, 0.8, 1)
)

// favoursSource reports whether a signal is mostly a guess that source is wanted, and not a test or a page.
func (s *Signal) favoursSource() bool {
	return s == Words || s == Size || s == Described || s == Symbol
}
