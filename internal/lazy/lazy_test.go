package lazy

import "testing"

func TestAPatternIsCompiledOnce(t *testing.T) {
	pattern := Pattern(`^a+$`)
	if first := pattern(); first != pattern() || !first.MatchString("aa") || first.MatchString("b") {
		t.Errorf("got %p and then %p, for %v", first, pattern(), first)
	}
}

func TestAnInvalidPatternPanicsOnlyWhenItIsUsed(t *testing.T) {
	pattern := Pattern(`(`)
	defer func() {
		if recover() == nil {
			t.Error("it did not panic")
		}
	}()
	pattern()
}
