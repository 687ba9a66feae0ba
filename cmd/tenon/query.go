package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/process"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/sink"
	"github.com/tenon-sql/tenon/internal/terminal"
	"github.com/tenon-sql/tenon/internal/vector"
)

// outputFlags says how results are printed and where the last one is saved.
type outputFlags struct {
	format      sink.Format
	path        string
	options     []pair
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
	flags.StringVarP(&f.path, "output", "o", "", "write the last statement's rows to `FILE`, in the format that its extension names")
	flags.Var(eachInto(&f.options, "KEY=VALUE", parsePair), "output-option", "one of Spark's options for writing, such as sep=';'; may be repeated")
	flags.StringSliceVar(&f.partitionBy, "partition-by", nil, "make -o a folder with a subfolder for each value of these `COLUMNS`")
}

func (f *outputFlags) sinkOptions() sink.Options {
	options := sink.Options{Format: f.format, PartitionBy: f.partitionBy, Settings: map[string]string{}}
	for _, option := range f.options {
		options.Settings[option.key] = option.value
	}
	return options
}

func (a *app) queryCommand() *cobra.Command {
	var output outputFlags
	command := &cobra.Command{
		Use:   "query [SQL | -f FILE | -f -]",
		Short: "Run a script of statements separated by ';'",
		Example: `  tenon query -t o=orders.parquet -t c=customers.csv 'SELECT * FROM o JOIN c USING (customer_id)'
  tenon query --data warehouse -f report.sql --hivevar day=2025-01-31 -o report.parquet
  tenon query -t 'p=prices.txt,format=csv,sep=;' --format json 'TABLE p'
  tenon query --remote sc://spark.example.com:15002 'SELECT count(*) FROM sales'`,
		PreRunE: func(*cobra.Command, []string) error {
			if output.path == "-" {
				output.path = ""
			}
			if len(output.partitionBy) > 0 && output.path == "" {
				return usagef("--partition-by needs -o and a folder")
			}
			return nil
		},
	}
	output.register(command)
	a.scriptCommand(command, func(ctx context.Context, s *session.Session, script string) error {
		return a.runScript(ctx, s, script, &output)
	})
	return command
}

// runScript prints each statement's rows as it finishes, and stops at the first that fails.
func (a *app) runScript(ctx context.Context, s *session.Session, script string, output *outputFlags) error {
	defer a.console.StopProgress()
	saved := false
	for st := range s.Statements(script) {
		a.console.StartProgress()
		result, err := st.Run(ctx)
		switch {
		case result == nil:
		case output.path == "":
			err = a.print(ctx, result, output.sinkOptions())
		case st.Last:
			err, saved = result.Save(ctx, output.path, output.sinkOptions()), true
		default:
			err = a.print(ctx, result, sink.Options{})
		}
		if err != nil {
			return err
		}
	}
	if output.path != "" && !saved {
		return fmt.Errorf("%s was not written: -o takes the rows of the script's last statement, which has none", output.path)
	}
	return nil
}

func (a *app) print(ctx context.Context, result *session.Result, options sink.Options) error {
	options.Format, options.Zone = cmp.Or(options.Format, sink.Table), result.Zone
	options.Width = terminal.Width(a.stdout)
	options.Terminal = options.Width > 0
	out := a.console.Beside(a.stdout)
	if !options.Terminal {
		out = process.Cancellable(ctx, out)
	}
	if result.IsText && options.Format == sink.Table {
		return result.Read(ctx, func(b *vector.Batch) error {
			_, err := io.WriteString(out, sink.Harmless(b.Cols[0].StringAt(0))+"\n")
			return err
		})
	}
	w, err := sink.New(out, result.Fields, options)
	if err != nil {
		return err
	}
	return result.WriteTo(ctx, w)
}
