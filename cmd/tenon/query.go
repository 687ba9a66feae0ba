package main

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/process"
	"github.com/tenon-sql/tenon/cmd/tenon/internal/terminal"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// outputFlags says how results are printed and where the last one is saved.
type outputFlags struct {
	format      sink.Format
	path        string
	mode        catalog.WriteMode
	options     map[string]string
	partitionBy []string
}

func (f *outputFlags) registerFormat(command *cobra.Command) {
	formats := sink.Formats()
	command.Flags().Var(into(&f.format, "FORMAT", sink.ParseFormat), "format", strings.Join(formats, ", ")+" (default: table)")
	completeWith(command, "format", formats...)
}

func (f *outputFlags) register(command *cobra.Command) {
	f.registerFormat(command)
	flags := command.Flags()
	f.options = map[string]string{}
	flags.VarP(into(&f.path, "FILE", nonEmpty), "output", "o", "write the last query's rows to `FILE`, in the format that its extension names")
	flags.Var(into(&f.mode, "MODE", catalog.ParseWriteMode), "mode",
		"what to do if -o exists: "+strings.Join(catalog.WriteModes(), ", ")+" (default: replace a file; error for a folder that is not empty)")
	completeWith(command, "mode", catalog.WriteModes()...)
	flags.Var(&parsedFlag{kind: "KEY=VALUE", repeats: true, set: f.addOption}, "output-option", "one of Spark's options for writing, such as sep=';'; may be repeated")
	flags.StringSliceVar(&f.partitionBy, "partition-by", nil, "make -o a folder with a subfolder for each value of these `COLUMNS`")
}

func (f *outputFlags) addOption(text string) error {
	option, err := parsePair(text)
	if err != nil {
		return err
	}
	return addOption(f.options, option)
}

// check refuses flags that would have no effect.
func (f *outputFlags) check(command *cobra.Command, _ []string) error {
	if f.path == "-" {
		f.path = ""
	}
	switch {
	case len(f.partitionBy) == 0 && command.Flags().Changed("partition-by"):
		return usagef("--partition-by names no column")
	case len(f.partitionBy) > 0 && f.path == "":
		return usagef("--partition-by needs -o and a folder")
	case f.mode != "" && f.path == "":
		return usagef("--mode needs -o")
	}
	return nil
}

func (f *outputFlags) sinkOptions() sink.Options {
	return sink.Options{Format: f.format, Mode: f.mode, PartitionBy: f.partitionBy, Settings: f.options}
}

func (a *app) queryCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "query [SQL | -f FILE | -f -]",
		Short: "Run a script of statements separated by ';'",
		Example: `  tenon query -t o=orders.parquet -t c=customers.csv 'SELECT * FROM o JOIN c USING (customer_id)'
  tenon query --data lake -f report.sql --hivevar day=2025-01-31 -o report.parquet
  tenon query --data examples/shop --warehouse dw -f examples/daily-load.sql
  tenon query -t 'p=prices.txt,format=csv,sep=;' --format json 'TABLE p'
  tenon query --remote sc://spark.example.com:15002 'SELECT count(*) FROM sales'`,
		PreRunE: output.check,
	}
	output.register(command)
	a.scriptCommand(command, func(ctx context.Context, s *session.Session, scripts []script) error {
		if output.path == "" {
			return eachScript(scripts, func(one script, _ bool) error { return a.runScript(ctx, s, one.text, a.printer(&output)) })
		}
		saved := a.newSavedOutput(&output, scripts)
		return saved.finish(ctx, eachScript(scripts, func(one script, _ bool) error { return a.runScript(ctx, s, one.text, saved.take) }))
	})
	return command
}

// resultTaker is given each statement that has run, with its rows or nil.
type resultTaker func(context.Context, *session.Statement, *session.Result) error

// runScript stops at the first statement that fails.
func (a *app) runScript(ctx context.Context, s *session.Session, script string, take resultTaker) error {
	defer a.console.StopProgress()
	for st := range s.Statements(script) {
		a.console.StartProgress()
		result, err := st.Run(ctx)
		if err == nil {
			err = take(ctx, st, result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printer(output *outputFlags) resultTaker {
	return func(ctx context.Context, _ *session.Statement, result *session.Result) error {
		if result == nil {
			return nil
		}
		return a.print(ctx, result, output.sinkOptions())
	}
}

func (a *app) print(ctx context.Context, result *session.Result, options sink.Options) error {
	options = result.WithSettings(options)
	options.Format = cmp.Or(options.Format, sink.Table)
	options.Width = terminal.Width(a.stdout)
	options.Terminal = options.Width > 0
	out := a.console.Beside(a.stdout)
	if !options.Terminal {
		out = process.Cancellable(ctx, out)
	}
	if result.IsText && options.Format == sink.Table && len(options.Settings) == 0 {
		return result.Read(ctx, func(b *vector.Batch) error {
			_, err := io.WriteString(out, sink.Harmless(b.Cols[0].StringAt(0))+"\n")
			return err
		})
	}
	if options.Format == sink.SparkSQL {
		result = result.AsSparkSQL()
	}
	w, err := sink.New(out, result.Fields, options)
	if err != nil {
		return err
	}
	return result.WriteTo(ctx, w)
}
