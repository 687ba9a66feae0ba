package session

import (
	"cmp"
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// target returns the scratch table that an INSERT writes to.
func (st *Statement) target(name *syntax.Name) (*relation, error) {
	plain, err := bind.TableName(name)
	if err != nil {
		return nil, err
	}
	r := st.session.find(plain)
	if r == nil {
		return nil, st.unknownTable(name)
	}
	if !r.created || r.files != nil {
		return nil, diag.At(name.Pos(), "INSERT into %s is not supported: only a table made by CREATE TABLE, with no location, "+
			"takes rows; to write files, use INSERT OVERWRITE DIRECTORY", name)
	}
	return r, nil
}

func (r *relation) target() bind.Target {
	return bind.Target{Columns: r.declared, PartitionColumns: r.partitionColumns}
}

func (st *Statement) insert(ctx context.Context, tree *syntax.Insert) error {
	target, err := st.target(tree.Table)
	if err != nil {
		return err
	}
	query, err := bind.Insert(st.env(ctx), tree, target.target())
	if err != nil {
		return err
	}
	rows, err := st.fill(ctx, query)
	if err != nil {
		return err
	}
	dynamic := tree.Overwrite && target.partitionColumns > 0 && *cmp.Or(target.dynamicOverwrite, &st.settings.DynamicOverwrite)
	if dynamic {
		others, err := st.otherPartitions(ctx, target.table.(*scratch.Table), rows, target.partitionColumns)
		if err != nil {
			rows.Drop()
			return err
		}
		rows = others.Concat(rows)
	}
	return st.session.change(func(rs relations) error {
		// Another INSERT may have finished meanwhile, and its rows must stay.
		key := keyOf(target.name, false)
		current := rs[key]
		if current == nil || current.table == nil || &current.table.Schema()[0] != &target.table.Schema()[0] || dynamic && current != target {
			rows.Drop()
			return diag.At(tree.Table.Pos(), "the table %s was dropped or changed during the INSERT", target.name)
		}
		kept := current.table.(*scratch.Table)
		if tree.Overwrite {
			kept.Drop()
			kept = scratch.Empty(kept.Schema())
		}
		changed := *current
		changed.table = kept.Concat(rows)
		rs[key] = &changed
		return nil
	})
}

// fill runs a query into a scratch table.
func (st *Statement) fill(ctx context.Context, query *logical.Query) (*scratch.Table, error) {
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return nil, err
	}
	table, err := st.session.space.Fill(result.Fields, func(emit func(*vector.Batch) error) error { return result.read(ctx, emit) })
	if err == nil {
		table.Unordered = derive.OrderVaries(query.Root)
	}
	return table, err
}

// reorder returns the query with its columns in another order.
func reorder(query *logical.Query, order []int) *logical.Query {
	reordered := *query
	reordered.Root = &logical.Project{Input: query.Root, Items: logical.PassThrough(pick(query.Root.Output(), order))}
	reordered.Names = pick(query.Names, order)
	return &reordered
}
