package session

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

func (st *Statement) insertDirectory(ctx context.Context, tree *syntax.InsertDirectory) error {
	where := bind.Storage(tree.Storage)
	if where.Format == "" {
		return diag.At(tree.Pos(), "INSERT OVERWRITE DIRECTORY needs a format, as in INSERT OVERWRITE DIRECTORY 'out' USING parquet")
	}
	format, err := sink.ParseFormat(where.Format)
	if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	options := sink.Options{Format: format, Settings: where.Options, Store: st.session.store}
	for _, column := range tree.PartitionedBy {
		options.PartitionBy = append(options.PartitionBy, column.Name)
	}
	if options, err = options.WithMode(st.settings.DynamicOverwrite, catalog.Overwrite); err != nil {
		return diag.Place(tree.Pos(), err)
	}
	rows, err := st.bind(ctx, tree)
	if err != nil {
		return err
	}
	target := sink.Directory{Path: where.Location, Options: st.withSpelling(options)}
	return st.write(ctx, bind.Write(rows, target, options.Mode, tree.Pos(), st.Settings()))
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

// leavesNameEmpty reports whether the characters around a variable make it a whole name in a quoted path.
func leavesNameEmpty(before, after byte) bool {
	const bounds = `/'"`
	return (before == '/' || after == '/') && strings.IndexByte(bounds, before) >= 0 && strings.IndexByte(bounds, after) >= 0
}
