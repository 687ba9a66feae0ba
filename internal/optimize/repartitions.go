package optimize

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
)

// dropRepartitions clears the way for the auto rules, which plan for one machine.
func dropRepartitions(o *optimizer, root logical.Node) logical.Node {
	if o.settings.Rules != conf.Auto {
		return root
	}
	return everywhere(root, withoutRepartition)
}

// collapseRepartitions keeps the upper of two repartitions, which undoes the work of the lower.
// As in Spark, a shuffle stays under a COALESCE, and a REBALANCE under any other kind.
func collapseRepartitions(_ *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		upper, ok := n.(*logical.Repartition)
		if !ok {
			return n
		}
		switch lower, ok := upper.Input.(*logical.Repartition); {
		case !ok, lower.How == logical.Rebalanced && upper.How != logical.Rebalanced:
			return n
		case upper.How != logical.Coalesced || lower.How == logical.Coalesced:
			return mapInputs(n, withoutRepartition)
		case lower.Partitions > 0 && lower.Partitions <= upper.Partitions: // there are no more to merge
			return lower
		}
		return n
	})
}

func withoutRepartition(n logical.Node) logical.Node {
	if r, ok := n.(*logical.Repartition); ok {
		return r.Input
	}
	return n
}
