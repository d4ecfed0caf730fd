package capabilities

// Provenance keeps the files that any listed agent, and any listed member,
// wrote. A nil list passes everything, and an empty one nothing.
type Provenance struct {
	Agents  []string `json:"agents,omitzero"`
	Members []string `json:"members,omitzero"`
}

// CompleteParams are the parameters of mention/complete.
type CompleteParams struct {
	Common
	Filter
	Paging
	// Query is what follows the @, without quotes.
	Query          string      `json:"query"`
	Sources        []string    `json:"sources,omitempty"`
	Provenance     *Provenance `json:"provenance,omitempty"`
	IncludeIgnored bool        `json:"includeIgnored,omitempty"`
	// From is the path of the document being written.
	From string `json:"from,omitempty"`
	// Context is the prompt as written so far, without the mention being typed.
	// It orders the matches. Of more than 16 KiB, only the first lines and the end count.
	Context string `json:"context,omitempty"`
	// Session takes the place of an empty Context with what mention/draft last stored under that name.
	Session string `json:"session,omitempty"`
	// Conversation is what the user and the agent have said before this prompt. It orders the matches too, though less than Context.
	// Only its last 16 KiB count.
	Conversation string `json:"conversation,omitempty"`
	// Open lists the paths of the documents that the user has open, the latest used first. Only the first 50 count.
	Open []string `json:"open,omitempty"`
	// Within is the path of a folder. Only what is below it is listed.
	Within string `json:"within,omitempty"`
	// Explain fills each item's Explanation.
	Explain bool `json:"explain,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p CompleteParams) Validate() error {
	err := first(p.Common.Validate(), p.validate(), positive("limit", p.Limit), short("query", p.Query))
	if err != nil || p.Provenance == nil {
		return err
	}
	return first(
		atMost("provenance.agents", len(p.Provenance.Agents), maxProvenanceIDs, "ids"),
		atMost("provenance.members", len(p.Provenance.Members), maxProvenanceIDs, "ids"),
	)
}

// SourceError names a source that did not answer.
type SourceError struct {
	Source  string `json:"source"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// CompleteResult is a page of matches, best first.
type CompleteResult struct {
	Items     []Item        `json:"items"`
	Cursor    string        `json:"cursor,omitempty"`
	Freshness Freshness     `json:"freshness"`
	Errors    []SourceError `json:"errors,omitempty"`
	// Shared says that the answer came from the root despite a scope.
	Shared bool `json:"shared,omitempty"`
}

// DraftParams are the parameters of mention/draft.
type DraftParams struct {
	Common
	// Session is a name that no other client can guess.
	Session string `json:"session"`
	// Text is the prompt as written so far, without the mention being typed.
	Text string `json:"text"`
}

// Validate reports the first parameter that is out of its range.
func (p DraftParams) Validate() error {
	if p.Session == "" {
		return Errorf(InvalidParams, "session must not be empty")
	}
	return first(p.Common.Validate(), short("session", p.Session))
}

// DraftResult says that the draft is in the server's memory.
type DraftResult struct{}
