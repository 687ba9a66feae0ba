package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrNoQuery says that a script holds nothing to examine.
var ErrNoQuery = errors.New("the script holds no query")

// EachQuery examines a script and does not run it. It visits each statement that holds a query, except a view
// that a later one reads, as its joins are planned there. It carries out what later statements may need, such as SET
// and CREATE TABLE AS, but writes no file and changes no table on a cluster.
func (s *Session) EachQuery(ctx context.Context, script string, visit func(*Statement) error, args ...any) (err error) {
	standIns, readLater := s.tables.NewOverlay(), viewsReadLater(script)
	defer standIns.Lift()
	dryRun := s.backend.NewDryRun(script, standIns)
	defer func() { err = errors.Join(err, dryRun.End(ctx)) }()
	visited := false
	for st := range s.Statements(script, args...) {
		var done bool
		if err := st.guard(ctx, func() (err error) { done, err = dryRun.Before(ctx, st); return err }); err != nil {
			return err
		} else if done {
			continue
		}
		holdsQuery := syntax.QueryIn(st.Tree()) != nil
		if st.Parsed == nil || holdsQuery && !readLater[st.Source.Offset] && !st.stagesValues() {
			if err := visit(st); err != nil {
				return err
			}
			visited = true
		}
		if st.Last && holdsQuery || !st.mayChangeSomething() {
			continue
		}
		if err := st.guard(ctx, func() error { return dryRun.CarryOut(ctx, st) }); err != nil {
			return err
		}
	}
	if !visited {
		return ErrNoQuery
	}
	return nil
}

// stagesValues reports whether the statement only inserts written rows for later ones, and so has no plan worth a report.
func (st *Statement) stagesValues() bool {
	insert, ok := st.Tree().(*syntax.Insert)
	return ok && !st.Last && len(st.Parsed.Selects)+len(st.Parsed.Tables) == 0 && insert.Query.InlineTable() != nil
}

func (st *Statement) mayChangeSomething() bool {
	switch st.Tree().(type) {
	case nil, *syntax.Query, *syntax.Explain:
		return false
	}
	return true
}

// Prepares reports whether the statement makes a table or a view for those that follow it.
func (st *Statement) Prepares() bool {
	switch st.Tree().(type) {
	case *syntax.CreateView, *syntax.CreateTable, *syntax.Insert:
		return !st.Last
	}
	return false
}

// viewsReadLater returns the offsets of the statements that define a view which a later query reads.
// It goes by the text as typed. A statement that it cannot read counts as reading nothing, so a view is
// at worst examined twice.
func viewsReadLater(script string) map[int]bool {
	offsets, read := map[int]bool{}, map[catalog.Key]bool{}
	sources := syntax.Split(script)
	if len(sources) < 2 {
		return nil
	}
	for _, source := range slices.Backward(sources) {
		var parsed *syntax.Parsed
		if exec.Guard(func() (err error) { parsed, err = syntax.Parse(source); return err }) != nil {
			continue
		}
		if view, ok := parsed.Statement.(*syntax.CreateView); ok {
			name := catalog.Identifier(view.Name.Parts).Key()
			offsets[source.Offset] = read[name]
			delete(read, name)
		}
		query := syntax.QueryIn(parsed.Statement)
		if query == nil {
			continue
		}
		for _, use := range parsed.Tables {
			name := catalog.Identifier(use.Name.Parts).Key()
			if !slices.ContainsFunc(query.Definitions(), func(cte *syntax.CTE) bool { return catalog.Identifier{cte.Name.Name}.Key() == name }) {
				read[name] = true
			}
		}
	}
	return offsets
}

// NoteNotCarriedOut tells the user that a dry run leaves a table as it is.
func (st *Statement) NoteNotCarriedOut(name string) {
	st.NoteHere("this statement is not carried out, so later ones see " + name + " as it is now")
}
