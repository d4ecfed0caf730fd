package relevance

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

const (
	// importBytes is how much of a file's start is searched for imports.
	importBytes = 8 << 10
	// maxImporters limits the mentioned files that are read, and maxImports the imports of each.
	maxImporters, maxImports = 4, 40
)

// importLine finds the module of an import in most languages: a quoted path, or a name with dots or colons.
// It knows no grammar, because a wrong guess names no file and so does no harm.
var importLine = lazy.Pattern(`(?:\b(?:from|import|require|require_relative|include)[ (]*["'<]([\w@./-]+)["'>]` +
	`|^\s*(?:pub )?(?:from|import|use|mod) (?:static )?([\w.:]+))`)

// imported favours the files that a mentioned file imports.
func imported(_ context.Context, in *input, add addFunc) {
	for _, mentioned := range in.mentioned[:min(len(in.mentioned), maxImporters)] {
		var files []string
		for _, module := range in.importsOf(mentioned) {
			if file, ok := in.findModule(mentioned, module); ok {
				files = append(files, file)
			}
		}
		for _, file := range files {
			add(file, fading(len(files), 10), "imported by "+path.Base(mentioned))
		}
	}
}

// importsOf returns the modules that a file imports, with slashes between their parts. A restricted file has none.
func (in *input) importsOf(file string) []string {
	opened, err := in.root.Open(file)
	if err != nil {
		return nil
	}
	defer opened.Close()
	start, err := opened.Bytes(0, importBytes)
	if err != nil || opened.Mime() != "" {
		return nil
	}
	modules := modulesIn(string(start.Data))
	return modules[:min(len(modules), maxImports)]
}

func modulesIn(source string) (modules []string) {
	keywords := []string{"from", "import", "require", "include", "use ", "mod "}
	for line := range strings.Lines(source) {
		if !slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(line, keyword) }) {
			continue
		}
		switch match := importLine().FindStringSubmatch(line); {
		case match == nil:
		case match[1] != "":
			modules = append(modules, match[1])
		default:
			modules = append(modules, strings.Join(strings.FieldsFunc(match[2], func(r rune) bool { return r == '.' || r == ':' }), "/"))
		}
	}
	return modules
}

// findModule looks for a module's file from the importer's folder, and then from each folder above it.
// A module may end in the name of an item, as crate/tax/Rate does, so it is also tried without its last part.
func (in *input) findModule(importer, module string) (string, bool) {
	for _, prefix := range []string{"crate/", "super/", "@/"} {
		module = strings.TrimPrefix(module, prefix)
	}
	own := path.Ext(importer)
	for _, module := range []string{strings.TrimSuffix(module, ".js"), path.Dir(module)} {
		for dir := importer; dir != "." && strings.Trim(module, "./") != ""; {
			dir = path.Dir(dir)
			target := path.Join(dir, module)
			if strings.HasPrefix(target, "..") {
				break
			}
			for _, extension := range []string{own, ".ts", ".tsx", ".js", ""} {
				if in.root.Has(target + extension) {
					if entry, ok := in.root.EntryFile(target + extension); ok {
						return entry.Path, true
					}
					return target + extension, true
				}
			}
		}
	}
	return "", false
}
