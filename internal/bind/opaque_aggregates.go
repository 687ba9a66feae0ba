package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// opaqueAggregate stands for an aggregate or a window call that is unknown, or has an argument of unknown type.
// A known function stays if it takes the arguments, for what the plan may conclude from it.
func (b *binder) opaqueAggregate(function *aggregates.Function, name string, written aggregates.Written) logical.AggregateCall {
	if function.Check != nil {
		if resolved, err := function.Resolve(written, b.fold); err == nil {
			return resolved
		}
	}
	args := written.Args
	for _, key := range written.WithinGroup {
		args = append(args, key.Expr)
	}
	return logical.AggregateCall{Function: opaque.Aggregate(b.env.Functions, name), Column: logical.NewColumn(name, types.Unknown), Args: args, Filter: written.Filter}
}

// resultOf returns the column of an aggregate or a window call, with no type if the call's own rests on a value that has none.
func (b *binder) resultOf(call logical.AggregateCall, column *logical.Column, at placed) logical.Expr {
	fromUnknown := func(arg logical.Expr) bool {
		cast, isCast := logical.AsCall(arg, logical.Cast)
		return hasUnknownType(arg) || isCast && hasUnknownType(cast.Args[0])
	}
	if b.env.Review == nil || call.Op == logical.Count || !slices.ContainsFunc(call.Args, fromUnknown) {
		return column
	}
	return b.unknownValue(opaque.Derived(b.env.Functions, ""), at, column)
}

// asAggregate reads a call of an unknown function on ungrouped columns as an aggregate. It returns nil for any other expression.
func (r *regrouper) asAggregate(e logical.Expr) logical.Expr {
	call, ok := e.(*logical.Call)
	if !ok || !call.Is(logical.Foreign) || r.selection.reaches(e, r.selection.isAggregated) || r.selection.reaches(e, r.selection.isLate) || !r.isUngrouped(e) {
		return nil
	}
	args := make([]logical.Expr, len(call.Args))
	for i, arg := range call.Args {
		args[i] = logical.RewriteExpr(arg, r.selection.expanded)
	}
	return r.selection.aggregate(logical.AggregateCall{Function: opaque.Aggregate(r.env.Functions, call.Name), Column: logical.NewColumn(call.Name, call.Type), Args: args})
}

func (r *regrouper) isUngrouped(e logical.Expr) bool {
	column, _ := e.(*logical.Column)
	return r.groups.keyOf(e) < 0 && (r.input[column] || slices.ContainsFunc(logical.Operands(e), r.isUngrouped))
}

// doubtRows marks the calls of a select list that uses its input only through unknown functions. They may be aggregates.
func (b *binder) doubtRows(k *selection) {
	var usesRow func(e logical.Expr) bool
	usesRow = func(e logical.Expr) bool {
		switch e := e.(type) {
		case *logical.Column:
			return k.pending[e] == nil
		case *logical.Call:
			return !e.Is(logical.Foreign) && slices.ContainsFunc(e.Args, usesRow)
		}
		return false
	}
	if slices.ContainsFunc(k.items, func(i *item) bool { return usesRow(i.value) }) {
		return
	}
	for _, item := range k.items {
		item.value = logical.RewriteExpr(item.value, func(part logical.Expr) logical.Expr {
			if call, ok := part.(*logical.Call); ok && call.Is(logical.Foreign) && logical.UsesColumns(call) {
				return b.unknownValue(opaque.OfAnyKind(b.env.Functions, call.Name), syntax.Place{}, call.Args...)
			}
			return part
		})
	}
}
