package bind

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// region is a statement, a subquery in an expression, or the definition of a WITH query, together with the subqueries
// in its FROM clauses. Before Spark 3, a name of WITH gave way to the same name in a region further out.
type region struct {
	outer    *scope
	defining *cte
}

func (e enclosing) region() region { return region{e.outer, e.defining} }

// checkPrecedence refuses the definitions that the policy does not allow.
func (b *binder) checkPrecedence(definitions []*syntax.CTE, in enclosing) error {
	for _, definition := range definitions {
		name := definition.Name
		switch b.settings.WithPrecedence {
		case conf.Legacy:
			if definition.Recursive {
				return b.raise(name, diag.RecursiveCTEInLegacyMode.With(), "WITH RECURSIVE cannot be used while %s is LEGACY", conf.WithPrecedenceKey)
			}
		case conf.Exception:
			if outer := b.findCTE(name.Name, in.with); !in.started && outer != nil && outer.self == nil {
				c := diag.AmbiguousAliasInNestedCTE.With(name.Name, conf.WithPrecedenceKey)
				return b.raise(name, c, "an outer WITH defines %s too; set %s to CORRECTED or LEGACY", name.Name, conf.WithPrecedenceKey)
			}
		}
	}
	return nil
}

// outranking returns the query that the name of c stands for under the legacy policy, as seen by user.
func (b *binder) outranking(c *cte, at placed, user enclosing) (*cte, error) {
	var nearest *cte // the first that is met in the region of outer
	for outer := c; outer != nil; outer = outer.in.with {
		if nearest == nil || nearest.in.region() != outer.in.region() {
			nearest = outer
		}
		// Spark does not look into the definitions of a WITH in another region.
		reaches := user.defining == outer.in.defining || user.defining != nil && user.defining.in.region() == outer.in.region()
		if outer.in.region() == c.in.region() || !reaches || !b.sameName(outer.definition.Name.Name, c.definition.Name.Name) {
			continue
		}
		if nearest.clause != outer.clause {
			return nil, b.errorf(at, "a name that is defined on both sides of another WITH is not supported while %s is LEGACY", conf.WithPrecedenceKey)
		}
		c = outer
	}
	return c, nil
}
