package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/joinselect"
)

// joinStarsFirst starts a chain of inner joins with a star schema that has a filter on a dimension:
// the fact table, and then the dimensions from the smallest.
func joinStarsFirst(o *optimizer, root logical.Node) logical.Node {
	if !o.settings.StarsFirst || o.settings.CostBased || o.settings.Rules == conf.Auto {
		return root
	}
	return down(root, func(n logical.Node) logical.Node {
		if o.chainLength(n) < 3 || o.stopped() {
			return n
		}
		chain := &joinChain{o: o}
		chain.collect(n, &logical.Join{}, func(input logical.Node) logical.Node { return input })
		wanted := chain.filteredStar()
		if wanted == nil {
			return n
		}
		for i := range chain.inputs {
			if !slices.Contains(wanted, i) {
				wanted = append(wanted, i)
			}
		}
		// The first input came with no join, and takes the place of the fact table's.
		chain.joins[0] = chain.joins[wanted[0]]
		chain.inputs, chain.joins = picked(chain.inputs, wanted), picked(chain.joins, wanted)
		order := chain.order()
		if slices.IsSorted(picked(wanted, order)) {
			return n
		}
		for i, j := range chain.joins {
			chain.joins[i] = &logical.Join{Type: j.Type, Origin: noted(j.Origin, "ordered to start with a star schema")}
		}
		return yielding(chain.build(order), n.Output())
	})
}

// filteredStar returns the positions of the star's tables in the order to join them, or nil.
func (c *joinChain) filteredStar() []int {
	var inner []int
	for i, j := range c.joins {
		if j.Type != joinselect.Cross {
			inner = append(inner, i)
		}
	}
	star := picked(inner, c.o.sizes.Star(picked(c.inputs, inner), c.conditions))
	if len(star) == 0 || !slices.ContainsFunc(picked(c.inputs, star[1:]), c.isFiltered) {
		return nil
	}
	rows := func(i int) estimate.Size { return c.o.sizes.Of(estimate.TableUnder(c.inputs[i])) }
	slices.SortStableFunc(star[1:], func(a, b int) int { return rows(a).Rows.Cmp(rows(b).Rows) })
	return star
}

// isFiltered reports whether an input has a condition of its own, other than a check for NULL.
func (c *joinChain) isFiltered(input logical.Node) bool {
	table := estimate.TableUnder(input)
	for n := input; n != table; n = logical.Inputs(n)[0] {
		if f, ok := n.(*logical.Filter); ok && !all(logical.Conjuncts(f.Condition), isNotNullCheck) {
			return true
		}
	}
	return slices.ContainsFunc(c.conditions, func(e logical.Expr) bool { return !isNotNullCheck(e) && logical.Evaluable(e, input) })
}
