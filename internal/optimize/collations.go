package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/features"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// markHashedKeys marks the equalities of collated columns that Spark's analyzer turns into ones of keys, which alone
// it can hash: those that are written in a join's condition, between two bare columns.
// A lateral join is another kind of node to it. Tenon can hash any key.
func markHashedKeys(o *optimizer, root logical.Node) logical.Node {
	if o.settings.Rules == conf.Auto {
		return root
	}
	return everywhere(root, func(n logical.Node) logical.Node {
		if j, ok := n.(*logical.Join); ok && !j.Lateral && j.Origin.Construct != "LATERAL" {
			return logical.MapExprs(j, func(condition logical.Expr) logical.Expr { return logical.RewriteExpr(condition, withHashedKeys) })
		}
		return n
	})
}

func withHashedKeys(e logical.Expr) logical.Expr {
	isCollatedColumn := func(operand logical.Expr) bool {
		column, ok := operand.(*logical.Column)
		return ok && column.Type.HasCollation()
	}
	if call, ok := e.(*logical.Call); ok && (call.Op == logical.Equal || call.Op == logical.NullSafe) && all(call.Args, isCollatedColumn) {
		return logical.MapOperands(call, expr.HashedKey)
	}
	return e
}

// Spark moves a condition under a group, and drops a DISTINCT, even where that changes which spellings a group has.
// Tenon gives the rows that Spark 4.1 gives for small tables, so no version, size or hint may decide such a rewrite.

// mergesSpellings reports whether a node treats as one group the strings that a collation holds equal.
func mergesSpellings(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Aggregate:
		return slices.ContainsFunc(n.Keys, func(key logical.Item) bool { return key.Column.Type.HasCollation() })
	case *logical.Window:
		return expr.AnyCollated(n.PartitionBy...)
	case *logical.SetOperation:
		return slices.ContainsFunc(n.Output(), func(column *logical.Column) bool { return column.Type.HasCollation() })
	}
	return false
}

// noteMergedSpellings gives a query that merges spellings the rewrites of the first Spark that has collations.
func (o *optimizer) noteMergedSpellings(root logical.Node) {
	logical.Visit(root, func(n logical.Node) { o.mergesSpellings = o.mergesSpellings || mergesSpellings(n) })
	if o.mergesSpellings {
		rewrites := *features.Of(conf.Spark41)
		rewrites.Version, rewrites.StrategyHints = o.features.Version, o.features.StrategyHints
		o.features = &rewrites
	}
}

// tellsSpellingsApart reports whether a condition does more with a collated value than compare it under its collation.
func tellsSpellingsApart(condition logical.Expr) bool {
	return logical.ContainsExpr(condition, func(part logical.Expr) bool {
		call, ok := part.(*logical.Call)
		return ok && expr.AnyCollated(call.Args...) && !isComparison(call.Op) &&
			!slices.Contains([]logical.Op{logical.In, logical.IsNull, logical.IsNotNull, logical.HashedKey}, call.Op)
	})
}
