package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/shell"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/gate"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// terminalRows is how many rows of a query the shell prints on a terminal, unless it is told otherwise.
const terminalRows = 100

// shellSession carries out what the shell reads, from a terminal, a pipe or a file.
type shellSession struct {
	*app
	session *session.Session
	output  *outputFlags
	// maxRows is 0 for all of them.
	maxRows int
	// sourcing lists the files that are being run, each from the one before.
	sourcing []string
}

func parseMaxRows(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, errors.New("use a whole number, or 0 for all rows")
	}
	return n, nil
}

// run stops at the first command that fails.
func (s *shellSession) run(ctx context.Context, text string) (err error) {
	commands, _ := shell.Parse(text)
	for _, command := range commands {
		switch command.Verb {
		case shell.Run:
			err = s.runScript(ctx, s.session, command.Text, s.printCapped)
		case shell.Advise:
			err = s.advise(ctx, script{text: command.Text})
		case shell.AdviseFile:
			err = s.withFile(ctx, command.Text, s.advise)
		case shell.Source:
			err = s.withFile(ctx, command.Text, s.source)
		case shell.MaxRows:
			err = s.setMaxRows(command.Text)
		case shell.Help:
			s.console.Say(shell.Manual)
		case shell.Quit:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *shellSession) withFile(ctx context.Context, path string, use func(context.Context, script) error) error {
	if path = shell.Expand(path); path == "" || path == storage.Stdin {
		return errors.New("name a file, as in source load.sql")
	}
	text, err := s.readScript(ctx, path)
	if usage, ok := errors.AsType[usageError](err); ok { // the command line is not at fault
		return usage.error
	} else if err != nil {
		return err
	}
	if err := use(ctx, script{path: path, text: text}); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (s *shellSession) source(ctx context.Context, file script) error {
	if slices.ContainsFunc(s.sourcing, func(path string) bool { return sameFile(path, file.path) }) {
		return errors.New("the file is being run already, so it would never end")
	}
	s.sourcing = append(s.sourcing, file.path)
	defer func() { s.sourcing = s.sourcing[:len(s.sourcing)-1] }()
	return s.run(ctx, file.text)
}

func (s *shellSession) advise(ctx context.Context, one script) error {
	v := &adviser{app: s.app, report: finding.NewReport(), ifNoQuery: errors.New("advise needs a query, or a file that holds one")}
	comments := gate.New(map[string]string{one.path: one.text}, nil)
	v.report.Sift = comments.Sift
	if err := s.session.Trial(ctx, func(d *session.DryRun) error { return v.review(ctx, d, nil, []script{one}) }); err != nil {
		return err
	}
	if comments.Close(v.report); v.metQuery {
		if err := s.printReport(v.report, "text"); err != nil {
			return err
		}
	}
	return v.nothingExamined()
}

func (s *shellSession) setMaxRows(text string) error {
	if text == "" {
		s.console.Say(fmt.Sprint("maxrows ", s.maxRows))
		return nil
	}
	n, err := parseMaxRows(strings.TrimSpace(text))
	if err != nil {
		return fmt.Errorf("maxrows: %w", err)
	}
	s.maxRows = n
	return nil
}

// printCapped stops only a query, as any other statement may have more to do than to yield its rows.
func (s *shellSession) printCapped(ctx context.Context, st *session.Statement, result *session.Result) error {
	if _, isQuery := st.Tree().(*syntax.Query); !isQuery || s.maxRows == 0 || result == nil {
		return s.printer(s.output)(ctx, st, result)
	}
	first, hasMore := result.First(s.maxRows)
	if err := s.print(ctx, first, s.output.sinkOptions()); err != nil || !hasMore() {
		return err
	}
	s.console.Say(fmt.Sprintf("Rows after the first %d are left out, and the query was stopped. Type maxrows N for more, or maxrows 0 for all.", s.maxRows))
	return nil
}
