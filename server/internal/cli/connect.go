package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/server/internal/daemon"
	"github.com/mentionls/mentionls/server/internal/session"
)

// connection holds the flags that set up a session.
type connection struct {
	roots   []string
	sources []string
	dialect capabilities.Dialect

	writable, allowInstall, readsOutside bool
}

func (c *connection) rootFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&c.roots, "root", nil,
		"a workspace `folder`; repeat it for several (default: the git work tree around the current directory)")
	// This fails only for a flag that is not declared.
	_ = cmd.MarkFlagDirname("root")
}

func (c *connection) flags(cmd *cobra.Command) {
	c.rootFlag(cmd)
	cmd.Flags().Var(choiceList[string]{&c.sources}, "sources", "use only these sources: files, symbols, git, sets, refs, editor, dep, or one from the config")
	choiceFlag(cmd, &c.dialect, "dialect", "how mentions are written", capabilities.Dialects()...)
}

// permissionFlags declares what the client of a long-lived connection may do beyond reading.
func (c *connection) permissionFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.writable, "writable", false, "let the client move, copy, delete and restore files")
	cmd.Flags().BoolVar(&c.allowInstall, "allow-install", false, "let the client install dependencies, which runs the repository's code")
}

// options checks the flags and the environment. Roots is empty if no flag gave one.
func (c *connection) options() (session.Options, error) {
	watch := os.Getenv("MENTIONLS_WATCH")
	if watch != "" && watch != "poll" && watch != "events" {
		return session.Options{}, fmt.Errorf("MENTIONLS_WATCH is %q; set it to poll, or leave it unset", watch)
	}
	options := session.Options{Sources: c.sources, Dialect: c.dialect, Poll: watch == "poll", Writable: c.writable, AllowInstall: c.allowInstall}
	options.ReadsOutside = c.readsOutside
	// Under "git commit -a", a hook is told of a temporary index.
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		options.GitIndex, _ = filepath.Abs(index)
	}
	// The PATH tells which package managers there are. The rest is passed on only if one may be run.
	options.Env = append(places.CallerEnv(), "PATH="+os.Getenv("PATH"))
	if c.allowInstall {
		options.Env = append(os.Environ(), places.CallerEnv()...)
	}
	options.Dir, _ = os.Getwd() // It only counts for an agent, and for a variable with a relative path.
	for _, given := range c.roots {
		root, err := absoluteFolder(given)
		if err != nil {
			return session.Options{}, err
		}
		options.Roots = append(options.Roots, root)
	}
	return options, c.dialect.Validate()
}

func absoluteFolder(given string) (string, error) {
	info, err := os.Stat(given)
	if err != nil {
		return "", fmt.Errorf("cannot use %q as a root: %w", given, cause(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("cannot use %q as a root: it is not a folder", given)
	}
	root, err := filepath.Abs(given)
	if err != nil || sameFile(root, given) {
		return root, err
	}
	// Abs reads ".." as text, which leads elsewhere when the current directory was entered by a symlink.
	dir, err := realWorkingDir()
	return filepath.Join(dir, given), err
}

// opener returns the way to open sessions: through the daemon where there can
// be one, else in this process. Call done once they are closed.
func (a *app) opener(lifetime Lifetime) (open session.Opener, done func()) {
	var (
		once sync.Once
		host daemon.Host
	)
	open = func(ctx context.Context, options session.Options) (session.Session, error) {
		once.Do(func() { host = a.NewHost(a.places, a.log, lifetime) })
		if host == nil {
			return nil, os.ErrClosed
		}
		return host.Open(ctx, options)
	}
	if !daemonRefused() {
		open = daemon.NewClient(a.places, a.log, open).Open
	}
	return open, func() {
		once.Do(func() {})
		if host == nil {
			return
		}
		if err := host.Close(); err != nil {
			a.log.Warn("cannot close the workspaces", zap.Error(err))
		}
	}
}

func daemonRefused() bool {
	value := os.Getenv("MENTIONLS_NO_DAEMON")
	return value != "" && value != "0" && !strings.EqualFold(value, "false")
}

// request holds the flags of a command that asks the Service something.
type request struct {
	connection
	common   capabilities.Common
	json     bool
	lifetime Lifetime
	// quiet leaves out the note of faults in the config files, where a program reads the output or the command lists them itself.
	quiet    bool
	onChange func(capabilities.IndexChange)
}

func (r *request) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&r.json, "json", false, "print the method's result as one line of JSON")
}

func (r *request) flags(cmd *cobra.Command) {
	r.connection.flags(cmd)
	r.jsonFlag(cmd)
	cmd.Flags().StringVar(&r.common.Base, "base", "", "write and read mentions from the `folder` that the agent was started in")
	cmd.Flags().StringVar(&r.common.Scope, "scope", "", "answer from a linked git `worktree`, by branch name or path")
}

// ask opens a session for the length of run.
func (a *app) ask(ctx context.Context, r *request, run func(capabilities.Service, viewpoint) error) error {
	options, err := r.options()
	if err != nil {
		return err
	}
	at, err := locate(options.Roots)
	if err != nil {
		return err
	}
	if len(options.Roots) == 0 {
		options.Roots = []string{at.root}
	}
	at.roots = options.Roots
	if r.common.Base != "" {
		r.common.Base, at.hasBase = cmp.Or(at.given(r.common.Base), "."), true
	}
	options.OnChange = r.onChange
	open, done := a.opener(r.lifetime)
	defer done()
	opened, err := open(ctx, options)
	if err != nil {
		return err
	}
	defer opened.Close()
	// Whoever reads the answer need not wait for the workspace to close. Run reports a failure.
	defer func() { _ = a.out.flush() }()
	if !r.quiet {
		defer a.noteConfigProblems(ctx, opened)
	}
	return run(opened, at)
}

func (a *app) noteConfigProblems(ctx context.Context, service capabilities.Service) {
	for _, problem := range session.ConfigProblems(ctx, service) {
		a.note("%s", problem)
	}
}
