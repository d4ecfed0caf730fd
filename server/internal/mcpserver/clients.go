package mcpserver

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// textOnlyClients are the agents that hand their model a tool's structured result whenever
// there is one. That is code escaped inside JSON, at two or three times the length of the text.
var textOnlyClients = []string{"claude-code", "codex-mcp-client"}

// textForModels leaves out the structured results, and their schemas, for those agents. Every other client gets both forms.
func textForModels(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if err != nil || !wantsText(request) {
			return result, err
		}
		switch result := result.(type) {
		case *sdk.CallToolResult:
			result.StructuredContent = nil
		case *sdk.ListToolsResult:
			for i, shared := range result.Tools {
				tool := *shared
				tool.OutputSchema = nil
				result.Tools[i] = &tool
			}
		}
		return result, nil
	}
}

func wantsText(request sdk.Request) bool {
	named, ok := request.(interface{ ClientInfo() *sdk.Implementation })
	return ok && named.ClientInfo() != nil && slices.Contains(textOnlyClients, named.ClientInfo().Name)
}
