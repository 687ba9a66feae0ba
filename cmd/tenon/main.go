// Tenon runs Spark SQL joins on files, chosen as Spark chooses them, and says why.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/process"
	"github.com/tenon-sql/tenon/cmd/tenon/internal/terminal"
	"github.com/tenon-sql/tenon/internal/exec"
)

const (
	statusFailed = 1
	statusUsage  = 2
	// stopGrace is how long a command may take to tidy up after a signal.
	stopGrace = 5 * time.Second
)

// app is what the commands share.
type app struct {
	stdin   io.Reader
	stdout  io.Writer
	console *terminal.Console
	// typed, unless it is nil, keeps each script that is read, byte for byte, under its path. SQL that is in no file is under "".
	typed map[string]string
	// started is false until the command line has been accepted.
	started bool
}

// usageError is a fault in the command line that shows only once a command has started.
type usageError struct{ error }

// errReported fails a command that has said why.
var errReported = errors.New("the command failed")

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	process.SurviveClosedPipe()
	a := &app{stdin: os.Stdin, stdout: os.Stdout, console: terminal.NewConsole(os.Stderr)}
	root := a.rootCommand()
	root.SetArgs(withCommentedSQLLast(args))
	command := root
	err := withProfile(os.Getenv("TENON_CPU_PROFILE"), func() (err error) {
		command, err = root.ExecuteC()
		return err
	})
	return a.report(command, err)
}

// report prints how a command ended and returns its exit status.
func (a *app) report(command *cobra.Command, err error) int {
	signalled, wasSignalled := errors.AsType[process.Signalled](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return statusFailed
	case process.IsClosedPipe(err):
		return process.Signalled{Signal: syscall.SIGPIPE}.Status()
	case wasSignalled:
		a.console.Error(signalled)
		return signalled.Status()
	}
	a.console.Error(err)
	if a.started && !errors.As(err, new(usageError)) {
		return statusFailed
	}
	a.console.Say(fmt.Sprintf("Run '%s --help' for usage.", command.CommandPath()))
	return statusUsage
}

// work makes the body of a command. One of the signals stops it, as do SIGTERM and SIGHUP.
func (a *app) work(body func(ctx context.Context, args []string) error, signals ...os.Signal) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.started = true
		ctx, stop := process.OnSignal(command.Context(), stopGrace, append(signals, syscall.SIGTERM, syscall.SIGHUP)...)
		defer stop()
		err := exec.Guard(func() error { return body(ctx, args) })
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := a.queryCommand() // so that spark-sql's -e and -f work with no verb
	root.Use, root.Args = "tenon", nil
	root.Short = "Run Spark SQL joins on files, chosen as Spark chooses them"
	root.Long = "Tenon runs Spark SQL on your files. It chooses each join's strategy as Spark does, and says why."
	root.Example = `  tenon query --data examples/shop 'SELECT * FROM orders JOIN customers USING (customer_id)'
  tenon explain --data examples/shop -f examples/join.sql
  tenon decide --type left --left 4GB --right 8MB
  tenon advise -f examples/advice/skew.sql
  tenon shell --data examples/shop`
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	query := root.RunE
	root.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().NFlag() == 0 {
			return command.Help()
		}
		return query(command, args)
	}
	root.Flags().VisitAll(hide)
	root.AddCommand(a.queryCommand(), a.explainCommand(), a.decideCommand(), a.adviseCommand(), a.catalogCommand(), a.shellCommand())
	for _, command := range append([]*cobra.Command{root}, root.Commands()...) {
		refuseRepeats(command)
	}
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func withProfile(path string, work func() error) error {
	if path == "" {
		return work()
	}
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("TENON_CPU_PROFILE: %w", err)
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
