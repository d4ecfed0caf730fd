package deps

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestARecordNamesItsModules(t *testing.T) {
	record := "../../bin/kit,,\r\n\"kit/a,b.py\",sha256=x,1\r\nkit-1.dist-info/RECORD,,\r\n__pycache__/one.pyc,,\r\none.py,,\r\nkit.libs/z.so,,\r\nkit/c.py,,\r\n"
	if got := topsOf([]byte(record)); !slices.Equal(got, []string{"kit", "one.py"}) {
		t.Errorf("its modules are %q", got)
	}
	if got := pathsIn([]byte(record), "kit/"); !got["a,b.py"] || !got["c.py"] {
		t.Errorf("its paths are %v", got)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("kit/a.py,,\n../x,,\n\"..\",\n/etc/passwd,\n")
	f.Fuzz(func(t *testing.T, record string) {
		pathsIn([]byte(record), "")
		for _, top := range topsOf([]byte(record)) {
			if strings.ContainsAny(top, `/\`) || filepath.Clean(top)[0] == '.' {
				t.Errorf("%q has the module %q", record, top)
			}
		}
	})
}
