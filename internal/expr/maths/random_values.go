package maths

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// checkSeed checks the type of argument i, if it is given. Spark casts no seed.
func checkSeed(r *expr.Request, i int) {
	if i < len(r.Args) && !slices.Contains([]types.Kind{types.KindNull, types.KindInt32, types.KindInt64}, r.TypeOf(i).Kind) {
		r.WrongType(i, "int or bigint")
	}
}

func resolveRand(r *expr.Request) logical.Expr {
	if checkSeed(r, 0); len(r.Args) == 1 {
		if seed := expr.Excerpt(r.Args[0]); !expr.Foldable(r.Args[0]) {
			return r.Mismatch(diag.SeedIsUnfoldable.With(seed, r.ShownCall()), "the seed must be a constant, but it is %s", seed)
		}
		r.Pass(0, param.Integral)
		r.Constant(0)
	}
	return r.Call(types.Float64)
}

func resolveUniform(r *expr.Request) logical.Expr {
	for i := range 2 {
		if t := r.TypeOf(i); !t.IsNumeric() && t.Kind != types.KindNull {
			return r.WrongType(i, "a number")
		}
	}
	checkSeed(r, 2)
	lower, upper := r.Constant(0), r.Constant(1)
	if len(r.Args) == 3 {
		r.Constant(2)
	}
	least, most := r.Cast(r.Args[0], types.Float64), r.Cast(r.Args[1], types.Float64)
	drawn := r.Apply("+", least, r.Apply("*", r.Apply("-", most, least), r.Apply("rand", r.Args[2:]...)))
	t := uniformType(r.TypeOf(0), r.TypeOf(1))
	if drawn = r.Cast(drawn, t); lower.Null || upper.Null || t.Kind == types.KindDecimal && !r.Settings.ANSI {
		return drawn
	}
	return r.CallOf(r.Function, t, drawn) // which only says that this cast gives no NULL
}

// uniformType is the type of one of the bounds, which need not hold the other.
func uniformType(a, b types.Type) types.Type {
	if a.Kind == types.KindNull || b.Kind == types.KindNull {
		return types.Float64
	}
	if a.Kind == types.KindDecimal && b.Kind == types.KindDecimal && a.Scale >= b.Scale && a.Precision-a.Scale >= b.Precision-b.Scale {
		return a
	}
	widening := []types.Kind{types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64, types.KindDecimal, types.KindFloat32, types.KindFloat64}
	if slices.Index(widening, a.Kind) > slices.Index(widening, b.Kind) {
		return a
	}
	return b
}

func resolveRandomText(r *expr.Request) logical.Expr {
	if checkSeed(r, 1); len(r.Args) == 2 {
		r.Pass(1, param.Integral)
	}
	for i := range r.Args {
		r.Constant(i)
	}
	return r.Call(types.String)
}

func randomText(s *expr.Site) expr.Kernel {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	g, length := newGenerator(s), s.Args[0].(*logical.Literal).Value.Int
	return expr.Texts(func(r *expr.Row) ([]byte, error) {
		if length < 0 {
			return nil, r.Fail(diag.InvalidLength.With("length", r.Name, length), "the length of randstr cannot be negative, as %d is", length)
		}
		text, err := r.Reserve(r.Room, length)
		if err != nil {
			return nil, err
		}
		for range length {
			n := int32(g.bits(32)) % int32(len(alphabet))
			text = append(text, alphabet[max(n, -n)])
		}
		return text, nil
	})(s)
}

func randomUUID(s *expr.Site) expr.Kernel {
	random := s.NewTwister()
	return expr.Texts(func(r *expr.Row) ([]byte, error) {
		var id [16]byte
		binary.BigEndian.PutUint64(id[:], random.Uint64()&^0xf000|0x4000) // version 4
		binary.BigEndian.PutUint64(id[8:], random.Uint64()&^(1<<62)|1<<63)
		text := hex.AppendEncode(r.Room, id[:4])
		for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
			text = hex.AppendEncode(append(text, '-'), group)
		}
		return text, nil
	})(s)
}
