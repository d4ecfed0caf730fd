// Package lazy puts off work until its result is first used, so that no command pays for it at start-up.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern returns a function that compiles a regular expression once. That function panics if the expression is invalid.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
