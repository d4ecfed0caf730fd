package query

import (
	"path"
	"strings"
)

// role is what a file is for, as far as its path tells.
type role uint8

// The roles, in the order in which files are searched.
const (
	source role = iota
	header
	prose
	data
	example
	test
	vendored
	generated
)

// weight is how much a file of this role is wanted, unless the query asks for the role.
func (r role) weight() float64 {
	return [...]float64{source: 1, header: 0.85, prose: 0.8, data: 0.65, example: 0.7, test: 0.6, vendored: 0.65, generated: 0.5}[r]
}

// rankOf orders files by role, then by depth.
func rankOf(file string, r role) uint8 {
	const depths = 16
	return uint8(r)*depths + uint8(min(strings.Count(file, "/"), depths-1))
}

func roleOf(file string) role {
	folders, name := path.Split(file)
	r := roleOfName(name)
	for folder := range strings.SplitSeq(folders, "/") {
		r = max(r, roleOfFolder(strings.ToLower(folder)))
	}
	return r
}

func roleOfFolder(name string) role {
	switch name {
	case "doc", "docs", "documentation":
		return prose
	case "locale", "locales", "translations":
		return data
	case "example", "examples", "sample", "samples", "demo", "demos", "benchmarks":
		return example
	case "test", "tests", "__tests__", "testdata", "spec", "specs", "e2e", "fixtures", "selftests", "mocks", "__mocks__":
		return test
	case "vendor", "_vendor", "third_party", "thirdparty", "node_modules":
		return vendored
	case "dist", "generated", "__generated__", "__snapshots__":
		return generated
	}
	return source
}

func roleOfName(name string) role {
	extension := strings.ToLower(path.Ext(name))
	stem := name[:len(name)-len(extension)]
	switch {
	case hasSuffix(stem, ".min", ".pb", "_pb2", "_pb2_grpc", ".gen", "_gen", ".generated", "_generated", ".bundle", "-lock"),
		strings.HasPrefix(stem, "zz_"):
		return generated
	case hasSuffix(stem, "_test", "_tests", "-test", ".test", ".spec", "_spec", "Test", "Tests", "_unittest"),
		strings.HasPrefix(stem, "test_"), stem == "conftest", stem == "tests":
		return test
	case extension == ".ts" && strings.HasSuffix(stem, ".d"):
		return header
	}
	switch extension {
	case ".h", ".hh", ".hpp", ".pyi":
		return header
	case ".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".org", ".tex":
		return prose
	case ".json", ".jsonl", ".csv", ".tsv", ".xml", ".po", ".pot", ".svg", ".log":
		return data
	case ".lock", ".sum", ".map", ".snap", ".golden":
		return generated
	}
	return source
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
