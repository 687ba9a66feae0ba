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
func collapseRepartitions(_ *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		if _, ok := n.(*logical.Repartition); ok {
			return mapInputs(n, withoutRepartition)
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
