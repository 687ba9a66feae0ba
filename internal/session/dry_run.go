package session

import (
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrNoQuery says that a script holds nothing to look at.
var ErrNoQuery = errors.New("the script holds no query")

// dryRun is one pass over a script that is examined and not run.
type dryRun struct {
	session *Session
	script  string
	// readLater holds the offsets of the statements that define a view which a later query reads.
	readLater map[int]bool
	// standIns gives names to things like what statements would have made, until the dry run ends.
	standIns *catalog.Overlay
	// claimed lists the temporary views that the dry run may define on a cluster, and then drops.
	claimed []string
}

// EachQuery is for looking at a script and not running it. It visits each statement that holds a query, except a view
// that a later one reads, as its joins are planned there. It carries out what later statements may need, such as SET
// and CREATE TABLE AS, but writes no file and changes no table on a cluster.
func (s *Session) EachQuery(ctx context.Context, script string, visit func(*Statement) error, args ...any) (err error) {
	d := &dryRun{session: s, script: script, readLater: viewsReadLater(script), standIns: s.tables.NewOverlay()}
	defer func() { err = errors.Join(err, d.end(ctx)) }()
	visited := false
	for st := range s.Statements(script, args...) {
		if d.changesDatabase(st) {
			if err := st.Exec(ctx); err != nil {
				return err
			}
			continue
		}
		if err := st.guard(ctx, func() error { return d.claimViews(ctx, st) }); err != nil {
			return err
		}
		if d.examines(st) {
			if err := visit(st); err != nil {
				return err
			}
			visited = true
		}
		if st.Last && queryIn(st.tree()) != nil {
			break
		}
		if err := st.guard(ctx, func() error { return d.carryOut(ctx, st) }); err != nil {
			return err
		}
	}
	if !visited {
		return ErrNoQuery
	}
	return nil
}

func (d *dryRun) examines(st *Statement) bool {
	if insert, ok := st.tree().(*syntax.Insert); ok && !st.Last && len(st.Parsed.Selects)+len(st.Parsed.Tables) == 0 {
		return insert.Query.InlineTable() == nil
	}
	return st.Parsed == nil || queryIn(st.tree()) != nil && !d.readLater[st.Source.Offset]
}

// Prepares reports whether the statement makes a table or a view for those that follow it.
func (st *Statement) Prepares() bool {
	switch st.tree().(type) {
	case *syntax.CreateView, *syntax.CreateTable, *syntax.Insert:
		return !st.Last
	}
	return false
}

// viewsReadLater goes by the text as typed. A statement that it cannot read counts as reading nothing, so a view is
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
			name := bind.Identifier(view.Name).Key()
			offsets[source.Offset] = read[name]
			delete(read, name)
		}
		query := queryIn(parsed.Statement)
		if query == nil {
			continue
		}
		for _, use := range parsed.Tables {
			name := bind.Identifier(use.Name).Key()
			if !slices.ContainsFunc(query.Definitions(), func(cte *syntax.CTE) bool { return catalog.Identifier{cte.Name.Name}.Key() == name }) {
				read[name] = true
			}
		}
	}
	return offsets
}

// carryOut does as much of a statement as later ones need.
func (d *dryRun) carryOut(ctx context.Context, st *Statement) error {
	switch st.tree().(type) {
	case nil, *syntax.Query, *syntax.Explain:
		return nil
	}
	if d.session.remote != nil {
		return d.carryOutRemotely(ctx, st)
	}
	return d.carryOutLocally(ctx, st)
}

func (d *dryRun) end(ctx context.Context) error {
	defer d.standIns.Lift()
	return d.dropClaimedViews(ctx)
}
