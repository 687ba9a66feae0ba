package bind

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// cte is one query of a WITH clause, linked to those defined before it.
type cte struct {
	definition *syntax.CTE
	// in is what the query sees, which includes the earlier ones.
	in   enclosing
	id   int64
	used bool
	// self is set for the name as a recursive query sees it.
	self *selfReference
}

func (b *binder) define(definitions []*syntax.CTE, in enclosing) (enclosing, error) {
	for i, definition := range definitions {
		for _, earlier := range definitions[:i] {
			if b.sameName(earlier.Name.Name, definition.Name.Name) {
				return in, b.errorf(definition.Name, "[DUPLICATED_CTE_NAMES] WITH defines %s twice", definition.Name.Name)
			}
		}
		if err := b.spend(definition.Name, &b.relations, MaxRelations, "tables"); err != nil {
			return in, err
		}
		in.with = &cte{definition: definition, in: in, id: logical.NewSharedID()}
	}
	return in, nil
}

func (b *binder) findCTE(name string, from *cte) *cte {
	for c := from; c != nil; c = c.in.with {
		if b.sameName(c.definition.Name.Name, name) {
			return c
		}
	}
	return nil
}

// useCTE binds the query anew, so that each use has its own columns.
func (b *binder) useCTE(c *cte, at placed, user enclosing) (*relation, error) {
	if c.self != nil {
		return b.useSelf(c, at)
	}
	c.used = true
	r, err := b.cteQuery(c)
	if err != nil {
		return nil, err
	}
	if r, err = b.aliased(r, syntax.Alias{Ident: c.definition.Name, Columns: c.definition.Columns}); err != nil {
		return nil, err
	}
	if c.in.outer == nil || !isCorrelated(r.node) {
		return r.over(&logical.Shared{Input: r.node, ID: c.id, Name: c.definition.Name.Name}), nil
	}
	if user.outer != c.in.outer {
		return nil, b.errorf(at, "a correlated WITH query inside a further subquery is not supported")
	}
	return r, nil
}

func (b *binder) cteQuery(c *cte) (*relation, error) {
	if c.definition.Recursive {
		return b.recursiveQuery(c)
	}
	return b.query(c.definition.Query, c.in)
}

// checkUnused reports the faults of the queries from last back to stop that nothing used.
func (b *binder) checkUnused(last, stop *cte) error {
	for c := last; c != stop; c = c.in.with {
		if !c.used {
			if _, err := b.useCTE(c, c.definition.Name, c.in); err != nil {
				return err
			}
		}
	}
	return nil
}
