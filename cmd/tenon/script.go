package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// maxScript bounds a script, which is held in memory.
const maxScript = 64 << 20

// script is SQL, with the file that it came from if there is one.
type script struct {
	path, text string
	// fault says why the file gives no text.
	fault error
}

// name is empty for SQL that is in no file.
func (s script) name() string {
	if s.path == storage.Stdin {
		return ""
	}
	return s.path
}

// unfitScript is a file that was read, and cannot be taken for SQL from some place on.
type unfitScript struct {
	error
	line, column int
	remedy       string
}

// eachScript passes scripts to run in order until one fails, and names its file if there are several.
// One without a query is a fault only if all are.
func eachScript(scripts []script, run func(s script, last bool) error) error {
	result := session.ErrNoQuery
	for i, s := range scripts {
		switch err := run(s, i == len(scripts)-1); {
		case err == nil:
			result = nil
		case errors.Is(err, session.ErrNoQuery):
		case len(scripts) > 1:
			return fmt.Errorf("%s: %w", storage.DisplayName(s.path), err)
		default:
			return err
		}
	}
	return result
}

// scriptFlags are those of every command that takes a script.
type scriptFlags struct {
	sessionFlags
	files  []string
	inline []string
}

func (f *scriptFlags) register(command *cobra.Command) {
	f.sessionFlags.register(command)
	command.Flags().VarP(eachInto(&f.files, "FILE", nonEmpty), "file", "f", "read the SQL from `FILE`, or from standard input for -; may be repeated")
	command.Flags().StringArrayVarP(&f.inline, "execute", "e", nil, "the `SQL`, as spark-sql takes it")
}

// scriptCommand makes a command take scripts, and pass them to use with a session.
func (a *app) scriptCommand(command *cobra.Command, use func(ctx context.Context, s *session.Session, scripts []script) error) {
	var flags scriptFlags
	flags.register(command)
	command.RunE = a.work(func(ctx context.Context, args []string) error {
		scripts, err := a.scripts(ctx, &flags, args)
		if err != nil {
			return err
		}
		return a.withSession(ctx, command, &flags.sessionFlags, func(s *session.Session) error { return use(ctx, s, scripts) })
	}, os.Interrupt)
}

// withCommentedSQLLast moves SQL that starts with a -- comment behind the flags, so that it is not taken for one.
func withCommentedSQLLast(args []string) []string {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		isValue := i > 0 && (args[i-1] == "-e" || args[i-1] == "--execute")
		if strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \t\r\n") && !isValue {
			return slices.Concat(args[:i], args[i+1:], []string{"--", arg})
		}
	}
	return args
}

// scripts reads them all before any runs.
func (a *app) scripts(ctx context.Context, f *scriptFlags, args []string) ([]script, error) {
	scripts, err := a.scriptsAsTheyAre(ctx, f, args)
	for _, s := range scripts {
		err = cmp.Or(err, s.fault)
	}
	return scripts, err
}

// scriptsAsTheyAre is scripts, with a fault in each that is unfit.
func (a *app) scriptsAsTheyAre(ctx context.Context, f *scriptFlags, args []string) ([]script, error) {
	if err := f.checkStdin(f.files...); err != nil {
		return nil, err
	}
	switch texts := append(args, f.inline...); {
	case len(texts) > 1 || len(texts) == 1 && len(f.files) > 0:
		return nil, usagef("give the SQL in one way: once in quotes, once with -e, or with -f for each file")
	case len(texts) == 1:
		a.keepTyped("", texts[0])
		return []script{{text: texts[0]}}, nil
	case len(f.files) == 0:
		return nil, usagef("give the SQL in quotes, or with -f FILE, or with -f - for standard input")
	}
	return a.readScripts(ctx, f.files)
}

func (a *app) readScripts(ctx context.Context, paths []string) (scripts []script, err error) {
	for _, path := range paths {
		text, err := a.readScript(ctx, path)
		if err != nil && !errors.As(err, new(unfitScript)) {
			return nil, err
		}
		scripts = append(scripts, script{path, text, err})
	}
	return scripts, nil
}

// readScript gives up when ctx ends, as a read of a terminal or a pipe cannot be cancelled.
func (a *app) readScript(ctx context.Context, path string) (string, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = a.readAtMost(path, maxScript+1)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-done:
		if err != nil {
			return "", usageError{err}
		}
	}
	name := storage.DisplayName(path)
	if len(text) > maxScript {
		err := fmt.Errorf("%s is over the limit of %s for a script; one statement may have %s",
			name, bytesize.Format(maxScript), bytesize.Format(syntax.MaxLength))
		return "", unfitScript{err, 1, 1, "split it"}
	}
	if !utf8.Valid(text) {
		line, column := diag.Pos(validPrefix(text) + 1).LineColumn(string(text))
		return "", unfitScript{fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", name), line, column, "save it as UTF-8"}
	}
	a.keepTyped(path, string(text))
	return withoutByteOrderMark(text), nil
}

func validPrefix(text []byte) (length int) {
	for {
		r, size := utf8.DecodeRune(text[length:])
		if r == utf8.RuneError && size <= 1 {
			return length
		}
		length += size
	}
}

func (a *app) keepTyped(path, text string) {
	if path == storage.Stdin {
		path = ""
	}
	if a.typed != nil {
		a.typed[path] = text
	}
}

func (a *app) readAtMost(path string, bytes int64) ([]byte, error) {
	if path == storage.Stdin {
		return io.ReadAll(io.LimitReader(a.stdin, bytes))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, bytes))
}

func withoutByteOrderMark(text []byte) string { return strings.TrimPrefix(string(text), "\ufeff") }
