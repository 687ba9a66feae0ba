package expr

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/floatmath"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/logical"
)

func randomFunctions() []Scalar {
	seeded := checked(func(r *Request) logical.Expr {
		if len(r.args) == 1 {
			r.constant(0)
		}
		return r.call(types.Float64)
	}, anIntegral.maybe())
	const traits = logical.Random | logical.TakesNulls | logical.NeverNull | logical.Safe
	return []Scalar{
		{usage: "rand([seed])", aliases: "random", summary: "A number from 0 up to 1. With a seed, the rows get in turn what Spark draws for one partition.",
			resolve: seeded, kernel: draws((*generator).uniform), traits: traits | logical.TakesSeed},
		{usage: "randn([seed])", summary: "A number from the standard normal distribution.", resolve: seeded, kernel: draws((*generator).normal), traits: traits | logical.TakesSeed},
		{usage: "uuid()", summary: "A random UUID.", resolve: returns(types.String), traits: traits,
			kernel: strs(func(*row) (string, error) { return uuid.NewString(), nil })},
	}
}

// Seeded reports whether e draws from a sequence that a seed fixes. Its values repeat only if one evaluator
// gets the same rows in the same order.
func Seeded(e logical.Expr) bool {
	return logical.ContainsExpr(e, isSeededDraw)
}

func isSeededDraw(e logical.Expr) bool {
	call, ok := e.(*logical.Call)
	return ok && call.Is(logical.TakesSeed) && len(call.Args) == 1
}

func draws(next func(*generator) float64) builder {
	return func(s *site) kernel {
		seed := rand.Uint64()
		if len(s.Args) == 1 {
			seed = uint64(s.Args[0].(*logical.Literal).Value.Int)
		}
		g := newGenerator(seed)
		s.draws = append(s.draws, g)
		return floats(func(*row) (float64, error) { return next(g), nil })(s)
	}
}

// generator is Spark's xorshift generator.
type generator struct {
	state    uint64
	spare    float64
	hasSpare bool
}

func newGenerator(seed uint64) *generator {
	const arraySeed = 0x3c074a61 // Scala's
	bytes := binary.BigEndian.AppendUint64(nil, seed)
	low := sparkhash.Murmur(bytes, arraySeed)
	return &generator{state: uint64(sparkhash.Murmur(bytes, low))<<32 | uint64(uint32(low))}
}

func (g *generator) bits(n int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<n - 1)
}

func (g *generator) uniform() float64 { return float64(g.bits(26)<<27+g.bits(27)) / (1 << 53) }

// normal uses the polar method, which makes two numbers at a time.
func (g *generator) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if square := float64(x*x) + float64(y*y); square > 0 && square < 1 {
			scale := math.Sqrt(-2 * floatmath.Log(square) / square)
			g.spare = y * scale
			return x * scale
		}
	}
}
