package transport

import (
	"context"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
)

type versionOnly struct{ capabilities.Service }

func (versionOnly) Status(context.Context, capabilities.StatusParams) (capabilities.StatusResult, error) {
	return capabilities.StatusResult{Version: "1.2"}, nil
}

func TestOneRequestThroughAPipe(t *testing.T) {
	var out strings.Builder
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"mention/status"}`)
	if err := ServeRPC(t.Context(), versionOnly{}, in, &out, zap.NewNop()); err != nil {
		t.Fatal(err)
	}
	if want := `{"jsonrpc":"2.0","id":1,"result":{"version":"1.2","pid":0,"roots":[]}}` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
