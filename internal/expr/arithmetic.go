package expr

import (
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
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

func arithmeticFunctions() []Scalar {
	binary := func(op operator, f Scalar) Scalar {
		f.resolve, f.kernel, f.evaluation = checked(op.resolve, anything, anything), op.kernel, op.evaluation
		return f
	}
	exact := func(op operator, f Scalar) Scalar {
		f.fails, f.addsNulls = canOverflow, overflowsToNull
		return binary(op, f)
	}
	return []Scalar{
		exact(add, Scalar{op: logical.Add, name: "+", usage: "a + b", infix: bindsSum, traits: logical.Cheap | logical.Commutes,
			summary: "The sum of numbers or intervals, or a date or timestamp moved by days or an interval."}),
		exact(subtract, Scalar{op: logical.Subtract, name: "-", usage: "a - b", infix: bindsSum, traits: logical.Cheap,
			summary: "The difference. That of two dates or timestamps is an interval."}),
		exact(multiply, Scalar{op: logical.Multiply, name: "*", usage: "a * b", infix: bindsProduct, traits: logical.Cheap | logical.Commutes,
			summary: "The product of numbers, or of an interval and a number."}),
		binary(divide, Scalar{op: logical.Divide, name: "/", usage: "a / b", infix: bindsProduct, traits: logical.MayBeNull,
			summary: "The quotient, as a double unless it is of decimals or an interval."}),
		binary(remainder, Scalar{op: logical.Remainder, name: "%", aliases: "mod", usage: "a % b", infix: bindsProduct, traits: logical.MayBeNull,
			summary: "The remainder, with the sign of a."}),
		binary(wholeDivide, Scalar{name: "div", usage: "a div b", infix: bindsProduct, traits: logical.MayBeNull,
			summary: "The whole part of the quotient, as a bigint."}),
		binary(positiveRemainder, Scalar{usage: "pmod(a, b)", summary: "The remainder, made positive by adding b.", traits: logical.MayBeNull}),
		binary(add, Scalar{usage: "try_add(a, b)", summary: "a + b, or NULL on overflow.", traits: logical.Trying}),
		binary(subtract, Scalar{usage: "try_subtract(a, b)", summary: "a - b, or NULL on overflow.", traits: logical.Trying}),
		binary(multiply, Scalar{usage: "try_multiply(a, b)", summary: "a * b, or NULL on overflow.", traits: logical.Trying}),
		binary(divide, Scalar{usage: "try_divide(a, b)", summary: "a / b, or NULL if b is zero.", traits: logical.Trying}),
		binary(remainder, Scalar{usage: "try_mod(a, b)", summary: "a % b, or NULL if b is zero.", traits: logical.Trying}),
		{op: logical.Negative, usage: "negative(a)", summary: "-a.", resolve: checked(resolveSigned, anything), kernel: signKernel(false),
			traits: logical.Cheap, fails: canOverflow},
		{op: logical.Abs, usage: "abs(a)", summary: "a without its sign.", resolve: checked(resolveSigned, anything), kernel: signKernel(true),
			traits: logical.Cheap, fails: canOverflow},
		{usage: "positive(a)", summary: "+a, which is a.", resolve: checked(func(r *Request) logical.Expr {
			resolveSigned(r)
			return r.args[0]
		}, anything)},
	}
}

func canOverflow(call *logical.Call) bool {
	return !call.Type.IsFloating() && (call.Type.Kind != types.KindDecimal || call.Type.Precision == types.MaxPrecision)
}

func overflowsToNull(call *logical.Call, ansi bool) bool {
	return !ansi && (call.Type.Kind == types.KindDecimal || call.Type.Kind == types.KindCalendar)
}

// evaluation looks at a divisor first, but not that of an interval.
func (op operator) evaluation(call *logical.Call) evaluation {
	if op < divide || op == divide && !call.Type.IsNumeric() {
		return inTurn(call)
	}
	return evaluation{order: []int32{1, 0}, deciding: 2, divides: true}
}

func resolveSigned(r *Request) logical.Expr {
	if t := r.typeOf(0); !coerce.IsInterval(t) && (t.Kind != types.KindCalendar || r.function.Op == logical.Abs) {
		r.pass(0, aNumber)
	}
	return r.call(r.typeOf(0))
}

func (op operator) resolve(r *Request) logical.Expr {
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

func (r *Request) wrongOperands() logical.Expr {
	return r.mismatch("BINARY_OP_WRONG_TYPE", "the operands cannot be %s", listTypes(logical.TypesOf(r.args)))
}

func (r *Request) readStringsAsNumbers() {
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
func (op operator) resolveDecimal(r *Request, common types.Type) logical.Expr {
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
func (r *Request) boundedDecimal(whole, scale int) types.Type {
	if whole+scale <= types.MaxPrecision || !r.settings.AllowPrecisionLoss {
		return types.Decimal(min(whole+scale, types.MaxPrecision), min(scale, types.MaxPrecision))
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, leastAdjustedScale)))
}

// quotientType is boundedDecimal for a division, which is seldom exact: there both sides of the point share the loss.
func (r *Request) quotientType(whole, scale int) types.Type {
	if !r.settings.AllowPrecisionLoss {
		whole, scale = min(whole, types.MaxPrecision), min(scale, types.MaxPrecision)
		if excess := whole + scale - types.MaxPrecision; excess > 0 {
			scale -= excess/2 + 1
			whole = types.MaxPrecision - scale
		}
	}
	return r.boundedDecimal(whole, scale)
}
