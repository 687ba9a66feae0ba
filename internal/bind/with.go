package bind

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// cte is one query of a WITH clause, linked to those defined before it.
type cte struct {
	// clause is the first definition of the same WITH.
	definition, clause *syntax.CTE
	// in is what the query sees, which includes the earlier ones.
	in   enclosing
	id   int64
	used bool
	// self is set for the name as a recursive query sees it.
	self *selfReference
}

func (b *binder) with(with *syntax.With, in enclosing) (*relation, error) {
	inner, err := b.define(with.Definitions, in.sealed())
	if err != nil {
		return nil, err
	}
	r, err := b.relation(with.Input, inner)
	if err != nil {
		return nil, err
	}
	return r, b.checkUnused(inner.with, in.with)
}

func (b *binder) define(definitions []*syntax.CTE, in enclosing) (enclosing, error) {
	if err := b.checkPrecedence(definitions, in); err != nil {
		return in, err
	}
	in.started = true
	for i, definition := range definitions {
		for _, earlier := range definitions[:i] {
			if b.sameName(earlier.Name.Name, definition.Name.Name) {
				return in, b.raise(definition.Name, diag.DuplicatedCTENames.With(definition.Name.Name), "WITH defines %s twice", definition.Name.Name)
			}
		}
		if err := b.spendRelation(definition.Name); err != nil {
			return in, err
		}
		in.with = &cte{definition: definition, clause: definitions[0], in: in, id: logical.NewSharedID()}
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
	legacy := b.settings.WithPrecedence == conf.Legacy
	if legacy {
		var err error
		if c, err = b.outranking(c, at, user); err != nil {
			return nil, err
		}
	}
	c.used = true
	r, err := b.cteQuery(c)
	if err != nil {
		return nil, err
	}
	if r, err = b.aliased(r, c.definition.Name, c.definition.Columns); err != nil {
		return nil, err
	}
	if c.in.outer == nil || !isCorrelated(r.node) {
		if legacy { // each use is a copy
			return r, nil
		}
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
	in := c.in
	in.defining, in.started = c, false
	return b.query(c.definition.Query, in)
}

// checkUnused reports the faults of the queries from last back to stop that nothing used.
func (b *binder) checkUnused(last, stop *cte) error {
	for c := last; c != stop; c = c.in.with {
		if !c.used && b.settings.WithPrecedence != conf.Legacy {
			if _, err := b.useCTE(c, c.definition.Name, c.in); err != nil {
				return err
			}
		}
	}
	return nil
}
