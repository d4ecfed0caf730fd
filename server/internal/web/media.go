package web

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/mentionls/mentionls/capabilities"
)

// maxText limits a text file that is served. It is held whole, because decoding it to UTF-8 changes its length.
const maxText = 32 << 20

var errChanged = errors.New("the file changed while it was being read")

// ticketing is a service that hands out media tickets.
type ticketing struct {
	capabilities.Service
	secrets *secrets
}

// MediaTicket makes a ticket for a file that the connection can read now.
func (t ticketing) MediaTicket(ctx context.Context, p capabilities.MediaTicketParams) (capabilities.MediaTicketResult, error) {
	if err := p.Validate(); err != nil {
		return capabilities.MediaTicketResult{}, err
	}
	if p.Path == "" {
		return capabilities.MediaTicketResult{}, capabilities.Errorf(capabilities.InvalidParams, "path must name a file")
	}
	file := capabilities.ReadParams{Common: p.Common, Path: p.Path}
	head, err := probe(ctx, t, file)
	if err != nil {
		return capabilities.MediaTicketResult{}, err
	}
	// If the worktree goes away, the ticket must not turn to the root's file of that name.
	file.StrictScope, file.Wait = !head.Shared, new(false)
	secret, expires := t.secrets.newTicket(file)
	return capabilities.MediaTicketResult{Ticket: secret, ExpiresAt: expires.UnixMilli()}, nil
}

// probe learns a file's size and type, and fails unless it can be served.
func probe(ctx context.Context, service capabilities.Service, file capabilities.ReadParams) (capabilities.ReadResult, error) {
	file.Limit = new(16)
	head, err := service.Read(ctx, file)
	switch {
	case err != nil:
		return head, err
	case !head.Present:
		return head, capabilities.Errorf(capabilities.NotFound, "%.200q does not exist", file.Path)
	case !head.Binary && head.Size > maxText:
		return head, capabilities.Errorf(capabilities.TooLarge, "%q is text of over %d MiB; read it in windows with mention/read", file.Path, maxText>>20)
	}
	return head, nil
}

// serveMedia streams a ticket's file. Every byte comes through mention/read, so the
// rules in force at that moment apply, and secrets in text are masked.
func (s *Server) serveMedia(w http.ResponseWriter, r *http.Request) {
	// The sandbox stops the scripts of an SVG file, also when its address is opened as a page.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'")
	if origin := r.Header.Get("Origin"); origin != "" {
		w.Header().Set("Access-Control-Allow-Origin", origin) // The guard has allowed it.
	}
	file, ok := s.secrets.fileOf(r.URL.Query().Get("ticket"))
	if !ok {
		http.Error(w, "The ticket is wrong or has expired.", http.StatusForbidden)
		return
	}
	head, err := probe(r.Context(), s.files, file)
	var content io.ReadSeeker
	if err == nil && head.Binary {
		content = io.NewSectionReader(&binaryFile{ctx: r.Context(), service: s.files, file: file, size: head.Size}, 0, head.Size)
	} else if err == nil {
		content, err = readText(r.Context(), s.files, file)
	}
	if err != nil {
		http.Error(w, err.Error(), statusOf(err))
		return
	}
	w.Header().Set("Content-Type", contentType(head))
	http.ServeContent(w, r, "", time.Time{}, content)
}

func statusOf(err error) int {
	switch capabilities.CodeOf(err) {
	case capabilities.NotFound:
		return http.StatusNotFound
	case "", capabilities.SourceFailed:
		return http.StatusInternalServerError
	default:
		return http.StatusForbidden
	}
}

// contentType lets a browser show pictures, sound and video. All other text, HTML included, is plain text.
func contentType(head capabilities.ReadResult) string {
	switch kind, _, _ := strings.Cut(head.Mime, "/"); {
	case head.Binary && (kind == "image" || kind == "video" || kind == "audio" || head.Mime == "application/ogg"):
		return head.Mime
	case head.Binary:
		return "application/octet-stream"
	case strings.EqualFold(path.Ext(head.Path), ".svg"):
		return "image/svg+xml; charset=utf-8"
	}
	return "text/plain; charset=utf-8"
}

func readText(ctx context.Context, service capabilities.Service, file capabilities.ReadParams) (io.ReadSeeker, error) {
	var text []byte
	for {
		window, err := service.Read(ctx, file)
		if err != nil {
			return nil, err
		}
		if !window.Present || window.Binary || window.Size > maxText {
			return nil, errChanged
		}
		text = append(text, window.Content...)
		file.Offset = window.Offset + window.Bytes
		if file.Offset >= window.Size || window.Bytes == 0 {
			return bytes.NewReader(text), nil
		}
	}
}

// binaryFile reads a binary file through a service, and keeps the last window. It is for one goroutine.
type binaryFile struct {
	ctx     context.Context
	service capabilities.Service
	file    capabilities.ReadParams
	size    int64
	// window holds the bytes from file.Offset on.
	window []byte
}

func (f *binaryFile) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		if at := offset + int64(n) - f.file.Offset; at >= 0 && at < int64(len(f.window)) {
			n += copy(p[n:], f.window[at:])
		} else {
			err = f.load(offset + int64(n))
		}
	}
	return n, err
}

func (f *binaryFile) load(offset int64) error {
	f.file.Offset, f.window = offset, nil
	window, err := f.service.Read(f.ctx, f.file)
	if err != nil {
		return err
	}
	if !window.Binary || window.Size != f.size || window.Bytes == 0 {
		return errChanged
	}
	f.window, err = base64.StdEncoding.DecodeString(window.Content)
	return err
}
