package editor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/disk"
	"github.com/mentionls/mentionls/internal/lazy"
	"github.com/mentionls/mentionls/internal/secret"
	"github.com/mentionls/mentionls/internal/workspace/excerpt"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// maxOutputBytes is how much of an output's end is shown, and maxCommandBytes of a command.
const maxOutputBytes, maxCommandBytes = 1 << 20, 4 << 10

// terminal is the last command, and its output.
func (s source) terminal(ctx context.Context, editor state) (excerpt.Material, error) {
	ran := cmp.Or(editor.Terminal, &capabilities.SharedTerminal{})
	if ran.Command == "" && ran.Output == "" {
		return nil, capabilities.Errorf(capabilities.NotFound, "no command has run in the terminal of %s", editor.name())
	}
	// Such a command may print the file in any form, as base64 and cut do.
	if name, ok := s.restrictedIn(*ran); ok {
		return nil, capabilities.Errorf(capabilities.Restricted, "the command names %.200q, which is restricted, so its output is withheld", name)
	}
	output, isCut := ran.Output, ran.Cut || len(ran.Output) > maxOutputBytes
	if isCut {
		// A line that was cut may start inside a secret.
		_, output, _ = strings.Cut(output[max(len(output)-maxOutputBytes, 0):], "\n")
	}
	copies, err := s.copies(ctx)
	if err != nil {
		return nil, err
	}
	command, inCommand := copies.Mask(plain(ran.Command), secret.Settings)
	output, inOutput := copies.Mask(plain(output), secret.Prose)
	log := excerpt.Log{Head: "The end of the terminal of " + editor.name(), Redactions: inCommand + inOutput}
	if command != "" {
		log.Head = "The last command in " + editor.name()
	}
	if place, err := s.place(ran.Directory); ran.Directory != "" && err == nil && place.Path != "" {
		log.Head += ", run in " + s.shown(place) + "/"
	}
	if ran.ExitCode != nil {
		log.Head += fmt.Sprintf(", which exited with %d", *ran.ExitCode)
	}
	log.Head += ":\n"
	if command != "" {
		log.Head += "$ " + excerpt.Clip(command, maxCommandBytes) + "\n"
	}
	if isCut {
		log.Omitted = "the output is too long to keep, so its start is left out"
		log.Head += "… " + log.Omitted + "\n"
	}
	output = strings.TrimRight(output, " \n")
	if output != "" {
		log.Text = output + "\n"
	}
	return log, nil
}

// restrictedIn returns a word of a command that names a restricted file, or a glob that matches one.
func (s source) restrictedIn(ran capabilities.SharedTerminal) (string, bool) {
	const maxWords = 200
	words := strings.FieldsFunc(ran.Command, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`=<>|&;(),", r) })
	for _, word := range words[:min(len(words), maxWords)] {
		// Git names a file's past as REVISION:PATH.
		for _, name := range slices.Compact([]string{word, word[strings.LastIndexByte(word, ':')+1:]}) {
			abs := filepath.FromSlash(view.ExpandHome(strings.Replace(name, "$HOME/", "~/", 1)))
			if !filepath.IsAbs(abs) {
				abs = filepath.Join(cmp.Or(filepath.FromSlash(ran.Directory), s.view.Current().Root()), abs)
			}
			// A word such as "pytest" or "tls.key" counts only if it is a file. An invalid glob matches none.
			matches, _ := filepath.Glob(abs)
			if slices.ContainsFunc(matches[:min(len(matches), maxWords)], func(match string) bool { return s.isRestricted(match, name) }) {
				return word, true
			}
		}
	}
	return "", false
}

func (s source) isRestricted(abs, word string) bool {
	// A shell's star passes over hidden files.
	if strings.HasPrefix(filepath.Base(abs), ".") && strings.HasPrefix(filepath.Base(word), "*") {
		return false
	}
	place, err := s.place(filepath.ToSlash(abs))
	if capabilities.CodeOf(err) == capabilities.OutsideWorkspace {
		return disk.RestrictionByName(abs) != ""
	}
	if entry, absent := place.Root.Lookup(place.Path); absent == nil {
		return entry.Restricted()
	}
	return err != nil
}

// escapeSequence matches what a terminal obeys and does not show.
var escapeSequence = lazy.Pattern(`\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])`)

// plain returns a text as a terminal leaves it: without escape sequences, and with only the last state of a line that was drawn again.
func plain(text string) string {
	lines := strings.Split(escapeSequence().ReplaceAllString(strings.ToValidUTF8(text, "\ufffd"), ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\t' {
				return -1
			}
			return r
		}, line[strings.LastIndexByte(line, '\r')+1:])
	}
	return strings.Join(lines, "\n")
}

// quotation matches what a message quotes.
var quotation = lazy.Pattern("'[^']*'|\"[^\"]*\"|`[^`]*`|‘[^’]*’|“[^”]*”")

func withoutQuotations(message string) string { return quotation().ReplaceAllString(message, "***") }
