package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// IndexForZoekt writes the shards of a folder, without symbols.
func IndexForZoekt(ctx context.Context, tree, shards string) error {
	if output, err := exec.CommandContext(ctx, "zoekt-index", "-disable_ctags", "-index", shards, tree).CombinedOutput(); err != nil {
		return fmt.Errorf("zoekt-index: %w: %s", err, output)
	}
	return nil
}

// IndexWithSymbols returns the command that writes the shards of a folder as Zoekt does by default, with the symbols of Universal Ctags.
func IndexWithSymbols(ctx context.Context, tree, shards string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "zoekt-index", "-require_ctags", "-index", shards, tree)
	cmd.Env = append(os.Environ(), "CTAGS_COMMAND=ctags")
	return cmd
}

// Zoekt is a zoekt-webserver on loopback.
type Zoekt struct {
	Address string
	cmd     *exec.Cmd
}

// StartZoekt serves a folder of shards, and returns once it has loaded so many repositories.
func StartZoekt(ctx context.Context, shards string, repositories int) (*Zoekt, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	z := &Zoekt{"http://" + free.Addr().String(), exec.CommandContext(ctx, "zoekt-webserver", "-rpc", "-listen", free.Addr().String(), "-index", shards)}
	free.Close()
	if err := z.cmd.Start(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(time.Second) {
		var reply struct {
			List struct {
				Repos   []struct{}
				Crashes int
			}
		}
		body, err := z.post(ctx, "list", map[string]any{"Q": ""})
		if err == nil && json.Unmarshal(body, &reply) == nil && len(reply.List.Repos) == repositories && reply.List.Crashes == 0 {
			return z, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("zoekt-webserver did not load the %d repositories in %s", repositories, shards), z.Close())
}

// Close ends the server.
func (z *Zoekt) Close() error {
	err := z.cmd.Process.Kill()
	_ = z.cmd.Wait() // It reports the signal.
	return err
}

// Search returns once the last byte of the answer has come.
func (z *Zoekt) Search(ctx context.Context, query string, options map[string]any) error {
	_, err := z.post(ctx, "search", map[string]any{"Q": query, "Opts": options})
	return err
}

// FirstPage asks for so many files that match a pattern in any case. It returns how many came, and the time until the answer's last byte.
func (z *Zoekt) FirstPage(ctx context.Context, pattern string, files int) (found int, took time.Duration, err error) {
	start := time.Now()
	body, err := z.post(ctx, "search", map[string]any{"Q": "case:no content:" + strconv.Quote(pattern), "Opts": map[string]any{"MaxDocDisplayCount": files}})
	took = time.Since(start)
	var reply struct{ Result struct{ Files []struct{} } }
	if err == nil {
		err = json.Unmarshal(body, &reply)
	}
	return len(reply.Result.Files), took, err
}

func (z *Zoekt) post(ctx context.Context, call string, arguments any) ([]byte, error) {
	body, err := json.Marshal(arguments)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, z.Address+"/api/"+call, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("zoekt-webserver: %s: %s", response.Status, body)
	}
	return body, err
}
