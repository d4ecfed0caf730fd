package jsonc

import (
	"strings"
	"testing"
)

func TestALastCommentNeedsNoLineEnd(t *testing.T) {
	if tree, err := Parse("[1,] // mine"); err != nil || tree.EndOffset != len("[1,]") {
		t.Errorf("got %v, %v", tree, err)
	}
}

func TestARefusalSaysWhyAndQuotesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"key\": sesame}":       "it is not valid JSON at line 2, column 8",
		strings.Repeat("[", 16<<20): "it has over 100000 lists and objects",
	} {
		if _, err := Parse(text); err == nil || err.Error() != want {
			t.Errorf("%.20q gives %v", text, err)
		}
	}
}
