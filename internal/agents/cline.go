package agents

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/restrict"
)

// cline follows Cline's source code, and has not been run.
var cline = agent{
	name: "cline", label: "Cline", instructions: []string{".clinerules", ".clinerules-*"}, folders: []string{".clinerules/"},
	dialect:      &dialect.Traits{Name: capabilities.Cline, Agent: "Cline", Rooted: true, Spell: spellCline, Scan: scanCline},
	projectRules: ruleFile(".clineignore", parseClineIgnore),
}

// clineTrailing holds the marks that Cline drops from the end of an unquoted mention.
const clineTrailing = ".,;:!?()"

// spellCline writes a path after a slash, which Cline takes for its workspace folder.
func spellCline(file dialect.File, _ string) dialect.Written {
	text, warning := "/"+file.Path, ""
	if dialect.IsAbsolute(file.Path) {
		text, warning = file.Path, "reads every path from its workspace folder, and will not attach this one"
	}
	written := dialect.Written{Text: "@" + text}
	if dialect.BreaksBare(text) || strings.Contains(text, `\`) || strings.TrimRight(text, clineTrailing) != text {
		written = dialect.QuoteVerbatim(text)
	}
	written.Warning = cmp.Or(written.Warning, warning)
	return written
}

func scanCline(prompt string) (found []dialect.Live) {
	for at := range dialect.AtSigns(prompt) {
		if rest, quoted := strings.CutPrefix(prompt[at+1:], `"/`); quoted {
			if path, _, closed := strings.Cut(rest, `"`); closed {
				found = append(found, dialect.Live{At: at, Paths: []string{path}})
			}
		} else if rest, rooted := strings.CutPrefix(rest, "/"); rooted {
			found = append(found, dialect.Live{At: at, Paths: []string{strings.TrimRight(dialect.Word(rest), clineTrailing)}})
		}
	}
	return found
}

// parseClineIgnore follows Cline, in which "!include FILE" stands for the lines of that file.
func parseClineIgnore(f *restrict.File) {
	var text strings.Builder
	for line := range strings.Lines(f.Text) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "!include "); ok {
			included := f.Include(filepath.Join(f.Dir, strings.TrimSpace(name)))
			if included.Err != nil {
				f.Reportf("%s includes a file whose rules are not known: %v", f.Path, included.Err)
			}
			line = included.Text + "\n"
		}
		text.WriteString(line)
	}
	f.AddIgnoreRules(f.Path, f.Dir, text.String())
}
