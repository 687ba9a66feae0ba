package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// rehearse alters a partitioned table whose rows were guessed at. The warehouse has not been told of their partitions,
// so one that it lacks is no fault.
func (a alteration) rehearse(ctx context.Context) error {
	rows, err := a.guessedRows(ctx, a.seen)
	if err != nil {
		return err
	}
	tree := *a.tree
	var gone []*syntax.PartitionSpec
	switch action := tree.Action.(type) {
	case *syntax.DropPartitions:
		gone, tree.Action = action.Specs, &syntax.DropPartitions{IfExists: true, Specs: action.Specs}
	case *syntax.Truncate:
		if gone = append(gone, action.Partition); action.Partition == nil {
			gone, rows = nil, nil
		}
	case *syntax.SetLocation:
		if action.Partition == nil {
			return a.Exec(ctx)
		}
		gone = append(gone, action.Partition)
		tree.Action = &syntax.AddPartitions{IfNotExists: true, Partitions: []syntax.NewPartition{{Spec: action.Partition, Location: action.Location}}}
	case *syntax.RenamePartition:
		from, err := a.spec(ctx, action.From, bind.WholePartitionSpec)
		if err != nil {
			return err
		}
		to, err := a.spec(ctx, action.To, bind.WholePartitionSpec)
		if err != nil {
			return err
		}
		rows = rows.Renamed(from, to)
	default:
		return a.Exec(ctx)
	}
	for _, clause := range gone {
		spec, err := a.spec(ctx, clause, bind.PartitionSpec)
		if err != nil {
			return err
		}
		rows = rows.Without(spec)
	}
	if err = a.alterTable(ctx, &tree); diag.Is(err, diag.PartitionsNotFound) {
		if err = nil; gone != nil {
			err = a.editTable(ctx, a.seen, func(_ *warehouse.Change, t *catalog.Table) error { t.Analysis = nil; return nil })
			a.restoreSize(ctx, a.seen.Name)
		}
	}
	if err == nil {
		a.session.store.Imagine(a.seen.Location, rows)
	}
	return err
}

// guessedRows opens a table that isGuessed.
func (st *Statement) guessedRows(ctx context.Context, t *catalog.Table) (*catalog.Unreachable, error) {
	rows, err := t.Source.Open(ctx, st.Settings())
	if err != nil {
		return nil, err
	}
	return rows.(*catalog.Unreachable), nil
}
