package optimize

import (
	"math/big"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

func isComparison(op logical.Op) bool { return logical.Mirrored(op) != logical.NoOp }

func (s *simplifier) simplifyComparison(call *logical.Call) logical.Expr {
	a, b, nullSafe := call.Args[0], call.Args[1], call.Op == logical.NullSafe
	switch {
	case isConstant(a) && !isConstant(b):
		return restated(call, logical.Mirrored(call.Op), b, a)
	case nullSafe && isNull(b):
		return logical.Test(logical.IsNull, a)
	case logical.SameExpr(a, b) && s.deterministic(a) && (nullSafe || !s.nullable(a)):
		return comparedWithItself(call)
	case b.DataType().Kind == types.KindBool && isConstant(b) && (call.Op == logical.Equal || nullSafe && !s.nullable(a)):
		if isLiteral(b, true) {
			return a
		}
		return logical.Test(logical.Not, a)
	}
	return s.unwrapCast(call)
}

// restated keeps a comparison's place in the text, by which advice finds it.
func restated(call *logical.Call, op logical.Op, a, b logical.Expr) logical.Expr {
	test := logical.Test(op, a, b)
	test.Pos = call.Pos
	return test
}

// comparedWithItself is the result of a comparison whose operands are the same, and not NULL.
func comparedWithItself(call *logical.Call) logical.Expr {
	return logical.Bool(call.Op != logical.Less && call.Op != logical.Greater)
}

// settleSelfComparisons decides x = x and the like in a filter's condition that also says x IS NOT NULL.
func (o *optimizer) settleSelfComparisons(condition logical.Expr) logical.Expr {
	comparesWithItself := func(e logical.Expr) bool {
		call, ok := e.(*logical.Call)
		return ok && isComparison(call.Op) && logical.SameExpr(call.Args[0], call.Args[1]) && o.deterministic(call)
	}
	if !o.features.SettleSelfComparisons || !logical.ContainsExpr(condition, comparesWithItself) {
		return condition
	}
	stated := o.newSet(logical.Conjuncts(condition))
	return logical.RewriteExpr(condition, func(e logical.Expr) logical.Expr {
		if call, _ := e.(*logical.Call); comparesWithItself(e) && stated.has(logical.Test(logical.IsNotNull, call.Args[0])) {
			return comparedWithItself(call)
		}
		return e
	})
}

// unwrapCast compares a value itself with a literal, in place of the value cast to a wider type.
// A scan can then skip data by that comparison.
func (s *simplifier) unwrapCast(call *logical.Call) logical.Expr {
	value := s.beforeWidening(call.Args[0])
	if value == nil {
		return call
	}
	t := value.DataType()
	floor, exact := unscaledIn(t, call.Args[1])
	if floor == nil {
		return call
	}
	op, wantsEqual := call.Op, call.Op == logical.Equal || call.Op == logical.NullSafe
	wantsLess := op == logical.Less || op == logical.LessEqual
	literal := literalOf(t, floor)
	switch {
	case op == logical.NullSafe && (literal == nil || !exact):
		return logical.Bool(false)
	case wantsEqual && (literal == nil || !exact):
		return unlessNull(value, false)
	case literal == nil:
		return unlessNull(value, wantsLess == (floor.Sign() > 0))
	case !exact && wantsLess:
		op = logical.LessEqual
	case !exact:
		op = logical.Greater
	}
	return restated(call, op, value, literal)
}

func (s *simplifier) unwrapCastInList(in *logical.Call) logical.Expr {
	value := s.beforeWidening(in.Args[0])
	if value == nil {
		return in
	}
	t, args := value.DataType(), []logical.Expr{value}
	for _, element := range in.Args[1:] {
		floor, exact := unscaledIn(t, element)
		if floor == nil {
			return in
		}
		if literal := literalOf(t, floor); literal != nil && exact {
			args = append(args, literal)
		}
	}
	if len(args) == 1 {
		return unlessNull(value, false)
	}
	return withArgs(in, args)
}

// unlessNull is the given result, or NULL if the value is.
func unlessNull(value logical.Expr, result bool) logical.Expr {
	if result {
		return logical.AnyOf(logical.Test(logical.IsNotNull, value), logical.Null(types.Bool))
	}
	return logical.AllOf(logical.Test(logical.IsNull, value), logical.Null(types.Bool))
}

func (s *simplifier) beforeWidening(e logical.Expr) logical.Expr {
	if !s.features.UnwrapWideningCasts || !s.deterministic(e) {
		return nil
	}
	return derive.BeforeWidening(e)
}

// unscaledIn returns a number in units of t's last digit, rounded down, and whether that is exact.
// It returns nil if e is not a literal with a finite value.
func unscaledIn(t types.Type, e logical.Expr) (floor *big.Int, exact bool) {
	literal, ok := e.(*logical.Literal)
	if !ok || literal.Value.Null {
		return nil, false
	}
	number := new(big.Rat)
	switch {
	case literal.Type.IsIntegral():
		number.SetInt64(literal.Value.Int)
	case literal.Type.Kind == types.KindDecimal:
		number.SetFrac(literal.Value.Decimal().Big(), powerOfTen(literal.Type.Scale))
	case number.SetFloat64(literal.Value.Float) == nil:
		return nil, false
	}
	scaled := new(big.Int).Mul(number.Num(), powerOfTen(t.Scale))
	floor, remainder := scaled.DivMod(scaled, number.Denom(), new(big.Int))
	return floor, remainder.Sign() == 0
}

// literalOf returns the value of an integer or decimal type with the given digits, or nil if they are out of range.
func literalOf(t types.Type, unscaled *big.Int) *logical.Literal {
	if t.IsIntegral() {
		if unused := 64 - 8<<(t.Kind-types.KindInt8); unscaled.IsInt64() && unscaled.Int64()<<unused>>unused == unscaled.Int64() {
			return logical.Int(t, unscaled.Int64())
		}
	} else if value, ok := types.FromBig(unscaled); ok && unscaled.CmpAbs(powerOfTen(t.Precision)) < 0 {
		return &logical.Literal{Type: t, Value: types.DecimalValue(value)}
	}
	return nil
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
