package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// analyzeColumns counts a table's rows and measures its columns, in one pass.
func (st *Statement) analyzeColumns(ctx context.Context, t *catalog.Table, tree *syntax.Analyze) (err error) {
	if st.settings.Histograms {
		return errors.New("histograms are not supported: set " + conf.HistogramsKey + " to false")
	}
	fields := t.Columns
	if !tree.AllColumns {
		fields = make([]types.Field, len(tree.Columns))
		for i, name := range tree.Columns {
			if fields[i], err = st.columnOf(t, name.Name, name.Pos()); err != nil {
				return err
			}
		}
	}
	items := []string{"count(*)"}
	for _, field := range fields {
		if catalog.TypicalLength(field.Type) == 0 {
			return cannotAnalyze(t, field)
		}
		rest := "min(%[1]s), max(%[1]s)"
		if field.Type.Layout() == types.LayoutBytes {
			rest = "ceil(avg(length(%[1]s))), max(length(%[1]s))"
		}
		items = append(items, fmt.Sprintf("count(%[1]s), approx_count_distinct(%[1]s, %[2]E), "+rest, syntax.QuoteName(field.Name), st.settings.DistinctError))
	}
	analysis := &catalog.Analysis{Columns: map[string]catalog.ColumnAnalysis{}}
	if analysis.Bytes, err = st.tableBytes(ctx, t); err != nil {
		return err
	}
	rows, err := st.selectFrom(ctx, t, strings.Join(items, ", "), "")
	if err != nil {
		return err
	}
	if analysis.Rows = &rows[0][0].Int; t.Analysis != nil {
		maps.Copy(analysis.Columns, t.Analysis.Columns)
	}
	for i, field := range fields {
		analysis.Columns[field.Name] = columnAnalysis(field.Type, *analysis.Rows, rows[0][1+4*i:])
	}
	t.Analysis = analysis
	return nil
}

func cannotAnalyze(t *catalog.Table, field types.Field) error {
	return diag.AnalyzeColumnType.With(field.Type, field.Name, fullName(t)).Errorf("the column %s cannot be analysed, as it is of the type %s", field.Name, field.Type)
}

// columnAnalysis takes a column's count, its distinct count, and its bounds or else its average and greatest length.
func columnAnalysis(t types.Type, rows int64, measured []types.Value) catalog.ColumnAnalysis {
	count, low, high := measured[0].Int, measured[2], measured[3]
	c := catalog.ColumnAnalysis{Nulls: rows - count, Distinct: min(measured[1].Int, count), AverageLength: catalog.TypicalLength(t), MaxLength: catalog.TypicalLength(t)}
	switch {
	case count == 0:
	case t.Layout() == types.LayoutBytes:
		c.AverageLength, c.MaxLength = low.Int, high.Int
	default:
		c.Min, c.Max = new(catalog.StoredBound(t, low)), new(catalog.StoredBound(t, high))
	}
	return c
}
