// Package arithmetic holds +, -, * and the divisions, of numbers, dates, timestamps and intervals.
package arithmetic

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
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

// Functions lists the operators, their try_ forms, and the functions of a sign.
func Functions() []expr.Scalar {
	binary := func(op operator, f expr.Scalar) expr.Scalar {
		f.Resolve, f.Kernel, f.Evaluation = expr.Checked(op.resolve, param.Any, param.Any), op.kernel, op.evaluation
		return f
	}
	exact := func(op operator, f expr.Scalar) expr.Scalar {
		f.Fails, f.Nulls = canOverflow, logical.NullWhen(op.mayGiveNull)
		return binary(op, f)
	}
	return []expr.Scalar{
		exact(add, expr.Scalar{Op: logical.Add, Name: "+", Usage: "a + b", Infix: expr.BindsSum, Traits: logical.Cheap | logical.Commutes,
			Summary: "The sum of numbers or intervals, or a date or timestamp moved by days or an interval."}),
		exact(subtract, expr.Scalar{Op: logical.Subtract, Name: "-", Usage: "a - b", Infix: expr.BindsSum, Traits: logical.Cheap,
			Summary: "The difference. That of two dates or timestamps is an interval."}),
		exact(multiply, expr.Scalar{Op: logical.Multiply, Name: "*", Usage: "a * b", Infix: expr.BindsProduct, Traits: logical.Cheap | logical.Commutes,
			Summary: "The product of numbers, or of an interval and a number."}),
		binary(divide, expr.Scalar{Op: logical.Divide, Name: "/", Usage: "a / b", Infix: expr.BindsProduct, Nulls: logical.NullWhen(divide.mayGiveNull),
			Summary: "The quotient, as a double unless it is of decimals or an interval."}),
		binary(remainder, expr.Scalar{Op: logical.Remainder, Name: "%", Aliases: "mod", Usage: "a % b", Infix: expr.BindsProduct, Traits: logical.MayBeNull,
			Summary: "The remainder, with the sign of a."}),
		binary(wholeDivide, expr.Scalar{Name: "div", Usage: "a div b", Infix: expr.BindsProduct, Traits: logical.MayBeNull,
			Summary: "The whole part of the quotient, as a bigint."}),
		binary(positiveRemainder, expr.Scalar{Usage: "pmod(a, b)", Summary: "The remainder, made positive by adding b.", Traits: logical.MayBeNull}),
		binary(add, expr.Scalar{Usage: "try_add(a, b)", Summary: "a + b, or NULL on overflow.", Traits: logical.Trying}),
		binary(subtract, expr.Scalar{Usage: "try_subtract(a, b)", Summary: "a - b, or NULL on overflow.", Traits: logical.Trying}),
		binary(multiply, expr.Scalar{Usage: "try_multiply(a, b)", Summary: "a * b, or NULL on overflow.", Traits: logical.Trying}),
		binary(divide, expr.Scalar{Usage: "try_divide(a, b)", Summary: "a / b, or NULL if b is zero.", Traits: logical.Trying}),
		binary(remainder, expr.Scalar{Usage: "try_mod(a, b)", Summary: "a % b, or NULL if b is zero.", Traits: logical.Trying}),
		{Op: logical.Negative, Usage: "negative(a)", Summary: "-a.", Resolve: expr.Checked(resolveSigned, param.Any), Kernel: signKernel(false),
			Traits: logical.Cheap, Fails: canOverflow},
		{Op: logical.Abs, Usage: "abs(a)", Summary: "a without its sign.", Resolve: expr.Checked(resolveSigned, param.Any), Kernel: signKernel(true),
			Traits: logical.Cheap, Fails: canOverflow},
		{Usage: "positive(a)", Summary: "+a, which is a.", Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
			resolveSigned(r)
			return r.Args[0]
		}, param.Any)},
	}
}

func canOverflow(call *logical.Call) bool {
	return !call.Type.IsFloating() && (call.Type.Kind != types.KindDecimal || call.Type.Precision == types.MaxPrecision)
}

// mayGiveNull reports whether Spark takes it that a call may be NULL when its operands are not.
func (op operator) mayGiveNull(call logical.Inference) bool {
	isCalendar := func(operand logical.Expr) bool { return operand.DataType().Kind == types.KindCalendar }
	switch {
	case op == divide:
		return !coerce.IsInterval(call.Type)
	case slices.ContainsFunc(call.Args, isCalendar):
		return op == multiply || !call.ANSI
	}
	return !call.ANSI && call.Type.Kind == types.KindDecimal
}

// evaluation looks at a divisor first, but not that of an interval.
func (op operator) evaluation(call *logical.Call) expr.Evaluation {
	if op < divide || op == divide && !call.Type.IsNumeric() {
		return expr.InTurn(call)
	}
	return expr.Evaluation{Order: []int32{1, 0}, Deciding: 2, Divides: true}
}

func resolveSigned(r *expr.Request) logical.Expr {
	if t := r.TypeOf(0); !coerce.IsInterval(t) && (t.Kind != types.KindCalendar || r.Function.Op == logical.Abs) {
		r.Pass(0, param.Number)
	}
	return r.Call(r.TypeOf(0))
}

func (op operator) resolve(r *expr.Request) logical.Expr {
	if r.Function.Is(logical.Trying) && r.Settings.ANSI {
		op.tryStrings(r)
	}
	if isTemporal(r.TypeOf(0)) || isTemporal(r.TypeOf(1)) {
		return op.resolveTemporal(r)
	}
	readStringsAsNumbers(r)
	r.NarrowLiterals()
	a, b := r.TypeOf(0), r.TypeOf(1)
	common, ok := r.Rules().Wider(a, b)
	switch {
	case !ok:
		return r.DifferentTypes()
	case common.Kind == types.KindDecimal:
		return op.resolveDecimal(r, common)
	case op == wholeDivide && (common.IsIntegral() || common.Kind == types.KindNull):
		common = types.Int64
	case common.Kind == types.KindNull, op == divide && common.IsNumeric():
		common = types.Float64
	case !common.IsNumeric() || op == wholeDivide:
		return r.WrongOperands()
	}
	r.CastAll(common)
	return r.Call(common)
}

// tryStrings reads the strings of a try_ function as numbers, so that one that is malformed gives NULL.
func (op operator) tryStrings(r *expr.Request) {
	for i := range r.Args {
		switch other := r.TypeOf(1 - i); {
		case r.TypeOf(i).Kind != types.KindString:
		case other.IsIntegral():
			r.Args[i] = r.CheckedCast(logical.TryCast, r.Args[i], types.Int64)
		case other.IsNumeric(), expr.IsSpan(other) && (op == multiply || op == divide):
			r.Args[i] = r.CheckedCast(logical.TryCast, r.Args[i], types.Float64)
		}
	}
}

func readStringsAsNumbers(r *expr.Request) {
	for i := range r.Args {
		switch other := r.TypeOf(1 - i); {
		case r.TypeOf(i).Kind != types.KindString:
		case !r.Settings.ANSI:
			r.CastArg(i, types.Float64)
		case other.IsNumeric():
			common, _ := r.Rules().Common(types.String, other)
			r.CastAll(common)
		}
	}
}

// resolveDecimal leaves each operand its own precision and scale, since the result's depend on both.
func (op operator) resolveDecimal(r *expr.Request, common types.Type) logical.Expr {
	for i := range r.Args {
		if r.TypeOf(i).Kind == types.KindNull {
			r.CastArg(i, common)
		}
		r.CastArg(i, coerce.AsDecimal(r.TypeOf(i)))
	}
	a, b := r.TypeOf(0), r.TypeOf(1)
	wholeA, wholeB, scale := a.Precision-a.Scale, b.Precision-b.Scale, max(a.Scale, b.Scale)
	switch op {
	case add, subtract:
		return r.Call(boundedDecimal(r, max(wholeA, wholeB)+1, scale))
	case multiply:
		return r.Call(boundedDecimal(r, wholeA+wholeB+1, a.Scale+b.Scale))
	case divide:
		return r.Call(quotientType(r, wholeA+b.Scale, max(leastAdjustedScale, a.Scale+b.Precision+1)))
	case wholeDivide:
		return r.Call(types.Int64)
	}
	return r.Call(boundedDecimal(r, min(wholeA, wholeB), scale))
}

const leastAdjustedScale = 6

// boundedDecimal gives up digits after the point, down to six of them, to keep those before it.
// Where no precision may be lost, it gives up those before the point.
func boundedDecimal(r *expr.Request, whole, scale int) types.Type {
	if whole+scale <= types.MaxPrecision || !r.Settings.AllowPrecisionLoss {
		return types.Decimal(min(whole+scale, types.MaxPrecision), min(scale, types.MaxPrecision))
	}
	return types.Decimal(types.MaxPrecision, max(types.MaxPrecision-whole, min(scale, leastAdjustedScale)))
}

// quotientType is boundedDecimal for a division, which is seldom exact: there both sides of the point share the loss.
func quotientType(r *expr.Request, whole, scale int) types.Type {
	if !r.Settings.AllowPrecisionLoss {
		whole, scale = min(whole, types.MaxPrecision), min(scale, types.MaxPrecision)
		if excess := whole + scale - types.MaxPrecision; excess > 0 {
			scale -= excess/2 + 1
			whole = types.MaxPrecision - scale
		}
	}
	return boundedDecimal(r, whole, scale)
}
