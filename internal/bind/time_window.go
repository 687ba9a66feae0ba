package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// MaxOverlappingWindows bounds the sliding windows that hold one time.
const MaxOverlappingWindows = 10_000

// timeWindow is the call of window or session_window that a select list and its GROUP BY may share.
// It becomes a further column of their input, named after the function.
type timeWindow struct {
	selection *selection
	// call is nil until one is met.
	call   *logical.Call
	column *logical.Column
	at     placed
}

func isTimeWindow(f *logical.Function) bool {
	return f != nil && (f.Op == logical.TimeWindow || f.Op == logical.SessionWindow)
}

func (b *binder) callsTimeWindow(call *syntax.Call) bool {
	entry := b.env.Functions.Lookup(call.Name)
	return entry != nil && isTimeWindow(entry.Function)
}

// slots has the window's column, if there is one yet.
func (w *timeWindow) slots() []slot {
	if w == nil || w.call == nil {
		return nil
	}
	return slotsOf("", []*logical.Column{w.column})
}

// meetGroupedWindow binds a window among the keys ahead of the select list, which may name it.
// A fault is left for the key's own binding.
func (b *binder) meetGroupedWindow(elements []syntax.GroupElement, k *selection) {
	for _, element := range elements {
		for _, key := range slices.Concat(element.Exprs, element.Keys) {
			if field, ok := key.(*syntax.Field); ok {
				key = field.Operand
			}
			if call, ok := key.(*syntax.Call); ok && b.callsTimeWindow(call) {
				_, _ = b.expr(call, k.in.within("GROUP BY", k.input.slots))
			}
		}
		b.meetGroupedWindow(element.Children, k)
	}
}

// asWindowColumn returns the column that stands for a call of window or session_window, and any other expression as it is.
func (b *binder) asWindowColumn(e logical.Expr, at placed, s *scope) (logical.Expr, error) {
	call, ok := e.(*logical.Call)
	if !ok || !isTimeWindow(call.Function) {
		return e, nil
	}
	w, name := s.timeWindow, call.Name
	if w == nil {
		return nil, b.errorf(at, "%s is not supported in %s: compute it in the select list of a subquery", name, s.clause)
	}
	k := w.selection
	call = logical.RewriteExpr(call, k.expanded).(*logical.Call)
	input := logical.NewColumnSet(slices.Concat(slotColumns(k.input.slots), b.missing))
	switch {
	case w.call != nil && logical.SameExpr(w.call, call):
	case w.call != nil:
		return nil, b.raise(at, diag.InvalidTimeWindow.With(), "a SELECT can have only one window of time: compute the other in a subquery")
	case logical.Uses(call, func(column *logical.Column) bool { return !input[column] }):
		return nil, b.errorf(at, "%s takes a time from the rows of FROM: compute this one in a subquery", name)
	default:
		w.call, w.at, w.column = call, at, logical.NewColumn(name, call.Type)
	}
	return w.column, nil
}

// withTimeWindow adds a selection's window to its input, in the shape that Spark gives that.
func (b *binder) withTimeWindow(input logical.Node, k *selection) (logical.Node, error) {
	w := k.in.timeWindow
	if w.slots() == nil {
		return input, nil
	} else if w.call.Op == logical.SessionWindow {
		return b.withSessions(input, k)
	}
	r, time := b.request(w.at), w.call.Args[0]
	if logical.HasSubquery(time) || !expr.Deterministic(time) { // it is used several times
		var once extension
		time = once.add("time", time)
		input = once.over(input)
	}
	duration, slide := w.call.Args[1].(*logical.Literal).Value.Int, w.call.Args[2].(*logical.Literal).Value.Int
	count := (duration-1)/slide + 1
	if count > MaxOverlappingWindows {
		return nil, b.errorf(w.at, "each time is in %d windows, over the limit of %d: make the slide longer", count, MaxOverlappingWindows)
	}
	bound := func(shift int64) logical.Expr {
		return r.CallOf(r.Builtin("window_bound"), time.DataType(), time, w.call.Args[2], w.call.Args[3], logical.Int(types.Int64, shift))
	}
	nth := func(n int64) logical.Expr { return windowStruct(r, bound(-n*slide), bound(duration-n*slide)) }
	var hasTime logical.Expr = logical.Test(logical.IsNotNull, time)
	if count == 1 {
		return w.over(&logical.Filter{Input: input, Condition: hasTime}, nth(0)), r.Err
	}
	output := input.Output()
	expand := &logical.Expand{Of: "windows", Columns: []*logical.Column{w.column}}
	copies, carried := map[*logical.Column]*logical.Column{}, make([]logical.Expr, len(output))
	for i, column := range output { // an Expand defines all its columns, so those below give way
		if copies[column] == nil {
			copies[column] = column.Fresh()
		}
		carried[i] = copies[column]
	}
	expand.Input, expand.Columns = replaceColumns(input, copies), append(expand.Columns, output...)
	for n := range count {
		window := mapColumns(nth(n), func(column *logical.Column) *logical.Column { return copies[column] })
		expand.Projections = append(expand.Projections, append([]logical.Expr{logical.MaybeNull(window)}, carried...))
	}
	if duration%slide != 0 {
		hasTime = logical.AllOf(r.Apply(">=", time, w.field(r, "start")), r.Apply("<", time, w.field(r, "end")))
	}
	if r.Err != nil {
		return nil, r.Err
	}
	return &logical.Filter{Input: expand, Condition: hasTime}, b.spendExpressions(w.at, int(count)*(len(output)+1))
}

func windowStruct(r *expr.Request, start, end logical.Expr) logical.Expr {
	return r.Apply("named_struct", expr.StringLiteral("start"), logical.MaybeNull(start), expr.StringLiteral("end"), logical.MaybeNull(end))
}

func (w *timeWindow) field(r *expr.Request, name string) logical.Expr {
	return r.Apply("[]", w.column, expr.StringLiteral(name))
}

// over defines the window's column beside those of input.
func (w *timeWindow) over(input logical.Node, value logical.Expr) logical.Node {
	return &logical.Project{Input: input, Items: append(logical.PassThrough(input.Output()), logical.Item{Column: w.column, Expr: value})}
}
