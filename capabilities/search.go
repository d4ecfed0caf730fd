package capabilities

import "unicode/utf8"

// Mode is a way to search.
type Mode string

// The ways to search.
const (
	ModeQ     Mode = "q"
	ModeFind  Mode = "find"
	ModeFiles Mode = "files"
	ModeDef   Mode = "def"
	ModeSym   Mode = "sym"
	ModeRefs  Mode = "refs"
	ModeAST   Mode = "ast"
)

// Modes lists every way to search, the default first.
func Modes() []Mode {
	return []Mode{ModeQ, ModeFind, ModeFiles, ModeDef, ModeSym, ModeRefs, ModeAST}
}

// SearchParams are the parameters of mention/search.
type SearchParams struct {
	Common
	Paging
	// Source is the id of the source to search. The default is the files.
	Source        string `json:"source,omitempty"`
	Query         string `json:"query"`
	Mode          Mode   `json:"mode,omitempty"`
	Literal       bool   `json:"literal,omitempty"`
	Word          bool   `json:"word,omitempty"`
	CaseSensitive bool   `json:"caseSensitive,omitempty"`
	// Include is comma-separated globs, as in VS Code's files-to-include.
	Include        string `json:"include,omitempty"`
	IncludeIgnored bool   `json:"includeIgnored,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p SearchParams) Validate() error {
	if utf8.RuneCountInString(p.Query) < 2 {
		return Errorf(InvalidParams, "query needs at least 2 characters")
	}
	if p.Mode != "" {
		if err := oneOf("mode", Modes(), p.Mode); err != nil {
			return err
		}
	}
	limit := maxQuery
	if (p.Mode == "" || p.Mode == ModeQ) && !p.Literal {
		limit = maxQuestion // It may be a whole report of a bug.
	}
	return first(p.Common.Validate(), positive("limit", p.Limit), atMost("query", utf8.RuneCountInString(p.Query), limit, "characters"), short("include", p.Include))
}

// Tag says why a line matched.
type Tag struct {
	Kind  string  `json:"kind"`
	Score float64 `json:"score,omitempty"`
}

// Hit is a matching line.
type Hit struct {
	Line  int    `json:"line"`
	Text  string `json:"text"`
	Spans []Span `json:"spans"`
	Tags  []Tag  `json:"tags"`
	// Context is the enclosing symbol or heading.
	Context string `json:"context,omitempty"`
}

// Group is a matching file.
type Group struct {
	Path string `json:"path"`
	// InsertText is the mention of the file.
	InsertText string  `json:"insertText,omitempty"`
	Score      float64 `json:"score"`
	Capped     bool    `json:"capped,omitempty"`
	Hits       []Hit   `json:"hits"`
}

// Related is a definition or a caller of a top hit.
type Related struct {
	// Kind is "def" or "call".
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
	Line int    `json:"line"`
}

// SearchResult is a page of matching files, best first.
type SearchResult struct {
	Mode Mode `json:"mode"`
	// Total counts matching lines, and Files matching files, over all pages.
	Total int `json:"total"`
	Files int `json:"files"`
	// Shown counts this page's lines.
	Shown     int       `json:"shown"`
	Truncated bool      `json:"truncated"`
	Freshness Freshness `json:"freshness"`
	// Partial says that the counts are floors.
	Partial bool      `json:"partial,omitempty"`
	Cursor  string    `json:"cursor,omitempty"`
	Note    string    `json:"note,omitempty"`
	Hint    string    `json:"hint,omitempty"`
	Related []Related `json:"related,omitempty"`
	// Candidates are the next best path:line beyond the page.
	Candidates []string `json:"candidates,omitempty"`
	// Features names the stages that did not run.
	Features []string `json:"features,omitempty"`
	Groups   []Group  `json:"groups"`
	Shared   bool     `json:"shared,omitempty"`
}
