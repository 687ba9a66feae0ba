package bind

import (
	"slices"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// window is one call with an OVER clause.
type window struct {
	call        logical.WindowCall
	partitionBy []logical.Expr
	orderBy     []logical.SortKey
	at          placed
	// isAggregate says that the function can do without OVER.
	isAggregate bool
}

func (w *window) mapExprs(f func(logical.Expr) logical.Expr) {
	for _, list := range [][]logical.Expr{w.call.Args, w.partitionBy} {
		for i, e := range list {
			list[i] = f(e)
		}
	}
	for i, key := range w.orderBy {
		w.orderBy[i].Expr = f(key.Expr)
	}
	for _, optional := range []*logical.Expr{&w.call.Filter, &w.call.Frame.Start.Key, &w.call.Frame.End.Key} {
		if *optional != nil {
			*optional = f(*optional)
		}
	}
}

func (b *binder) windowCall(call *syntax.Call, function *aggregates.Function, s *scope) (logical.Expr, error) {
	if !s.windows {
		if s.clause == "ORDER BY" {
			return nil, b.raise(call, diag.UnsupportedExprForOperator.With(b.columnName(call)), "a window function cannot be used in ORDER BY: select it, and use its alias")
		}
		return nil, b.errorf(call, "a window function cannot be used in %s", s.clause)
	}
	if call.Distinct {
		return nil, b.raise(call, diag.DistinctWindowFunctionUnsupported.With(b.columnName(call)), "DISTINCT in a window function is not supported")
	}
	over, err := b.windowDefinition(call.Over, s.namedWindows)
	if err != nil {
		return nil, err
	}
	inner := s.selection.scope("a window function")
	inner.after, inner.windows = s.after, true
	w := &window{at: call, isAggregate: function.Kind() == logical.AggregateFunction}
	if w.call.AggregateCall, err = b.resolveAggregate(call, function, inner); err != nil {
		return nil, err
	}
	if w.partitionBy, err = b.exprs(over.PartitionBy, inner); err != nil {
		return nil, err
	}
	if w.orderBy, err = b.sortKeys(over.OrderBy, inner); err != nil {
		return nil, err
	}
	if w.call.Frame, err = b.frame(call, function, over.Frame, w.orderBy); err != nil {
		return nil, err
	}
	if function.WholePartition != nil && function.WholePartition(w.call.AggregateCall) && !coversPartition(over) {
		return nil, b.raise(call, diag.AggregateTakesNoFrame.With(b.columnName(call)), "the window of %s can have no ORDER BY and no frame", call.Name)
	}
	return b.resultOf(w.call.AggregateCall, w.call.Column, call), b.addWindow(w, call, s.selection)
}

func coversPartition(over *syntax.Window) bool {
	frame := over.Frame
	return over.OrderBy == nil && (frame == nil || !frame.Range && frame.Start.Kind == syntax.UnboundedPreceding && frame.End.Kind == syntax.UnboundedFollowing)
}

func (b *binder) addWindow(w *window, call *syntax.Call, k *selection) (err error) {
	w.mapExprs(func(e logical.Expr) logical.Expr {
		if alias := k.aliasIn(e); alias != nil {
			c := diag.LateralAliasInWindow.With(alias.Name, b.columnName(call))
			err = b.raise(w.at, c, "%s here is an alias of the select list, which a window function cannot use", alias.Name)
		}
		return e
	})
	for _, key := range w.partitionBy {
		if expr.HasMap(key.DataType()) || key.DataType().HasVariant() {
			c := diag.ExpressionTypeIsNotOrderable.With(expr.Excerpt(key), key.DataType())
			err = b.raise(w.at, c, "PARTITION BY a value of type %s is not supported", key.DataType())
		}
	}
	k.windows = append(k.windows, w)
	return err
}

func (b *binder) windowDefinition(over *syntax.Window, defined []syntax.NamedWindow) (*syntax.Window, error) {
	for steps := 0; over.Name != ""; steps++ {
		isWanted := func(w syntax.NamedWindow) bool { return b.sameName(w.Name.Name, over.Name) }
		i := slices.IndexFunc(defined, isWanted)
		if i < 0 || steps > len(defined) {
			return nil, b.raise(over, diag.MissingWindowSpecification.With(over.Name), "the WINDOW clause does not define %s", over.Name)
		}
		if j := slices.IndexFunc(defined[i+1:], isWanted); j >= 0 {
			return nil, b.raise(defined[i+1+j].Name, diag.RepetitiveWindowDefinition.With(over.Name), "the WINDOW clause defines %s twice", over.Name)
		}
		over = defined[i].Window
	}
	return over, nil
}

const backwardFrame = "the frame starts after its end"

func (b *binder) frame(call *syntax.Call, function *aggregates.Function, written *syntax.Frame, order []logical.SortKey) (frame logical.Frame, err error) {
	if function.Kind() == logical.WindowFunction && function.Traits&logical.Opaque == 0 && order == nil {
		return frame, b.errorf(call, "%s needs an ORDER BY in its window", call.Name)
	}
	fixed := function.FixedFrame
	if written == nil {
		written = defaultFrame(fixed, order != nil)
	}
	start, end := written.Start, written.End
	switch {
	case fixed && (written.Range || start.Kind != syntax.UnboundedPreceding || end.Kind != syntax.CurrentRow):
		return frame, b.errorf(written, "%s cannot have this frame", call.Name)
	case start.Kind == syntax.UnboundedFollowing || end.Kind == syntax.UnboundedPreceding:
		return frame, b.raise(written, diag.FrameInvalidBound.With(b.columnName(call), "", ""), backwardFrame)
	case written.Range && order == nil && (start.Kind != syntax.UnboundedPreceding || end.Kind != syntax.UnboundedFollowing):
		return frame, b.raise(written, diag.RangeFrameWithoutOrder.With(b.columnName(call)), "a RANGE frame needs an ORDER BY")
	}
	frame.ByRange = written.Range && order != nil
	if frame.Start, err = b.frameBound(start, written.Range, order); err != nil {
		return frame, err
	}
	if frame.End, err = b.frameBound(end, written.Range, order); err != nil {
		return frame, err
	}
	if start.Offset != nil && end.Offset != nil && b.isAfter(start, end) {
		return frame, b.raise(written, diag.FrameWrongComparison.With(b.columnName(call), "less than or equal"), backwardFrame)
	}
	return frame, nil
}

// isAfter compares two bounds that have valid distances.
func (b *binder) isAfter(start, end syntax.Bound) bool {
	signed := func(bound syntax.Bound) syntax.Expr {
		return &syntax.Unary{Op: pick(bound.Kind == syntax.Preceding, "-", "+"), Operand: bound.Offset}
	}
	after, err := b.constant(&syntax.Binary{Op: ">", Left: signed(start), Right: signed(end)}, "a frame's distance")
	return err == nil && after.Value.Int != 0
}

func defaultFrame(fixed, ordered bool) *syntax.Frame {
	if !ordered {
		return &syntax.Frame{End: syntax.Bound{Kind: syntax.UnboundedFollowing}}
	}
	return &syntax.Frame{Range: !fixed, End: syntax.Bound{Kind: syntax.CurrentRow}}
}

func (b *binder) frameBound(written syntax.Bound, byRange bool, order []logical.SortKey) (bound logical.FrameBound, err error) {
	if written.Offset == nil {
		return logical.FrameBound{Unbounded: written.Kind != syntax.CurrentRow}, nil
	}
	distance, err := b.constant(written.Offset, "a frame's distance")
	switch {
	case err != nil:
		return bound, err
	case distance.Value.Null:
		return bound, b.errorf(written.Offset, "a frame's distance cannot be NULL")
	case byRange:
		return b.rangeBound(written, distance, order)
	case distance.Type.Kind != types.KindInt32:
		c := diag.FrameUnacceptedType.With(expr.Excerpt(distance), "", distance.Type, types.Int32)
		return bound, b.raise(written.Offset, c, "a ROWS frame takes an int, not a %s", distance.Type)
	case written.Kind == syntax.Preceding:
		return logical.FrameBound{Rows: -distance.Value.Int}, nil
	}
	return logical.FrameBound{Rows: distance.Value.Int}, nil
}

// rangeBound returns the order key moved by the distance.
func (b *binder) rangeBound(written syntax.Bound, distance logical.Expr, order []logical.SortKey) (bound logical.FrameBound, err error) {
	at := written.Offset
	if len(order) != 1 {
		return bound, b.raise(at, diag.RangeFrameMultiOrder.With(expr.Excerpt(distance), ""), "a RANGE frame with a distance needs exactly one ORDER BY key")
	}
	key, t := order[0].Expr, order[0].Expr.DataType()
	if t.HasUnknown() {
		return logical.FrameBound{Key: key}, nil
	} else if t.Kind == types.KindString || t.Kind == types.KindNull {
		c := diag.RangeFrameInvalidType.With(expr.Excerpt(key), t, distance.DataType())
		return bound, b.raise(at, c, "a RANGE frame cannot measure distances between values of type %s", t)
	}
	if !measuresMoments(distance.DataType(), t) {
		c := diag.RangeFrameInvalidType.With(expr.Excerpt(key), t, distance.DataType())
		return bound, b.raise(at, c, "a RANGE frame cannot measure distances between values of type %s in %s", t, distance.DataType())
	}
	if (t.IsNumeric() || coerce.IsInterval(t)) && (coerce.Rules{}).CanCast(distance.DataType(), t) {
		distance = expr.Coerce(distance, t, b.pos(at))
	}
	backward := (written.Kind == syntax.Preceding) != order[0].Descending
	// Without ANSI mode an integer bound wraps around, as + does.
	if distance.DataType().SameShape(t) && (t.Kind == types.KindDecimal || t.IsIntegral() && b.settings.ANSI) {
		if shift, err := expr.Fold(distance, b.settings); err == nil && !shift.Null {
			if bound.Key, bound.Shift = key, shift.Decimal(); backward {
				bound.Shift = bound.Shift.Neg()
			}
			return bound, nil
		}
	}
	moved, err := b.apply(at, pick(backward, "-", "+"), key, distance)
	if err != nil {
		return bound, err
	}
	bound.Key, err = expr.Cast(moved, t, b.pos(at), b.settings)
	return bound, b.locate(at, err)
}

// measuresMoments is false of a distance that does not suit a key which is a date, a time or a timestamp.
func measuresMoments(distance, key types.Type) bool {
	switch key.Kind {
	case types.KindDate:
		return distance.Kind == types.KindInt32 || distance.Kind == types.KindYearMonth || distance.Equal(types.Interval(types.Day, types.Day))
	case types.KindTimestamp, types.KindTimestampNTZ:
		return expr.IsSpan(distance)
	}
	return key.Kind != types.KindTime
}

// stackWindows computes the windows, each after those that it uses, which are listed before it.
func stackWindows(node logical.Node, windows []*window) logical.Node {
	first, layer := 0, logical.ColumnSet{}
	for i, w := range windows {
		w.mapExprs(func(e logical.Expr) logical.Expr {
			if logical.Uses(e, func(column *logical.Column) bool { return layer[column] }) {
				node, first, layer = stackLayer(node, windows[first:i]), i, logical.ColumnSet{}
			}
			return e
		})
		layer.Add(w.call.Column)
	}
	return stackLayer(node, windows[first:])
}

// stackLayer adds a node for each partitioning and order, over one projection of their operands.
func stackLayer(node logical.Node, windows []*window) logical.Node {
	var operands extension
	for _, w := range windows {
		w.mapExprs(func(e logical.Expr) logical.Expr {
			if _, constant := e.(*logical.Literal); constant {
				return e
			}
			return operands.add("_w"+strconv.Itoa(len(operands.items)), e)
		})
	}
	node = operands.over(node)
	var stack []*logical.Window
	for _, w := range windows {
		i := slices.IndexFunc(stack, w.sharesRows)
		if i < 0 {
			i, stack = len(stack), append(stack, &logical.Window{Input: node, PartitionBy: w.partitionBy, OrderBy: w.orderBy})
			node = stack[i]
		}
		stack[i].Calls = append(stack[i].Calls, w.call)
	}
	return node
}

func (w *window) sharesRows(node *logical.Window) bool {
	return slices.EqualFunc(w.partitionBy, node.PartitionBy, logical.SameExpr) &&
		slices.EqualFunc(w.orderBy, node.OrderBy, func(a, b logical.SortKey) bool {
			return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && logical.SameExpr(a.Expr, b.Expr)
		})
}
