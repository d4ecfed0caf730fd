package filetype

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/internal/lazy"
)

// IsEntryFile reports whether a language or a framework loads a file of that name for its folder. The name is in lower case.
func IsEntryFile(folded string) bool {
	stem, extension, _ := strings.Cut(folded, ".")
	switch stem {
	case "index", "page", "+page", "route", "mod":
		return strings.Contains(" ts tsx js jsx mjs cjs mts vue svelte astro html md mdx php rs ", " "+extension+" ")
	}
	return folded == "__init__.py" || folded == "init.lua" || folded == "default.nix" || folded == "_index.md" || folded == "main.tf"
}

// Title is what a file goes by: its name without the extension, or for an entry file its folder's name.
func Title(file string) string {
	dir, name := path.Split(file)
	if dir != "" && IsEntryFile(strings.ToLower(name)) {
		return path.Base(dir)
	}
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

// testAffix matches what a test's name adds to its subject's.
var testAffix = lazy.Pattern(`^(?:test|spec)[-_]|[-_.](?:tests?|spec|unittest)$|(?:Tests?|Spec)$`)

// Subject drops the marks of a test from a title, and any further extension: "tax.test" is about "tax".
func Subject(title string) string {
	if first, _, _ := strings.Cut(title, "."); first != "" {
		title = first
	}
	if !strings.Contains(title, "est") && !strings.Contains(title, "pec") {
		return title
	}
	if subject := testAffix().ReplaceAllString(title, ""); subject != "" {
		return subject
	}
	return title
}

// translation matches the places where frameworks keep a program's messages: a folder for them, or a name with a language in it.
var translation = lazy.Pattern(`(?:^|/)(?:_?locales?|[a-z-]*i18n|l10n|intl|langs?|languages|translations?|messages|[^/]+\.lproj)/|` +
	`(?:^|/)(?:messages|strings|labels|translations?)(?:[._-][^/]*)?$|(?:^|[/._])(?:[a-z]{2}[-_][a-z]{2}|en|de|es|fr|ja|ko|pt|ru|zh)(?:/[^/]+|\.[a-z]+)$|\.(?:pot?|resx|xlf|xliff|arb|ftl)$`)

// IsTranslation reports whether a path in lower case is that of a file of messages for people.
func IsTranslation(file string) bool { return translation().MatchString(file) }

// IsMarkdown reports whether a file is named as Markdown, or as one of its extensions.
func IsMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(filepath.Ext(file)))
}

// IsProse reports whether a file is named as Markdown or plain text, and not as code or data with an @ of its own.
func IsProse(file string) bool {
	extension := filepath.Ext(file)
	return IsMarkdown(file) || extension == ".txt" || extension == ""
}
