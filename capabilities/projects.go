package capabilities

// maxInstalls limits the folders of one mention/install.
const maxInstalls = 50

// ClassifyParams are the parameters of mention/classify.
type ClassifyParams struct{ Common }

// Bucket is a heading under which an IDE can group the top of a workspace.
type Bucket string

// The buckets.
const (
	BucketRepositories Bucket = "repositories"
	BucketDocuments    Bucket = "documents"
	BucketMedia        Bucket = "media"
	BucketArchives     Bucket = "archives"
	BucketOther        Bucket = "other"
)

// Classification says what kind of thing an entry is.
type Classification struct {
	Path   string `json:"path"`
	Bucket Bucket `json:"bucket"`
	// Reason is "repository:MARKER", "magic:MIME", "ext:EXT", "text-content" or "unknown".
	Reason string `json:"reason"`
}

// ClassifyResult covers each project folder and loose file at the top of the root.
type ClassifyResult struct {
	Classifications []Classification `json:"classifications"`
}

// DependenciesParams are the parameters of mention/dependencies.
type DependenciesParams struct{ Common }

// ProjectState says whether a project's dependencies are installed.
type ProjectState string

// The states of a project.
const (
	ProjectReady      ProjectState = "ready"
	ProjectInstalling ProjectState = "installing"
	ProjectNeedsSetup ProjectState = "needs-setup"
	// ProjectUnsupported says that the project needs installing, and its manager is not on the PATH.
	ProjectUnsupported ProjectState = "unsupported"
	// ProjectStale says that the project was installed once, and declared packages are not on disk.
	ProjectStale ProjectState = "stale"
)

// Project is a folder with dependencies of one ecosystem.
type Project struct {
	Dir string `json:"dir"`
	// Ecosystem is "node" or "python".
	Ecosystem string `json:"ecosystem"`
	Manager   string `json:"manager"`
	// Command is what mention/install would run, for people.
	Command string `json:"command"`
	// Evidence is the name of the file that decided the manager.
	Evidence string       `json:"evidence"`
	State    ProjectState `json:"state"`
	// Missing counts the declared packages that a stale project lacks.
	Missing int `json:"missing,omitempty"`
	// Problem says why the last install failed, or why the manifest cannot be read.
	Problem string `json:"problem,omitempty"`
}

// DependenciesResult lists the projects by folder.
type DependenciesResult struct {
	Projects []Project `json:"projects"`
}

// InstallParams are the parameters of mention/install.
type InstallParams struct {
	Common
	Dirs []string `json:"dirs"`
}

// Validate reports the first parameter that is out of its range.
func (p InstallParams) Validate() error {
	return first(p.Common.Validate(), atMost("dirs", len(p.Dirs), maxInstalls, "entries"))
}

// InstallResult lists the folders in which an install was started.
type InstallResult struct {
	Queued []string `json:"queued"`
}
