package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// withSessions gives each row the window from its time to the end of its gap. If the window is a key, those that
// meet within a group of the other keys are merged.
func (b *binder) withSessions(input logical.Node, k *selection) (logical.Node, error) {
	w, r := k.in.timeWindow, b.request(k.in.timeWindow.at)
	var bounds extension
	start, end := bounds.add("start", w.call.Args[0]), bounds.add("end", w.call.Args[1])
	var node logical.Node = &logical.Filter{Input: bounds.over(input), Condition: r.Apply(">", end, start)}
	if k.groups == nil || k.groups.keyOf(w.column) < 0 {
		return w.over(node, windowStruct(r, start, end)), r.Err
	}
	if k.groups.sets != nil {
		return nil, b.errorf(w.at, "session_window cannot be in a ROLLUP, a CUBE or GROUPING SETS")
	}
	var others []logical.Expr
	for _, key := range k.groups.keys {
		if key.Expr == w.column {
			continue
		}
		if expr.HasMap(key.Expr.DataType()) || !expr.Deterministic(key.Expr) || slices.Contains(columnsUsed(key.Expr), w.column) {
			return nil, b.errorf(w.at, "session_window beside a key that is a map, is random or uses the window is not supported")
		}
		others = append(others, key.Expr)
	}
	latest := func(of logical.Expr, within []logical.Expr, order []logical.SortKey, frame logical.Frame) logical.Expr {
		written := aggregates.Written{Args: []logical.Expr{of}, Mode: logical.ModeOf(b.settings)}
		call, err := expr.Definition[*aggregates.Function](builtin.Registry(), "max").Resolve(written, b.fold)
		if err != nil {
			r.Err = err
			return of
		}
		node = stackLayer(node, []*window{{call: logical.WindowCall{AggregateCall: call, Frame: frame}, partitionBy: slices.Clone(within), orderBy: slices.Clone(order)}})
		return call.Column
	}
	byTime, all := []logical.SortKey{{Expr: start, NullsFirst: true}}, logical.FrameBound{Unbounded: true}
	reached := latest(end, others, byTime, logical.Frame{Start: all, End: logical.FrameBound{Rows: -1}})
	opening := r.Apply("if", r.Apply("<=", start, reached), logical.Null(start.Type), start)
	// By range, since rows of one time may come in another order the second time.
	first := latest(opening, others, byTime, logical.Frame{ByRange: true, Start: all})
	last := latest(end, append(others, first), nil, logical.Frame{Start: all, End: all})
	return w.over(node, windowStruct(r, first, last)), r.Err
}
