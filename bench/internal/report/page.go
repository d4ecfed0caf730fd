package report

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	begin = "<!-- bench/run writes from here -->\n"
	end   = "<!-- bench/run writes up to here -->\n"
)

// Section is a part of the page. Result is nil if this run did not measure it.
type Section struct {
	Name, Title string
	Result      *Result
}

// Write puts the measured sections into performance.md in dir. The other sections keep their text.
func Write(dir string, sections []Section) error {
	file := filepath.Join(dir, "performance.md")
	old, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		old, err = []byte("# Performance\n\n"+begin+end), os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(old), "\r\n", "\n"), begin)
	generated, after, ok := strings.Cut(rest, end)
	if !ok {
		return fmt.Errorf("%s must have the line %q and then the line %q", file, begin, end)
	}
	body := ""
	for _, s := range sections {
		heading := "\n## " + s.Title + "\n\n"
		_, text, found := strings.Cut(generated, heading)
		text, _, _ = strings.Cut(text, "\n## ")
		if s.Result != nil {
			text = fmt.Sprintf("`-only %s`. %s", s.Name, s.Result)
		} else if !found {
			text = fmt.Sprintf("`-only %s`. Not measured.", s.Name)
		}
		body += heading + strings.TrimSpace(text) + "\n"
	}
	return os.WriteFile(file, []byte(before+begin+body+"\n"+end+after), 0o644)
}
