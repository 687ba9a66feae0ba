package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
)

// propagateEqualities uses a filter's x = 1 to replace x in its other comparisons.
// That can cost a join its equality, so the auto rules do without it.
func propagateEqualities(o *optimizer, root logical.Node) logical.Node {
	if o.settings.Rules == conf.Auto {
		return root
	}
	return up(root, func(n logical.Node) logical.Node {
		if f, ok := n.(*logical.Filter); ok {
			return logical.MapExprs(f, o.withPinnedColumns)
		}
		return n
	})
}

// withPinnedColumns takes a condition that only has to tell true from the rest.
func (o *optimizer) withPinnedColumns(condition logical.Expr) logical.Expr {
	call, _ := condition.(*logical.Call)
	switch {
	case call != nil && call.Op == logical.Or:
		return logical.MapOperands(call, o.withPinnedColumns)
	case call == nil || call.Op != logical.And:
		return condition
	}
	var known []logical.Item
	var pins []logical.Expr
	call = mapChain(call, func(conjunct logical.Expr) logical.Expr {
		if item, ok := pinnedColumn(conjunct); ok && logical.ItemFor(known, item.Column) == nil {
			known, pins = append(known, item), append(pins, conjunct)
		} else if ok && !o.features.PinInAllComparisons {
			pins = append(pins, conjunct)
		}
		return o.withPinnedColumns(conjunct)
	})
	return mapChain(call, func(conjunct logical.Expr) logical.Expr {
		if len(known) == 0 || slices.Contains(pins, conjunct) {
			return conjunct
		}
		return o.inlineInComparisons(conjunct, known)
	})
}

// pinnedColumn recognises an equality between a column and a literal.
func pinnedColumn(e logical.Expr) (logical.Item, bool) {
	call, ok := e.(*logical.Call)
	if !ok || call.Op != logical.Equal && call.Op != logical.NullSafe {
		return logical.Item{}, false
	}
	for i, arg := range call.Args {
		column, isColumn := arg.(*logical.Column)
		literal, isLiteral := call.Args[1-i].(*logical.Literal)
		if isColumn && isLiteral && column.Type.Equal(literal.Type) && (equalMeansSame(column.Type) || literal.Value.Float != 0) {
			return logical.Item{Column: column, Expr: literal}, true
		}
	}
	return logical.Item{}, false
}

func (o *optimizer) inlineInComparisons(e logical.Expr, known []logical.Item) logical.Expr {
	switch e := e.(type) {
	case *logical.Call:
		if e.Op == logical.Equal || e.Op == logical.NullSafe || isComparison(e.Op) && o.features.PinInAllComparisons {
			return inline(e, known)
		}
	case *logical.Subquery: // its correlated conditions count too
	default:
		return e
	}
	return logical.MapOperands(e, func(operand logical.Expr) logical.Expr { return o.inlineInComparisons(operand, known) })
}
