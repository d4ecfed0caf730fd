package mcpserver

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/internal/agents"
)

// agentOf returns the agent that sent a request, or "", and whether it should get only text.
func agentOf(request sdk.Request) (name string, textOnly bool) {
	if named, ok := request.(interface{ ClientInfo() *sdk.Implementation }); ok && named.ClientInfo() != nil {
		return agents.OfClient(named.ClientInfo().Name)
	}
	return "", false
}

// noteAgent has each request answered under the rules of the agent that sent it.
func (w *workspace) noteAgent(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if name, _ := agentOf(request); name != "" {
			w.mu.Lock()
			w.agent = name
			w.mu.Unlock()
		}
		return next(ctx, method, request)
	}
}

// textForModels leaves out the structured results, and their schemas, for the agents that want only text. Every other client gets both forms.
func textForModels(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if _, textOnly := agentOf(request); err != nil || !textOnly {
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
