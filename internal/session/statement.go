package session

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Statement is one statement of a script, under the settings that those before it left.
type Statement struct {
	// Script is the text that positions count into: the script, with this statement as it was resolved.
	Script string
	Source syntax.Source
	// Parsed is nil if the statement cannot be parsed or resolved. Running it then reports the SyntaxError.
	Parsed      *syntax.Parsed
	SyntaxError error
	// Last says that no statement follows.
	Last bool

	// typed is the text with only its ${name} replaced.
	typed string
	// typedScript is the whole script, with nothing replaced.
	typedScript string
	// trace, unless it is nil, is told what the statement is bound to.
	trace  *bind.Trace
	offers offers
	// replacements has those of each rewriting of the text, in turn.
	replacements [][]replacement
	// emptyVariables holds the offsets in Script at which a variable, or one in its value, was empty.
	emptyVariables []int
	session        *Session
	settings       settings
	variables      bind.Variables
	parameters     parameters
	// block and locals are nil unless the statement is in a BEGIN ... END. The text of an EXECUTE IMMEDIATE has no locals.
	block  *block
	locals *bind.Locals
	// aside says that a dry run examines the statement though its block would not run it, and mayFail that its failure need not end that.
	aside, mayFail bool
	// original is this statement, or the one that it is a copy of.
	original *Statement
	// filling has the keys of the cached views whose rows are being made, outermost first.
	filling []string
	// rehearsed says that a dry run is carrying the statement out, which is worth only so much work.
	rehearsed bool
	// review and from are nil unless the statement is one of a Review.
	review *Review
	from   *Script
	// argumentError is about a parameter or a variable, and stops the statement on a cluster too.
	argumentError error
}

// Statements yields a script's statements. Each must be dealt with before the next is asked for.
// An sql.NamedArg among args is the value of a :name, and the others are those of the script's ? markers in order.
func (s *Session) Statements(script string, args ...any) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		unused, invalid := newParameters(args)
		sources := syntax.Split(script)
		for i, source := range sources {
			st := &Statement{Script: script, typedScript: script, Source: source, Last: i == len(sources)-1, session: s, settings: s.currentSettings()}
			st.original, st.variables, st.Source.Dialect = st, s.currentVariables(), syntax.DialectOf(st.Settings())
			st.argumentError = cmp.Or(exec.Guard(st.substituteAll), invalid, st.take(&unused))
			st.typed = st.Source.Text
			st.SyntaxError = exec.Guard(st.resolve)
			if !s.holdingFiles(func() bool { return yield(st) }) {
				return
			}
		}
	}
}

// holdingFiles lets a statement keep its rows while others overwrite or drop its tables.
func (s *Session) holdingFiles(run func() bool) bool {
	defer s.store.Hold()()
	return run()
}

func (st *Statement) substituteAll() (err error) {
	if st.session.options.Substitute && strings.Contains(st.Source.Text, "${") {
		st.Source.Text, err = st.substitute(st.Source.Text)
		st.Script = st.Script[:st.Source.Offset] + st.Source.Text
	}
	return diag.InScript(err, st.Script)
}

// Typed returns the text for a backend that resolves IDENTIFIER, EXECUTE IMMEDIATE and parameters itself.
func (st *Statement) Typed() string { return st.typed }

// Tree returns the parsed statement, or nil.
func (st *Statement) Tree() syntax.Statement {
	if st.Parsed == nil {
		return nil
	}
	return st.Parsed.Statement
}

// Settings returns the settings that the statement runs under.
func (st *Statement) Settings() *conf.Settings { return &st.settings.Settings }

// WithText returns another statement in this one's place.
func (st *Statement) WithText(text string) (_ *Statement, err error) {
	other := *st
	other.Source.Text, other.typed, other.Script = text, text, st.Script[:st.Source.Offset]+text
	other.Parsed, err = syntax.Parse(other.Source)
	return &other, err
}

// IsQuery reports whether the statement is a query, which changes nothing.
func (st *Statement) IsQuery() bool {
	_, ok := st.Tree().(*syntax.Query)
	return ok
}

// guard runs a step of the statement, so that a panic becomes an error and an error shows its line.
func (st *Statement) guard(ctx context.Context, step func() error) error {
	if err := cmp.Or(ctx.Err(), st.argumentError); err != nil {
		return err
	}
	return diag.InScript(exec.Guard(step), st.Script)
}

// Run carries out a command, or plans a query. It returns the rows, yet to be read, or nil if the statement has none.
func (st *Statement) Run(ctx context.Context) (result *Result, err error) {
	err = st.guard(ctx, func() (err error) {
		if err := st.checkLocations(); err != nil {
			return err
		}
		for _, insert := range syntax.InsertsIn(st.Tree()) {
			if tree, ok := insert.(*syntax.InsertDirectory); ok {
				if err := st.checkDirectory(tree); err != nil {
					return err
				}
			}
		}
		result, err = st.session.backend.Run(ctx, st)
		return err
	})
	return result, err
}

// Exec runs the statement to its end and drops its rows.
func (st *Statement) Exec(ctx context.Context) error {
	result, err := st.Run(ctx)
	if result == nil {
		return err
	}
	return result.Read(ctx, discard)
}

func discard(*vector.Batch) error { return nil }

// warnAt reports something about a place in the statement.
func (st *Statement) warnAt(pos diag.Pos, message string) {
	if pos != 0 {
		line, _ := pos.LineColumn(st.Script)
		message = fmt.Sprintf("line %d: %s", line, message)
	}
	if !st.block.hasWarned(message) {
		st.session.options.Warn(message)
	}
}

// NoteHere tells the user something about the statement, with its line.
func (st *Statement) NoteHere(message string) {
	if st.review != nil && st.spotOf(0).File != "" { // a review may take many files
		st.session.options.Note(fmt.Sprintf("%s: %s", st.spotOf(0).Place, message))
		return
	}
	line, _ := diag.Pos(st.Source.Offset + 1).LineColumn(st.Script)
	st.session.options.Note(fmt.Sprintf("line %d: %s", line, message))
}
