// Package phrase puts a line for people together from parts, of which some may be empty.
package phrase

import (
	"slices"
	"strings"
)

// Join puts a separator between the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Notes joins the notes that one answer carries.
func Notes(notes ...string) string { return Join("; ", notes...) }
