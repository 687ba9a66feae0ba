package runner

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/join"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

func (r *run) join(n *physical.Join, left, right stream.Rows, metrics *exec.Metrics) exec.Operator {
	keys, residual := n.Compared()
	j := &join.Join{
		Type: n.Type, Residual: r.withValues(residual), Output: n.Output(), Exists: n.Exists,
		Decision: n.Decision, Facts: n.Facts, Build: n.Held, Metrics: metrics,
	}
	var leftKeys, rightKeys []logical.Expr
	for i, key := range keys {
		leftKeys, rightKeys = append(leftKeys, r.withValues(key.Left)), append(rightKeys, r.withValues(key.Right))
		j.NullSafe, j.Filters = append(j.NullSafe, key.NullSafe), append(j.Filters, r.slot(n.Filters[i]))
	}
	used := slices.Concat(j.Output, logical.ColumnsIn(residual))
	j.Left, j.Right = joinSide(left, leftKeys, used), joinSide(right, rightKeys, used)
	return j
}

// joinSide cuts an input down to the columns that are used, and a column for each key.
func joinSide(input stream.Rows, keys []logical.Expr, used []*logical.Column) (side join.Side) {
	items := logical.PassThrough(logical.Among(input.Columns, used))
	for _, key := range keys {
		at := slices.IndexFunc(items, func(item logical.Item) bool { return item.Expr == key })
		if at < 0 {
			column, isColumn := key.(*logical.Column)
			if !isColumn {
				column = logical.NewColumn("key", key.DataType())
			}
			at, items = len(items), append(items, logical.Item{Column: column, Expr: key})
		}
		side.Keys = append(side.Keys, at)
	}
	rows := stream.Project(input, items)
	side.Input, side.Columns = rows, rows.Columns
	return side
}

// slot returns where this run keeps a filter, or nil for NoFilter.
func (r *run) slot(id physical.FilterID) *keyfilter.Slot {
	if id != physical.NoFilter && r.slots[id] == nil {
		r.slots[id] = &keyfilter.Slot{}
	}
	return r.slots[id]
}
