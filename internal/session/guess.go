package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/optimize/staged"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

var (
	errTooManyRows = errors.New("its rows are too many to make only for a report")
	errOnlySample  = errors.New("its rows come from a sample")
)

// obstacle returns why a dry run should not run a plan, or nil.
func (st *Statement) obstacle(ctx context.Context, plan *physical.Plan) error {
	write, writes := plan.Optimized.Root.(*logical.Write)
	if err := whyNotRun(ctx, plan.Root); err != nil || !writes {
		return err
	}
	if derive.ReadsSample(write) {
		return errOnlySample
	}
	if auto.NewEstimator(ctx).Rows(write.Input) > advise.MostProducedPairs {
		return errTooManyRows
	}
	// Real rows cannot stand beside those that were guessed at.
	var guessed *catalog.Unreachable
	if target, ok := write.Target.(warehouse.Target); ok && target.Create == nil && !target.ReplacesAll(write.Request.Mode) {
		guessed = st.session.store.Imagined(target.Table.Location)
	} else if target, ok := write.Target.(*loggedTarget); ok && write.Request.Mode != catalog.Overwrite {
		guessed = st.session.store.Imagined(target.table.Location)
	}
	if guessed != nil {
		return guessed.NoRows()
	}
	return nil
}

// canRun reports whether a plan's tables have rows here, and its joins seem small enough to run only for a report.
func canRun(ctx context.Context, root physical.Node) bool { return whyNotRun(ctx, root) == nil }

func whyNotRun(ctx context.Context, root physical.Node) (noRows error) {
	var tooMany error
	sizes := auto.NewEstimator(ctx)
	physical.Visit(root, func(n physical.Node) {
		switch n := n.(type) {
		case *physical.Scan:
			if unreachable, ok := n.Table().(*catalog.Unreachable); ok && unreachable.Sample == nil && noRows == nil {
				noRows = unreachable.NoRows()
			}
		case *physical.Join:
			join := atHand(n.LogicalJoin()).(*logical.Join)
			pairs := sizes.Rows(join)
			if len(n.Keys) == 0 {
				pairs = sizes.Rows(join.Left) * sizes.Rows(join.Right)
			}
			if pairs > advise.MostProducedPairs {
				tooMany = errTooManyRows
			}
		}
	})
	return cmp.Or(noRows, derive.MissingRows(root.Logical()), tooMany)
}

// guessInstead stands in for the run of a plan that has an obstacle. A write is made with no rows,
// so that it has all its other effects, and the overlay is told what the table might then have held.
func (st *Statement) guessInstead(ctx context.Context, plan *physical.Plan, obstacle error) error {
	write, ok := plan.Optimized.Root.(*logical.Write)
	if !ok {
		return obstacle
	}
	var in warehouse.Insertion
	afterCommit := func(done func()) { done() }
	switch target := write.Target.(type) {
	case warehouse.Target:
		in, afterCommit = target.Insertion, target.AfterCommit
	case sink.Directory:
		in.Table, in.Options = &catalog.Table{Storage: catalog.Storage{Location: target.Path}}, target.Options
	case *loggedTarget:
		if target.edits {
			return obstacle
		}
		return st.guessLogged(ctx, write, target)
	default:
		return obstacle
	}
	if err := commitNoRows(ctx, write.Target, write.Request); err != nil {
		return diag.Place(write.Pos, err)
	}
	t := in.Table
	layout := staged.Layout{Columns: write.Request.Fields, PartitionedBy: t.PartitionColumns, Format: cmp.Or(t.Format, string(in.Options.Format))}
	rows := st.guessRows(ctx, write, t, layout)
	afterCommit(func() {
		if earlier := st.contentsAfterCommit(ctx, t); earlier != nil {
			rows = earlier.With(rows, write.Request.Mode, in.Static)
		}
		st.session.store.Imagine(t.Location, rows)
	})
	return nil
}

func (st *Statement) guessRows(ctx context.Context, write *logical.Write, t *catalog.Table, layout staged.Layout) *catalog.Unreachable {
	rows := staged.Table(ctx, write.Input, layout, st.Settings())
	rows.Name = nameOrPath(t)
	why := "are out of reach or too many to make"
	if st.stageSample(ctx, rows, write.Input) {
		why = "come from a sample"
	}
	st.NoteHere(fmt.Sprintf("the rows for %s %s, so later statements take them for %s", cmp.Or(t.Name.String(), t.Location), why, bytesize.Format(rows.FileBytes)))
	return rows
}

// contentsAfterCommit describes the rows that a write of none has left in a table, or returns nil if there are none.
func (st *Statement) contentsAfterCommit(ctx context.Context, written *catalog.Table) *catalog.Unreachable {
	if written.Name == nil { // a folder is always replaced whole
		return nil
	}
	t, _ := st.session.backend.Catalog(st).Lookup(ctx, written.Name, st.Viewpoint())
	if t == nil {
		return nil
	}
	rows, err := t.Source.Open(ctx, st.Settings())
	if err != nil {
		return nil
	}
	contents, guessed := rows.(*catalog.Unreachable)
	if !guessed {
		if contents, _ = outline(ctx, t, rows); contents == nil || contents.Guess != nil && contents.Guess.Rows == 0 {
			return nil
		}
	}
	return contents.PartitionedAs(written.PartitionColumns)
}

func nameOrPath(t *catalog.Table) catalog.Identifier {
	if t.Name == nil {
		return catalog.Identifier{t.Location}
	}
	return t.Name
}
