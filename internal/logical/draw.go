package logical

import (
	"slices"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/types"
)

var (
	draw     = &Function{Name: "draw", Op: Draw, Traits: Safe, Nulls: func(in Inference) types.Field { return in.Arg(0) }}
	lastDraw atomic.Int64
)

// NewDraw marks a random argument of a SQL function. However often the body repeats the mark, a row has one value
// for it: before anything else, the optimiser computes it in a projection under the node that uses it.
func NewDraw(random Expr) Expr {
	return &Call{Function: draw, Args: []Expr{random, Int(types.Int64, lastDraw.Add(1))}, Type: random.DataType()}
}

// DrawsAfresh reports whether e has a random call that is not within a draw.
func DrawsAfresh(e Expr) bool {
	if call, ok := e.(*Call); ok && (call.Op == Draw || call.Is(Random)) {
		return call.Op != Draw
	}
	return slices.ContainsFunc(Operands(e), DrawsAfresh)
}
