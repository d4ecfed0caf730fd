package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/agents"
	"github.com/mentionls/mentionls/server/internal/text"
)

func (a *app) statusCommand() *cobra.Command {
	var (
		r    request
		wait bool
	)
	cmd := &cobra.Command{
		Use:   "status [PATH]",
		Short: "Show the state of the indexes, or why a file is or is not offered",
		Args:  arguments(0, 1, "at most one path"),
		RunE: func(cmd *cobra.Command, args []string) error {
			r.common.Wait = &wait
			if len(args) == 0 {
				// The state to report is that of a workspace which is watched and indexed.
				r.lifetime = OneConnection
			}
			bar := a.showProgress(&r)
			defer bar.end()
			r.quiet = true
			return a.ask(cmd.Context(), &r, func(service capabilities.Service, at viewpoint) error {
				params := capabilities.StatusParams{Common: r.common}
				if len(args) > 0 {
					params.Path = cmp.Or(at.given(args[0]), ".")
				}
				result, err := service.Status(cmd.Context(), params)
				bar.end()
				if err != nil {
					return err
				}
				return a.printStatus(&r, result, at)
			})
		},
	}
	r.flags(cmd)
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until the indexes are fresh")
	return cmd
}

func (a *app) printStatus(r *request, result capabilities.StatusResult, at viewpoint) error {
	switch {
	case r.json:
		if err := a.out.json(result); err != nil {
			return err
		}
	case result.Verdict != nil:
		a.printVerdict(*result.Verdict, at)
	default:
		a.printProcess(result)
		for _, root := range result.Roots {
			a.printRoot(root)
		}
	}
	a.noteShared(r, result.Shared)
	return nil
}

func (a *app) printVerdict(verdict capabilities.Verdict, at viewpoint) {
	answer := "not offered"
	if verdict.Offered {
		answer = "offered"
	}
	a.out.line(a.out.paint(stylePath, at.shown("", verdict.Path)), ": ", answer)
	for _, reason := range verdict.Reasons {
		a.out.line("  ", visible(reason))
	}
}

func (a *app) printProcess(result capabilities.StatusResult) {
	holder := "the daemon"
	if result.PID == os.Getpid() {
		holder = "this process"
	}
	a.out.line(visible(fmt.Sprintf("mentionls %s, served by %s (pid %d)", result.Version, holder, result.PID)))
	a.printField("config", a.places.Config)
	a.printField("cache", a.places.Cache)
	a.printField("history", a.places.History)
	a.printField("log", a.places.Log())
	for _, target := range agents.Targets() {
		for _, line := range target.Connection() {
			a.printField("agent", line)
		}
	}
}

func (a *app) printRoot(root capabilities.RootStatus) {
	a.out.line()
	a.out.line(a.out.paint(stylePath, root.Root))
	a.printField("paths", fmt.Sprintf("%s; %s in %s", freshness(root.Paths), text.Count(root.Files, "file"), text.Count(root.Directories, "folder")))
	a.printField("content", fmt.Sprintf("%s; %s of index", freshness(root.Content), text.ByteSize(root.IndexBytes)))
	a.printField("watch", root.Watch)
	for _, problem := range root.Problems {
		a.printField("problem", problem)
	}
}

func (a *app) printField(name, value string) {
	a.out.line(fmt.Sprintf("  %-9s", name), visible(value))
}

func freshness(f capabilities.Freshness) string {
	shown := string(f.State)
	if f.State == capabilities.Building && f.Progress > 0 {
		shown += fmt.Sprintf(" (%d%%)", int(f.Progress*100))
	}
	if f.Behind > 0 {
		shown += ", " + text.Count(f.Behind, "file") + " behind"
	}
	return shown
}
