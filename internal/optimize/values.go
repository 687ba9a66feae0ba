package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// evaluateValues runs projections, filters and limits on a list of rows, which makes its estimate exact.
func evaluateValues(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Project:
			if values, ok := n.Input.(*logical.Values); ok {
				if rows, ok := o.evaluate(logical.Exprs(n), values); ok {
					return &logical.Values{Columns: n.Output(), Rows: rows}
				}
			}
		case *logical.Filter:
			if values, ok := n.Input.(*logical.Values); ok {
				return o.filterValues(n, values)
			}
		case *logical.Limit:
			if values, ok := n.Input.(*logical.Values); ok && n.Offset == 0 && n.Count != logical.NoLimit {
				return &logical.Values{Columns: values.Columns, Rows: values.Rows[:min(n.Count, int64(len(values.Rows)))]}
			}
		}
		return n
	})
}

func (o *optimizer) filterValues(f *logical.Filter, values *logical.Values) logical.Node {
	verdicts, ok := o.evaluate([]logical.Expr{f.Condition}, values)
	if !ok {
		return f
	}
	kept := &logical.Values{Columns: values.Columns}
	for i, verdict := range verdicts {
		if !verdict[0].Null && verdict[0].Int != 0 {
			kept.Rows = append(kept.Rows, values.Rows[i])
		}
	}
	return kept
}

// mostGrowth bounds the bytes of strings and elements that evaluate adds to a plan, where no limit counts them.
const mostGrowth = 2 << 20

// evaluate computes exprs for each row. It declines if one fails, which is then reported only if the query
// needs that value, or if the results are large.
func (o *optimizer) evaluate(exprs []logical.Expr, values *logical.Values) ([][]types.Value, bool) {
	if len(values.Rows) == 0 || slices.ContainsFunc(exprs, logical.HasSubquery) {
		return nil, false
	}
	batch := vector.NewBatch(logical.TypesOf(values.Columns))
	batch.Len = len(values.Rows)
	rows := make([][]types.Value, batch.Len)
	for _, row := range values.Rows {
		for i, value := range row {
			batch.Cols[i].AppendValue(value)
		}
	}
	room := mostGrowth + 2*batch.Payload()
	for _, e := range exprs {
		evaluator, err := expr.Compile(e, values.Columns, o.settings)
		if err != nil {
			return nil, false
		}
		result, err := evaluator.Eval(batch)
		if err != nil {
			return nil, false
		}
		if room -= result.Payload(0, result.Len); room < 0 {
			return nil, false
		}
		for i := range rows {
			rows[i] = append(rows[i], result.Value(i))
		}
	}
	return rows, true
}
