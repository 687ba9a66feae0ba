package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/process"
	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/connect/remote"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	maxThreads = 1024
	// minMemory catches a size whose unit was forgotten.
	minMemory = 1 << 20
)

// sessionFlags are those of every command that runs or plans SQL.
type sessionFlags struct {
	settingFlags
	tableFlags
	variables []pair
	initFiles []string
	threads   int
	memory    int64
	tempDir   string
	warehouse string
	remote    string
	silent    bool
	// samples is no flag: advise alone takes data for a sample of a catalog file's table.
	samples bool
}

func (f *sessionFlags) register(command *cobra.Command) {
	f.settingFlags.register(command)
	f.tableFlags.register(command)
	flags := command.Flags()
	flags.Var(eachInto(&f.variables, "NAME=VALUE", parsePair), "hivevar", "the value of ${NAME} in the SQL; may be repeated")
	flags.VarP(eachInto(&f.variables, "NAME=VALUE", parsePair), "define", "d", "the same as --hivevar")
	flags.Var(eachInto(&f.conf, "KEY=VALUE", parsePair), "hiveconf", "the same as --conf")
	hide(flags.Lookup("define"))
	hide(flags.Lookup("hiveconf"))
	flags.StringArrayVarP(&f.initFiles, "init", "i", nil, "run the script in `FILE` first and print nothing of it; may be repeated")
	flags.Var(into(&f.threads, "N", parseThreads), "threads", "workers for a query (default: one for each core)")
	flags.Var(into(&f.memory, "SIZE", parseMemory), "memory", "memory for the whole process, such as 1GiB (default: 3/4 of the machine's or container's)")
	flags.StringVar(&f.tempDir, "temp-dir", "", "the `DIR` for spilled rows and temporary tables (default: the system's)")
	flags.Var(into(&f.warehouse, "DIR", parseWarehouse), "warehouse", "keep databases, tables, views and functions in `DIR` (default: only until the process ends)")
	flags.StringVar(&f.remote, "remote", "", "run on the Spark at `sc://HOST:PORT` (default: $SPARK_REMOTE)")
	flags.BoolVarP(&f.silent, "silent", "S", false, "print no notes and no progress")
}

// checkStdin refuses to read standard input twice, as the second would find it empty. Scripts are the command's own.
func (f *sessionFlags) checkStdin(scripts ...string) error {
	readers := len(slices.DeleteFunc(slices.Concat(f.initFiles, scripts), func(path string) bool { return path != storage.Stdin }))
	switch {
	case readers > 1:
		return usagef("standard input cannot hold two scripts")
	case readers == 1 && f.readsStdin():
		return usagef("standard input cannot hold both the SQL and a table")
	}
	return nil
}

// parseWarehouse catches a shell variable that was not set, which would lose every table at the end.
func parseWarehouse(text string) (string, error) {
	if text == "" {
		return "", errors.New("name a folder")
	}
	return text, nil
}

func parseThreads(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxThreads {
		return 0, fmt.Errorf("use a whole number from 1 to %d", maxThreads)
	}
	return n, nil
}

func parseMemory(text string) (int64, error) {
	n, err := bytesize.Parse(text)
	if err == nil && n < minMemory {
		err = fmt.Errorf("the least is %s", bytesize.Format(minMemory))
	}
	return n, err
}

// withSession runs use in the session that the command's flags describe.
func (a *app) withSession(ctx context.Context, command *cobra.Command, f *sessionFlags, use func(*session.Session) error) error {
	return a.withNewSession(ctx, command, f, func(s *session.Session) error {
		run := func(ctx context.Context, script string) error {
			for st := range s.Statements(script) {
				if err := st.Exec(ctx); err != nil {
					return err
				}
			}
			return nil
		}
		if err := a.eachInitFile(ctx, f, run); err != nil {
			return err
		}
		return use(s)
	})
}

// withDryRun is withSession for a command that changes nothing, not even by an --init file.
func (a *app) withDryRun(ctx context.Context, command *cobra.Command, f *sessionFlags, use func(*session.DryRun) error) error {
	return a.withNewSession(ctx, command, f, func(s *session.Session) error {
		return s.DryRun(ctx, func(d *session.DryRun) error {
			if err := a.eachInitFile(ctx, f, d.Prepare); err != nil {
				return err
			}
			return use(d)
		})
	})
}

func (a *app) withNewSession(ctx context.Context, command *cobra.Command, f *sessionFlags, use func(*session.Session) error) (err error) {
	options, err := a.sessionOptions(command, f)
	if err != nil {
		return err
	}
	s, err := session.New(options)
	if err != nil {
		return usageError{err}
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := f.addTables(ctx, s); err != nil {
		return err
	}
	return use(s)
}

func (a *app) sessionOptions(command *cobra.Command, f *sessionFlags) (session.Options, error) {
	options := session.Options{
		Rules: f.rules, Threads: f.threads, TempDir: f.tempDir, Warehouse: f.warehouse, Backend: remote.At(f.remote),
		Substitute: true, Samples: f.samples, Stdin: a.stdin, Warn: a.console.Warn,
	}
	if !f.silent {
		options.Note, options.Progress = a.console.Note, a.console.Progress
	}
	if !command.Flags().Changed("remote") {
		options.Backend = remote.At(os.Getenv("SPARK_REMOTE"))
	}
	if f.tempDir != "" {
		if info, err := os.Stat(f.tempDir); err != nil || !info.IsDir() {
			return options, usagef("--temp-dir: %s is not a folder", f.tempDir)
		}
	}
	var err error
	if options.Settings, err = f.list(); err != nil {
		return options, err
	}
	for _, variable := range f.variables {
		options.Settings = append(options.Settings, session.Setting{Key: session.VariablePrefix + variable.key, Value: variable.value})
	}
	if f.threads > 0 && f.threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(f.threads)
	}
	limit := cmp.Or(f.memory, memory.DefaultLimit())
	if f.memory > 0 && limit < process.LeastMemory {
		a.console.Warn(fmt.Sprintf("queries will spill as --memory asks, but the process may still take about %s", bytesize.Format(process.LeastMemory)))
	}
	process.LimitMemory(limit)
	options.Memory = memory.BudgetWithin(limit)
	return options, nil
}

func (a *app) eachInitFile(ctx context.Context, f *sessionFlags, run func(ctx context.Context, script string) error) error {
	for _, path := range f.initFiles {
		script, err := a.readScript(ctx, path)
		if err != nil {
			return err
		}
		if err := run(ctx, script); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}
