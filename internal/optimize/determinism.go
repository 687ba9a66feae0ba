package optimize

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (o *optimizer) deterministic(e logical.Expr) bool {
	return !o.volatile || e == nil || expr.Repeatable(e)
}

// deterministicNode reports whether n itself leaves nothing to chance.
func (o *optimizer) deterministicNode(n logical.Node) bool {
	return !o.volatile || !expr.Draws(n, o.deterministic)
}
