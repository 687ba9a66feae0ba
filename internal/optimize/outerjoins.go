package optimize

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// narrowOuterJoins stops an outer join from keeping rows that a filter above discards,
// and removes one that can change nothing about the result.
func narrowOuterJoins(o *optimizer, root logical.Node) logical.Node {
	return down(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Filter:
			if j, ok := n.Input.(*logical.Join); ok && !o.isOpaque(j) {
				return logical.WithInput(n, o.narrowed(j, n.Condition))
			}
		case *logical.Project:
			if kept, unused := o.unusedOuterSide(n, n.Input); kept != nil && derive.JoinsOnUniqueKey(n.Input.(*logical.Join), unused) {
				return logical.WithInput(n, kept)
			}
		case *logical.Aggregate:
			if o.ignoresDuplicates(n) {
				return o.withoutUnusedOuterJoin(n)
			}
		}
		return n
	})
}

func (o *optimizer) narrowed(j *logical.Join, condition logical.Expr) *logical.Join {
	padsLeft, padsRight := derive.PadsWithNulls(j.Type, joinselect.Left), derive.PadsWithNulls(j.Type, joinselect.Right)
	if !padsLeft && !padsRight || j.Type == joinselect.LeftSingle {
		return j
	}
	var cause logical.Expr
	for _, conjunct := range logical.Conjuncts(condition) {
		if padsLeft && o.rejectsPadding(conjunct, j.Left) {
			padsLeft, cause = false, conjunct
		}
		if padsRight && o.rejectsPadding(conjunct, j.Right) {
			padsRight, cause = false, conjunct
		}
	}
	if cause == nil {
		return j
	}
	narrow := joinselect.Inner
	if padsLeft {
		narrow = joinselect.RightOuter
	} else if padsRight {
		narrow = joinselect.LeftOuter
	}
	return logical.Edited(j, func(j *logical.Join) {
		j.Origin = noted(j.Origin, fmt.Sprintf("changed from %s to %s, as %s discards the rows padded with NULL", j.Type, narrow, expr.Format(cause)))
		j.Type = narrow
	})
}

// rejectsPadding reports whether the predicate cannot hold when all the side's columns are NULL.
func (o *optimizer) rejectsPadding(predicate logical.Expr, side logical.Node) bool {
	fromSide := func(column *logical.Column) bool { return logical.Yields(side, column) }
	switch {
	case !o.deterministic(predicate) || hasCorrelation(predicate) || !logical.Uses(predicate, fromSide):
		return false
	case slices.ContainsFunc(notNullWhenTrue(predicate), fromSide):
		return true
	case logical.HasSubquery(predicate) || !logical.Evaluable(predicate, side):
		return false
	}
	allNull := mapColumns(predicate, func(column *logical.Column) logical.Expr { return logical.Null(column.Type) })
	value, err := expr.Fold(allNull, o.settings)
	return err == nil && (value.Null || value.Int == 0)
}

// unusedOuterSide applies when n is a left or right outer join, and its reader uses only the side that it keeps whole.
// It returns that side, or else nil, and which the other one is.
func (o *optimizer) unusedOuterSide(reader, n logical.Node) (kept logical.Node, unused joinselect.Side) {
	j, ok := n.(*logical.Join)
	switch {
	case !ok || !o.features.RemoveUnusedOuterSides || o.isOpaque(j):
		return nil, joinselect.NoSide
	case j.Type == joinselect.LeftOuter:
		kept, unused = j.Left, joinselect.Right
	case j.Type == joinselect.RightOuter:
		kept, unused = j.Right, joinselect.Left
	}
	if kept == nil || !all(logical.Exprs(reader), func(e logical.Expr) bool { return logical.Evaluable(e, kept) }) {
		return nil, joinselect.NoSide
	}
	return kept, unused
}

// withoutUnusedOuterJoin takes an aggregate that ignores duplicates, which are all that such a join could add.
func (o *optimizer) withoutUnusedOuterJoin(a *logical.Aggregate) logical.Node {
	if kept, _ := o.unusedOuterSide(a, a.Input); kept != nil {
		return logical.WithInput(a, kept)
	}
	if p, ok := a.Input.(*logical.Project); ok && o.deterministicNode(p) {
		if kept, _ := o.unusedOuterSide(p, p.Input); kept != nil {
			return logical.WithInput(a, logical.WithInput(p, kept))
		}
	}
	return a
}
