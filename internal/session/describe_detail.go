package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/report/describe"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/delta"
)

func (st *Statement) describeDetail(ctx context.Context, tree *syntax.DescribeDetail) (*Result, error) {
	t, err := bind.Table(st.Env(ctx), tree.Table)
	if err != nil {
		return nil, err
	}
	var rows catalog.Snapshot
	if t.Kind != catalog.KindView {
		if rows, err = withoutGuesses(t).Source.Open(ctx, st.Settings()); err != nil {
			return nil, diag.Place(tree.Table.Pos(), err)
		}
	}
	version, ok := rows.(*delta.Snapshot)
	if !ok {
		return nil, diag.At(tree.Table.Pos(), "DESCRIBE DETAIL is supported only for a Delta table, and %s is not one: use DESCRIBE EXTENDED", tree.Table)
	}
	name := ""
	if t.ID != "" {
		name = t.Name.InCatalog().String()
	}
	fields, row, err := version.Detail(ctx, name, describe.Location(version.Version().Location))
	if err != nil {
		return nil, diag.Place(tree.Table.Pos(), err)
	}
	return st.values(fields, [][]types.Value{row}), nil
}
