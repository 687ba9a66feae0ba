package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrNoQuery says that a script holds nothing to examine.
var ErrNoQuery = errors.New("the script holds no query")

var errBlockOnCluster = errors.New("a BEGIN ... END block is examined only without --remote")

// DryRun examines scripts as the steps of one job, and changes nothing that lasts.
// It carries out each statement as far as later ones may need, in a way that is the backend's to choose.
type DryRun struct{ rehearsal Rehearsal }

// DryRun passes one to use, and afterwards drops all that it has staged. Settings and temporary views stay.
func (s *Session) DryRun(ctx context.Context, use func(*DryRun) error) (err error) {
	rehearsal := s.backend.Rehearse(s)
	defer func() { err = errors.Join(err, rehearsal.End(ctx)) }()
	return use(&DryRun{rehearsal})
}

// EachQuery is a dry run of one script.
func (s *Session) EachQuery(ctx context.Context, script string, visit func(*Statement) error, args ...any) error {
	return s.DryRun(ctx, func(d *DryRun) error { return d.EachQuery(ctx, script, true, visit, args...) })
}

// Prepare takes a script that is only there for those that follow.
func (d *DryRun) Prepare(ctx context.Context, script string) error {
	err := d.EachQuery(ctx, script, false, func(st *Statement) error {
		return st.guard(ctx, func() error { return st.SyntaxError })
	})
	if errors.Is(err, ErrNoQuery) {
		return nil
	}
	return err
}

// EachQuery visits each statement that holds a query, except a view that a later one reads, as its joins are planned there.
// Last says that no script follows.
func (d *DryRun) EachQuery(ctx context.Context, script string, last bool, visit func(*Statement) error, args ...any) error {
	readLater, visited := viewsReadLater(script), false
	for st := range d.rehearsal.Session().rehearsedStatements(ctx, script, args...) {
		st.Last = st.Last && last
		if err := st.guard(ctx, func() error { return d.rehearsal.Before(ctx, st) }); err != nil {
			return err
		}
		var err error
		holdsQuery := syntax.QueryIn(st.Tree()) != nil
		if st.isBlock() {
			err = st.guard(ctx, func() error { return diag.Place(st.Tree().Pos(), errBlockOnCluster) })
		} else if st.Parsed == nil || holdsQuery && (!readLater[st.Source.Offset] || st.aside) && !st.stagesValues() {
			err = visit(st)
			visited = visited || err == nil
		}
		if err == nil && (!st.Last || !holdsQuery) && st.mayChangeSomething() {
			err = st.guard(ctx, func() error { return d.rehearsal.CarryOut(ctx, st) })
		}
		if err != nil && (!st.mayFail || ctx.Err() != nil || !errors.As(err, new(*diag.Error))) {
			return err
		} else if err != nil {
			cause, _ := causeOf(err)
			st.NoteHere("this statement, which may fail or may not run, is passed over: " + cause)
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
	return st.isCarriedOut()
}

func (st *Statement) isBlock() bool {
	_, ok := st.Tree().(*syntax.Compound)
	return ok
}

// Prepares reports whether the statement makes a table, a view or a value for those that follow it.
func (st *Statement) Prepares() bool {
	switch st.Tree().(type) {
	case *syntax.CreateView, *syntax.AlterView, *syntax.Cache, *syntax.CreateTable, *syntax.Insert, *syntax.MultiInsert, syntax.Edit, *syntax.SetVariables:
		return !st.Last
	}
	return false
}

// viewsReadLater returns the offsets of the statements that define a view which a later query reads.
// It goes by the text as typed. A statement that it cannot read counts as reading nothing, so a view is
// at worst examined twice.
func viewsReadLater(script string) map[int]bool {
	offsets, read := map[int]bool{}, map[catalog.Key]bool{}
	var sources []syntax.Source
	for _, source := range syntax.Split(script) {
		sources = append(sources, source)
		if syntax.IsBlock(source.Text) && !strings.Contains(source.Text, "${") { // which would move its statements
			if parsed, err := syntax.Parse(source); err == nil {
				sources = append(sources, parsed.Inner...)
			}
		}
	}
	if len(sources) < 2 {
		return nil
	}
	for _, source := range slices.Backward(sources) {
		var parsed *syntax.Parsed
		if exec.Guard(func() (err error) { parsed, err = syntax.Parse(source); return err }) != nil {
			continue
		}
		view := viewIn(parsed.Statement)
		if cache, ok := parsed.Statement.(*syntax.Cache); ok {
			delete(read, catalog.Identifier(cache.Name.Parts).Key()) // its query is planned here, and later statements read the rows
		}
		if view != nil {
			name := catalog.Identifier(view.Name.Parts).Key()
			if view.Global {
				name = catalog.Identifier{catalog.GlobalDatabase, view.Name.Last()}.Key()
			}
			offsets[source.Offset] = read[name]
			delete(read, name)
		}
		if syntax.QueryIn(parsed.Statement) == nil {
			continue
		}
		for _, use := range parsed.Tables {
			name := catalog.Identifier(use.Name.Parts).Key()
			if !slices.ContainsFunc(use.Definitions, func(defined string) bool { return catalog.Identifier{defined}.Key() == name }) {
				read[name] = true
			}
		}
	}
	return offsets
}

// viewIn returns the definition of the view that a statement makes, or nil.
func viewIn(tree syntax.Statement) *syntax.CreateView {
	if cache, ok := tree.(*syntax.Cache); ok {
		return cache.View
	}
	view, _ := tree.(*syntax.CreateView)
	return view
}

// NoteNotCarriedOut tells the user that a dry run passes over the statement, and why.
func (st *Statement) NoteNotCarriedOut(reason string) {
	st.NoteHere("this statement is not carried out, as " + reason + ", so later ones are planned without it")
}
