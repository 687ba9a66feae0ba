package decorrelate

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// RewriteScalar turns the correlated scalar subqueries of one query level into outer and single joins.
// It returns n itself if there are none.
func RewriteScalar(n logical.Node) (logical.Node, error) {
	a := &attacher{claims: isCorrelatedScalar, attach: attachScalar}
	n = logical.RewriteUp(n, a.node)
	return n, a.err
}

func isCorrelatedScalar(e logical.Expr) bool {
	s, ok := e.(*logical.Subquery)
	return ok && s.Kind == logical.ScalarSubquery && len(s.Conditions)+len(s.Domain) > 0
}

func attachScalar(input logical.Node, e logical.Expr) (logical.Node, logical.Expr) {
	s := e.(*logical.Subquery)
	join := joinTo(input, s, joinselect.LeftOuter, "a scalar subquery")
	if s.ManyRows {
		join.Type = joinselect.LeftSingle
	}
	value := logical.PassThrough(join.Right.Output()[:1])[0]
	if s.Default != nil {
		matched := newMatchMarker()
		join.Right = extend(join.Right, matched)
		value = logical.Item{Column: value.Column.Fresh(), Expr: unlessMatched(matched.Column, s.Default, value.Column)}
	}
	return &logical.Project{Input: join, Items: append(logical.PassThrough(input.Output()), value)}, value.Column
}
