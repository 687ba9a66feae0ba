package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// writtenHint is a hint of the query, with the reason to give if it ends up on no join.
type writtenHint struct {
	logical.JoinHint
	whyLost string
}

const (
	noJoinAbove = "its relation is not a side of any join"
	insideWith  = "a hint does not reach the joins outside its WITH query"
	joinRemoved = "the optimised query has no join for it"
)

// liftHints moves each hint to the nearest join above it, or to the subquery that will become one.
// Spark 2.4 leaves a hint on its relation, so there it moves only when the plan is finished.
func liftHints(o *optimizer, root logical.Node) logical.Node {
	logical.Visit(root, func(n logical.Node) {
		if hinted, ok := n.(*logical.Hinted); ok && o.written(hinted.Hint) == nil {
			o.hints = append(o.hints, writtenHint{hinted.Hint, noJoinAbove})
		}
	})
	if len(o.hints) == 0 || !o.features.LiftHints {
		return root
	}
	return dropHintMarks(everywhere(root, func(n logical.Node) logical.Node {
		n = mapSubqueries(n, func(subquery *logical.Subquery) logical.Expr {
			return logical.Edited(subquery, func(s *logical.Subquery) { s.Hint = o.hintsOn(s.Plan) })
		})
		return o.takeHints(n)
	}))
}

func (o *optimizer) written(hint logical.JoinHint) *writtenHint {
	for i := range o.hints {
		if o.hints[i].JoinHint == hint {
			return &o.hints[i]
		}
	}
	return nil
}

// takeHints gives a join the hints on its sides.
func (o *optimizer) takeHints(n logical.Node) logical.Node {
	j, ok := n.(*logical.Join)
	if !ok {
		return n
	}
	return logical.Edited(j, func(j *logical.Join) {
		j.LeftHints, j.RightHints = slices.Concat(j.LeftHints, o.hintsOn(j.Left)), slices.Concat(j.RightHints, o.hintsOn(j.Right))
		if !o.features.StrategyHints {
			// Spark 2.4 drops the other hints, so they cannot hide a broadcast hint.
			for _, hints := range [][]logical.JoinHint{j.LeftHints, j.RightHints} {
				slices.SortStableFunc(hints, func(a, b logical.JoinHint) int { return int(a.Hint) - int(b.Hint) })
			}
		}
	})
}

// hintsOn lists the hints that reach the top of n, outermost first.
func (o *optimizer) hintsOn(n logical.Node) []logical.JoinHint {
	switch n := n.(type) {
	case *logical.Hinted:
		o.written(n.Hint).whyLost = joinRemoved
		return append([]logical.JoinHint{n.Hint}, o.hintsOn(n.Input)...)
	case *logical.Shared:
		for _, hint := range o.hintsOn(n.Input) {
			o.written(hint).whyLost = insideWith
		}
	case *logical.SetOperation:
		return o.hintsOn(n.Left)
	case *logical.Join:
		if !o.features.LiftHints && (n.Type == joinselect.LeftSemi || n.Type == joinselect.LeftAnti) {
			return o.hintsOn(n.Left)
		}
	default:
		if inputs := logical.Inputs(n); len(inputs) == 1 {
			return o.hintsOn(inputs[0])
		}
	}
	return nil
}

func dropHintMarks(root logical.Node) logical.Node {
	return everywhere(root, func(n logical.Node) logical.Node {
		if hinted, ok := n.(*logical.Hinted); ok {
			return hinted.Input
		}
		return n
	})
}

// lostHints reports the hints that selection never saw.
func (o *optimizer) lostHints(root logical.Node) []logical.IgnoredHint {
	if len(o.hints) == 0 {
		return nil
	}
	winners := map[logical.JoinHint]logical.JoinHint{}
	logical.Visit(root, func(n logical.Node) {
		if j, ok := n.(*logical.Join); ok {
			for _, hints := range [][]logical.JoinHint{j.LeftHints, j.RightHints} {
				for _, hint := range hints {
					winners[hint] = hints[0]
				}
			}
		}
	})
	var lost []logical.IgnoredHint
	for _, hint := range o.hints {
		reason, cause := hint.whyLost, map[string]logical.HintCause{insideWith: logical.HintAstray, joinRemoved: logical.HintIdle}[hint.whyLost]
		switch winner, onJoin := winners[hint.JoinHint]; {
		case onJoin && winner.Hint == hint.Hint:
			continue
		case onJoin:
			reason, cause = winner.Text+" is on the same side of the join, and overrides it", logical.HintUnusable
		}
		lost = append(lost, logical.IgnoredHint{Text: hint.Text, Pos: hint.Pos, Reason: reason, Cause: cause})
	}
	return lost
}
