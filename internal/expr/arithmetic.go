package expr

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/coerce"
	"github.com/tenon-sql/tenon/internal/logical"
)

type operator uint8

const (
	add operator = iota
	subtract
	multiply
	divide
	remainder
	positiveRemainder
	wholeDivide
)

func arithmeticFunctions() []function {
	binary := func(op operator, name, usage, summary string, t traits) function {
		return function{name: name, usage: usage, summary: summary, traits: t,
			resolve: checked(op.resolve, anything, anything), kernel: op.kernel}
	}
	modulo := binary(remainder, "%", "a % b", "The remainder, with the sign of a.", mayBeNull)
	modulo.aliases = "mod"
	return []function{
		binary(add, "+", "a + b", "The sum of numbers or intervals, or a date or timestamp moved by days or an interval.", cheap),
		binary(subtract, "-", "a - b", "The difference. That of two dates or timestamps is an interval.", cheap),
		binary(multiply, "*", "a * b", "The product of numbers, or of an interval and a number.", cheap),
		binary(divide, "/", "a / b", "The quotient, as a double unless it is of decimals or an interval.", mayBeNull),
		modulo,
		binary(wholeDivide, "div", "a div b", "The whole part of the quotient, as a bigint.", mayBeNull),
		binary(positiveRemainder, "", "pmod(a, b)", "The remainder, made positive by adding b.", mayBeNull),
		binary(add, "", "try_add(a, b)", "a + b, or NULL on overflow.", trying),
		binary(subtract, "", "try_subtract(a, b)", "a - b, or NULL on overflow.", trying),
		binary(multiply, "", "try_multiply(a, b)", "a * b, or NULL on overflow.", trying),
		binary(divide, "", "try_divide(a, b)", "a / b, or NULL if b is zero.", trying),
		binary(remainder, "", "try_mod(a, b)", "a % b, or NULL if b is zero.", trying),
		{usage: "negative(a)", summary: "-a.", resolve: checked(resolveSigned, anything), kernel: signKernel(false), traits: cheap},
		{usage: "abs(a)", summary: "a without its sign.", resolve: checked(resolveSigned, anything), kernel: signKernel(true), traits: cheap},
		{usage: "positive(a)", summary: "+a, which is a.", resolve: checked(func(r *request) logical.Expr {
			resolveSigned(r)
			return r.args[0]
		}, anything)},
	}
}

func resolveSigned(r *request) logical.Expr {
	if t := r.typeOf(0); !coerce.IsInterval(t) && (t.Kind != types.KindCalendar || r.function.name == "abs") {
		r.pass(0, aNumber)
	}
	return r.call(r.typeOf(0))
}

func (op operator) resolve(r *request) logical.Expr {
	if isTemporal(r.typeOf(0)) || isTemporal(r.typeOf(1)) {
		return op.resolveTemporal(r)
	}
	r.readStringsAsNumbers()
	r.narrowLiterals()
	a, b := r.typeOf(0), r.typeOf(1)
	common, ok := r.rules().Wider(a, b)
	switch {
	case !ok:
		return r.differentTypes()
	case common.Kind == types.KindDecimal:
		return op.resolveDecimal(r, common)
	case op == wholeDivide && (common.IsIntegral() || common.Kind == types.KindNull):
		common = types.Int64
	case common.Kind == types.KindNull, op == divide && common.IsNumeric():
		common = types.Float64
	case !common.IsNumeric() || op == wholeDivide:
		return r.wrongOperands()
	}
	r.castAll(common)
	return r.call(common)
}

func (r *request) wrongOperands() logical.Expr {
	return r.mismatch("BINARY_OP_WRONG_TYPE", "the operands cannot be %s", listTypes(logical.TypesOf(r.args)))
}

func (r *request) readStringsAsNumbers() {
	for i := range r.args {
		switch other := r.typeOf(1 - i); {
		case r.typeOf(i).Kind != types.KindString:
		case !r.settings.ANSI:
			r.castArg(i, types.Float64)
		case other.IsNumeric():
			common, _ := r.rules().Common(types.String, other)
			r.castAll(common)
		}
	}
}

// resolveDecimal leaves each operand its own precision and scale, since the result's depend on both.
func (op operator) resolveDecimal(r *request, common types.Type) logical.Expr {
	for i := range r.args {
		if r.typeOf(i).Kind == types.KindNull {
			r.castArg(i, common)
		}
		r.castArg(i, coerce.AsDecimal(r.typeOf(i)))
	}
	a, b := r.typeOf(0), r.typeOf(1)
	wholeA, wholeB, scale := a.Precision-a.Scale, b.Precision-b.Scale, max(a.Scale, b.Scale)
	switch op {
	case add, subtract:
		return r.call(r.boundedDecimal(max(wholeA, wholeB)+1, scale))
	case multiply:
		return r.call(r.boundedDecimal(wholeA+wholeB+1, a.Scale+b.Scale))
	case divide:
		return r.call(r.quotientType(wholeA+b.Scale, max(leastAdjustedScale, a.Scale+b.Precision+1)))
	case wholeDivide:
		return r.call(types.Int64)
	}
	return r.call(r.boundedDecimal(min(wholeA, wholeB), scale))
}

const leastAdjustedScale = 6

// boundedDecimal gives up digits after the point, down to six of them, to keep those before it.
// Where no precision may be lost, it gives up those before the point.
func (r *request) boundedDecimal(whole, scale int) types.Type {
	if whole+scale <= types.MaxPrecision || !r.settings.AllowPrecisionLoss {
		return types.Decimal(min(whole+scale, types.MaxPrecision), min(scale, types.MaxPrecision))
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, leastAdjustedScale)))
}

// quotientType is boundedDecimal for a division, which is seldom exact: there both sides of the point share the loss.
func (r *request) quotientType(whole, scale int) types.Type {
	if !r.settings.AllowPrecisionLoss {
		whole, scale = min(whole, types.MaxPrecision), min(scale, types.MaxPrecision)
		if excess := whole + scale - types.MaxPrecision; excess > 0 {
			scale -= excess/2 + 1
			whole = types.MaxPrecision - scale
		}
	}
	return r.boundedDecimal(whole, scale)
}
