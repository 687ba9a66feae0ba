package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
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
		if typicalLength(field.Type) == 0 {
			return diag.AnalyzeColumnType.With(field.Type, field.Name, fullName(t)).Errorf("the column %s cannot be analysed, as it is of the type %s", field.Name, field.Type)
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

// columnAnalysis takes a column's count, its distinct count, and its bounds or else its average and greatest length.
func columnAnalysis(t types.Type, rows int64, measured []types.Value) catalog.ColumnAnalysis {
	count, low, high := measured[0].Int, measured[2], measured[3]
	c := catalog.ColumnAnalysis{Nulls: rows - count, Distinct: min(measured[1].Int, count), AverageLength: typicalLength(t), MaxLength: typicalLength(t)}
	switch {
	case count == 0:
	case t.Layout() == types.LayoutBytes:
		c.AverageLength, c.MaxLength = low.Int, high.Int
	default:
		c.Min, c.Max = new(storedBound(t, low)), new(storedBound(t, high))
	}
	return c
}

func storedBound(t types.Type, value types.Value) string {
	if t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ {
		return time.UnixMicro(value.Int).UTC().Format(catalog.AnalysisTime)
	}
	return string(spell.AppendCast(nil, vector.Of(t, value), 0, time.UTC))
}

var typicalLengths = map[types.Kind]int64{
	types.KindBool: 1, types.KindInt8: 1, types.KindInt16: 2, types.KindInt32: 4, types.KindInt64: 8, types.KindFloat32: 4, types.KindFloat64: 8,
	types.KindDecimal: 8, types.KindDate: 4, types.KindTimestamp: 8, types.KindTimestampNTZ: 8, types.KindString: 20, types.KindBinary: 100,
}

// typicalLength returns the bytes that Spark assumes for a value, or 0 if it does not analyse the type.
func typicalLength(t types.Type) int64 {
	if t.Kind == types.KindDecimal && t.IsWide() {
		return 16
	}
	return typicalLengths[t.Kind]
}
