package runner

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/scan"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/scanfilter"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

func (r *run) tableOf(leaf logical.Node) (name string, table catalog.Snapshot) {
	switch leaf := leaf.(type) {
	case *logical.Scan:
		return leaf.Name, leaf.Table
	case *logical.Range:
		return "range", scan.RangeTable(leaf)
	case *logical.LastLevel:
		return "", r.last[leaf.Of]
	case *logical.Values:
		rows, fields := &vector.Batch{Len: len(leaf.Rows)}, make([]types.Field, len(leaf.Columns))
		for i, column := range leaf.Columns {
			fields[i], rows.Cols = types.Field{Name: column.Name, Type: column.Type}, append(rows.Cols, vector.New(column.Type))
			for _, row := range leaf.Rows {
				rows.Cols[i].AppendValue(row[i])
			}
		}
		return "", &catalog.MemoryTable{Fields: fields, Batches: []*vector.Batch{rows}}
	}
	return "", &catalog.MemoryTable{Batches: []*vector.Batch{{Len: 1}}}
}

// read makes the operator that reads some columns of a scan's source, with a condition or nil.
func (r *run) read(n *physical.Scan, columns []*logical.Column, condition logical.Expr, metrics *exec.Metrics) exec.Operator {
	table := stream.Rows{Columns: n.Source.Output()}
	s := &scan.Scan{Ordered: n.Ordered, Metrics: metrics}
	if n.Place != nil {
		columns, s.Number = columns[:len(columns)-1], n.Number
	}
	s.Columns = table.Positions(columns)
	s.Name, s.Table = r.tableOf(n.Source)
	for _, key := range n.KeyFilters {
		s.KeyFilters = append(s.KeyFilters, scan.KeyFilter{Column: slices.Index(table.Columns, key.Column), Slot: r.slot(key.ID)})
	}
	early, late := stages(condition)
	for _, stage := range early {
		s.Early = append(s.Early, r.tableFilter(stage, table))
	}
	for _, stage := range late {
		s.Late = append(s.Late, r.tableFilter(stage, table))
	}
	return s
}

func (r *run) tableFilter(condition logical.Expr, table stream.Rows) reading.Filter {
	filter := scanfilter.New(condition, table.Columns, r.q.Settings)
	filter.Exact = isNullCheck(condition)
	return filter
}

// stages cuts a condition into filters in the order to apply them, one for each set of columns, so that later columns
// are decoded for fewer rows. Parts that can fail keep their order and come last, after whatever guards them.
func stages(condition logical.Expr) (early, late []logical.Expr) {
	var safe, nullChecks, fallible []logical.Expr
	conjuncts := logical.Conjuncts(condition)
	for _, conjunct := range conjuncts {
		columns := logical.ColumnsIn(conjunct)
		switch same := slices.IndexFunc(safe, func(e logical.Expr) bool { return slices.Equal(logical.ColumnsIn(e), columns) }); {
		case isNullCheck(conjunct):
			if !slices.ContainsFunc(conjuncts, func(e logical.Expr) bool { return rejectsNull(e, columns[0]) }) {
				nullChecks = append(nullChecks, conjunct)
			}
		case expr.CanFail(conjunct) || len(columns) == 0:
			// Each set of columns has its own, so that one on partition columns picks the files before any is read.
			if last := len(fallible) - 1; last >= 0 && fitTogether(logical.ColumnsIn(fallible[last]), columns) {
				fallible[last] = logical.AllOf(fallible[last], conjunct)
			} else {
				fallible = append(fallible, conjunct)
			}
		case same >= 0:
			safe[same] = logical.AllOf(safe[same], conjunct)
		default:
			safe = append(safe, conjunct)
		}
	}
	for _, stage := range safe {
		if slices.ContainsFunc(logical.ColumnsIn(stage), func(c *logical.Column) bool { return c.Type.Layout() > types.LayoutFloat }) {
			late = append(late, stage)
		} else {
			early = append(early, stage)
		}
	}
	// A part without columns needs company: a scan filters only on columns.
	if len(fallible) == 1 && !logical.UsesColumns(fallible[0]) {
		fallible[0] = condition
	}
	return early, slices.Concat(late, nullChecks, fallible)
}

func fitTogether(a, b []*logical.Column) bool {
	return len(a) == 0 || len(b) == 0 || slices.Equal(a, b)
}

func isNullCheck(e logical.Expr) bool {
	call, ok := logical.AsCall(e, logical.IsNotNull)
	if ok {
		_, ok = call.Args[0].(*logical.Column)
	}
	return ok
}

// rejectsNull reports whether e, which cannot fail, is never true for a NULL in column.
func rejectsNull(e logical.Expr, column *logical.Column) bool {
	call, ok := e.(*logical.Call)
	return ok && call.Op != logical.IsNotNull && call.NullIntolerant() &&
		slices.Contains(call.Args, logical.Expr(column)) && !expr.CanFail(e)
}
