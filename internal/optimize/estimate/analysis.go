package estimate

import (
	"math"
	"math/big"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// table sizes a scan by the rows that ANALYZE has counted, if the settings ask for that, and otherwise by its bytes.
func (e *Estimator) table(n *logical.Scan) Size {
	if table, ok := icebergTable(n); ok {
		return icebergScan(n, table)
	}
	if !e.settings.ReadsAnalysis() || n.Cached != nil {
		return e.scan(n)
	}
	var analysis *catalog.Analysis
	if table, ok := n.Table.(catalog.Sized); ok {
		analysis = table.Size().Analysis
	}
	if analysis == nil || analysis.Rows == nil {
		size := e.scan(n)
		return size.because("%s, as the catalog has no count of its rows", size.How())
	}
	rows := big.NewInt(*analysis.Rows)
	if n.Pruned == nil {
		columns := analysed(analysis, n.Columns)
		return counted(rows, n.Columns, columns, "the analysis of %s, which describes %d of its %d columns, gives ", n.Name, len(columns), len(n.Columns))
	}
	// Spark does not add up the partitions' rows. It estimates their filter on the whole table, and later does so again.
	picked := newSieve(rows, analysed(analysis, n.Pruned.Columns), true)
	left, columns := picked.apply(e.asSparkSpells(n.Pruned.Condition))
	return counted(left, n.Columns, columns.through(byPosition(n.Columns, n.Pruned.Columns), left),
		"the analysis of %s gives %v, and picking partitions (%v) leaves ", n.Name, rowCount{rows}, picked.terms)
}

func byPosition(columns, sources []*logical.Column) []logical.Item {
	items := make([]logical.Item, len(columns))
	for i, column := range columns {
		items[i] = logical.Item{Column: column, Expr: sources[i]}
	}
	return items
}

func analysed(analysis *catalog.Analysis, columns []*logical.Column) statistics {
	result := statistics{}
	for _, column := range columns {
		stored, ok := analysis.Columns[column.Name]
		if !ok {
			continue
		}
		// No value in Spark is longer, and a catalog file that says so must not overflow a row's width.
		length := min(stored.AverageLength, math.MaxInt32)
		s := statistic{distinct: big.NewInt(stored.Distinct), nulls: big.NewInt(stored.Nulls), length: &length}
		low, hasLow := storedBound(stored.Min, column.Type)
		if high, hasHigh := storedBound(stored.Max, column.Type); hasLow && hasHigh {
			s.bounds = &interval{low, high}
		}
		result[column] = s
	}
	return result
}

func storedBound(text *string, t types.Type) (float64, bool) {
	if text == nil || isText(t) {
		return 0, false
	}
	switch t.Kind {
	case types.KindBool:
		value, ok := spell.ParseBool(*text)
		return float64(types.BoolValue(value).Int), ok
	case types.KindDate:
		days, ok := spell.ParseDate(*text)
		return float64(days), ok
	case types.KindTimestamp, types.KindTimestampNTZ:
		micros, ok := spell.ParseTimestamp(*text, time.UTC)
		return float64(micros), ok
	}
	return spell.ParseFloat(*text, 64)
}

// numbers sizes a range, which Spark describes without any analysis.
func numbers(n *logical.Range) Size {
	rows, width := derive.RangeRows(n), typeWidth(n.Column.Type)
	size := ofRows(rows, width)
	if rows > 0 {
		first, last := float64(n.Start), float64(n.Start+(rows-1)*n.Step)
		size.columns = statistics{n.Column: {distinct: size.Rows, nulls: zero, bounds: &interval{min(first, last), max(first, last)}, length: &width}}
	}
	return size
}
