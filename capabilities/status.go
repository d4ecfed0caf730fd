package capabilities

// StatusParams are the parameters of mention/status.
type StatusParams struct {
	Common
	// Path asks why that file is or is not offered.
	Path string `json:"path,omitempty"`
}

// RootStatus is the health of one root.
type RootStatus struct {
	Root        string    `json:"root"`
	Files       int       `json:"files"`
	Directories int       `json:"directories"`
	Paths       Freshness `json:"paths"`
	Content     Freshness `json:"content"`
	// Watch is "events" or "poll".
	Watch      string `json:"watch"`
	IndexBytes int64  `json:"indexBytes"`
	// Encoding is the configured encoding of text that is neither UTF-8 nor UTF-16.
	Encoding string `json:"encoding,omitempty"`
	// Problems names each thing that was left out, and why.
	Problems []string `json:"problems"`
	// ConfigProblems are those of the problems that are faults in a config file, which are worth showing unasked.
	ConfigProblems []string `json:"configProblems,omitempty"`
}

// Verdict says why a path is or is not offered.
type Verdict struct {
	Path string `json:"path"`
	// Offered says that the path completes by name as an ordinary entry.
	Offered bool `json:"offered"`
	// Reasons name each rule that bears on the path, for people.
	Reasons []string `json:"reasons"`
}

// StatusResult is the health of a connection's roots.
type StatusResult struct {
	Version string `json:"version"`
	// PID is the process that holds the index.
	PID   int          `json:"pid"`
	Roots []RootStatus `json:"roots"`
	// Verdict answers StatusParams.Path.
	Verdict *Verdict `json:"verdict,omitempty"`
	Shared  bool     `json:"shared,omitempty"`
}

// DidChangeIndex is the method of the notification that carries an [IndexChange].
const DidChangeIndex = "mention/didChangeIndex"

// IndexChange says that a root's files or indexes changed.
type IndexChange struct {
	Root    string    `json:"root"`
	Paths   Freshness `json:"paths"`
	Content Freshness `json:"content"`
	// Generation differs from the last one when files came, went or were written.
	Generation uint64 `json:"generation,omitempty"`
}
