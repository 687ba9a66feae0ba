package expr

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func bitFunctions() []Scalar {
	combines := func(name, summary string, f func(a, b int64) int64) Scalar {
		return Scalar{name: name, usage: "a " + name + " b", summary: summary, resolve: checked(resolveBitwise, anything, anything),
			traits: logical.Safe | logical.Cheap | logical.Commutes, infix: bindsBits,
			kernel: ints(func(r *row) (int64, error) { return f(r.int(0), r.int(1)), nil })}
	}
	shifts := func(name, operator, summary string, f func(n int64, by, width int) int64) Scalar {
		return Scalar{usage: name + "(n, bits)", aliases: operator, summary: summary, resolve: keepsType(castTo(&types.Int32, types.KindInt64), anInt), traits: logical.Safe | logical.Cheap,
			kernel: ints(func(r *row) (int64, error) {
				width := widthOf(r.Type)
				return wrap(f(r.int(0), int(r.int(1))&(width-1), width), width), nil
			})}
	}
	return []Scalar{
		combines("&", "The bits that are in both.", func(a, b int64) int64 { return a & b }),
		combines("|", "The bits that are in either.", func(a, b int64) int64 { return a | b }),
		combines("^", "The bits that are in only one.", func(a, b int64) int64 { return a ^ b }),
		{name: "~", usage: "~a", summary: "Every bit inverted.", resolve: keepsType(anIntegral), kernel: mapInts(func(n int64) int64 { return ^n }), traits: logical.Safe | logical.Cheap},
		shifts("shiftleft", "<<", "n shifted left.", func(n int64, by, _ int) int64 { return n << by }),
		shifts("shiftright", ">>", "n shifted right, keeping its sign.", func(n int64, by, _ int) int64 { return n >> by }),
		shifts("shiftrightunsigned", ">>>", "n shifted right, with zeros coming in.",
			func(n int64, by, width int) int64 { return int64(uint64(n) << (64 - width) >> (64 - width) >> by) }),
		{usage: "bit_count(n)", summary: "How many bits are set in n as a bigint.", traits: logical.Safe,
			resolve: returns(types.Int32, only(&types.Int32, types.KindBool, types.KindInt8, types.KindInt16, types.KindInt64)),
			kernel:  mapInts(func(n int64) int64 { return int64(bits.OnesCount64(uint64(n))) })},
		{usage: "bit_get(n, position)", aliases: "getbit", summary: "One bit, counted from 0 at the right.", resolve: returns(types.Int8, anIntegral, anInt),
			kernel: ints(func(r *row) (int64, error) {
				if width := widthOf(r.args[0].Type); uint64(r.int(1)) >= uint64(width) {
					return 0, r.fail("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "there is no bit %d among %d", r.int(1), width)
				}
				return r.int(0) >> r.int(1) & 1, nil
			})},
	}
}

func resolveBitwise(r *Request) logical.Expr {
	common := r.unify(r.args)
	if common.Kind == types.KindNull {
		common = types.Int32
	}
	if r.castAll(common); !common.IsIntegral() {
		return r.wrongOperands()
	}
	return r.call(common)
}
