package promptbox

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/hook"
	"github.com/mentionls/mentionls/server/internal/session"
)

// slow is a workspace whose indexes never become current. With hangs, it never answers at all.
type slow struct {
	session.Session
	hangs bool
}

func (slow) Close() error { return nil }

func (s slow) Expand(ctx context.Context, p capabilities.ExpandParams) (capabilities.ExpandResult, error) {
	if p.Wait == nil || s.hangs {
		<-ctx.Done()
		return capabilities.ExpandResult{}, ctx.Err()
	}
	return capabilities.ExpandResult{Text: "the diff", Attachments: []capabilities.Attachment{{Mention: "@git:branch", Status: capabilities.StatusFull}}}, nil
}

func boxOf(t *testing.T, workspace session.Session, err error) Box {
	return Box{
		Life: t.Context(), Options: session.Options{Roots: []string{"."}},
		Open: func(context.Context, session.Options) (session.Session, error) { return workspace, err },
	}
}

func TestIndexesThatAreSlowAreUsedAsTheyAre(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got := boxOf(t, slow{}, nil).Submit(hook.Prompt{Text: "@git:branch"})
		if got.Receipt != "attached git:branch" || !strings.HasSuffix(got.Piece(1), "the diff") {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAWorkspaceThatFailsIsNamedAndLetsNoPlainSecretThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		own := []capabilities.OwnAttachment{{Path: "a.go"}, {Path: ".env", Fixed: true}, {Path: "b.py", Text: new("password = 'x9Kq2mVz7Lp4'")}}
		for cause, box := range map[string]Box{"did not answer within 9s": boxOf(t, slow{hangs: true}, nil), "no disk": boxOf(t, nil, errors.New("no disk"))} {
			got := box.Submit(hook.Prompt{Text: "@a.go @.env", Own: own})
			if !strings.Contains(got.Receipt, cause) || !strings.Contains(got.Stop, ".env") || got.Own[0].Status != capabilities.StatusLeft || strings.Contains(*got.Own[2].Text, "x9Kq") {
				t.Errorf("got %+v", got)
			}
		}
	})
}
