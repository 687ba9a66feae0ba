package session

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// localDryRun makes the tables that are small enough to make, and guesses the sizes of the others.
type localDryRun struct {
	script   string
	standIns *catalog.Overlay
}

func (*localDryRun) Before(context.Context, *Statement) (bool, error) { return false, nil }

func (*localDryRun) End(context.Context) error { return nil }

func (d *localDryRun) CarryOut(ctx context.Context, st *Statement) error {
	switch tree := st.Tree().(type) {
	case *syntax.CreateTable:
		if tree.Query != nil {
			return d.createTable(ctx, st, tree)
		}
	case *syntax.Insert:
		return d.insert(ctx, st, tree)
	case *syntax.InsertDirectory:
		return d.insertDirectory(ctx, st, tree)
	}
	return st.Exec(ctx)
}

func (d *localDryRun) createTable(ctx context.Context, st *Statement, tree *syntax.CreateTable) error {
	name, err := st.newName(tree.Name)
	if err != nil {
		return err
	}
	if t, _ := st.findTable(ctx, tree.Name); t != nil && !t.Temporary && tree.IfNotExists {
		return nil
	}
	written, plan, err := st.plans(ctx, forReport)
	if err != nil {
		return err
	}
	if canRun(ctx, plan.Root) && bind.Storage(tree.Storage).Location == "" {
		return st.Exec(ctx)
	}
	t, err := st.standInFor(ctx, name.String(), written, plan)
	if err == nil {
		t.Name, t.Temporary, t.Given = name, true, true
		d.standIns.Put(t)
	}
	return err
}

func (d *localDryRun) insert(ctx context.Context, st *Statement, tree *syntax.Insert) error {
	name := catalog.Identifier(tree.Table.Parts)
	target, _ := st.findTable(ctx, tree.Table)
	if target == nil || target.Source == nil {
		return st.Exec(ctx) // for its error
	}
	if target.Kind == catalog.KindExternal {
		st.NoteNotCarriedOut(name.String())
		return nil
	}
	rows, err := target.Source.Open(ctx, st.Settings())
	if err != nil {
		return err
	}
	size, reachable := rows.Bytes(), target.Kind != catalog.KindUnreachable
	if tree.Overwrite {
		size = 0
	}
	if !st.stagesValues() {
		plan, err := st.Plan(ctx)
		if err != nil {
			return err
		}
		reachable = reachable && canRun(ctx, plan.Root)
		size += min(guessedBytes(ctx, plan), math.MaxInt64-size)
	}
	if reachable {
		return st.Exec(ctx)
	}
	t := st.guessedTable(name.String(), rows.Schema(), size)
	t.Name, t.Temporary, t.Given = target.Name, true, true
	d.standIns.Put(t)
	return nil
}

// insertDirectory lets later statements read as format.`path` the rows that would have been written there.
func (d *localDryRun) insertDirectory(ctx context.Context, st *Statement, tree *syntax.InsertDirectory) error {
	where := bind.Storage(tree.Storage)
	folder := strings.TrimSuffix(where.Location, "/")
	var rows *catalog.Table
	for _, path := range []string{folder, folder + "/"} {
		if !strings.Contains(d.script[st.Source.Offset:], syntax.QuoteName(path)) {
			continue
		}
		if rows == nil {
			written, plan, err := st.plans(ctx, forReport)
			if err != nil {
				return err
			}
			if rows, err = st.standInFor(ctx, path, written, plan); err != nil {
				return err
			}
		}
		t := *rows
		t.Name, t.Temporary, t.Given = catalog.Identifier{where.Format, path}, true, true
		d.standIns.Put(&t)
	}
	return nil
}

// standInFor describes a table of a query's rows, or if it cannot be run, of its columns and a guess at its size.
func (st *Statement) standInFor(ctx context.Context, name string, written *logical.Query, plan *physical.Plan) (*catalog.Table, error) {
	columns := types.Plain(bind.TableColumns(written, st.Settings()))
	if !canRun(ctx, plan.Root) {
		return st.guessedTable(name, columns, guessedBytes(ctx, plan)), nil
	}
	t := st.session.WithNoRows(catalog.Table{Columns: columns})
	return t, st.write(ctx, bind.Write(written, t.Source.(catalog.Writable), catalog.Append, st.Tree().Pos(), st.Settings()))
}

func (st *Statement) guessedTable(name string, fields []types.Field, size int64) *catalog.Table {
	st.NoteHere(fmt.Sprintf("the rows for %s are out of reach or too many to make, so later statements take it for %s", name, bytesize.Format(size)))
	return &catalog.Table{Kind: catalog.KindUnreachable, Source: catalog.Fixed{Snapshot: &catalog.Unreachable{Fields: fields, Size: size}}}
}

func guessedBytes(ctx context.Context, plan *physical.Plan) int64 {
	return int64(min(auto.NewEstimator(ctx).Bytes(plan.Optimized.Root), 1<<62))
}

// canRun reports whether a plan's tables have rows here, and its joins seem small enough to run only for a report.
func canRun(ctx context.Context, root physical.Node) bool {
	sizes, can := auto.NewEstimator(ctx), true
	physical.Visit(root, func(n physical.Node) {
		switch n := n.(type) {
		case *physical.Scan:
			_, unreachable := n.Table().(*catalog.Unreachable)
			can = can && !unreachable
		case *physical.Join:
			join := n.LogicalJoin()
			pairs := sizes.Rows(join)
			if len(n.Keys) == 0 {
				pairs = sizes.Rows(join.Left) * sizes.Rows(join.Right)
			}
			can = can && pairs <= advise.MostProducedPairs
		}
	})
	return can
}
