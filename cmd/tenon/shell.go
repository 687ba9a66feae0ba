package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/shell"
	"github.com/tenon-sql/tenon/cmd/tenon/internal/terminal"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func (a *app) shellCommand() *cobra.Command {
	var (
		flags   sessionFlags
		output  outputFlags
		maxRows int
	)
	command := &cobra.Command{
		Use:     "shell",
		Short:   "Type statements and see their results",
		Long:    "An interactive shell. History is kept in $TENON_HISTORY, or else in ~/.tenon_history.",
		Example: "  tenon shell --data examples/shop",
		Args:    cobra.NoArgs,
	}
	command.RunE = a.work(func(ctx context.Context, _ []string) error {
		if err := flags.checkStdin(storage.Stdin); err != nil {
			return err
		}
		return a.withSession(ctx, command, &flags, func(s *session.Session) error {
			if terminal.Is(a.stdout) && !command.Flags().Changed("max-rows") {
				maxRows = terminalRows
			}
			run := (&shellSession{app: a, session: s, output: &output, maxRows: maxRows}).run
			if terminal.Is(a.stdin) && terminal.Is(a.stdout) {
				return (&shell.Shell{Run: run, Names: session.Completion{Session: s}, Console: a.console, HistoryFile: historyFile()}).Loop(ctx)
			}
			script, err := a.readScript(ctx, storage.Stdin)
			if err != nil {
				return err
			}
			return run(ctx, script)
		})
	})
	flags.register(command)
	flags.samples = true // for advise, whose dry runs are the only ones here
	output.registerFormat(command)
	command.Flags().Var(into(&maxRows, "N", parseMaxRows), "max-rows",
		fmt.Sprintf("stop each query after N rows, or never for 0 (default: %d on a terminal, and otherwise 0)", terminalRows))
	return command
}

func historyFile() string {
	if path, set := os.LookupEnv("TENON_HISTORY"); set {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".tenon_history")
}
