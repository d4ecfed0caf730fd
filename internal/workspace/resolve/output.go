package resolve

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/capabilities/mention"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// This file finds the file and the line in a whole line of a tool's output, or in a URL.

// lineForms is the table of the ways in which tools name a place. The first form that leads to a file wins.
// A form has the group path, and may have line, end, column, symbol, and class for the JVM's full name of a method.
var lineForms = sync.OnceValue(func() (forms []*regexp.Regexp) {
	// A part may use the ones below it.
	parts := []string{
		// PLACE is how tools and people give a line in words, in brackets or after a comma.
		"PLACE", `(?:(?:[,:] ?| (?:on |at )?)\(?lines? LINE(?:(?:[-–]| to )END)?(?:,? (?:col|column|characters?) COLUMN)?|` +
			`(?::? )?[(\[]LINE[,:] ?COLUMN(?:,END,\d+)?[)\]]|[(\[]LINE[)\]]|,LINE(?:[:.]COLUMN)?\b)`,
		// WORD is a path or a URL with no space, and TEXT a path that may have some.
		"WORD", `(?P<path>(?:[A-Za-z]:|[\w+-]+:/|package:)?[^\s:"'<>|(\[,=](?:[^\s:"'<>|?]|:\d+/)*?\.\w+(?:\?[^\s:#]*)?)`,
		"TEXT", `(?P<path>(?:[A-Za-z]:|[\w+-]+:/|package:)?[^\s:"'<>|](?:[^:"<>|]|:\d+/)*?)`,
		"LINE", `(?P<line>[1-9]\d{0,8})`, "END", `(?P<end>[1-9]\d{0,8})`, "COLUMN", `(?P<column>\d{1,9})`,
	}
	for _, form := range []string{
		`"(?P<path>[^"]+)"PLACE`, // Python, OCaml
		`'(?P<path>[^']+)'PLACE`,
		`\bat (?:[^\s(]*/)?(?P<class>[\w$.<>-]+)\((?P<path>[\w$-]+\.(?:java|kt|scala|groovy)):LINE\)`, // the JVM
		`::\w+ (?:[^:]*,)?file=(?P<path>[^,]+),(?:[^:]*,)?line=LINE(?:,endLine=END)?(?:,col=COLUMN)?`, // an annotation in GitHub Actions
		`WORD::(?P<symbol>[\w:]+)`,                                                     // pytest's id of a test
		`(?:\bat |^#\d+ ).*?\(TEXT:LINE:COLUMN\)`,                                      // Node and Dart, with a function
		`(?:^\s*|\bat |--> )TEXT:LINE(?:[:.]COLUMN(?:-END[:.]\d+|-\d+)?)?(?:[:\s,]|$)`, // gcc, Go, Rust, Ruby, pytest, grep and Node, where a path may have spaces
		`WORD:LINE(?:[-–]END|[:.]COLUMN(?:-END[:.]\d+)?)?`,                             // the same, anywhere in a line
		`WORD:\[LINE,COLUMN\]`,                                                         // Maven
		`WORD:\(LINE,COLUMN\)-\(END,\d+\)`,                                             // GHC
		`^\s*TEXTPLACE`,                                                                // tsc, MSBuild and bash, where a path may have spaces or no extension
		`WORDPLACE`,                                                                    // the same anywhere, and .NET, PHP, Perl, Next.js and a model's prose
		`WORD LINE[:.]COLUMN`,                                                          // webpack, Dart
		// After a space, a number by itself may count anything, such as a file's tests. So nothing else may be on the line.
		`^\s*["']?(?P<path>[^\s"']+?)["']?(?:[,:]? [(\[]?|#)LINE(?:[:.]COLUMN)?[)\]]?$`,
		`(?P<path>[\w+-]+://[^\s#]+)(?:#(?:L|lines-)LINE(?:C\d+)?(?:[-:]L?END)?)?`, // a forge, a bundler
	} {
		for part := range slices.Chunk(parts, 2) {
			form = strings.ReplaceAll(form, part[0], part[1])
		}
		forms = append(forms, regexp.MustCompile(form))
	}
	return forms
})

var (
	terminalStyle = lazy.Pattern(`\x1b\[[\d;]*[mK]`)
	// forgePrefix matches what a forge puts before the path of a file: the project, and a branch or a commit.
	forgePrefix = lazy.Pattern(`^(?:.*?/(?:blob|blame|tree|raw|src/(?:branch|commit|tag))/[^/]+|/[^/]+/[^/]+/src/[^/]+)`)
)

// withoutStyles also gives a line plain spaces for those that do not break.
func withoutStyles(line string) string {
	line = strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " \r\n")
	if !strings.Contains(line, "\x1b") {
		return line // Every line of a prompt comes here, and few need the pattern.
	}
	return terminalStyle().ReplaceAllString(line, "")
}

// inOutput resolves a line of a trace, of a compiler's or a test runner's output, or a URL.
func (r *Resolver) inOutput(ctx context.Context, line string) (answer, bool) {
	line = withoutStyles(line)
	var failed answer
	for _, form := range lineForms() {
		for _, match := range form.FindAllStringSubmatch(line, 3) {
			group := func(name string) string {
				for at, each := range form.SubexpNames() {
					if each == name && match[at] != "" {
						return match[at]
					}
				}
				return ""
			}
			number := func(name string) int {
				n, _ := strconv.Atoi(group(name)) // A group that is absent is 0.
				return n
			}
			reading := mention.Reading{Path: group("path"), Symbol: strings.ReplaceAll(group("symbol"), "::", ".")}
			if start := number("line"); start > 0 {
				reading.Range = &capabilities.Range{StartLine: start, EndLine: max(start, number("end")), Column: number("column")}
			}
			if class := group("class"); class != "" {
				// No other form may try the bare name, which a library's class may share with one of the project's.
				return r.ofClass(ctx, class, reading), true
			}
			found := r.ofPath(ctx, reading)
			if found.Status == capabilities.StatusResolved || filetype.IsLibrary(slashed(reading.Path)) {
				return found, true
			}
			if failed.Status == "" || found.Status == capabilities.StatusAmbiguous {
				failed = found
			}
		}
	}
	return failed, failed.Status != ""
}

// upToPath matches a line up to the end of its first path that has a folder and an extension.
var upToPath = lazy.Pattern(`^\s*(.*?\S[/\\]\S*?\.\w+)[)'"\x60,:;]*\s`)

// beforeWords resolves a line in which words follow a path with no place, as in "FAIL src/a.test.ts (5 s)".
func (r *Resolver) beforeWords(ctx context.Context, line string) (answer, bool) {
	match := upToPath().FindStringSubmatch(withoutStyles(line) + " ")
	if match == nil {
		return answer{}, false
	}
	found := r.ofPath(ctx, mention.Reading{Path: match[1]})
	return found, found.Status == capabilities.StatusResolved
}

// ofPath resolves one path of a tool's output. The answer is never exact, since the line as a whole is no path.
func (r *Resolver) ofPath(ctx context.Context, reading mention.Reading) answer {
	if inPackage, ok := strings.CutPrefix(reading.Path, "package:"); ok {
		return r.ofDartPackage(ctx, inPackage, reading)
	}
	reading.Path = pathOfURL(reading.Path)
	reference := mention.Reference{Readings: []mention.Reading{reading}, Likeliest: reading}
	found, ok := r.exact(ctx, reference)
	if !ok {
		found = r.inferred(ctx, reference)
	}
	found.Exact = false
	return found
}

// pathOfURL returns the path in a URL of a file, a development server, a bundler or a forge. Any other text stays as it is.
func pathOfURL(text string) string {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		return text
	}
	rest, _, _ = strings.Cut(rest, "?")
	if scheme == "file" {
		return dialect.PathOfURI("file://" + rest)
	}
	host, file, _ := strings.Cut(dialect.PathOfURI(rest), "/")
	file = strings.TrimPrefix(path.Clean("/"+file), "/@fs")
	if host == "raw.githubusercontent.com" {
		return "/" + host + file
	}
	// The host stays in front, so that the rest is matched as a path from another machine is.
	return "/" + cmp.Or(host, scheme) + forgePrefix().ReplaceAllString(file, "")
}

// ofClass resolves a frame of the JVM, which names only a file and its package. The file must declare that package.
func (r *Resolver) ofClass(ctx context.Context, method string, reading mention.Reading) answer {
	names := strings.Split(method, ".")
	inPackage := strings.Join(names[:max(len(names)-2, 0)], ".")
	matches := slices.DeleteFunc(r.withName(reading.Path, false), func(e view.Entry) bool {
		if inPackage != "" && strings.HasSuffix("/"+e.Place().Dir().Path, "/"+strings.ReplaceAll(inPackage, ".", "/")) {
			return false
		}
		declared, isRead := r.declaredIn(e.Place(), packageClause())
		return !isRead || declared != inPackage
	})
	if found, ok := r.choose(ctx, matches, reading); ok {
		return found
	}
	return r.unresolved(capabilities.StatusMissing, reading, "no file of the workspace is in the package "+inPackage)
}

var packageClause = lazy.Pattern(`(?m)^\s*package\s+([\w.]+)`)

// ofDartPackage resolves package:NAME/PATH, which is lib/PATH in the folder whose pubspec.yaml has that name.
func (r *Resolver) ofDartPackage(ctx context.Context, inPackage string, reading mention.Reading) answer {
	name, file, _ := strings.Cut(inPackage, "/")
	matches := slices.DeleteFunc(r.endingIn("lib/"+file, false), func(e view.Entry) bool {
		declared, _ := r.declaredIn(view.Place{Root: e.Root, Path: strings.TrimSuffix(e.Path, "lib/"+file) + "pubspec.yaml"}, pubspecName())
		return declared == "" || declared != name
	})
	if found, ok := r.choose(ctx, matches, reading); ok {
		return found
	}
	return r.unresolved(capabilities.StatusOutside, reading, "it is in no Dart package of the workspace")
}

var pubspecName = lazy.Pattern(`(?m)^name:\s*['"]?(\w+)`)

// declaredIn returns the name of the package that the start of a file declares, or "". The pattern follows from the file's kind.
func (r *Resolver) declaredIn(place view.Place, pattern *regexp.Regexp) (name string, isRead bool) {
	const maxHeadBytes = 16 << 10
	if name, ok := r.packages[place]; ok {
		return name, true
	}
	file, err := r.view.Open(place)
	if err != nil {
		return "", false
	}
	defer file.Close()
	head, _ := file.Bytes(0, maxHeadBytes) // A file that cannot be read declares nothing.
	if match := pattern.FindSubmatch(head.Data); match != nil {
		name = string(match[1])
	}
	r.packages[place] = name
	return name, true
}

// gitQuoted matches a path that git has put in quotes, to write the bytes outside ASCII in octal.
var gitQuoted = lazy.Pattern(`"(?:[^"\\]|\\.)*\\[23][0-7]{2}(?:[^"\\]|\\.)*"`)

// withoutOctal spells out each path that git has quoted. The quotes stay only around a path that is all of the text.
func withoutOctal(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return gitQuoted().ReplaceAllStringFunc(text, func(quoted string) string {
		name, err := strconv.Unquote(quoted)
		switch {
		case err != nil || !utf8.ValidString(name):
			return quoted
		case strings.TrimPrefix(strings.TrimSpace(text), "@") == quoted:
			return dialect.Quote(name)
		}
		return name
	})
}
