package query

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/index/internal/indexer"
	"github.com/mentionls/mentionls/internal/model"
	"github.com/mentionls/mentionls/internal/model/modeltest"
)

// withModel installs a model in which the words of each group mean the same.
func withModel(t *testing.T, groups ...string) func(*indexer.Options) {
	folder := model.Folder(t.TempDir())
	must(folder.Install(t.Context(), must(model.Find(modeltest.Write(t, groups...))), func(model.Info) io.Writer { return io.Discard }))
	return func(o *indexer.Options) { o.Models = folder.Open() }
}

var (
	animals   = []string{"puppy hound", "barks woofs ##zz", "kitten feline", "purrs hums", "trout salmon", "swims dives"}
	menagerie = map[string]string{"a.py": "import os\n\ndef hound():\n    woofs()\n", "b.py": "def feline():\n    hums()\n"}
)

func (w *workspace) asked(question string) capabilities.SearchResult {
	params := capabilities.SearchParams{Query: question}
	params.Wait = new(true)
	return must(w.Search(w.t.Context(), Query{SearchParams: params})).Result
}

func (w *workspace) expectAnswer(question string, want ...string) {
	w.t.Helper()
	var got []string
	for _, group := range w.asked(question).Groups {
		got = append(got, group.Path)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("%q: got %q, want %q", question, got, want)
	}
}

func (w *workspace) vectorLog() fs.FileInfo {
	return must(os.Stat(filepath.Join(w.options.CacheDir, "vectors", "log")))
}

func TestMeaningFindsAFileThatSharesNoWord(t *testing.T) {
	newWorkspace(t, menagerie).expectAnswer("the puppy barks")
	w := newWorkspace(t, menagerie, withModel(t, animals...))
	w.expectAnswer("the puppy barks", "a.py")
	w.expectAnswer("kitten", "b.py")
	w.expectAnswer("puppyBarks")
	w.expectAnswer("puppyzz barkszz")
	w.expectAnswer("words that the model lacks")
	if hit := w.asked("the puppy barks").Groups[0].Hits[0]; hit.Line != 3 || hit.Tags[0].Kind != "sem" || hit.Tags[0].Score < 0.9 {
		t.Errorf("the hit is %+v", hit)
	}
	w.write("a.py", "def salmon():\n    dives()\n")
	w.remove("b.py")
	w.expectAnswer("the puppy barks")
	w.expectAnswer("the kitten purrs")
	w.expectAnswer("a trout swims", "a.py")
}

func TestVectorsOutlastARestartAndNotAChangeOfModel(t *testing.T) {
	w := newWorkspace(t, menagerie, withModel(t, animals...))
	w.expectAnswer("the puppy barks", "a.py")
	before := w.vectorLog()
	w.restart()
	w.expectAnswer("the puppy barks", "a.py")
	if after := w.vectorLog(); !os.SameFile(before, after) || after.Size() != before.Size() {
		t.Error("the vectors were written again")
	}
	check(os.Truncate(filepath.Join(w.options.CacheDir, "vectors", "log"), before.Size()-9))
	w.restart()
	w.expectAnswer("the puppy barks", "a.py")
	w.expectAnswer("the kitten purrs", "b.py")
	withModel(t, "puppy feline", "barks hums", "hound", "woofs")(&w.options)
	w.restart()
	w.expectAnswer("the puppy barks", "b.py")
}

func TestSearchGoesOnWithoutADamagedModel(t *testing.T) {
	damaged := errors.New("it is damaged")
	w := newWorkspace(t, map[string]string{"a.txt": "the hound woofs\n", "b.txt": "a hound\n"}, func(o *indexer.Options) {
		o.Models.Static = func() (*model.Static, error) { return nil, damaged }
		o.Models.CrossEncoder = func() (*model.CrossEncoder, error) { return nil, damaged }
	})
	result := w.asked("which hound woofs")
	if len(result.Groups) != 2 || !slices.Equal(result.Features, []string{"sem", "rerank"}) || result.Freshness.State != capabilities.Fresh {
		t.Errorf("got %+v", result)
	}
	if problems := w.Status().Problems; len(problems) != 1 || !strings.Contains(problems[0], "it is damaged") {
		t.Errorf("the problems are %q", problems)
	}
}

func TestSecretsGetNoVectors(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		".env":   "hound woofs\n",
		"key.py": "key = '''-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat("hound+woofs/", 5) + "MIIE\n-----END RSA PRIVATE KEY-----'''\n",
	}, withModel(t, animals...))
	w.expectAnswer("the puppy barks")
}

func TestTheRulesOfAQuestion(t *testing.T) {
	for rule, c := range map[string]struct {
		question, want string
		files          map[string]string
	}{
		"a name that is spelled out": {"cookie jar storage", "cookie_jar.py", map[string]string{
			"cookie_jar.py": "def put():\n    storage()\n", "client.py": "def put():\n    # cookie handling for the jar, with some storage\n    storage(\"a\", \"b\", cookie)\n"}},
		"a test describes its subject": {"expired tokens are refused", "guard.py", map[string]string{
			"guard.py": "def a(tokens): pass\n", "cache.py": "def a(tokens): pass\n", "tests/test_guard.py": "# expired tokens are refused soon\n"}},
		"a pattern that no line has is a question": {"retry(policy) [uploads|zebras]", "a.py", map[string]string{"a.py": "# retry policy\n"}},
	} {
		groups := newWorkspace(t, c.files).asked(c.question).Groups
		at := slices.IndexFunc(groups, func(g capabilities.Group) bool { return !strings.HasPrefix(g.Path, "tests/") })
		if at < 0 || groups[at].Path != c.want {
			t.Errorf("%s: got %+v", rule, groups)
		}
	}
}
