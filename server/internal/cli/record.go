package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/server/internal/session"
)

// maxBatch is the most paths that one request may hold.
const maxBatch = 1000

func (a *app) recordCommand() *cobra.Command {
	var (
		r      request
		params = capabilities.RecordParams{Action: capabilities.Edited}
		hook   bool
	)
	cmd := &cobra.Command{
		Use:     "record PATH...",
		Short:   "Note that files were used or written, for ranking and provenance",
		Example: `  mentionls record --agent claude --action created src/retry.go`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if hook {
				// An agent shows the model the output of a hook that fails, so this one only logs.
				if err := a.recordFromHook(cmd.Context(), &r, params); err != nil {
					a.log.Info("a hook recorded nothing", zap.Error(err))
				}
				return nil
			}
			if err := someArguments("one path or more")(cmd, args); err != nil {
				return err
			}
			return a.record(cmd.Context(), &r, params, args)
		},
	}
	cmd.Flags().BoolVar(&hook, "hook", false, "take the path from an agent's hook on standard input, and never fail")
	r.rootFlag(cmd)
	r.jsonFlag(cmd)
	choiceFlag(cmd, &params.Action, "action", "what happened",
		capabilities.Used, capabilities.Created, capabilities.Edited, capabilities.Deleted)
	cmd.Flags().StringVar(&params.Agent, "agent", "", "the `name` of the agent that did it")
	cmd.Flags().StringVar(&params.Member, "member", "", "the `email` of the person for whom it was done")
	return cmd
}

func (a *app) record(ctx context.Context, r *request, params capabilities.RecordParams, names []string) error {
	if slices.Contains(names, "") {
		return errors.New("cannot record an empty path")
	}
	return a.ask(ctx, r, func(service capabilities.Service, at viewpoint) error {
		for batch := range slices.Chunk(names, maxBatch) {
			params.Paths = make([]string, len(batch))
			for i, name := range batch {
				params.Paths[i] = at.given(name)
			}
			if _, err := service.Record(ctx, params); err != nil {
				return err
			}
		}
		if r.json {
			return a.out.json(capabilities.RecordResult{})
		}
		return nil
	})
}

// recordFromHook reads the event that Claude Code and Gemini CLI send after a tool has written a file.
func (a *app) recordFromHook(ctx context.Context, r *request, params capabilities.RecordParams) error {
	var event struct {
		Cwd   string
		Input struct {
			File     string `json:"file_path"`
			Notebook string `json:"notebook_path"`
		} `json:"tool_input"`
	}
	if _, err := interruptible(ctx, func() (any, error) { return nil, json.NewDecoder(withoutBOM(a.Stdin)).Decode(&event) }); err != nil {
		return fmt.Errorf("reading the hook's event: %w", err)
	}
	name := cmp.Or(event.Input.File, event.Input.Notebook)
	if event.Cwd != "" && name != "" {
		if !filepath.IsAbs(name) {
			name = filepath.Join(event.Cwd, name)
		}
		if r.roots == nil {
			r.roots = []string{session.DefaultRoot(event.Cwd)}
		}
	}
	r.quiet = true
	return a.record(ctx, r, params, []string{name})
}
