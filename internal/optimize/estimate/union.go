package estimate

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (e *Estimator) union(n *logical.Union) Size {
	size, allCounted := Size{Bytes: zero}, true
	for _, input := range n.Inputs {
		size.Bytes, allCounted = sum(size.Bytes, e.Of(input).Bytes), allCounted && e.isCounted(e.Of(input))
	}
	if !allCounted {
		return size.because("the sum of a union's %d inputs", len(n.Inputs))
	}
	size.Rows = zero
	for i, input := range n.Inputs {
		part := e.Of(input)
		size.Rows = sum(size.Rows, part.Rows)
		columns := part.columns.through(byPosition(n.Columns, input.Output()), part.Rows)
		if i == 0 {
			size.columns = columns
			continue
		}
		for column, known := range size.columns {
			if size.columns[column] = united(column.Type, known, columns[column]); size.columns[column] == (statistic{}) {
				delete(size.columns, column)
			}
		}
	}
	return size.because("the sum of a union's %d inputs, with %v", len(n.Inputs), rowCount{size.Rows})
}

// united keeps only the bounds and the count of NULLs, so nothing above a union knows its distinct values.
func united(t types.Type, a, b statistic) statistic {
	var s statistic
	if a.nulls != nil && b.nulls != nil {
		s.nulls = sum(a.nulls, b.nulls)
	}
	if a.bounds != nil && b.bounds != nil && !isText(t) && t.Kind != types.KindBool {
		s.bounds = &interval{min(a.bounds.low, b.bounds.low), max(a.bounds.high, b.bounds.high)}
	}
	return s
}
