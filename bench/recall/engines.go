package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/mentionls/mentionls/bench/internal/questions"
	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/client"
)

// engine returns, for each question, the best files under root.
type engine func(ctx context.Context, root string, asked []string) ([][]string, error)

func mentionls(binary string) engine {
	return func(ctx context.Context, root string, asked []string) (found [][]string, err error) {
		server, err := client.Start(binary, "--root", root)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		found = make([][]string, len(asked))
		for i, text := range asked {
			params := capabilities.SearchParams{Query: text}
			params.Wait, params.Limit = new(true), new(questions.Depth)
			result, err := server.Search(ctx, params)
			if err != nil {
				return nil, fmt.Errorf("asking %q: %w", text, err)
			}
			if len(result.Features) > 0 {
				return nil, fmt.Errorf("asking %q: these stages did not run: %v", text, result.Features)
			}
			for _, group := range result.Groups {
				found[i] = append(found[i], group.Path)
			}
		}
		return found, nil
	}
}

//go:embed ask_semble.py
var sembleScript string

// semble runs the peer with a Python that has it installed. An empty model is semble's own.
func semble(python, model string) engine {
	return func(ctx context.Context, root string, asked []string) (found [][]string, err error) {
		cmd := exec.CommandContext(ctx, python, append([]string{"-c", sembleScript, root, model}, asked...)...)
		cmd.Stderr = os.Stderr
		output, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("running semble: %w", err)
		}
		return found, json.NewDecoder(bytes.NewReader(output)).Decode(&found)
	}
}
