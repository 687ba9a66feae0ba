package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// finishForExecution makes the changes that save work and leave every estimate as it is.
func finishForExecution(o *optimizer, root logical.Node) logical.Node {
	if len(o.hints) > 0 && !o.features.LiftHints {
		root = dropHintMarks(everywhere(root, o.takeHints))
	}
	var finish func(logical.Node) logical.Node
	finish = memoized(func(level logical.Node) logical.Node {
		if !o.keepsNullChecks {
			level = o.dropNullChecks(level, nil)
		}
		level = o.once(level, []rule{collapseProjects, removeNoops, blankUnusedFields})
		return up(level, func(n logical.Node) logical.Node {
			switch n.(type) {
			case *logical.Shared, *logical.Recursion:
				return logical.MapInputs(n, finish)
			}
			return pushLimit(mapSubqueryPlans(n, finish))
		})
	})
	return finish(root)
}

// dropNullChecks removes each IS NOT NULL that a comparison or a join key makes needless. Most were inferred
// to narrow outer joins. The nodes above n discard every row with NULL in one of the rejected columns.
func (o *optimizer) dropNullChecks(n logical.Node, rejected []*logical.Column) logical.Node {
	switch n := n.(type) {
	case *logical.Filter:
		if expr.CanFail(n.Condition) || expr.Seeded(n.Condition) {
			break
		}
		conjuncts := logical.Conjuncts(n.Condition)
		for _, conjunct := range conjuncts {
			if !isNotNullCheck(conjunct) {
				rejected = slices.Concat(rejected, notNullWhenTrue(conjunct))
			}
		}
		kept := keeping(conjuncts, func(e logical.Expr) bool { return !slices.Contains(rejected, checkedColumn(e)) })
		if input := o.dropNullChecks(n.Input, rejected); input != n.Input || len(kept) < len(conjuncts) {
			return filtered(input, kept...)
		}
		return n
	case *logical.Project:
		if all(n.Items, passesThrough) {
			return logical.WithInput(n, o.dropNullChecks(n.Input, rejected))
		}
	case *logical.Repartition:
		return logical.WithInput(n, o.dropNullChecks(n.Input, rejected))
	case *logical.Join:
		return o.dropNullChecksUnderJoin(n, rejected)
	}
	return mapInputs(n, func(input logical.Node) logical.Node { return o.dropNullChecks(input, nil) })
}

func (o *optimizer) dropNullChecksUnderJoin(j *logical.Join, rejected []*logical.Column) logical.Node {
	var left, right []*logical.Column
	// The auto rules need no guards, since Spark's plan stands behind theirs.
	guarded := o.settings.Rules != conf.Auto && expr.CanFail(j.Condition)
	if innerLike(j.Type) && !guarded {
		left, right = slices.Clip(rejected), slices.Clip(rejected)
	}
	discardsLeft, discardsRight := j.DiscardsUnmatched()
	keys, _ := derive.SplitCondition(j)
	for _, key := range keys {
		if discardsLeft && !key.NullSafe {
			left = appendNullSources(left, key.Left)
		}
		if discardsRight && !key.NullSafe {
			right = appendNullSources(right, key.Right)
		}
	}
	for _, key := range keys {
		if guarded {
			left, right = exceptGuards(left, key.Left), exceptGuards(right, key.Right)
		}
	}
	return withSides(j, o.dropNullChecks(j.Left, left), o.dropNullChecks(j.Right, right))
}

// exceptGuards drops the columns whose NULL checks may keep a join key from a row on which it would fail.
func exceptGuards(columns []*logical.Column, key logical.Expr) []*logical.Column {
	if !expr.CanFail(key) {
		return columns
	}
	return keeping(columns, func(column *logical.Column) bool {
		return !logical.Uses(key, func(used *logical.Column) bool { return used != column })
	})
}
