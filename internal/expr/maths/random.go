package maths

import (
	"encoding/binary"
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/maths/floatmath"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/logical"
)

// RandomFunctions lists the functions that draw a value.
func RandomFunctions() []expr.Scalar {
	seeded := expr.Checked(resolveRand, param.Any.Maybe())
	const traits = logical.Random | logical.TakesNulls | logical.NeverNull | logical.Safe
	return []expr.Scalar{
		{Usage: "rand([seed])", Aliases: "random", Summary: "A number from 0 up to 1. With a seed, the rows get in turn what Spark draws for one partition.",
			Resolve: seeded, Kernel: draws((*generator).uniform), Traits: traits | logical.TakesSeed},
		{Usage: "randn([seed])", Summary: "A number from the standard normal distribution.", Resolve: seeded, Kernel: draws((*generator).normal), Traits: traits | logical.TakesSeed},
		{Usage: "monotonically_increasing_id()", Summary: "0, 1, 2 and so on: what Spark gives the rows of one partition.", Traits: traits | logical.TakesSeed, Kernel: counts,
			// The constant stands for a seed, so that one worker sees all the rows in turn.
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				return r.CallOf(r.Function, types.Int64, logical.Int(types.Int64, 0))
			})},
		{Usage: "uniform(min, max[, seed])", Summary: "A number from one constant up to another, in the wider of their types.",
			Resolve: expr.Checked(resolveUniform, param.Any, param.Any, param.Any.Maybe()), Kernel: expr.Always(expr.Relabel), Traits: logical.NeverNull | logical.Safe},
		expr.MaySeed(1, expr.Scalar{Usage: "randstr(length[, seed])", Summary: "So many random letters and digits.",
			Resolve: expr.Checked(resolveRandomText, param.Int, param.Any.Maybe()), Kernel: randomText, Traits: traits &^ logical.Safe}),
		{Usage: "uuid([seed])", Summary: "A random UUID.", Kernel: randomUUID, Traits: traits | logical.TakesSeed,
			Resolve: func(r *expr.Request) logical.Expr {
				r.LiteralSeed(0)
				return expr.Returns(types.String, param.Any.Maybe())(r)
			}},
	}
}

func draws(next func(*generator) float64) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		g := newGenerator(s)
		return expr.Floats(func(*expr.Row) (float64, error) { return next(g), nil })(s)
	}
}

func counts(s *expr.Site) expr.Kernel {
	var state expr.RandomState
	s.Draws(&state)
	return expr.Ints(func(*expr.Row) (int64, error) {
		state.Bits++
		return int64(state.Bits - 1), nil
	})(s)
}

// generator is Spark's xorshift generator.
type generator expr.RandomState

func newGenerator(s *expr.Site) *generator {
	const arraySeed = 0x3c074a61 // Scala's
	bytes := binary.BigEndian.AppendUint64(nil, s.FirstSeed())
	low := sparkhash.Murmur(bytes, arraySeed)
	g := &generator{Bits: uint64(sparkhash.Murmur(bytes, low))<<32 | uint64(uint32(low))}
	s.Draws((*expr.RandomState)(g))
	return g
}

func (g *generator) bits(n int) uint64 {
	g.Bits ^= g.Bits << 21
	g.Bits ^= g.Bits >> 35
	g.Bits ^= g.Bits << 4
	return g.Bits & (1<<n - 1)
}

func (g *generator) uniform() float64 { return float64(g.bits(26)<<27+g.bits(27)) / (1 << 53) }

// normal uses the polar method, which makes two numbers at a time.
func (g *generator) normal() float64 {
	if g.HasSpare = !g.HasSpare; !g.HasSpare {
		return g.Spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if square := float64(x*x) + float64(y*y); square > 0 && square < 1 {
			scale := math.Sqrt(-2 * floatmath.Log(square) / square)
			g.Spare = y * scale
			return x * scale
		}
	}
}
