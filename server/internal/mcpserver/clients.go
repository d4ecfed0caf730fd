package mcpserver

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mentionls/mentionls/internal/restrict"
)

// agent is a client that is known to be a coding agent.
type agent struct {
	// name is the one by which its rules are known.
	name string
	// textOnly says that it hands its model a tool's structured result whenever there is one.
	// That is code escaped inside JSON, at two or three times the length of the text.
	textOnly bool
}

// agents is keyed by the name that a client gives itself.
var agents = map[string]agent{
	"claude-code":           {"claude", true},
	"codex-mcp-client":      {"codex", true},
	"gemini-cli-mcp-client": {name: restrict.Gemini},
	"opencode":              {name: restrict.Opencode},
	"Zed":                   {name: restrict.Zed},
}

// agentOf returns the agent that sent a request, or the zero one.
func agentOf(request sdk.Request) agent {
	if named, ok := request.(interface{ ClientInfo() *sdk.Implementation }); ok && named.ClientInfo() != nil {
		return agents[named.ClientInfo().Name]
	}
	return agent{}
}

// noteAgent has each request answered under the rules of the agent that sent it.
func (w *workspace) noteAgent(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if name := agentOf(request).name; name != "" {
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
		if err != nil || !agentOf(request).textOnly {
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
