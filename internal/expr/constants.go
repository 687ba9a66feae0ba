package expr

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// largestConstant bounds the bytes of a literal as a column. As a value an array takes ten times as many.
const largestConstant = 2 << 20

// computeOnce returns the one row of an expression that uses no columns.
func computeOnce(root *scope, e logical.Expr) (*vector.Vector, error) {
	root.oneRow = true
	list, err := root.listAsWritten((*scope).shared, e)
	if err == nil {
		err = list.run(&vector.Batch{Len: 1})
	}
	if err != nil {
		return nil, err
	}
	return list.results[0].v, nil
}

// Fold computes an expression that uses no columns.
func Fold(e logical.Expr, s *conf.Settings) (types.Value, error) {
	if literal, ok := e.(*logical.Literal); ok {
		return literal.Value, nil
	}
	result, err := computeOnce(newRoot(nil, s), e)
	if err != nil {
		return types.NullValue, err
	}
	if len(result.Children) > 0 && result.Bytes() > largestConstant {
		return types.NullValue, fmt.Errorf("%s is too large for a constant: it has more than %d MiB", Excerpt(e), largestConstant>>20)
	}
	return result.Value(0), nil
}

// Folded returns a call that uses no columns as a literal. One that fails is left to fail if a row ever needs it,
// and one that is large is left too, since literals count against no limit.
func Folded(call *logical.Call, s *conf.Settings) logical.Expr {
	root := newRoot(nil, s)
	root.Limits.Value = min(root.Limits.Value, largestConstant)
	result, err := computeOnce(root, call)
	if err != nil {
		return call
	}
	return &logical.Literal{Type: call.Type, Value: result.Value(0)}
}

// folded replaces calls on literals with their values.
func (c *compiler) folded(e logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		call, ok := part.(*logical.Call)
		if !ok || call.Is(logical.Random) || slices.ContainsFunc(call.Args, NotLiteral) {
			return part
		}
		return Folded(call, c.Settings)
	})
}

// constant computes a call that uses no columns but is no literal, when the first row needs it.
func (s *scope) constant(call *logical.Call) *cell {
	var one *vector.Vector
	var zeros []int32
	c := &cell{v: vector.New(call.Type)}
	s.add(costHigh, func() error {
		if one == nil {
			result, err := computeOnce(newRoot(nil, s.Settings), call)
			if err != nil {
				return err
			}
			bytes := BytesOf(result, 0, 1)
			if s.Limits.constants+bytes > valuesPerRow*s.Limits.Value {
				return s.Limits.tooLarge("the result of "+call.Name, call.Type, call.Pos)
			}
			one, s.Limits.constants = result, s.Limits.constants+bytes
		}
		if len(zeros) < s.rows {
			zeros = make([]int32, s.rows)
		}
		c.v.Share(one, zeros[:s.rows])
		return nil
	})
	return c
}
