package session

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// target returns the scratch table that an INSERT writes to.
func (st *Statement) target(name *syntax.Name) (*catalog.Table, error) {
	id, err := bind.TableName(name)
	if err != nil {
		return nil, err
	}
	t := st.session.tables.Find(id)
	if t == nil {
		return nil, st.unknownTable(name)
	}
	if t.Kind != catalog.KindManaged || t.Temporary {
		return nil, diag.At(name.Pos(), "INSERT into %s is not supported: only a table made by CREATE TABLE, with no location, "+
			"takes rows; to write files, use INSERT OVERWRITE DIRECTORY", name)
	}
	return t, nil
}

func (st *Statement) insert(ctx context.Context, tree *syntax.Insert) error {
	t, err := st.target(tree.Table)
	if err != nil {
		return err
	}
	query, err := bind.Insert(st.env(ctx), tree, t)
	if err != nil {
		return err
	}
	mode := catalog.Append
	if tree.Overwrite {
		if mode, err = overwriteMode(t, st.Settings()); err != nil {
			return err
		}
	}
	return st.write(ctx, query, t, mode)
}

// overwriteMode goes by the table's own option, and failing that the setting.
func overwriteMode(t *catalog.Table, settings *conf.Settings) (catalog.WriteMode, error) {
	own := *settings
	for key, value := range t.Options {
		if strings.EqualFold(key, "partitionOverwriteMode") {
			if _, err := own.Set("spark.sql.sources.partitionOverwriteMode", value); err != nil {
				return "", err
			}
		}
	}
	if own.DynamicOverwrite && t.PartitionColumns > 0 {
		return catalog.OverwritePartitions, nil
	}
	return catalog.Overwrite, nil
}

// withRows completes a description, as that of a scratch table with a query's rows.
func (st *Statement) withRows(ctx context.Context, described catalog.Table, query *logical.Query) (*catalog.Table, error) {
	t := st.session.withNoRows(described)
	return t, st.write(ctx, query, t, catalog.Append)
}

// write runs a query into a scratch table.
func (st *Statement) write(ctx context.Context, query *logical.Query, t *catalog.Table, mode catalog.WriteMode) error {
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return err
	}
	w, err := t.Source.(catalog.Writable).Begin(ctx, catalog.Write{Fields: result.Fields, Mode: mode, OrderVaries: derive.OrderVaries(query.Root)})
	if err != nil {
		return err
	}
	defer w.Abort()
	if err := result.read(ctx, w.Write); err != nil {
		return err
	}
	return w.Commit()
}

// reorder returns the query with its columns in another order.
func reorder(query *logical.Query, order []int) *logical.Query {
	reordered := *query
	reordered.Root = &logical.Project{Input: query.Root, Items: logical.PassThrough(pick(query.Root.Output(), order))}
	reordered.Names = pick(query.Names, order)
	return &reordered
}
