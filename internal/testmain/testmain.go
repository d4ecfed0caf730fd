// Package testmain has the TestMain of the packages with property tests.
package testmain

import (
	"flag"
	"testing"

	"go.uber.org/goleak"
)

// Run runs the tests with a fixed seed, unless the command line names another. It fails if they leave a goroutine behind.
func Run(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent())
}
