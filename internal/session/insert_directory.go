package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/diag"
	"github.com/tenon-sql/tenon/internal/sink"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (st *Statement) insertDirectory(ctx context.Context, tree *syntax.InsertDirectory) error {
	where := filesOf(tree.Storage)
	if where.Path == "" || where.Format == "" {
		return diag.At(tree.Pos(), "INSERT OVERWRITE DIRECTORY needs a path and a format, as in INSERT OVERWRITE DIRECTORY 'out' USING parquet")
	}
	format, err := sink.ParseFormat(where.Format)
	if err != nil {
		return placed(tree.Pos(), err)
	}
	options := sink.Options{Format: format, Zone: st.settings.Zone, Settings: where.Options, Store: st.session.store}
	for _, column := range tree.PartitionedBy {
		options.PartitionBy = append(options.PartitionBy, column.Name)
	}
	result, err := st.query(ctx, tree.Query)
	if err != nil {
		return err
	}
	w, err := sink.CreateFolder(ctx, where.Path, result.Fields, options)
	if err != nil {
		return placed(tree.Pos(), err)
	}
	return result.WriteTo(ctx, w)
}
