package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Find returns the source that a user means: the folder if there is one of that name, and else a model on Hugging Face.
func Find(name string) (Source, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		dir, err := filepath.Abs(name)
		return fromFolder(dir, dir), err
	}
	if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`).MatchString(name) {
		return Source{}, fmt.Errorf("%q is neither a folder nor a name such as %s", name, Default)
	}
	if !slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))) {
		return Source{name, func(ctx context.Context, file string) (io.ReadCloser, int64, error) { return download(ctx, name, file) }}, nil
	}
	cached := filepath.Join(cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(hubHome(), "hub")), "models--"+strings.ReplaceAll(name, "/", "--"))
	commit, err := os.ReadFile(filepath.Join(cached, "refs", "main"))
	if err != nil {
		return Source{}, fmt.Errorf("HF_HUB_OFFLINE is set, and %s is not in Hugging Face's cache: %w", name, err)
	}
	return fromFolder(name, filepath.Join(cached, "snapshots", strings.TrimSpace(string(commit)))), nil
}

func hubHome() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache")), "huggingface"))
}

func hubToken() string {
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(hubHome(), "token"))) // Most models need none.
	return strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), string(saved)))
}

// download starts to fetch one file of a model. It gives up when nothing has arrived for a while.
func download(ctx context.Context, model, file string) (io.ReadCloser, int64, error) {
	endpoint := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	timeout, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s")
	if err != nil || timeout <= 0 {
		timeout = 30 * time.Second
	}
	ctx, cancel := context.WithCancelCause(ctx)
	body := &downloadBody{timeout: timeout, cancel: cancel, sum: sha256.New()}
	body.timer = time.AfterFunc(timeout, func() { cancel(fmt.Errorf("nothing arrived for %s", timeout)) })
	response, err := get(ctx, endpoint+"/"+model+"/resolve/main/"+file)
	if err != nil {
		_ = body.Close() // It has nothing to flush.
		return nil, 0, err
	}
	body.source = response.Body
	// The hub's own answer names a large file's SHA-256, and then redirects to a store whose tags mean something else.
	first := response
	for first.Request.Response != nil && first.Header.Get("X-Linked-Etag") == "" {
		first = first.Request.Response
	}
	if tag := strings.Trim(cmp.Or(first.Header.Get("X-Linked-Etag"), first.Header.Get("Etag")), `"`); len(tag) == 2*sha256.Size {
		body.wanted = tag
	}
	return body, response.ContentLength, nil
}

func get(ctx context.Context, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if token := hubToken(); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, fmt.Errorf("%s: %w", request.URL.Redacted(), fs.ErrNotExist)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%s answered %s; check the model's name, and HF_TOKEN if it is private", request.URL.Host, response.Status)
	}
	return nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
}

// downloadBody fails if the bytes stop coming, or are not the ones that the hub announced.
type downloadBody struct {
	source  io.ReadCloser
	timeout time.Duration
	timer   *time.Timer
	cancel  context.CancelCauseFunc
	sum     hash.Hash
	wanted  string
}

func (b *downloadBody) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	b.timer.Reset(b.timeout)
	b.sum.Write(p[:n])
	if errors.Is(err, io.EOF) && b.wanted != "" && b.wanted != hex.EncodeToString(b.sum.Sum(nil)) {
		err = errors.New("what arrived fails its checksum")
	}
	return n, err
}

func (b *downloadBody) Close() error {
	b.timer.Stop()
	defer b.cancel(nil)
	if b.source == nil {
		return nil
	}
	return b.source.Close()
}
