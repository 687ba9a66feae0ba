package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// In a Review, a call of an unknown function has the type types.Unknown, which fits anywhere. So has whatever is computed
// from such a value, but for a test and a CAST.

// admitsUnknown reports whether a call is opaque, given the function that CREATE FUNCTION has made of its name, or nil.
func (b *binder) admitsUnknown(call *syntax.Call, made *catalog.Function) bool {
	name := call.Unqualified()
	switch {
	case b.env.Review == nil:
		return false
	case made != nil:
		return made.Class != ""
	case b.env.Functions.Lookup(name) != nil || HasBuiltin(nil, name, false):
		return false
	}
	b.env.Review.Undeclared(call.FullName().String())
	return true
}

func (b *binder) unknownValue(f *logical.Function, at placed, args ...logical.Expr) *logical.Call {
	return &logical.Call{Function: f, Args: args, Type: types.Unknown, Pos: b.pos(at)}
}

func hasUnknownType(e logical.Expr) bool { return e != nil && e.DataType().HasUnknown() }

// opaqueCall binds a call of an unknown function. Unless its form shows otherwise it is taken for a scalar one,
// until a GROUP BY has no other way to read it.
func (b *binder) opaqueCall(call *syntax.Call, s *scope) (logical.Expr, error) {
	name, plain := call.FullName().String(), withPlainArguments(call)
	function := aggregates.Of(opaque.Aggregate(b.env.Functions, name))
	switch {
	case call.Over != nil:
		return b.windowCall(plain, function, s)
	case b.checkScalarForm(call) != nil:
		return b.aggregateCall(plain, function, s)
	}
	args, err := b.arguments(plain, s)
	args = b.withoutLambdas(args, call)
	return b.unknownValue(opaque.Scalar(b.env.Functions, name), call, args...), err
}

func withPlainArguments(call *syntax.Call) *syntax.Call {
	plain := *call
	plain.Args = slices.Clone(call.Args)
	for i, arg := range plain.Args {
		if named, ok := arg.(*syntax.NamedArgument); ok {
			plain.Args[i] = named.Value
		}
	}
	return &plain
}

// overUnknown returns what stands for a known function of unknown operands, or nil if the call is an ordinary one.
// Resolved is what the registry made of it, or nil.
func (b *binder) overUnknown(at placed, name string, args []logical.Expr, resolved logical.Expr) logical.Expr {
	hidesUnknown := func(e logical.Expr) bool {
		lambda, ok := e.(*logical.Lambda)
		return ok && opaque.In(lambda.Body)
	}
	if !slices.ContainsFunc(args, hidesUnknown) {
		call, isCall := resolved.(*logical.Call)
		if !slices.ContainsFunc(args, hasUnknownType) || isCall && (call.Op == logical.MakeStruct || isTest(call)) {
			return nil
		}
	}
	return b.unknownValue(opaque.Derived(b.env.Functions, name), at, b.withoutLambdas(args, at)...)
}

func (b *binder) withoutLambdas(args []logical.Expr, at placed) (operands []logical.Expr) {
	for _, arg := range args {
		if lambda, ok := arg.(*logical.Lambda); ok {
			arg = b.withoutParameters(lambda, at)
		}
		operands = append(operands, arg)
	}
	return operands
}

func isTest(call *logical.Call) bool {
	return call.Type.Kind == types.KindBool && call.Op.IsPrimitive()
}

// withoutParameters returns a lambda's body as an expression that shows what it depends on.
func (b *binder) withoutParameters(lambda *logical.Lambda, at placed) logical.Expr {
	blanks := map[*logical.Column]logical.Expr{}
	for _, parameter := range lambda.Params {
		blanks[parameter] = &logical.Call{Function: opaque.Derived(b.env.Functions, ""), Type: parameter.Type, Pos: b.pos(at)}
	}
	return logical.Substitute(lambda.Body, blanks)
}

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

// isUnknown is admitsUnknown for a call whose function has not been sought.
func (b *binder) isUnknown(call *syntax.Call) bool {
	if b.env.Review == nil {
		return false
	}
	made, _ := b.findRoutine(call, false)
	return b.admitsUnknown(call, made)
}

// opaqueGenerator binds an unknown function that yields rows. Only the aliases tell of its columns.
func (b *binder) opaqueGenerator(call *syntax.Call, aliases []syntax.Ident, s *scope) (*generator, error) {
	args, err := b.arguments(withPlainArguments(call), s)
	if err != nil {
		return nil, err
	}
	rows := b.unknownValue(opaque.Scalar(b.env.Functions, call.FullName().String()), call, args...)
	return b.unknownRows(call, tables.Generator{Collection: rows}, aliases)
}

// unknownRows is generated for a collection of unknown type.
func (b *binder) unknownRows(call *syntax.Call, unnesting tables.Generator, aliases []syntax.Ident) (*generator, error) {
	names := identNames(aliases)
	if aliases == nil {
		names = pick(unnesting.WithPosition, []string{"pos", "col"}, []string{"col"})
	}
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: types.Unknown}
	}
	rows := b.unknownValue(opaque.Derived(b.env.Functions, ""), call, unnesting.Collection)
	rows.Type = types.Array(types.Struct(fields...))
	return b.generated(call, tables.Generator{Collection: rows, Outer: unnesting.Outer, Inline: true})
}

// untyped takes the type from each column of a set operation that has none on one side.
func (b *binder) untyped(r, left, right *relation, at placed) *relation {
	items, slots, changed := logical.PassThrough(slotColumns(r.slots)), slices.Clone(r.slots), false
	for i, s := range r.slots {
		if !hasUnknownType(s.column) && (hasUnknownType(left.slots[i].column) || hasUnknownType(right.slots[i].column)) {
			slots[i].column, changed = logical.NewColumn(s.name, types.Unknown), true
			items[i] = logical.Item{Column: slots[i].column, Expr: b.unknownValue(opaque.Derived(b.env.Functions, ""), at, s.column)}
		}
	}
	if !changed {
		return r
	}
	return &relation{node: project(r.node, items), slots: slots}
}

// masked puts an opaque call in the place of each of a relation's columns that holds only a blank.
func (b *binder) masked(r *relation, blanks []Blank, at diag.Pos) *relation {
	if len(blanks) == 0 {
		return r
	}
	items := logical.PassThrough(r.node.Output())
	for _, blank := range blanks {
		if i := b.indexOf(r.names(), blank.Column); i >= 0 {
			column := items[i].Column
			value := &logical.Call{Function: opaque.Scalar(b.env.Functions, blank.Function), Args: []logical.Expr{column}, Type: pick(blank.Untyped, types.Unknown, column.Type), Pos: at}
			items[i] = logical.Item{Column: logical.NewColumn(column.Name, value.Type), Expr: value}
		}
	}
	return relationOf(&logical.Project{Input: r.node, Items: items})
}
