package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/waittest"
	"github.com/mentionls/mentionls/server/client"
	"github.com/mentionls/mentionls/server/internal/transport"
)

// TestMain is the server when Start runs the test binary.
func TestMain(m *testing.M) {
	switch args := strings.Join(os.Args[1:], " "); args {
	case "rpc --root here":
		_ = transport.ServeRPC(context.Background(), echo{}, os.Stdin, os.Stdout, zap.NewNop())
	case "rpc --root gone":
		fmt.Fprintln(os.Stderr, "gone is not a folder")
		os.Exit(2)
	default:
		goleak.VerifyTestMain(m)
	}
}

type echo struct {
	capabilities.Service
	searching chan<- string
}

func (echo) Complete(_ context.Context, p capabilities.CompleteParams) (capabilities.CompleteResult, error) {
	if p.After != "" {
		return capabilities.CompleteResult{}, capabilities.Errorf(capabilities.CursorInvalid, "start again")
	}
	return capabilities.CompleteResult{Items: []capabilities.Item{{Label: p.Query}}}, nil
}

func (e echo) Search(ctx context.Context, _ capabilities.SearchParams) (capabilities.SearchResult, error) {
	e.searching <- "started"
	<-ctx.Done()
	e.searching <- "stopped"
	return capabilities.SearchResult{}, ctx.Err()
}

func start(t *testing.T, root string) *client.Client {
	c, err := client.Start(os.Args[0], "--root", root)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestStart(t *testing.T) {
	c := start(t, "here")
	found, err := c.Complete(t.Context(), capabilities.CompleteParams{Query: "main"})
	if err != nil || len(found.Items) != 1 || found.Items[0].Label != "main" {
		t.Errorf("got %+v, %v", found, err)
	}
	_, err = c.Complete(t.Context(), capabilities.CompleteParams{Paging: capabilities.Paging{After: "x"}})
	if capabilities.CodeOf(err) != capabilities.CursorInvalid {
		t.Errorf("a refusal came back as %v", err)
	}
	if err := errors.Join(c.Close(), c.Close()); err != nil {
		t.Error(err)
	}
	if _, err := c.Complete(t.Context(), capabilities.CompleteParams{}); err == nil {
		t.Error("a closed client answered")
	}
}

func TestFailureToStartNamesItsCause(t *testing.T) {
	if _, err := client.Start("mentionls-not-installed"); err == nil || !strings.Contains(err.Error(), "not found") {
		t.Errorf("a missing program gives %v", err)
	}
	c := start(t, "gone")
	defer c.Close()
	if _, err := c.Complete(t.Context(), capabilities.CompleteParams{}); err == nil || !strings.Contains(err.Error(), "gone is not a folder") {
		t.Errorf("a server that exits gives %v", err)
	}
}

func TestCancellationReachesTheServer(t *testing.T) {
	near, far := net.Pipe()
	searching, served := make(chan string, 2), make(chan error)
	go func() {
		served <- transport.ServeRPC(t.Context(), echo{searching: searching}, far, far, zap.NewNop())
	}()
	c := client.New(near)
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := c.Search(ctx, capabilities.SearchParams{Query: "slow"})
		failed <- err
	}()
	waittest.Receive(t, searching)
	cancel()
	if err := waittest.Receive(t, failed); !errors.Is(err, context.Canceled) {
		t.Errorf("the caller got %v", err)
	}
	waittest.Receive(t, searching)
	if err := c.Close(); err != nil {
		t.Error(err)
	}
	_ = waittest.Receive(t, served)
}
