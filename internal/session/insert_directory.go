package session

import (
	"context"
	"errors"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (st *Statement) insertDirectory(ctx context.Context, tree *syntax.InsertDirectory) error {
	target, err := st.directoryOf(tree)
	if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	rows, err := st.bind(ctx, tree)
	if err != nil {
		return err
	} else if err := bind.CheckCollations(bind.TableColumns(rows, st.Settings()), st.Settings()); err != nil {
		return diag.Place(tree.Pos(), err)
	}
	return st.write(ctx, bind.Write(rows, target, target.Options.Mode, tree.Pos(), st.Settings()))
}

// stageDirectory writes a branch of a multi-insert, whose files appear in the same change as the tables' rows.
func (st *Statement) stageDirectory(ctx context.Context, env bind.Env, writes *warehouse.Writes, tree *syntax.InsertDirectory) error {
	target, err := st.directoryOf(tree)
	if err == nil {
		err = st.session.store.CheckFolder(ctx, target.Path, target.Options.Mode)
	}
	if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	if len(tree.PartitionedBy) > 0 {
		return diag.At(tree.Pos(), "PARTITIONED BY is not supported in a branch of FROM ... INSERT: make it a statement of its own")
	}
	rows, err := bind.Query(env, tree.Query)
	if err != nil {
		return err
	} else if err := bind.CheckCollations(bind.TableColumns(rows, st.Settings()), st.Settings()); err != nil {
		return diag.Place(tree.Pos(), err)
	}
	folder := &catalog.Table{Kind: catalog.KindExternal, Storage: catalog.Storage{Location: storage.Absolute(target.Path)}}
	in := warehouse.Insertion{Table: folder, Options: target.Options}
	return st.write(ctx, bind.Write(rows, writes.Target(in), catalog.Overwrite, tree.Pos(), st.Settings()))
}

func (st *Statement) directoryOf(tree *syntax.InsertDirectory) (target sink.Directory, err error) {
	where := bind.Storage(tree.Storage)
	if where.Format == "" {
		return target, errors.New("INSERT OVERWRITE DIRECTORY needs a format, as in INSERT OVERWRITE DIRECTORY 'out' USING parquet; Hive's text files are not supported")
	}
	options := sink.Options{Settings: where.Options, Store: st.session.store}
	if options.Format, err = sink.ParseFormat(where.Format); err != nil {
		return target, err
	} else if options.Format == sink.Delta {
		return target, errors.New("INSERT OVERWRITE DIRECTORY cannot write a Delta table, here or in Spark: write CREATE OR REPLACE TABLE delta.`path` AS")
	}
	for _, column := range tree.PartitionedBy {
		options.PartitionBy = append(options.PartitionBy, column.Name)
	}
	if options, err = options.WithMode(st.settings.DynamicOverwrite, catalog.Overwrite); err != nil {
		return target, err
	}
	return sink.Directory{Path: where.Location, Options: st.withSpelling(options)}, st.warehouse().CheckOutput(where.Location, options.Mode)
}

// checkDirectory refuses a statement that leaves in doubt what it replaces, here or on a cluster.
func (st *Statement) checkDirectory(tree *syntax.InsertDirectory) error {
	given := map[string]bool{"path": tree.Location != ""}
	for _, option := range tree.Options {
		if given[strings.ToLower(option.Key)] {
			return diag.DuplicateKey.With(option.Key).At(tree.Pos(), "`%s` is given twice", option.Key)
		}
		given[strings.ToLower(option.Key)] = true
	}
	path := bind.Storage(tree.Storage).Location
	if path == "" {
		return diag.At(tree.Pos(), "INSERT OVERWRITE DIRECTORY needs a path, as in INSERT OVERWRITE DIRECTORY 'out' USING parquet")
	}
	for _, at := range st.emptyVariables {
		inPath := int(tree.Pos()) <= at && at < int(tree.Query.Pos())-1
		if inPath && leavesNameEmpty(st.Script[at-1], st.Script[at]) {
			return diag.At(diag.Pos(at+1), "a variable is empty here, so all of %s would be replaced: give it a value", path)
		}
	}
	return nil
}
