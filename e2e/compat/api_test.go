// Package compat guards the two promises to the users of a release: their programs
// keep working, and what they stored still opens. testdata holds what the last
// release offered, and testdata/README.md says how each file was made.
package compat

import (
	"bytes"
	"flag"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/mentionls/mentionls"

var release = flag.String("release", "", "record the exported Go names of the checkout in this `folder` as the released ones")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// publicPackages loads the packages of a checkout that another module can import.
func publicPackages(t *testing.T, checkout string) []*types.Package {
	t.Helper()
	config := &packages.Config{Dir: checkout, Mode: packages.NeedName | packages.NeedTypes}
	loaded, err := packages.Load(config, "./capabilities/...", "./index/...", "./providers/...", "./server/...")
	must(t, err)
	var public []*types.Package
	for _, p := range loaded {
		if p.Name == "" || p.Name == "main" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		if len(p.Errors) > 0 {
			t.Fatalf("%s does not compile: %v", p.PkgPath, p.Errors)
		}
		public = append(public, p.Types)
	}
	return public
}

// recordRelease writes one file for each public package, with dots for the slashes of its path.
func recordRelease(t *testing.T, checkout string) {
	t.Helper()
	for _, p := range publicPackages(t, checkout) {
		var data bytes.Buffer
		// The empty file set keeps the checkout's own path out of the data.
		must(t, gcexportdata.Write(&data, token.NewFileSet(), p))
		name := strings.ReplaceAll(strings.TrimPrefix(p.Path(), module+"/"), "/", ".")
		must(t, os.WriteFile(filepath.Join("testdata", "api", name), data.Bytes(), 0o644))
	}
}

func releasedPackages(t *testing.T) []*types.Package {
	t.Helper()
	files, err := os.ReadDir("testdata/api")
	must(t, err)
	var released []*types.Package
	imports := map[string]*types.Package{}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join("testdata", "api", file.Name()))
		must(t, err)
		p, err := gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), imports, module+"/"+strings.ReplaceAll(file.Name(), ".", "/"))
		must(t, err)
		released = append(released, p)
	}
	return released
}

func incompatibleChanges(released, current []*types.Package) []string {
	var changes []string
	report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: released}, &apidiff.Module{Path: module, Packages: current})
	for _, change := range report.Changes {
		if !change.Compatible {
			changes = append(changes, change.Message)
		}
	}
	return changes
}

func TestExportedGoNamesAreKept(t *testing.T) {
	if *release != "" {
		recordRelease(t, *release)
	}
	released := releasedPackages(t)
	current := publicPackages(t, "../..")
	for _, change := range incompatibleChanges(released, current) {
		t.Error(change)
	}
}

// A release that exported one more name stands for today's code with a name removed.
func TestARemovedGoNameIsCaught(t *testing.T) {
	released := releasedPackages(t)
	server := released[slices.IndexFunc(released, func(p *types.Package) bool { return p.Path() == module+"/server" })]
	server.Scope().Insert(types.NewVar(token.NoPos, server, "Gone", types.Typ[types.Int]))
	changes := incompatibleChanges(released, releasedPackages(t))
	if len(changes) != 1 || !strings.Contains(changes[0], "Gone: removed") {
		t.Errorf("the changes are %q, want only the removal of server.Gone", changes)
	}
}
