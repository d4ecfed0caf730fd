package capabilities

// Action is what happened to a file.
type Action string

// The actions. Used feeds ranking, and the others provenance.
const (
	Used    Action = "used"
	Created Action = "created"
	Edited  Action = "edited"
	Deleted Action = "deleted"
)

// RecordParams are the parameters of mention/record.
type RecordParams struct {
	Common
	Paths  []string `json:"paths"`
	Action Action   `json:"action"`
	Agent  string   `json:"agent,omitempty"`
	Member string   `json:"member,omitempty"`
}

// Validate reports the first parameter that is out of its range.
func (p RecordParams) Validate() error {
	return first(
		p.Common.Validate(),
		oneOf("action", []Action{Used, Created, Edited, Deleted}, p.Action),
		atMost("paths", len(p.Paths), maxBatch, "entries"),
		short("agent", p.Agent), short("member", p.Member),
	)
}

// RecordResult says that the record is on disk.
type RecordResult struct{}
