// Package role tells from a file's path what the file is for, such as source,
// tests or documentation. Search uses that to put an implementation before the
// files that only test, describe or copy it.
package role

import (
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/filetype"
)

// Role is what a file is for.
type Role uint8

// The roles, in the order in which files are searched.
const (
	Source Role = iota
	Header
	Prose
	Data
	Example
	Test
	Vendored
	Generated
)

var weights = [...]float64{Source: 1, Header: 0.88, Prose: 0.65, Data: 0.55, Example: 0.55, Test: 0.5, Vendored: 0.55, Generated: 0.45}

// Weight says how much a file of this role is wanted, from 0 to 1, unless the query asks for the role.
func (r Role) Weight() float64 { return weights[r] }

// Rank orders the files of all roles for searching: by role, and then by depth. Lower comes first.
func (r Role) Rank(file string) uint8 {
	const depths = 16
	return uint8(r)*depths + uint8(min(strings.Count(file, "/"), depths-1))
}

// Of returns the role of a file. Where its name and its folders disagree, the
// later role wins, so tests/README.md is a test.
func Of(file string) Role {
	folders, name := path.Split(file)
	r := ofName(name)
	for folder := range strings.SplitSeq(folders, "/") {
		r = max(r, ofFolder(folder))
	}
	return r
}

func ofFolder(name string) Role {
	if hasSuffix(name, "Tests", ".Test", "-tests", "_tests") {
		return Test // as in Shop.UnitTests
	}
	switch strings.ToLower(name) {
	case "doc", "docs", "documentation":
		return Prose
	case "locale", "locales", "translations":
		return Data
	case "example", "examples", "_examples", "sample", "samples", "demo", "demos", "benchmark", "benchmarks", "benches":
		return Example
	case "test", "tests", "testing", "__tests__", "androidtest", "testdata", "spec", "specs", "e2e", "fixtures", "selftests", "mocks", "__mocks__":
		return Test
	case "vendor", "_vendor", "third_party", "thirdparty", "node_modules":
		return Vendored
	case "dist", "generated", "__generated__", "__snapshots__":
		return Generated
	}
	return Source
}

func ofName(name string) Role {
	stem, kind := strings.TrimSuffix(name, path.Ext(name)), filetype.Of(name)
	switch {
	case hasSuffix(stem, ".min", ".pb", "_pb2", "_pb2_grpc", ".gen", "_gen", ".generated", "_generated", ".bundle", "-lock"),
		strings.HasPrefix(stem, "zz_"):
		return Generated
	case hasSuffix(stem, "_test", "_tests", "-test", ".test", ".spec", "_spec", "Test", "Tests", "_unittest"),
		strings.HasPrefix(stem, "test_"), stem == "conftest", stem == "tests":
		return Test
	case kind.Purpose == filetype.Generated:
		return Generated
	case kind.Purpose == filetype.Header, kind.Language == "typescript" && strings.HasSuffix(stem, ".d"):
		return Header
	case kind.Purpose == filetype.Records:
		return Data
	case kind.Kind == filetype.Document, kind.Kind == filetype.Other && isCapitals(stem): // as CHANGES and NEWS are
		return Prose
	}
	return Source
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func isCapitals(text string) bool {
	return text == strings.ToUpper(text) && text != strings.ToLower(text)
}
