package estimate

import (
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// projectOffset sizes a projection that computes something from the rows after an OFFSET. Spark moves it under the
// LIMIT or under both, and whichever is then above it no longer knows how many rows it gets.
func (e *Estimator) projectOffset(p *logical.Project, width int64) (size Size, moved bool) {
	input := p.Input
	if filter, ok := input.(*logical.Filter); ok && onlyChecksNulls(filter) {
		// Spark has moved the projection before it infers such a filter.
		input = filter.Input
	}
	n, ok := input.(*logical.Limit)
	switch features := e.settings.Features(); {
	case !ok || n.Offset == 0 || !computes(p):
	case features.ProjectUnderOffset:
		return Size{Bytes: big.NewInt(1), Rows: new(big.Int)}.because("Spark assumes that no row is left after an OFFSET"), true
	case features.ProjectUnderLimit && n.Count != logical.NoLimit:
		return limitOf(big.NewInt(n.Count), width), true
	}
	return Size{}, false
}

func computes(n *logical.Project) bool {
	return slices.ContainsFunc(n.Items, func(item logical.Item) bool { return item.Expr != logical.Expr(item.Column) })
}

func onlyChecksNulls(n *logical.Filter) bool {
	return !slices.ContainsFunc(logical.Conjuncts(n.Condition), func(e logical.Expr) bool {
		_, isCheck := logical.AsCall(e, logical.IsNotNull)
		return !isCheck
	})
}
