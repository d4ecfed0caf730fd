package role

import (
	"strings"
	"testing"
)

var names = map[Role][]string{
	// Some of these only resemble the names of other roles.
	Source:    {"cart.go", "latest.go", "contest.py", "testing.go", "Protest.java", "oxygen.c", "admin.js", "cart.d.go", "docs"},
	Header:    {"cart.h", "cart.d.ts"},
	Prose:     {"README.md", "CHANGES", "NEWS.old"},
	Data:      {"prices.csv"},
	Test:      {"cart_test.go", "test_cart.py", "cart.spec.ts", "CartTest.java", "conftest.py"},
	Generated: {"cart.min.js", "cart.pb.go", "zz_cart_test.go", "package-lock.json"},
}

var folders = map[Role][]string{
	Source:    {"src", "contests", "distance", "docker"},
	Prose:     {"docs", "Documentation"},
	Data:      {"locales"},
	Example:   {"examples", "benches"},
	Test:      {"tests", "testing", "__tests__", "Shop.UnitTests", "androidTest"},
	Vendored:  {"vendor", "node_modules"},
	Generated: {"dist"},
}

func TestAFileHasTheLatestRoleOfItsNameAndItsFolders(t *testing.T) {
	prefixes := map[string]Role{"": Source}
	for role, each := range folders {
		for _, folder := range each {
			prefixes[folder+"/"] = role
		}
	}
	for ofName, each := range names {
		for _, name := range each {
			for outer, ofOuter := range prefixes {
				for inner, ofInner := range prefixes {
					if got, want := Of(outer+inner+name), max(ofOuter, ofInner, ofName); got != want {
						t.Fatalf("%s has the role %d, and not %d", outer+inner+name, got, want)
					}
				}
			}
		}
	}
}

func TestRanksOrderByRoleAndThenByDepth(t *testing.T) {
	deepest := strings.Repeat("a/", 300) + "b"
	for role := Source; role <= Generated; role++ {
		if role.Rank("b") >= role.Rank("a/b") || role.Rank("a/b") >= role.Rank(deepest) {
			t.Errorf("in role %d, a deeper file does not come later", role)
		}
		if role > Source && (role-1).Rank(deepest) >= role.Rank("b") {
			t.Errorf("role %d does not come after a deep file of the role before it", role)
		}
	}
}

func TestSourceWeighsMostAndEveryRoleWeighsSomething(t *testing.T) {
	for role := Source; role <= Generated; role++ {
		if weight := role.Weight(); weight <= 0 || weight > 1 || (weight == 1) != (role == Source) {
			t.Errorf("role %d weighs %v", role, weight)
		}
	}
}
