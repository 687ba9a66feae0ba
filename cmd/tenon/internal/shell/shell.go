// Package shell reads statements from a person at a terminal.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/peterh/liner"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/process"
	"github.com/tenon-sql/tenon/cmd/tenon/internal/terminal"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// Manual is what help prints.
const Manual = `End a statement with ';'. Tab completes a name, and the arrow keys and Ctrl-R recall history.
Ctrl-C stops a query or drops what is typed. Ctrl-D or quit leaves.
Try SHOW DATABASES; or SHOW TABLES; or DESCRIBE t; or EXPLAIN SELECT ...; or SET -v;

  advise STATEMENT;   say what will go wrong with its joins in Spark, and change nothing
  advise -f FILE      the same for each statement of a file
  source FILE         run a file
  maxrows N           stop each query after N rows, or never for 0`

// Shell is an interactive loop on the process's standard input and output.
type Shell struct {
	// Run carries out the commands of a script, and prints its results.
	Run     func(ctx context.Context, script string) error
	Names   Names
	Console *terminal.Console
	// HistoryFile keeps what was typed from one run to the next. It may be empty.
	HistoryFile string

	editor *liner.State
}

// Loop reads and runs statements until the user leaves or ctx ends.
func (s *Shell) Loop(ctx context.Context) (err error) {
	// Between two prompts Ctrl-C is a signal, which would end the process and leave the terminal without echo.
	_, release := process.OnSignal(ctx, 0, os.Interrupt)
	defer release()
	s.editor = liner.NewLiner()
	defer func() { err = errors.Join(err, s.editor.Close()) }()
	s.editor.SetCtrlCAborts(true)
	s.editor.SetMultiLineMode(true)
	s.editor.SetTabCompletionStyle(liner.TabPrints)
	s.loadHistory()
	s.Console.Say("Tenon shell. End a statement with ';'. Type help for more, or quit to leave.")
	for {
		lines, err := s.read(ctx)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			s.Console.Say("")
			return nil
		case err != nil:
			return err
		}
		script := strings.Join(lines, "\n")
		if leaves(script) {
			return nil
		}
		s.remember(lines)
		s.run(ctx, script)
	}
}

// leaves reports whether a script only says to leave.
func leaves(script string) bool {
	command, length := lineCommand(strings.TrimLeft(script, "; \t"))
	return length > 0 && command.Verb == Quit
}

// read returns lines up to the end of a statement.
func (s *Shell) read(ctx context.Context) (lines []string, err error) {
	first := "tenon"
	if database := s.Names.Database(); !strings.EqualFold(database, catalog.DefaultDatabase) {
		first += " (" + sink.Harmless(database) + ")"
	}
	for text := first + "> "; ; text = strings.Repeat(" ", utf8.RuneCountInString(first)) + "> " {
		earlier := strings.Join(lines, "\n")
		s.editor.SetWordCompleter(func(line string, at int) (string, []string, string) {
			return complete(ctx, s.Names, earlier, line, at)
		})
		line, err := s.prompt(ctx, text)
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
		if _, complete := Parse(strings.Join(lines, "\n")); complete {
			return lines, nil
		}
	}
}

// prompt gives up on the editor when ctx ends, as the editor's read cannot be cancelled.
func (s *Shell) prompt(ctx context.Context, text string) (string, error) {
	type answer struct {
		line string
		err  error
	}
	answered := make(chan answer, 1)
	if ctx.Err() == nil {
		go func() {
			line, err := s.editor.Prompt(text)
			answered <- answer{line, err}
		}()
	}
	select {
	case a := <-answered:
		return a.line, a.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// run runs a script that Ctrl-C can stop.
func (s *Shell) run(ctx context.Context, script string) {
	commands, _ := Parse(script)
	if len(commands) == 0 {
		return
	}
	ctx, stop := process.OnSignal(ctx, 0, os.Interrupt)
	defer stop()
	start := time.Now()
	switch err := s.Run(ctx, script); {
	case err == nil && len(commands) == 1 && (commands[0].Verb == Help || commands[0].Verb == MaxRows):
	case err == nil:
		s.Console.Say(fmt.Sprintf("Time: %.3f s", time.Since(start).Seconds()))
	case ctx.Err() != nil:
		s.Console.Error(context.Cause(ctx))
	default:
		s.Console.Error(err)
	}
}
