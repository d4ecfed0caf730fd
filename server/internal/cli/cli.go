// Package cli is the command line: it turns arguments into requests to a
// session, and results into text for people and scripts.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/mentionls/mentionls/internal/places"
	"github.com/mentionls/mentionls/server/internal/daemon"
	"github.com/mentionls/mentionls/server/internal/home"
)

// The exit codes.
const (
	exitOK          = 0
	exitNegative    = 1
	exitError       = 2
	exitInterrupted = 130
)

// errNegative ends a command that worked, and whose answer is no: nothing was
// found, or a mention is broken. The command has said all that there is to say.
var errNegative = errors.New("the answer is no")

// exitWith ends a command with the exit code of a program that it ran.
type exitWith int

func (code exitWith) Error() string { return fmt.Sprint("exit code ", int(code)) }

// Lifetime is how long the process that holds the indexes expects to live.
type Lifetime int

// The lifetimes.
const (
	OneCommand Lifetime = iota
	OneConnection
	Daemon
)

// Program is what the command line needs from outside.
type Program struct {
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// NewHost makes what holds workspaces in this process.
	NewHost func(places.Places, *zap.Logger, Lifetime) daemon.Host
}

// app is one run of the program.
type app struct {
	Program
	places places.Places
	log    *zap.Logger
	// out is for results, and notes for what is said about them.
	out, notes *printer
}

// Run runs the command in args, which leave out the program's name, and returns its exit code.
func (p Program) Run(ctx context.Context, args []string) int {
	a := &app{Program: p, out: newPrinter(p.Stdout), notes: newPrinter(p.Stderr)}
	root := a.rootCommand()
	// Given nil, cobra would read os.Args.
	root.SetArgs(append([]string{}, args...))
	err := root.ExecuteContext(ctx)
	if failed := a.out.flush(); failed != nil {
		err = fmt.Errorf("writing the output: %w", failed)
	}
	code, isPassedOn := errors.AsType[exitWith](err)
	switch {
	case err == nil, isPassedOn:
		return int(code)
	case errors.Is(err, errNegative):
		return exitNegative
	case ctx.Err() != nil:
		return exitInterrupted
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		a.note("%v", err)
		a.note("run '%s --help' for usage", usage.command)
	} else {
		a.note("%v", err)
	}
	return exitError
}

func (a *app) rootCommand() *cobra.Command {
	root := a.lspCommand()
	root.Version = a.Version
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = a.findPlaces
	root.Args = noSuchCommand
	root.SetVersionTemplate("mentionls {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError{err, cmd.CommandPath()} })
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.AddCommand(
		a.rpcCommand(), a.mcpCommand(), a.serveCommand(),
		a.completeCommand(), a.pickCommand(), a.lsCommand(), a.resolveCommand(), a.searchCommand(), a.expandCommand(), a.checkCommand(),
		a.importsCommand(), a.mvCommand(), a.trashCommand(), a.restoreCommand(),
		a.initCommand(), a.suggestCommand(), a.hookCommand(), a.acpCommand(), a.recordCommand(), a.statusCommand(),
		a.modelCommand(), a.stopCommand(), a.daemonCommand(),
	)
	return root
}

func (a *app) findPlaces(*cobra.Command, []string) (err error) {
	if a.places, err = home.FindPlaces(); err != nil {
		return err
	}
	a.log = home.NewLogger(a.places.Log())
	return nil
}

// note says one line on standard error, after the results so far.
func (a *app) note(format string, args ...any) {
	// A failure of the output is kept for Run to report, and one of the notes has no reader.
	_ = a.out.flush()
	a.notes.line("mentionls: ", visible(fmt.Sprintf(format, args...)))
	_ = a.notes.flush()
}
