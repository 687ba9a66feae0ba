package bind

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec/recursion"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// selfReference is what a query of WITH RECURSIVE finds under its own name.
type selfReference struct {
	// previous stands for the rows of the level before. It is nil until the anchor is bound.
	previous *catalog.MemoryTable
	uses     int
}

func (b *binder) useSelf(c *cte, at placed) (*relation, error) {
	if c.self.previous == nil {
		return nil, b.errorf(at, "[INVALID_RECURSIVE_CTE] a recursive query is A UNION ALL B, where only B names the query; any other form is not supported")
	}
	c.self.uses++
	return scan(c.definition.Name.Name, c.self.previous), nil
}

// recursiveQuery binds a query of WITH RECURSIVE, which need not name itself.
func (b *binder) recursiveQuery(c *cte) (*relation, error) {
	self, in := &selfReference{}, c.in
	in.with = &cte{definition: c.definition, in: c.in, self: self}
	query := c.definition.Query
	union, ok := withoutParentheses(query.Body).(*syntax.SetOp)
	if !ok || union.Kind != syntax.Union || !union.All || query.OrderBy != nil {
		return b.query(query, in)
	}
	inner, err := b.define(query.With, in)
	if err != nil {
		return nil, err
	}
	anchor, err := b.body(union.Left, inner)
	if err == nil {
		anchor, err = b.aliased(anchor, syntax.Alias{Ident: c.definition.Name, Columns: c.definition.Columns})
	}
	if err != nil {
		return nil, err
	}
	self.previous = &catalog.MemoryTable{}
	for _, s := range anchor.slots {
		self.previous.Fields = append(self.previous.Fields, types.Field{Name: s.name, Type: s.column.Type})
	}
	step, err := b.body(union.Right, inner)
	if err != nil {
		return nil, err
	}
	if self.uses == 0 {
		self.previous = nil
		return b.query(query, in)
	}
	if err := b.checkStep(union, anchor, step, self); err != nil {
		return nil, err
	}
	return b.limit(query, scan(c.definition.Name.Name, &recursion.Table{
		MemoryTable: self.previous, Anchor: anchor.node, Step: b.converted(step.node, types.Of(self.previous.Fields), union),
		MaxLevels: cmp.Or(c.definition.MaxLevels, int(b.settings.RecursionLevels)), MaxRows: int(b.settings.RecursionRows),
		Run: b.env.Run, Space: b.env.Space, Pos: b.pos(c.definition.Name),
	}))
}

// allowRows lets a recursive query that n reads directly have as many rows as a LIMIT over n asks for.
func allowRows(n logical.Node, rows int) {
	switch n := n.(type) {
	case *logical.Project, *logical.Shared, *logical.Union:
		for _, input := range logical.Inputs(n) {
			allowRows(input, rows)
		}
	case *logical.Scan:
		if table, ok := n.Table.(*recursion.Table); ok {
			table.MaxRows = max(table.MaxRows, rows)
		}
	}
}

func (b *binder) checkStep(union *syntax.SetOp, anchor, step *relation, self *selfReference) error {
	if _, err := b.setTypes(union, anchor, step); err != nil {
		return err
	}
	for i, s := range anchor.slots {
		first, later := s.column.Type, step.slots[i].column.Type
		if common, _ := expr.CommonTypeByPosition(b.settings, first, later); !common.SameShape(first) {
			return b.errorf(union, "[CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE] %s starts as %s and cannot become %s; cast its first value", s.name, first, later)
		}
	}
	switch {
	case allowedScans(step.node, self.previous) < self.uses:
		return b.errorf(union.Right, "[INVALID_RECURSIVE_REFERENCE] a recursive query cannot name itself in a subquery, under an aggregate, or on the optional side of a join")
	case isCorrelated(anchor.node) || isCorrelated(step.node):
		return b.errorf(union, "a correlated recursive query is not supported")
	}
	return nil
}

// allowedScans counts the scans of table in n that are where SQL allows a recursive reference.
func allowedScans(n logical.Node, table catalog.Snapshot) (count int) {
	inputs := logical.Inputs(n)
	switch n := n.(type) {
	case *logical.Scan:
		if n.Table == table {
			return 1
		}
	case *logical.Aggregate:
		if n.Calls != nil {
			return 0
		}
	case *logical.Join:
		switch n.Type {
		case joinselect.Inner, joinselect.Cross:
		case joinselect.RightOuter:
			inputs = inputs[1:]
		case joinselect.FullOuter:
			return 0
		default:
			inputs = inputs[:1]
		}
	}
	for _, input := range inputs {
		count += allowedScans(input, table)
	}
	return count
}
