package zoekt

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/internal/workspace/viewtest"
	"github.com/mentionls/mentionls/providers"
	"github.com/mentionls/mentionls/providers/elsewhere"
	"github.com/mentionls/mentionls/providers/providertest"
)

// The scenario e2e/tools/zoekt.txtar tries the queries on real servers. The ones here answer every search with all that they have.

const token = "Bearer open-sesame"

func repositoryWith(name string, files map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		found := []file{}
		for path, text := range files {
			found = append(found, file{Repository: name, FileName: path, Content: []byte(text)})
		}
		var repository listed
		repository.Repository.Name = name
		_ = json.NewEncoder(w).Encode(map[string]any{"List": map[string]any{"Repos": []listed{repository}}, "Result": result[file]{Files: found}})
	}
}

var shop = repositoryWith("team/shop", map[string]string{"items/a.go": "package a\n\nfunc Item() {}\n", "items/b.md": "# item\n", "items/c.txt": "item\n", "item.go": ""})

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sourceOf(t *testing.T, addresses ...string) *elsewhere.Source {
	clients := NewClients()
	t.Cleanup(clients.Close)
	return elsewhere.New("acme", "acme", viewtest.Of(t, nil), clients.Shelf("acme", addresses, map[string]string{"Authorization": token}))
}

func TestConformance(t *testing.T) {
	first, second := serve(t, shop), serve(t, repositoryWith("item-store", map[string]string{"item.py": "x = 1\n"}))
	for _, query := range []string{"item", "shop/item"} {
		providertest.Run(t, providertest.Fixture{
			Query: query, Parent: "team/shop/items/",
			Open:       func(t *testing.T) providers.Source { return sourceOf(t, first, second) },
			OpenBroken: func(t *testing.T) providers.Source { return sourceOf(t, serve(t, http.NotFound)) },
		})
	}
}

func searchOf(query string) capabilities.SearchParams {
	return capabilities.SearchParams{Query: query, Mode: capabilities.ModeFind, Paging: capabilities.Paging{Limit: new(10)}}
}

func TestARepositoryThatIsNamedByAnAbsolutePathIsSearched(t *testing.T) {
	page, err := sourceOf(t, serve(t, repositoryWith("/srv/git/shop", map[string]string{"a.txt": "item\n"}))).Search(t.Context(), searchOf("item"))
	if err != nil || len(page.Result.Groups) != 1 || !strings.Contains(page.Result.Groups[0].InsertText, "acme:srv/git/shop/a.txt") {
		t.Errorf("got %+v, %v", page.Result, err)
	}
}

func TestAServerInTroubleIsNamedAndIsNeverAnEmptyAnswer(t *testing.T) {
	var strayed atomic.Bool
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { strayed.Store(true) })
	for cause, handler := range map[string]http.HandlerFunc{
		"it wants a login": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"another host":     http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
		"with -rpc":        func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Sign in</html>")) },
		"JSON API":         func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"other": 1}`)) },
		"still loading":    func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"List": {"Crashes": 1}}`)) },
		"500: no to ***": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, `{"Error": "no to `+r.Header.Get("Authorization")+`\u001b[0m"}`, http.StatusInternalServerError)
		},
		"more than 64 MiB": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			_, err := w.Write([]byte(`{"List": {"Repos": [`))
			for filler := []byte(`{"Filler": "` + strings.Repeat("x", 1<<20) + `"},`); err == nil; {
				_, err = w.Write(filler)
			}
		},
	} {
		t.Run(cause, func(t *testing.T) {
			broken := serve(t, handler)
			expectNamed := func(what string, err error) {
				t.Helper()
				if err == nil || !strings.Contains(err.Error(), broken[len("http://"):]) || !strings.Contains(err.Error(), cause) || strings.ContainsAny(err.Error(), "\x1b") {
					t.Errorf("%s: got %v", what, err)
				}
			}
			alone, beside := sourceOf(t, broken), sourceOf(t, broken, serve(t, shop))
			// A slow machine may not have read all of the endless answer by the time that a request gives up.
			for _, source := range []providers.Source{alone, beside} {
				waittest.Until(t, "the server's answer", func() bool {
					_, err := source.Resolve(t.Context(), "other/a.go")
					return err == nil || !strings.Contains(err.Error(), "not answered yet")
				})
			}
			_, err := alone.Search(t.Context(), searchOf("item"))
			expectNamed("searching it alone", err)
			if isDenied := capabilities.CodeOf(err) == capabilities.AuthorizationRequired; isDenied != (cause == "it wants a login") {
				t.Errorf("its code is %s", capabilities.CodeOf(err))
			}
			_, err = beside.Resolve(t.Context(), "other/a.go")
			expectNamed("resolving a name that it may have", err)
			page, _ := beside.Complete(t.Context(), providers.Query{List: providers.List{Limit: 9}, Text: "item"})
			expectNamed("completing", page.Failure)
			top, _ := beside.Children(t.Context(), "", providers.List{Limit: 9})
			expectNamed("browsing", top.Failure)
			found, err := beside.Search(t.Context(), searchOf("item"))
			if err != nil || len(page.Items) == 0 || len(found.Result.Groups) != 3 || !found.Result.Partial || !strings.Contains(found.Result.Note, cause) {
				t.Errorf("beside a sound server: %d items, %+v, %v", len(page.Items), found.Result, err)
			}
		})
	}
	if strayed.Load() {
		t.Error("a request followed the redirect")
	}
}

func TestASilentServerHoldsUpNoOther(t *testing.T) {
	release := make(chan struct{})
	source := sourceOf(t, serve(t, func(http.ResponseWriter, *http.Request) { <-release }), serve(t, shop))
	defer close(release)
	page, err := source.Complete(t.Context(), providers.Query{List: providers.List{Limit: 9}, Text: "shop/a.go"})
	if err != nil || len(page.Items) == 0 || page.Failure == nil || !strings.Contains(page.Failure.Error(), "not answered yet") {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestNamesThatLeaveATreeAndRulesThatCannotBeRead(t *testing.T) {
	source := sourceOf(t, serve(t, repositoryWith("odd", map[string]string{
		"../up.txt": "sesame", "/etc/top.txt": "sesame", ".git/config": "sesame", "a.txt": "sesame",
		"deep/.cursorignore": notIndexed + "exceeds the maximum size limit",
	})))
	page, err := source.Children(t.Context(), "odd/", providers.List{Limit: 9})
	if err != nil || len(page.Items) != 2 {
		t.Errorf("got %+v, %v", page.Items, err)
	}
	if read, err := source.Read(t.Context(), "odd/a.txt", capabilities.Window{}); capabilities.CodeOf(err) != capabilities.Restricted {
		t.Errorf("got %+v, %v", read, err)
	}
}

// term matches one term as Zoekt's parser reads it: in quotes, a backslash takes the next byte as it is.
var term = regexp.MustCompile(`(?s)\b(?:c|f|r|sym|regex):"((?:[^"\\]|\\.)*)"`)

func FuzzTypedTextIsNeverSyntax(f *testing.F) {
	f.Add(`a" or r:".`, `*.go,"x`)
	f.Add(`(foo\" case:yes -f:bar\`, `{a,b}/[c]\"`)
	f.Add("$X.len() \xff\n", "!x")
	f.Fuzz(func(t *testing.T, text, include string) {
		queries := []string{namesLike(text), included(include), filesCalled(text), inRepositories(text)}
		for _, mode := range capabilities.Modes() {
			for _, each := range asksFor(capabilities.SearchParams{Query: text, Mode: mode, Word: len(text)%2 == 0}, true) {
				queries = append(queries, each.query)
			}
		}
		for _, query := range queries {
			for _, word := range strings.Fields(term.ReplaceAllString(query, "")) {
				if !strings.Contains(" ( ) or case:yes case:no ", " "+word+" ") {
					t.Fatalf("%q stands outside the terms of %q", word, query)
				}
			}
			for _, match := range term.FindAllStringSubmatch(query, -1) {
				if _, err := regexp.Compile(strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(match[1])); err != nil {
					t.Fatalf("in %q: %v", query, err)
				}
			}
		}
	})
}
