package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/terminal"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/htmlreport"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// report is something that prints itself for people and for programs.
type report interface {
	WriteText(io.Writer) error
	WriteJSON(io.Writer) error
}

func (a *app) printReport(r report, format string) error {
	out := a.console.Beside(a.stdout)
	if format == "json" {
		return r.WriteJSON(out)
	}
	var text strings.Builder
	if err := r.WriteText(&text); err != nil {
		return err
	}
	_, err := io.WriteString(out, sink.Harmless(text.String()))
	return err
}

func (a *app) printPage(advice *finding.Report, queries []htmlreport.Query) error {
	var text strings.Builder
	if err := htmlreport.Write(&text, advice, queries); err != nil {
		return err
	}
	return a.printExactly(text.String())
}

// printExactly changes nothing in a text that goes to a file or a pipe.
func (a *app) printExactly(text string) error {
	if terminal.Is(a.stdout) {
		text = sink.Harmless(text)
	}
	_, err := io.WriteString(a.console.Beside(a.stdout), text)
	return err
}

func (a *app) explainCommand() *cobra.Command {
	var (
		flags   scriptFlags
		format  string
		analyze bool
	)
	command := &cobra.Command{
		Use:   "explain [SQL | -f FILE | -f -]",
		Short: "Show the plan of each query, and the reason for each join",
		Example: `  tenon explain --data examples/shop -f examples/join.sql
  tenon explain --data examples/shop -f examples/join.sql --conf spark.sql.autoBroadcastJoinThreshold=-1 --analyze
  tenon explain --data examples/shop -f examples/join.sql --rules spark-2.4 --format json`,
	}
	choiceFlag(command, &format, "format", "how to print", "text", "json", "html")
	command.Flags().BoolVar(&analyze, "analyze", false, "run the query too, and show what each operator did")
	flags.register(command)
	command.RunE = a.work(func(ctx context.Context, args []string) error {
		scripts, err := a.scripts(ctx, &flags, args)
		if err != nil {
			return err
		}
		return a.withDryRun(ctx, command, &flags.sessionFlags, func(d *session.DryRun) error { return a.explain(ctx, d, scripts, format, analyze) })
	}, os.Interrupt)
	return command
}

func (a *app) explain(ctx context.Context, d *session.DryRun, scripts []script, format string, analyze bool) error {
	defer a.console.StopProgress()
	var (
		queries []htmlreport.Query
		printed bool
		// heldBack only makes a table. It is left out of JSON, so that a script with one query to speak of gives one object.
		heldBack *session.Explanation
	)
	visit := func(st *session.Statement) error {
		a.console.StartProgress()
		explanation, err := st.Explain(ctx, session.ExplainOptions{Analyze: analyze, EstimateRows: format == "html"})
		switch {
		case err != nil:
			return err
		case format == "html" && explanation.Report == nil:
			return errors.New("only the cluster could plan this query, so there is nothing to draw: use --format text")
		case format == "html":
			queries = append(queries, htmlreport.Query{SQL: st.Source.Text, Plan: explanation.Report})
			return nil
		case format == "json" && st.Prepares() && explanation.IsPlain():
			heldBack = explanation
			return nil
		case format == "text" && (printed || st.Prepares()):
			line, _ := st.Parsed.Statement.Pos().LineColumn(st.Script)
			heading := fmt.Sprintf("The statement at line %d\n", line)
			if printed {
				heading = "\n" + heading
			}
			if err := a.printExactly(heading); err != nil {
				return err
			}
		}
		printed = true
		return a.printReport(explanation, format)
	}
	switch err := eachScript(scripts, func(one script, last bool) error { return d.EachQuery(ctx, one.text, last, visit) }); {
	case err != nil || printed:
		return err
	case format == "html":
		return a.printPage(nil, queries)
	}
	return a.printReport(heldBack, format)
}
