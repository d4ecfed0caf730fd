package model

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mentionls/mentionls/internal/model/modeltest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func install(t *testing.T, into Folder, name string) (Info, error) {
	return into.Install(t.Context(), must(Find(name)), func(Info) io.Writer { return io.Discard })
}

// hub serves a folder as the model a/b. The weights go through a redirect, to serveWeights.
func hub(t *testing.T, dir string, serveWeights func(w http.ResponseWriter, r *http.Request, weights []byte)) {
	weights := must(os.ReadFile(filepath.Join(dir, weightsFile)))
	mux := http.NewServeMux()
	mux.HandleFunc("/a/b/resolve/main/{file}", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer letmein":
			w.WriteHeader(http.StatusUnauthorized)
		case r.PathValue("file") == weightsFile:
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(weights)))
			http.Redirect(w, r, "/store", http.StatusFound)
		default:
			http.ServeFile(w, r, filepath.Join(dir, r.PathValue("file")))
		}
	})
	mux.HandleFunc("/store", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Etag", `"`+strings.Repeat("0", 64)+`"`)
		w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
		serveWeights(w, r, slices.Clone(weights))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_TOKEN", "letmein")
	t.Setenv("HF_HUB_OFFLINE", "")
}

func whole(w http.ResponseWriter, _ *http.Request, weights []byte) { _, _ = w.Write(weights) }

func TestAModelIsAnnouncedInstalledReplacedAndRemoved(t *testing.T) {
	source, folder := modeltest.Write(t, "cat dog"), Folder(t.TempDir())
	hub(t, source, whole)
	var announced Info
	var shown bytes.Buffer
	first := must(folder.Install(t.Context(), must(Find("a/b")), func(info Info) io.Writer { announced = info; return &shown }))
	if announced.License != "mit" || announced.Bytes != int64(shown.Len()) || shown.Len() == 0 {
		t.Errorf("announced %+v, and showed %d bytes", announced, shown.Len())
	}
	before := folder.Open()
	if got := must(before.Static()).Tokens("Dög, bird cat"); !slices.Equal(got, []int32{2, 1}) {
		t.Errorf("the tokens are %v", got)
	}
	second := must(install(t, folder, modeltest.Write(t, "fish")))
	if _, err := os.Stat(folder.pathOf(first)); err == nil || len(must(folder.List())) != 1 || folder.Open().Version == before.Version {
		t.Errorf("the first model is still there: %v", must(folder.List()))
	}
	if _, err := folder.Remove("a/b"); err == nil {
		t.Error("removed a model that is not installed")
	}
	if removed := must(folder.Remove("sem")); removed[0].Name != second.Name || folder.Open().Static != nil {
		t.Errorf("removed %v", removed)
	}
}

func TestAFailedInstallChangesNothing(t *testing.T) {
	spoil := func(name, content string) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			hub(t, dir, whole)
		}
	}
	for want, arrange := range map[string]func(*testing.T, string){
		"broke off after 100 bytes": func(t *testing.T, dir string) {
			hub(t, dir, func(w http.ResponseWriter, r *http.Request, weights []byte) { whole(w, r, weights[:100]) })
		},
		"fails its checksum": func(t *testing.T, dir string) {
			hub(t, dir, func(w http.ResponseWriter, r *http.Request, weights []byte) {
				weights[len(weights)-4]++
				whole(w, r, weights)
			})
		},
		"nothing arrived": func(t *testing.T, dir string) {
			hub(t, dir, func(_ http.ResponseWriter, r *http.Request, _ []byte) { <-r.Context().Done() })
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")
		},
		"HF_TOKEN": func(t *testing.T, dir string) {
			hub(t, dir, whole)
			t.Setenv("HF_TOKEN", "")
		},
		"none of them":                 spoil(configFile, `{"model_type": "gpt2"}`),
		"config.json is damaged":       spoil(configFile, "<html>"),
		"only WordPiece":               spoil(tokenizerFile, `{"model": {"type": "BPE"}}`),
		"model.safetensors is damaged": spoil(weightsFile, "version https://git-lfs.github.com/spec/v1\n"),
		"only 3 tokens":                spoil(tokenizerFile, `{"model": {"vocab": {"?": 7}, "unk_token": "?", "max_input_chars_per_word": 9}}`),
	} {
		t.Run(want, func(t *testing.T) {
			folder := Folder(t.TempDir())
			kept := must(install(t, folder, modeltest.Write(t, "fish")))
			arrange(t, modeltest.Write(t, "cat dog"))
			if _, err := install(t, folder, "a/b"); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if now := must(folder.List()); len(now) != 1 || now[0].Checksum != kept.Checksum || folder.Check(kept) != nil {
				t.Errorf("installed now: %v", now)
			}
		})
	}
}

func TestOfflineUsesOnlyTheHubsCache(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_HUB_CACHE", cache)
	if _, err := Find("a/b"); err == nil || !strings.Contains(err.Error(), "HF_HUB_OFFLINE") {
		t.Errorf("got %v", err)
	}
	model := filepath.Join(cache, "models--a--b")
	err := errors.Join(os.CopyFS(filepath.Join(model, "snapshots", "abc"), os.DirFS(modeltest.Write(t, "cat"))),
		os.CopyFS(model, fstest.MapFS{"refs/main": {Data: []byte("abc")}}))
	if info, errInstall := install(t, Folder(t.TempDir()), "a/b"); err != nil || errInstall != nil || info.Name != "a/b" {
		t.Errorf("got %+v, %v, %v", info, err, errInstall)
	}
}

func TestADamagedModelIsRefusedUntilItIsInstalledAgain(t *testing.T) {
	source, folder := modeltest.Write(t, "cat"), Folder(t.TempDir())
	info := must(install(t, folder, source))
	if err := os.Truncate(filepath.Join(folder.pathOf(info), weightsFile), 200); err != nil {
		t.Fatal(err)
	}
	if _, err := folder.Open().Static(); err == nil || !strings.Contains(err.Error(), "is damaged; install it again") {
		t.Errorf("got %v", err)
	}
	must(install(t, folder, source))
	must(folder.Open().Static())
}

func FuzzStatic(f *testing.F) {
	dir := modeltest.Write(f, "cat ##s")
	f.Add(must(os.ReadFile(filepath.Join(dir, tokenizerFile))), must(os.ReadFile(filepath.Join(dir, weightsFile))), "Cats, 東 \xff")
	f.Fuzz(func(t *testing.T, tokenizer, weights []byte, text string) {
		s, err := parseStatic(files{tokenizer: tokenizer, weights: weights})
		if err != nil {
			return
		}
		tokens := s.Tokens(text)
		s.Add(make([]float32, s.Dimensions()), tokens)
		if len(tokens) > 4*len(text) {
			t.Errorf("%q has %d tokens", text, len(tokens))
		}
	})
}
