package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/internal/model"
	"github.com/mentionls/mentionls/server/internal/text"
)

func (a *app) modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Install, list and remove the models that let search rank by meaning",
		Args:  noSuchCommand,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	var asJSON bool
	list := &cobra.Command{
		Use:   "list",
		Short: "List the installed models, and check their files",
		Args:  noArguments,
		RunE:  func(*cobra.Command, []string) error { return a.listModels(asJSON) },
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	cmd.AddCommand(list, &cobra.Command{
		Use:     "get [NAME | FOLDER]",
		Short:   "Install a model from Hugging Face or from a folder (default " + model.Default + ")",
		Example: "  mentionls model get\n  mentionls model get cross-encoder/ms-marco-MiniLM-L6-v2",
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = []string{model.Default}
			}
			for _, name := range names {
				if err := a.getModel(cmd.Context(), name); err != nil {
					return err
				}
			}
			return nil
		},
	}, &cobra.Command{
		Use:   "remove NAME | sem | rerank",
		Short: "Remove an installed model",
		Args:  someArguments("a model's name or stage"),
		RunE:  func(_ *cobra.Command, names []string) error { return a.removeModels(names) },
	})
	return cmd
}

func (a *app) models() model.Folder { return model.Folder(a.places.Models) }

func (a *app) getModel(ctx context.Context, name string) error {
	source, err := model.Find(name)
	if err != nil {
		return err
	}
	var bar *progressbar.ProgressBar
	info, err := a.models().Install(ctx, source, func(info model.Info) io.Writer {
		size := "size unknown"
		if info.Bytes >= 0 {
			size = text.ByteSize(info.Bytes)
		}
		a.note("getting %s (%s, licence: %s)", info.Name, size, info.License)
		if !a.canDraw() || os.Getenv("HF_HUB_DISABLE_PROGRESS_BARS") == "1" {
			return io.Discard
		}
		bar = progressbar.NewOptions64(info.Bytes, progressbar.OptionSetWriter(a.Stderr), progressbar.OptionShowBytes(true),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(redrawEvery))
		return bar
	})
	if bar != nil {
		erase(a.Stderr, bar)
	}
	if err == nil {
		a.out.line("installed ", describeModel(info))
	}
	return err
}

func describeModel(info model.Info) string {
	return visible(fmt.Sprintf("%s for %s (%s on disk, licence: %s)", info.Name, info.Stage, text.ByteSize(info.Bytes), info.License))
}

func (a *app) listModels(asJSON bool) error {
	installed, err := a.models().List()
	if err != nil {
		return err
	}
	switch {
	case asJSON:
		err = a.out.json(map[string]any{"models": append([]model.Info{}, installed...)})
	case len(installed) == 0:
		a.note("no model is installed; `mentionls model get` installs %s", model.Default)
	}
	for _, info := range installed {
		if !asJSON {
			a.out.line(describeModel(info))
		}
		if damage := a.models().Check(info); damage != nil {
			a.note("%v", damage)
			err = errNegative
		}
	}
	return err
}

func (a *app) removeModels(names []string) error {
	for _, name := range names {
		if source, err := model.Find(name); err == nil {
			name = source.Name
		}
		removed, err := a.models().Remove(name)
		if err != nil {
			return err
		}
		for _, info := range removed {
			a.out.line("removed ", describeModel(info))
		}
	}
	return nil
}
