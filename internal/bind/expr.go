package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) exprs(list []syntax.Expr, s *scope) ([]logical.Expr, error) {
	return mapAll(list, func(e syntax.Expr) (logical.Expr, error) { return b.expr(e, s) })
}

var unaryFunctions = map[string]string{"-": "negative", "+": "positive", "~": "~", "not": "not"}

func (b *binder) expr(e syntax.Expr, s *scope) (bound logical.Expr, err error) {
	if s.grouped != nil {
		bound, err = b.groupedExpr(e, s)
	} else {
		bound, err = b.untracedExpr(e, s)
	}
	b.env.Trace.expr(e, bound)
	return bound, err
}

func (b *binder) untracedExpr(e syntax.Expr, s *scope) (logical.Expr, error) {
	if err := b.spendExpressions(e, 1); err != nil {
		return nil, err
	}
	switch e := e.(type) {
	case boundExpr:
		return e.value, b.spendExpressions(e, min(b.size(e.value), largestRepeated))
	case *syntax.Name:
		return b.name(e, s)
	case *syntax.Literal:
		return b.collatedLiteral(e)
	case *syntax.Interval:
		return intervalLiteral(e), nil
	case *syntax.Param:
		return b.param(e)
	case *syntax.Unary:
		return b.applyTo(e, unaryFunctions[e.Op], s, e.Operand)
	case *syntax.Binary:
		args, err := b.exprs([]syntax.Expr{e.Left, e.Right}, s)
		if err != nil {
			return nil, err
		}
		return b.applyPadded(e, e.Op, args...)
	case *syntax.Is:
		return b.is(e, s)
	case *syntax.Between:
		return b.between(e, s)
	case *syntax.InList:
		args, err := b.arguments(&syntax.Call{Name: "in", Args: append([]syntax.Expr{e.Operand}, e.List...)}, s)
		if err != nil {
			return nil, err
		}
		return b.applyPadded(e, "in", args...)
	case *syntax.Like:
		return b.like(e, s)
	case *syntax.Case:
		return b.caseExpr(e, s)
	case *syntax.Cast:
		return b.cast(e, s)
	case *syntax.Field:
		operand, err := b.expr(e.Operand, s)
		if err != nil {
			return nil, err
		}
		return b.fields(operand, []string{e.Name}, e)
	case *syntax.Index:
		return b.applyTo(e, "[]", s, e.Operand, e.Index)
	case *syntax.VariantPath:
		return b.variantPath(e, s)
	case *syntax.Row:
		return b.row(e, s)
	case *syntax.Call:
		return b.call(e, s)
	case *syntax.Subquery:
		return b.scalarSubquery(e, s)
	case *syntax.Exists:
		return b.subquery(logical.ExistsSubquery, e.Query, e, s)
	case *syntax.InQuery:
		return b.inSubquery(e, s)
	case *syntax.NamedArgument:
		return nil, b.raise(e, diag.NamedParametersNotSupported.With(""), "this function takes no named arguments")
	case *syntax.Lambda:
		return nil, b.raise(e, diag.LambdaNotAccepted.With(), "a lambda can only be an argument of a function such as transform")
	}
	return nil, b.raise(e, diag.InvalidUsageOfStarOrRegex.With("'*'", "expression"), "a * cannot be used here")
}

// condition binds a clause that must be boolean. An absent clause yields nil.
func (b *binder) condition(e syntax.Expr, s *scope) (logical.Expr, error) {
	if e == nil {
		return nil, nil
	}
	value, err := b.expr(e, s)
	if err != nil {
		return nil, err
	}
	if t := value.DataType(); t.Equal(types.Unknown) {
		return b.coerce(e, value, types.Bool), nil
	} else if t.Kind != types.KindBool {
		return nil, b.raise(e, notBoolean(s.clause, b.columnName(e), t), "a condition must be boolean, but this is %s", t)
	}
	return value, nil
}

func notBoolean(clause, condition string, t types.Type) diag.Condition {
	switch clause {
	case "ON":
		return diag.JoinConditionIsNotBooleanType.With(condition, t)
	case aggregateArgument:
		return diag.InvalidAggregateFilterNotBoolean.With(condition)
	}
	return diag.FilterNotBoolean.With(condition, condition, t)
}

// fold evaluates an expression that needs no row, and returns nil for any other.
func (b *binder) fold(e logical.Expr) (*logical.Literal, error) {
	if literal, ok := e.(*logical.Literal); ok || !expr.Foldable(e) {
		return literal, nil
	}
	value, err := expr.Fold(e, b.settings)
	return &logical.Literal{Type: e.DataType(), Value: value}, err
}

// constant binds and evaluates an expression that may use no column.
func (b *binder) constant(e syntax.Expr, what string) (*logical.Literal, error) {
	literal, err := b.constantIfAny(e, what)
	if literal == nil && err == nil {
		return nil, b.raise(e, notConstant(what, b.columnName(e)), "%s must be a constant", what)
	}
	return literal, err
}

func notConstant(what, value string) diag.Condition {
	if what == "LIMIT" || what == "OFFSET" {
		return diag.LimitIsUnfoldable.With(value, strings.ToLower(what))
	}
	return diag.NonFoldableArgument.With("", "", "")
}

func (b *binder) is(is *syntax.Is, s *scope) (logical.Expr, error) {
	if is.What == "null" {
		if is.Not {
			return b.applyTo(is, "isnotnull", s, is.Operand)
		}
		return b.applyTo(is, "isnull", s, is.Operand)
	}
	test, err := b.applyTo(is, "<=>", s, is.Operand, &syntax.Literal{Place: is.Place, Kind: syntax.BoolLiteral, Text: is.What})
	if err != nil || !is.Not {
		return test, err
	}
	return logical.Test(logical.Not, test), nil
}

func (b *binder) between(e *syntax.Between, s *scope) (logical.Expr, error) {
	again, operand, err := b.reusable(e.Operand, s)
	if err != nil {
		return nil, err
	}
	if !b.settings.Features().ShareBetweenOperand && logical.HasSubquery(operand) && expr.Repeatable(operand) {
		again = e.Operand
	}
	if literal, ok := operand.(*logical.Literal); ok && literal.Type.Kind == types.KindDecimal {
		// Spark compares the bounds with a reference to the operand, and so casts them as it would beside a column.
		operand = logical.Loosened(literal, types.Field{Type: literal.Type, NotNull: true})
		again = boundExpr{e.Operand, operand}
	}
	low, err := b.expr(e.Low, s)
	if err != nil {
		return nil, err
	}
	above, err := b.apply(e, ">=", expr.Referenced(operand, low), low)
	if err != nil {
		return nil, err
	}
	upper, err := b.exprs([]syntax.Expr{again, e.High}, s)
	if err != nil {
		return nil, err
	}
	below, err := b.apply(e, "<=", expr.Referenced(upper[0], upper[1]), upper[1])
	if err != nil {
		return nil, err
	}
	return b.withoutRepeats(logical.AllOf(above, below), operand), nil
}

func (b *binder) like(like *syntax.Like, s *scope) (logical.Expr, error) {
	again, operand, err := b.reusable(like.Operand, s)
	if err != nil {
		return nil, err
	}
	tests, err := mapAll(like.Patterns, func(pattern syntax.Expr) (logical.Expr, error) {
		operands := []syntax.Expr{again, pattern}
		if like.Escape != nil {
			operands = append(operands, like.Escape)
		}
		test, err := b.applyTo(like, like.Op, s, operands...)
		if like.Not {
			test = logical.Test(logical.Not, test)
		}
		return test, err
	})
	if err != nil {
		return nil, err
	}
	combine := logical.AnyOf
	if like.All {
		combine = logical.AllOf
	}
	whole := combine(tests...)
	if len(tests) > 1 && allLiterals(like.Patterns) {
		whole = logical.MaybeNull(whole) // Spark makes one call of these
	}
	return b.withoutRepeats(whole, operand), nil
}

func allLiterals(list []syntax.Expr) bool {
	return !slices.ContainsFunc(list, func(e syntax.Expr) bool {
		_, ok := e.(*syntax.Literal)
		return !ok
	})
}

func (b *binder) caseExpr(c *syntax.Case, s *scope) (logical.Expr, error) {
	if c.Operand == nil || len(c.Branches) == 1 {
		return b.applyTo(c, "case", s, caseOperands(c)...)
	}
	again, operand, err := b.reusable(c.Operand, s)
	if err != nil {
		return nil, err
	}
	searched := *c
	// As in Spark, each branch draws a random operand anew.
	if expr.Deterministic(operand) {
		searched.Operand = again
	}
	whole, err := b.applyTo(c, "case", s, caseOperands(&searched)...)
	if err != nil {
		return nil, err
	}
	return b.withoutRepeats(whole, operand), nil
}

// caseOperands lists conditions and results in turn, and then the ELSE if there is one.
func caseOperands(c *syntax.Case) []syntax.Expr {
	var operands []syntax.Expr
	for _, branch := range c.Branches {
		condition := branch.Condition
		if c.Operand != nil {
			condition = &syntax.Binary{Place: syntax.Place{At: condition.Pos()}, Op: "=", Left: c.Operand, Right: condition}
		}
		operands = append(operands, condition, branch.Result)
	}
	if c.Else != nil {
		operands = append(operands, c.Else)
	}
	return operands
}

func (b *binder) cast(cast *syntax.Cast, s *scope) (logical.Expr, error) {
	operand, err := b.expr(cast.Operand, s)
	if err != nil {
		return nil, err
	}
	convert := expr.Cast
	if cast.Try {
		convert = expr.TryCast
	}
	e, err := convert(operand, b.castType(cast.Type).Plain(), b.pos(cast), b.settings)
	if err == nil && len(cast.Type.Fields) > 0 && cast.Type.Kind != types.KindCalendar {
		// Unlike an implicit cast, this one's type says which parts may be NULL.
		e = logical.Loosened(e, types.Field{Type: b.castType(cast.Type), NotNull: true})
	}
	return e, b.locate(cast, err)
}

// row builds a struct whose fields are named after their aliases, their columns, or their positions.
func (b *binder) row(row *syntax.Row, s *scope) (logical.Expr, error) {
	var args []logical.Expr
	for _, item := range row.Items {
		fields, err := b.starOrExpr(item.Expr, s)
		if err != nil {
			return nil, err
		}
		for _, field := range fields {
			name := cmp.Or(field.name, fieldName(item), "col"+strconv.Itoa(len(args)/2+1))
			if item.Aliases != nil && expr.HasString(field.value.DataType()) { // an alias holds to its collation as a column does
				field.value = logical.WithStrength(field.value, logical.ImplicitStrength)
			}
			args = append(args, expr.StringLiteral(name), field.value)
		}
	}
	return b.apply(row, "named_struct", args...)
}

func fieldName(item syntax.SelectItem) string {
	if item.Aliases != nil {
		return item.Aliases[0].Name
	}
	switch e := item.Expr.(type) {
	case *syntax.Name:
		return e.Last()
	case *syntax.Field:
		return e.Name
	case *syntax.VariantPath:
		return e.Key
	}
	return ""
}
