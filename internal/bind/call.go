package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// apply resolves a built-in scalar function or an operator, whatever the session has defined.
func (b *binder) apply(at placed, name string, args ...logical.Expr) (logical.Expr, error) {
	return b.applyFrom(builtin.Registry(), at, name, args)
}

func (b *binder) applyFrom(functions *expr.Registry, at placed, name string, args []logical.Expr) (logical.Expr, error) {
	e, err := functions.Resolve(name, args, b.pos(at), b.settings)
	if b.env.Review != nil {
		if unknown := b.overUnknown(at, name, args, e); unknown != nil {
			e, err = unknown, nil
		}
	}
	if err != nil {
		return nil, b.locate(at, err)
	}
	b.noteCollations(at, name, e)
	e = b.withoutRepeats(e, args...)
	return e, b.spendOnCall(at, e, args)
}

// request starts on an expression that is spelled with built-in functions.
func (b *binder) request(at placed) *expr.Request {
	return b.env.Functions.Request(b.pos(at), b.settings)
}

// coerce casts e to a type that is known to allow it.
func (b *binder) coerce(at placed, e logical.Expr, to types.Type) logical.Expr {
	return expr.CoerceIn(logical.ModeOf(b.settings), e, to, b.pos(at))
}

// applyTo binds the operands and applies a function to them.
func (b *binder) applyTo(at placed, name string, s *scope, operands ...syntax.Expr) (logical.Expr, error) {
	args, err := b.exprs(operands, s)
	if err != nil {
		return nil, err
	}
	return b.apply(at, name, args...)
}

const lacksFunction = "the function %s is not supported: it needs %s"

func (b *binder) call(call *syntax.Call, s *scope) (logical.Expr, error) {
	f, err := b.findRoutine(call, false)
	switch {
	case (err == nil || diag.Is(err, diag.RequiresSinglePartNamespace)) && b.admitsUnknown(call, f):
		return b.opaqueCall(call, s)
	case err != nil:
		return nil, err
	case f != nil:
		return b.inlineScalar(call, f, s)
	}
	if call, err = b.withoutNames(call); err != nil {
		return nil, err
	}
	var definition logical.Definition
	if entry := b.env.Functions.Lookup(call.Unqualified()); entry != nil {
		definition = entry.Definition
	}
	if s.clause == functionBody && definition != nil && definition.Kind() != logical.ScalarFunction {
		return nil, b.raise(call, diag.ComplexFunctionInBody.With(b.columnName(call)), "a function's result is one value for each row, so %s must be in a subquery", call.Name)
	}
	switch function := definition.(type) {
	case *expr.Scalar:
		return b.scalarCall(call, s)
	case *aggregates.Function:
		if call.Over != nil {
			return b.windowCall(call, function, s)
		}
		if function.Kind() == logical.WindowFunction {
			return nil, b.raise(call, diag.WindowFunctionWithoutOverClause.With(b.columnName(call)), "%s needs an OVER clause", call.Name)
		}
		return b.aggregateCall(call, function, s)
	case *tables.Function:
		if function.Kind() == logical.GeneratorFunction {
			c := pick(s.selection != nil, diag.NestedGenerator.With(b.columnName(call)), diag.GeneratorOutsideSelect.With(b.columnName(call)))
			return nil, b.raise(call, c, "%s is not supported here: it must be a whole item of the select list, or in FROM", call.Name)
		}
	}
	if !isGrouping(call.Unqualified()) {
		name, known := call.FullName(), append(b.env.Functions.Callable(), b.routineNames()...)
		c := pick(s.clause == functionBody, diag.RoutineNotFound.With(diag.Parts(name.Parts)), diag.UnresolvedRoutine.With(diag.Parts(name.Parts)))
		if needs := builtin.Needs(call.Unqualified()); needs != "" {
			return nil, b.errorf(call, lacksFunction, name, needs)
		}
		return nil, b.raise(call, c, "the function %s is unknown or not supported%s", name, diag.Suggest(call.Name, known))
	}
	if err := b.checkScalarForm(call); err != nil {
		return nil, err
	}
	return b.grouping(call, s)
}

func (b *binder) scalarCall(call *syntax.Call, s *scope) (logical.Expr, error) {
	if err := b.checkScalarForm(call); err != nil {
		return nil, err
	}
	args, err := b.arguments(call, s)
	if err != nil {
		return nil, err
	}
	value, err := b.applyPaddedFrom(b.env.Functions, call, call.Name, args)
	if err != nil {
		return nil, err
	}
	if b.describesInput(call) {
		return b.inputFile(call, value, s)
	}
	return b.asWindowColumn(b.collatedResult(call, value), call, s)
}

func (b *binder) checkScalarForm(call *syntax.Call) error {
	forms := [...]string{"DISTINCT", "IGNORE NULLS", "FILTER CLAUSE", "WITHIN GROUP (ORDER BY ...)", "OVER"}
	if i := slices.Index([]bool{call.Distinct, call.IgnoreNulls, call.Filter != nil, call.WithinGroup != nil, call.Over != nil}, true); i >= 0 {
		c := diag.FunctionWithUnsupportedSyntax.With(call.Name, forms[i])
		if forms[i] == "OVER" {
			c = diag.UnsupportedExprForWindow.With(b.columnName(call))
		}
		return b.raise(call, c, "%s is not an aggregate function, so it takes no DISTINCT, FILTER, IGNORE NULLS, WITHIN GROUP or OVER", call.Name)
	}
	return nil
}

// arguments binds a call's arguments, among which a * stands for columns.
func (b *binder) arguments(call *syntax.Call, s *scope) ([]logical.Expr, error) {
	var args []logical.Expr
	for _, arg := range call.Args {
		if written, ok := arg.(*syntax.Lambda); ok {
			lambda, err := b.lambda(written, call, args, s)
			if err != nil {
				return nil, err
			}
			args = append(args, lambda)
			continue
		}
		values, err := b.starOrExpr(arg, s)
		if err != nil {
			return nil, err
		}
		for _, n := range values {
			args = append(args, b.inPlaceOfLambda(n.value, call, args))
		}
	}
	return args, nil
}

func (b *binder) starOrExpr(e syntax.Expr, s *scope) ([]named, error) {
	if star, ok := e.(*syntax.Star); ok {
		return b.star(star, s)
	}
	value, err := b.expr(e, s)
	return []named{{value: value}}, err
}

// resolveAggregate binds the parts that an aggregate and a window call have in common.
func (b *binder) resolveAggregate(call *syntax.Call, function *aggregates.Function, s *scope) (resolved logical.AggregateCall, err error) {
	written := aggregates.Written{Distinct: call.Distinct, IgnoreNulls: call.IgnoreNulls, Mode: logical.ModeOf(b.settings)}
	if b.isCount(call) && call.Args == nil {
		if !b.settings.CountOfNothing {
			c := diag.WrongNumArgsUnlessLegacy.With("count", ">= 1", 0, 0, "spark.sql.legacy.allowParameterlessCount", true)
			return resolved, b.raise(call, c, "count needs an argument; write count(*)")
		}
		written.Args = []logical.Expr{logical.Null(types.Null)}
	}
	if star := b.onlyStar(call); star != nil && !b.settings.CountOfTableStar && b.tableSlots(star.Qualifier, s.input) != nil {
		return resolved, b.errorf(star, "count(%s.*) is not allowed; write count(*), or list the columns", star.Qualifier[0])
	}
	if call.Args != nil && !b.isCountStar(call) {
		if written.Args, err = b.arguments(call, s); err != nil {
			return resolved, err
		}
	}
	if err = b.shareWithDefault(call, written.Args); err != nil {
		return resolved, err
	}
	if written.WithinGroup, err = b.sortKeys(call.WithinGroup, s); err != nil {
		return resolved, err
	}
	if written.Filter, err = b.condition(call.Filter, s); err != nil {
		return resolved, err
	}
	if b.env.Review != nil && (function.Check == nil || slices.ContainsFunc(written.Args, hasUnknownType)) {
		resolved = b.opaqueAggregate(function, call.FullName().String(), written)
	} else if resolved, err = function.Resolve(written, b.fold); err != nil {
		return resolved, b.locate(call, err)
	}
	resolved.Column.Name, resolved.Column.Strength = b.columnName(call), expr.StrengthFrom(resolved.Column.Type, resolved.Args)
	return resolved, nil
}

// isCount reports whether the call is of the built-in count, whose arguments have forms of their own.
func (b *binder) isCount(call *syntax.Call) bool {
	function := expr.Definition[*aggregates.Function](b.env.Functions, call.Unqualified())
	return function != nil && function.Op == logical.Count
}

// onlyStar returns the argument of count if that is a star.
func (b *binder) onlyStar(call *syntax.Call) *syntax.Star {
	if !b.isCount(call) || call.Distinct || len(call.Args) != 1 {
		return nil
	}
	if star, ok := call.Args[0].(*syntax.Star); ok && star.Pattern == "" && star.Of == 0 {
		return star
	}
	return nil
}

func (b *binder) isCountStar(call *syntax.Call) bool {
	star := b.onlyStar(call)
	return star != nil && star.Qualifier == nil && star.Except == nil
}

func (b *binder) sortKeys(items []syntax.SortItem, s *scope) (keys []logical.SortKey, err error) {
	for _, item := range items {
		value, err := b.expr(item.Expr, s)
		if err != nil {
			return nil, err
		}
		key, err := b.sortKey(item, value)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func (b *binder) sortKey(item syntax.SortItem, value logical.Expr) (logical.SortKey, error) {
	if !value.DataType().Orderable() {
		c := diag.InvalidOrderingType.With(expr.Excerpt(value), "sortorder", value.DataType())
		return logical.SortKey{}, b.raise(item.Expr, c, "values of type %s cannot be sorted", value.DataType())
	}
	return logical.SortKey{Expr: value, Descending: item.Descending, NullsFirst: item.NullsFirst}, nil
}

const aggregateArgument = "the argument of an aggregate function"

func misplacedAggregate(clause, call string) diag.Condition {
	switch clause {
	case aggregateArgument:
		return diag.NestedAggregateFunction.With()
	case "WHERE":
		return diag.InvalidWhereCondition.With("", call)
	case "VALUES":
		return diag.InlineValueNotConstant.With(call)
	}
	return diag.UnsupportedExprForOperator.With(call)
}

func (b *binder) aggregateCall(call *syntax.Call, function *aggregates.Function, s *scope) (logical.Expr, error) {
	resolved, err := b.resolveAggregate(call, function, s.argumentScope())
	if err != nil {
		return nil, err
	}
	operands := append(slices.Clone(resolved.Args), resolved.Filter)
	if slices.ContainsFunc(operands, logical.HasOuter) {
		return b.outerAggregate(call, resolved, operands, s)
	}
	if s.selection == nil {
		return nil, b.raise(call, misplacedAggregate(s.clause, b.columnName(call)), "an aggregate function cannot be used in %s", s.clause)
	}
	if slices.ContainsFunc(operands, logical.DrawsAfresh) {
		return nil, b.raise(call, diag.NondeterministicAggregate.With(b.columnName(call)), "compute the random value in a subquery first")
	}
	if err := b.checkAggregate(call, operands, s); err != nil {
		return nil, err
	}
	return b.resultOf(resolved, s.selection.aggregate(s.grouped.overSelectedKeys(resolved)), call), nil
}

// outerAggregate hands a call over the enclosing query's columns to that query.
func (b *binder) outerAggregate(call *syntax.Call, resolved logical.AggregateCall, operands []logical.Expr, s *scope) (logical.Expr, error) {
	if slices.ContainsFunc(operands, func(e logical.Expr) bool { return columnsUsed(e) != nil }) {
		return nil, b.raise(call, diag.AggregateOfOuterAndLocal.With(b.columnName(call)), "an aggregate function over columns of both a subquery and its enclosing query is not supported")
	}
	if !s.outer.lendsAggregates {
		return nil, b.raise(call, diag.CorrelatedReference.With(b.columnName(call)), "an aggregate function over the enclosing query's columns is not supported outside that query's HAVING")
	}
	for i, arg := range resolved.Args {
		resolved.Args[i] = asOwn(arg)
	}
	resolved.Filter = asOwn(resolved.Filter)
	return &logical.Outer{Column: s.outer.selection.aggregate(resolved)}, nil
}

// aggregate returns the column of a call, which is computed once however often it is written.
func (k *selection) aggregate(call logical.AggregateCall) *logical.Column {
	same := func(i int) bool {
		known := k.aggregates[i]
		return known.Function == call.Function && known.Distinct == call.Distinct && known.IgnoreNulls == call.IgnoreNulls &&
			logical.SameExpr(known.Filter, call.Filter) && slices.EqualFunc(known.Args, call.Args, logical.SameExpr)
	}
	if i := k.knownCalls.Place(len(k.aggregates), same, append([]logical.Expr{call.Filter}, call.Args...)...); i < len(k.aggregates) {
		return k.aggregates[i].Column
	}
	k.aggregates = append(k.aggregates, call)
	return call.Column
}
