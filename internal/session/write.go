package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// write runs a query whose root is a write.
func (st *Statement) write(ctx context.Context, query *logical.Query) error {
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return err
	}
	return result.read(ctx, discard)
}

// insert carries out an INSERT into a table, or all the branches of a multi-insert, and commits once.
func (st *Statement) insert(ctx context.Context, tree syntax.Statement) (err error) {
	env := st.Env(ctx)
	if logged, err := st.insertIfLogged(ctx, env, tree); logged || err != nil {
		return err
	}
	writes := st.warehouse().NewWrites()
	defer writes.Discard()
	for _, branch := range syntax.InsertsIn(tree) {
		switch branch := branch.(type) {
		case *syntax.Insert:
			err = st.stageInsert(ctx, env, writes, branch)
		case *syntax.InsertDirectory:
			err = st.stageDirectory(ctx, env, writes, branch)
		}
		if err != nil {
			return err
		}
	}
	return diag.Place(tree.Pos(), writes.Commit(ctx))
}

func (st *Statement) stageInsert(ctx context.Context, env bind.Env, writes *warehouse.Writes, tree *syntax.Insert) error {
	bound, err := bind.Insert(env, tree)
	if err != nil {
		return err
	}
	t, err := st.warehouse().AsLaidOut(ctx, bound.Table, st.Settings())
	if err != nil {
		return diag.Place(tree.Pos(), err)
	} else if t != bound.Table {
		bound.Static = make(catalog.PartitionSpec, t.PartitionColumns)
	}
	options := writeOptions(t, tree.Options)
	in := warehouse.Insertion{Table: t, Static: bound.Static, IfNotExists: tree.IfNotExists, FromItself: readsFolder(env.Catalog, t.Location)}
	if in.Options, err = sink.TableOptions(t.Format, options, st.Settings(), st.warehouse().Store()); err != nil {
		return diag.Place(tree.Pos(), err)
	}
	mode := catalog.Append
	if tree.Overwrite {
		if mode, err = st.overwriteMode(in, options); err != nil {
			return diag.Place(tree.Pos(), err)
		}
	}
	if _, exists := t.FindPartition(in.Static); exists && in.IfNotExists && writes.IsEmpty() {
		return nil
	}
	target := writes.Target(in)
	if err := st.write(ctx, bind.Write(bound.Rows, target, mode, tree.Pos(), st.Settings())); err != nil {
		return err
	}
	target.AfterCommit(func() { st.restoreSize(ctx, t.Name) })
	// Spark lists the table anew for some plans of a later branch, and not for others. It refuses a static overwrite from itself.
	if mode != catalog.Overwrite || !in.FromItself {
		env.Catalog.Bar(bound.Table, fmt.Errorf("an earlier branch writes to %s, and whether Spark would read those rows here depends on its plan: "+
			"put that branch last, or make two statements", t.Name))
	}
	return nil
}

// writeOptions returns a table's options, under those of an INSERT's WITH.
func writeOptions(t *catalog.Table, with []syntax.Option) format.Options {
	options := format.Options{}
	if codec, ok := t.Properties["parquet.compression"]; ok && t.Hive {
		options["parquet.compression"] = codec
	}
	maps.Copy(options, t.Options)
	for _, option := range with {
		options = options.With(option.Key, option.Value)
	}
	return options
}

// overwriteMode goes by the options, and failing those the setting. Hive's tables know only the dynamic way.
func (st *Statement) overwriteMode(in warehouse.Insertion, options format.Options) (catalog.WriteMode, error) {
	option, err := dynamicOption(options)
	if err != nil {
		return "", err
	}
	dynamic := *cmp.Or(option, &st.settings.DynamicOverwrite)
	if (dynamic || in.Table.Hive) && in.Table.PartitionColumns > 0 && !in.Static.IsWhole() {
		return catalog.OverwritePartitions, nil
	}
	return catalog.Overwrite, nil
}

// fromQuery carries out CREATE TABLE AS.
func (c creation) fromQuery(ctx context.Context) error {
	writes, env := c.warehouse().NewWrites(), c.Env(ctx)
	defer writes.Discard()
	var invalid error
	query, err := bind.CreateTableAs(env, c.tree, func(described catalog.Table) catalog.Target {
		t := c.placed(described)
		in := warehouse.Insertion{Table: t, Create: func(change *warehouse.Change) (*catalog.Table, error) {
			if err := c.checkNoChangeIsLost(change.Contents, env.Catalog); err != nil {
				return nil, err
			}
			return c.put(ctx, change, t)
		}}
		if invalid = c.check(ctx, t); invalid == nil {
			in.Options, invalid = sink.TableOptions(t.Format, writeOptions(t, nil), c.Settings(), c.warehouse().Store())
		}
		return writes.Target(in)
	})
	if err := cmp.Or(err, invalid); err != nil {
		return err
	}
	if err := c.write(ctx, query); err != nil {
		return err
	}
	if err = writes.Commit(ctx); err == nil {
		c.restoreSize(ctx, c.name)
		c.refreshPath(c.location)
	}
	return err
}

// checkNoChangeIsLost fails if the query has read the table that it replaces, and that has changed since.
func (c creation) checkNoChangeIsLost(contents warehouse.Contents, scope *catalog.Scope) error {
	for read := range scope.Opened() {
		if read.ID != "" && slices.Equal(read.Name, c.name) {
			if now, err := contents.Table(c.name); now == nil || err != nil {
				return err
			} else if err := warehouse.CheckUnchanged(read, now); err != nil {
				return err
			}
		}
	}
	return nil
}

// readsFolder reports whether a statement has opened a table that is in a folder, or above it.
func readsFolder(scope *catalog.Scope, folder string) bool {
	for read := range scope.Opened() {
		if at := storage.Absolute(read.Location) + "/"; read.Location != "" && (strings.HasPrefix(at, folder+"/") || strings.HasPrefix(folder, at)) {
			return true
		}
	}
	return false
}
