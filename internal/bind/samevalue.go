package bind

import (
	"hash/maphash"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// subqueryTexts has the text of each subquery's plan, by which GROUP BY knows one that is written twice.
type subqueryTexts map[logical.Node]string

// sameValue is logical.SameExpr that also knows a + b from b + a, a < b from b > a, and a subquery that is written twice.
func (t subqueryTexts) sameValue(a, b logical.Expr) bool {
	switch x := a.(type) {
	case *logical.Subquery:
		y, ok := b.(*logical.Subquery)
		return ok && t.sameSubquery(x, y)
	case *logical.Call:
		y, ok := b.(*logical.Call)
		return ok && x.Type.Equal(y.Type) && t.sameCall(x, y)
	}
	return logical.SameExpr(a, b)
}

func (t subqueryTexts) sameSubquery(x, y *logical.Subquery) bool {
	return x == y || x.Kind == y.Kind && t[x.Plan] != "" && syntax.SameTokens(t[x.Plan], t[y.Plan]) &&
		slices.EqualFunc(logical.Operands(x), logical.Operands(y), t.sameValue) && slices.Equal(columnsUsed(x), columnsUsed(y))
}

func (t subqueryTexts) sameCall(x, y *logical.Call) bool {
	if x.Is(logical.Commutes) {
		return x.Function == y.Function && t.sameInAnyOrder(terms(nil, x, x), terms(nil, y, y))
	}
	return x.Function == y.Function && slices.EqualFunc(x.Args, y.Args, t.sameValue) ||
		y.Op != logical.NoOp && logical.Mirrored(x.Op) == y.Op && logical.SameExpr(x.Args[0], y.Args[1]) && logical.SameExpr(x.Args[1], y.Args[0])
}

// terms lists the operands in a chain of the operator of whole.
func terms(list []logical.Expr, e logical.Expr, whole *logical.Call) []logical.Expr {
	if call, ok := e.(*logical.Call); ok && call.Function == whole.Function && call.Type.Equal(whole.Type) {
		return terms(terms(list, call.Args[0], whole), call.Args[1], whole)
	}
	return append(list, e)
}

func (t subqueryTexts) sameInAnyOrder(xs, ys []logical.Expr) bool {
	if len(xs) != len(ys) {
		return false
	}
	for _, x := range xs {
		i := slices.IndexFunc(ys, func(y logical.Expr) bool { return t.sameValue(x, y) })
		if i < 0 {
			return false
		}
		ys = slices.Delete(ys, i, i+1)
	}
	return true
}

// leafHashes sums up the columns and literals of expressions, in any order. Those with the same value have the same sum.
type leafHashes map[*logical.Call]uint64

var leafSeed = maphash.MakeSeed()

func (h leafHashes) of(e logical.Expr) uint64 {
	switch e := e.(type) {
	case *logical.Column:
		return maphash.Comparable(leafSeed, e)
	case *logical.Literal:
		if !e.Value.Null {
			return maphash.Comparable(leafSeed, e.Value.Int) ^ maphash.String(leafSeed, e.Value.Str)
		}
	case *logical.Call:
		sum, known := h[e]
		if !known {
			for _, arg := range e.Args {
				sum += h.of(arg)
			}
			h[e] = sum
		}
		return sum
	}
	return 0
}
