package maths

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// BitFunctions lists the operators and functions of an integer's bits.
func BitFunctions() []expr.Scalar {
	combines := func(name, summary string, f func(a, b int64) int64) expr.Scalar {
		return expr.Scalar{Name: name, Usage: "a " + name + " b", Summary: summary, Resolve: expr.Checked(resolveBitwise, param.Any, param.Any),
			Traits: logical.Safe | logical.Cheap | logical.Commutes, Infix: expr.BindsBits,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return f(r.Int(0), r.Int(1)), nil })}
	}
	shifts := func(name, operator, summary string, f func(n int64, by, width int) int64) expr.Scalar {
		return expr.Scalar{Usage: name + "(n, bits)", Aliases: operator, Summary: summary, Resolve: expr.KeepsType(param.CastTo(&types.Int32, types.KindInt64), param.Int), Traits: logical.Safe | logical.Cheap,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				width := expr.WidthOf(r.Type)
				return expr.Wrap(f(r.Int(0), int(r.Int(1))&(width-1), width), width), nil
			})}
	}
	return []expr.Scalar{
		combines("&", "The bits that are in both.", func(a, b int64) int64 { return a & b }),
		combines("|", "The bits that are in either.", func(a, b int64) int64 { return a | b }),
		combines("^", "The bits that are in only one.", func(a, b int64) int64 { return a ^ b }),
		{Name: "~", Usage: "~a", Summary: "Every bit inverted.", Resolve: expr.KeepsType(param.Integral), Kernel: expr.MapInts(func(n int64) int64 { return ^n }), Traits: logical.Safe | logical.Cheap},
		shifts("shiftleft", "<<", "n shifted left.", func(n int64, by, _ int) int64 { return n << by }),
		shifts("shiftright", ">>", "n shifted right, keeping its sign.", func(n int64, by, _ int) int64 { return n >> by }),
		shifts("shiftrightunsigned", ">>>", "n shifted right, with zeros coming in.",
			func(n int64, by, width int) int64 { return int64(uint64(n) << (64 - width) >> (64 - width) >> by) }),
		{Usage: "bit_count(n)", Summary: "How many bits are set in n as a bigint.", Traits: logical.Safe,
			Resolve: expr.Returns(types.Int32, param.Strictly(&types.Int32, types.KindBool, types.KindInt8, types.KindInt16, types.KindInt64)),
			Kernel:  expr.MapInts(func(n int64) int64 { return int64(bits.OnesCount64(uint64(n))) })},
		{Usage: "bit_get(n, position)", Aliases: "getbit", Summary: "One bit, counted from 0 at the right.", Resolve: expr.Returns(types.Int8, param.Integral, param.Int),
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				if width := expr.WidthOf(r.Vectors[0].Type); uint64(r.Int(1)) >= uint64(width) {
					return 0, r.Fail(diag.InvalidBitPosition.With("pos", r.Name, width, r.Shown(1)), "there is no bit %d among %d", r.Int(1), width)
				}
				return r.Int(0) >> r.Int(1) & 1, nil
			})},
	}
}

func resolveBitwise(r *expr.Request) logical.Expr {
	common := r.Unify(r.Args)
	if common.Kind == types.KindNull {
		common = types.Int32
	}
	if r.CastAll(common); !common.IsIntegral() {
		return r.WrongOperands()
	}
	return r.Call(common)
}
