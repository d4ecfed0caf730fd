package mcp

import (
	"errors"
	"io/fs"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/dialect"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/providertest"
)

// eachTransport runs a test against a real server process, in each way to reach one.
func eachTransport(t *testing.T, test func(*testing.T, Config)) {
	t.Run("stdio", func(t *testing.T) { test(t, command(t, "stdio")) })
	t.Run("stdio with a handshake", func(t *testing.T) { test(t, command(t, "legacy")) })
	t.Run("http", func(t *testing.T) { test(t, listening(t)) })
}

func complete(t *testing.T, source *Source, text string) ([]string, error) {
	page, err := source.Complete(t.Context(), providers.Query{Text: text, List: providers.List{Limit: 50}})
	var ids []string
	for _, item := range page.Items {
		ids = append(ids, item.Ref.ID)
	}
	return ids, err
}

func read(t *testing.T, source *Source, id string) (string, error) {
	result, err := source.Read(t.Context(), id, capabilities.Window{})
	return result.Content, err
}

func TestConformance(t *testing.T) {
	eachTransport(t, func(t *testing.T, config Config) {
		providertest.Run(t, providertest.Fixture{
			Open:       func(t *testing.T) providers.Source { return open(t, config) },
			OpenBroken: func(t *testing.T) providers.Source { return open(t, command(t, "dead")) },
			Query:      "login",
			Parent:     "code://host/web%20app/{path}",
		})
	})
}

func TestComplete(t *testing.T) {
	source := open(t, command(t, "stdio"))
	odd := `note:login "notes" (old)#L5?`
	for text, want := range map[string][]string{
		"login":                       {"issue://all/1", "issue://all/2", "issue://all/3", odd},
		"CAFE slow":                   {"issue://all/2"},
		"lgoo":                        {"image:logo"},
		"lgfl":                        {"issue://all/1"},
		"issue://all/2":               {"issue://all/2"},
		"web":                         {"code://host/web%20app/{path}"},
		"code://host/a":               {"code://host/api/{path}", "code://host/web%20app/{path}"},
		"code://host/web%20app/cmd/w": {"code://host/web%20app/cmd/web%20app.go"},
		"code://host/api/é":           {"code://host/api/cmd/%C3%A9%20b.go"},
		"nothing like it":             nil,
	} {
		if got, err := complete(t, source, text); err != nil || !slices.Equal(got, want) {
			t.Errorf("completing %q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	source := open(t, command(t, "stdio"))
	for _, c := range []struct {
		text       string
		status     capabilities.Status
		exact      bool
		label      string
		candidates int
	}{
		{"issue://all/3", capabilities.StatusResolved, true, "../../login [31m.sh", 0},
		{"code://host/api/un/listed.go", capabilities.StatusResolved, true, "un/listed.go", 0},
		{"login fails", capabilities.StatusResolved, false, "Login fails", 0},
		{"notes", capabilities.StatusAmbiguous, false, "", 2},
		{"issue://all/", capabilities.StatusMissing, false, "", 3},
		{"code://host/api/gone.txt", capabilities.StatusMissing, false, "", 0},
	} {
		got, err := source.Resolve(t.Context(), c.text)
		must(t, err)
		label := ""
		if got.Item != nil {
			label = got.Item.Label
		}
		if got.Status != c.status || got.Exact != c.exact || label != c.label || len(got.Candidates) != c.candidates {
			t.Errorf("%q resolves to %+v with the label %q, want %+v", c.text, got, label, c)
		}
	}
}

func TestListChangesAreFollowed(t *testing.T) {
	eachTransport(t, func(t *testing.T, config Config) {
		source := open(t, config)
		if got, err := complete(t, source, "brand"); err != nil || got != nil {
			t.Fatalf("before the change: %q, %v", got, err)
		}
		l, err := source.link()
		must(t, err)
		l.mu.Lock()
		l.listing.expires = time.Now().Add(time.Hour) // Only the announcement can end it.
		l.mu.Unlock()
		_, err = read(t, source, "do://add")
		must(t, err)
		waittest.Until(t, "the new issue", func() bool {
			got, err := complete(t, source, "brand")
			must(t, err)
			return slices.Equal(got, []string{"issue://all/4"})
		})
	})
}

func TestPrepareKeepsAPrivateCopy(t *testing.T) {
	source := open(t, command(t, "stdio"))
	prepare := func(id string) (string, func()) {
		prepared, err := source.Prepare(t.Context(), id)
		must(t, err)
		address, err := url.Parse(prepared.Reference.URI)
		must(t, err)
		return address.Path, prepared.Discard
	}
	path, discard := prepare("issue://all/3")
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if string(data) != "odd name" || info.Mode().Perm() != 0o600 || filepath.Ext(path) != ".md" ||
		filepath.Dir(path) != filepath.Join(string(source.spool), copyFolder) || strings.Contains(info.Name(), "login") {
		t.Errorf("the copy %s has the mode %v and holds %q", path, info.Mode(), data)
	}

	old, _ := prepare("issue://all/1")
	must(t, os.Chtimes(old, time.Time{}, time.Now().Add(-2*copyLife)))
	image, _ := prepare("image:logo")
	discard()
	for file, want := range map[string]error{path: fs.ErrNotExist, old: fs.ErrNotExist, image: nil} {
		if _, err := os.Stat(file); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", file, err, want)
		}
	}
}

func TestServerStartsLazilyInItsOwnFolder(t *testing.T) {
	source := open(t, command(t, "stdio"))
	source.Info()
	if source.current != nil {
		t.Error("the server started before it was needed")
	}
	want, err := filepath.EvalSymlinks(string(source.spool))
	must(t, err)
	dir, err := read(t, source, "do://cwd")
	must(t, err)
	if dir, _ = filepath.EvalSymlinks(dir); dir != filepath.Join(want, workFolder) {
		t.Errorf("the server runs in %s", dir)
	}
}

func TestAResourceIsJudgedByItsName(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "files"}, nil)
	addText(server, "file:///app/.env", ".env", "WORD=sesame")
	addText(server, "file:///app/db.yml", "db.yml", "password: sesame")
	web := httptest.NewServer(handlerOf(server, nil))
	t.Cleanup(web.Close)
	source := open(t, Config{URL: web.URL})
	if text, err := read(t, source, "file:///app/.env"); capabilities.CodeOf(err) != capabilities.Restricted {
		t.Errorf("got %q, %v", text, err)
	}
	prepared, err := source.Prepare(t.Context(), "file:///app/db.yml")
	if err != nil {
		t.Fatal(err)
	}
	defer prepared.Discard()
	copied, _ := os.ReadFile(dialect.PathOfURI(prepared.Reference.URI))
	if text, err := read(t, source, "file:///app/db.yml"); text != "password: ******" || string(copied) != text {
		t.Errorf("got %q, and the copy %q: %v", text, copied, err)
	}
}
