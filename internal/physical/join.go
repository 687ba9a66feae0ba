package physical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// Join combines its two inputs, the left and the right.
type Join struct {
	step
	Type joinselect.JoinType
	// Condition is nil for every pair. Keys are its equalities between the sides, and Residual the rest, or nil.
	// If the decision is null-aware, a NULL in the one key matches every row.
	Condition logical.Expr
	Keys      []logical.JoinKey
	Residual  logical.Expr
	Exists    *logical.Column

	// Facts are what Decision was made from, each side's estimated size among them.
	Facts    joinselect.Facts
	Decision joinselect.Decision
	// Held is the side that is kept in memory: the decision's build side, or if it has none, the one that seems smaller.
	Held joinselect.Side
	// Filters has, for each key of Matching, the filter that is made of the held side's values, or NoFilter.
	Filters []FilterID
}

// LogicalJoin is Logical, which every join has.
func (j *Join) LogicalJoin() *logical.Join { return j.origin.(*logical.Join) }

// ComparesPairs reports whether the strategy has no use for keys.
func (j *Join) ComparesPairs() bool {
	return j.Decision.Strategy == joinselect.BroadcastNestedLoopJoin || j.Decision.Strategy == joinselect.CartesianProduct
}

// Matching returns the keys that the strategy pairs rows by, and what a pair must satisfy besides, or nil.
func (j *Join) Matching() (keys []logical.JoinKey, residual logical.Expr) {
	if j.ComparesPairs() {
		return nil, j.Condition
	}
	return j.Keys, j.Residual
}

func (p *planner) join(n *logical.Join, d demand) Node {
	j := p.choose(n)
	keys, residual := j.Matching()
	filters := d.keys
	if !j.Decision.NullAware {
		filters = keysAcross(filters, keys)
	}
	var leftKeys, rightKeys []logical.Expr
	for _, key := range keys {
		leftKeys, rightKeys = append(leftKeys, key.Left), append(rightKeys, key.Right)
	}
	discardsLeft, discardsRight := n.DiscardsUnmatched()
	streamedKeys, canFilter := leftKeys, discardsLeft
	if j.Held == joinselect.Left {
		streamedKeys, canFilter = rightKeys, discardsRight
	}
	j.Filters = make([]FilterID, len(keys))
	for i, key := range keys {
		if canFilter && !key.NullSafe {
			p.lastFilter++
			j.Filters[i], filters = p.lastFilter, withKey(filters, derive.StoredAs(streamedKeys[i]), p.lastFilter)
		}
	}
	output := logical.Among(n.Output(), d.columns)
	below := demand{columns: slices.Concat(output, logical.ColumnsIn(residual)), keys: filters}
	j.step = p.step(n, output, p.input(n.Left, leftKeys, below), p.input(n.Right, rightKeys, below))
	return j
}
