package zoekt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mentionls/mentionls/providers/internal/remote"
)

// This file has the two calls of the JSON API that zoekt-webserver serves when it is started with -rpc.

const (
	// maxReply limits an answer that holds files or repositories.
	maxReply = 64 << 20
	// maxNamesReply limits the list of one repository's names, which takes about 450 bytes for each.
	maxNamesReply = 160 << 20
)

// options are those of a search that matter here.
type options struct {
	Whole, UseBM25Scoring                                      bool
	MaxDocDisplayCount, ShardMaxMatchCount, TotalMaxMatchCount int
	// MaxWallTime is in nanoseconds.
	MaxWallTime int64
}

// file is a file that matches. Content is set for a search that asks for the whole.
type file struct {
	Repository, FileName string
	Branches             []string
	Content              []byte
}

// result is the answer to a search.
type result[F any] struct {
	Files []F
	// FileCount counts the matching files that were seen. The other three count what was not looked at.
	FileCount, FilesSkipped, ShardsSkipped, Crashes int
}

func (r result[F]) isCut() bool {
	return r.FileCount > len(r.Files) || r.FilesSkipped+r.ShardsSkipped > 0
}

// listed is one repository of a server's list.
type listed struct {
	Repository struct {
		Name       string
		Branches   []struct{ Name, Version string }
		HasSymbols bool
	}
	IndexMetadata struct{ IndexTime string }
}

var (
	errNotZoekt = errors.New("its answer is not that of Zoekt's JSON API; start zoekt-webserver with -rpc, or check the login")
	// Zoekt counts a crash while it is starting, too.
	errShards = errors.New("some of its shards have failed, or are still loading")
)

func search[F any](ctx context.Context, s *server, query string, how options, timeout time.Duration, maxBytes int64) (result[F], error) {
	var reply struct{ Result *result[F] }
	err := s.post(ctx, "search", map[string]any{"Q": query, "Opts": how}, &reply, timeout, maxBytes)
	switch {
	case err != nil:
		return result[F]{}, err
	case reply.Result == nil:
		return result[F]{}, errNotZoekt
	case reply.Result.Crashes > 0:
		return *reply.Result, errShards
	}
	return *reply.Result, nil
}

func (s *server) list(ctx context.Context) ([]listed, error) {
	var reply struct {
		List *struct {
			Repos   []listed
			Crashes int
		}
	}
	err := s.post(ctx, "list", map[string]any{"Q": ""}, &reply, listTime, maxReply)
	switch {
	case err != nil:
		return nil, err
	case reply.List == nil:
		return nil, errNotZoekt
	case reply.List.Crashes > 0:
		return reply.List.Repos, errShards
	}
	return reply.List.Repos, nil
}

// post decodes the answer as it comes, so that only what reply has room for is ever held.
func (s *server) post(ctx context.Context, call string, arguments, reply any, timeout time.Duration, maxBytes int64) error {
	// A prompt with many mentions waits only once for a server that hangs.
	if at := s.timedOut.Load(); at != nil && time.Since(*at) < retryTime {
		return slowError(answerTime)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := s.exchange(limited, call, arguments, reply, maxBytes)
	_, isTooLong := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		if timeout == answerTime {
			s.timedOut.Store(new(time.Now()))
		}
		return slowError(timeout)
	case isTooLong:
		return tooLongError(maxBytes)
	}
	// Its text has the whole address, whose path or query may be a key.
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}

func (s *server) exchange(ctx context.Context, call string, arguments, reply any, maxBytes int64) error {
	body, err := json.Marshal(arguments, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address.JoinPath("api", call).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		const maxMessage = 4 << 10
		var refusal struct{ Error string }
		if json.UnmarshalRead(io.LimitReader(response.Body, maxMessage), &refusal) != nil || refusal.Error == "" {
			return fmt.Errorf("it answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		}
		return fmt.Errorf("it answers %d: %s", response.StatusCode, refusal.Error)
	}
	err = json.UnmarshalRead(http.MaxBytesReader(nil, response.Body, maxBytes), reply, jsontext.AllowInvalidUTF8(true))
	_, isMalformed := errors.AsType[*jsontext.SyntacticError](err)
	_, isOfOtherShape := errors.AsType[*json.SemanticError](err)
	if _, isTooLong := errors.AsType[*http.MaxBytesError](err); !isTooLong && (isMalformed || isOfOtherShape) {
		return errNotZoekt
	}
	return err
}

type slowError time.Duration

func (e slowError) Error() string {
	return fmt.Sprintf("it gave no answer within %v", time.Duration(e))
}

type tooLongError int64

func (e tooLongError) Error() string { return fmt.Sprintf("it sent more than %d MiB", e>>20) }

// describe names a server and its failure, without the config's secrets.
func (s *server) describe(err error) string {
	const maxMessage = 300
	return s.address.Host + " (" + remote.OneLine(remote.Redact(err.Error(), s.address.String(), s.headers), maxMessage) + ")"
}
