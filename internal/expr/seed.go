package expr

import (
	"math/rand/v2"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// MaySeed completes a random function that may take a seed after so many other arguments. A call with one
// is of a twin that has the trait TakesSeed.
func MaySeed(others int, f Scalar) Scalar {
	twin, resolve := f, f.Resolve
	twin.Traits |= logical.TakesSeed
	seeded := twin.Function()
	f.Resolve = func(r *Request) logical.Expr {
		if len(r.Args) > others {
			r.Function = seeded
		}
		return resolve(r)
	}
	return f
}

// FirstSeed returns the seed of a call, or a random one if it has none.
func (s *Site) FirstSeed() uint64 {
	if seed := s.Seed(); seed != nil {
		return uint64(seed.Value.Int)
	}
	return rand.Uint64()
}

// LiteralSeed checks an argument, if it is given, that Spark takes only as an integer's literal. NULL is 0.
func (r *Request) LiteralSeed(i int) {
	if i >= len(r.Args) {
		return
	}
	literal, ok := r.Args[i].(*logical.Literal)
	switch kind := r.TypeOf(i).Kind; {
	case !ok || kind != types.KindInt32 && kind != types.KindInt64 && kind != types.KindNull:
		r.Mismatch(diag.NotLongLiteral.With("seed", r.Written, Excerpt(r.Args[i])), "the seed must be written as an int or a bigint, not as %s", Excerpt(r.Args[i]))
	case literal.Value.Null:
		r.Args[i] = logical.Int(types.Int64, 0)
	default:
		r.Args[i] = logical.Int(types.Int64, literal.Value.Int)
	}
}
