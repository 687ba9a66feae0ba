package bind

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// selfReference is what a query of WITH RECURSIVE finds under its own name.
type selfReference struct {
	// union is the one whose right side may name the query, or nil.
	union *syntax.SetOp
	// anchor is set only for what the right side of the union finds.
	anchor *relation
	uses   int
}

func (b *binder) useSelf(c *cte, at placed) (*relation, error) {
	if c.self.anchor == nil {
		fault := diag.InvalidRecursiveCTE.With()
		if op, ok := c.definition.Query.Root.(*syntax.SetOp); ok && op.Kind == syntax.Union && !op.All {
			fault = diag.UnionNotSupportedInRecursiveCTE.With()
		}
		return nil, b.raise(at, fault, "a recursive query is A UNION ALL B, where only B names the query; any other form is not supported")
	}
	c.self.uses++
	return relationOf(&logical.LastLevel{Name: c.definition.Name.Name, Of: c.id, Columns: c.self.newColumns()}), nil
}

// newColumns returns columns for the rows of a level, which may have NULLs where the anchor has none.
func (s *selfReference) newColumns() []*logical.Column {
	columns := make([]*logical.Column, len(s.anchor.slots))
	for i, slot := range s.anchor.slots {
		columns[i] = logical.NewColumn(slot.name, slot.column.Type.Nullable())
	}
	return columns
}

// recursiveQuery binds a query of WITH RECURSIVE, which need not name itself.
func (b *binder) recursiveQuery(c *cte) (*relation, error) {
	in, query := c.in, c.definition.Query
	in.with = &cte{definition: c.definition, in: c.in, id: c.id, self: &selfReference{union: recursiveUnion(query.Root)}}
	in.recursion = in.with
	return b.query(query, in)
}

// recursiveUnion returns the UNION ALL that a query is, under its own WITH and LIMIT ALL, or nil.
func recursiveUnion(node syntax.Node) *syntax.SetOp {
	switch node := node.(type) {
	case *syntax.With:
		return recursiveUnion(node.Input)
	case *syntax.Limit:
		if node.Count == nil {
			return recursiveUnion(node.Input)
		}
	case *syntax.SetOp:
		if node.Kind == syntax.Union && node.All {
			return node
		}
	}
	return nil
}

// recursion binds the union of the query in.recursion.
func (b *binder) recursion(union *syntax.SetOp, in enclosing) (*relation, error) {
	c := in.recursion
	in.recursion = nil
	anchor, err := b.rows(union.Left, in)
	if err == nil {
		anchor, err = b.aliased(anchor, c.definition.Name, c.definition.Columns)
	}
	if err != nil {
		return nil, err
	}
	self, inStep := &selfReference{anchor: anchor}, in
	if b.findCTE(c.definition.Name.Name, in.with) == c {
		inStep.with = &cte{definition: c.definition, in: in, id: c.id, self: self}
	}
	step, err := b.rows(union.Right, inStep)
	if err != nil {
		return nil, err
	}
	if self.uses == 0 {
		return b.setOperation(union, in)
	}
	if err := b.checkStep(union, anchor, step, c.id); err != nil {
		return nil, err
	}
	columns := self.newColumns()
	return relationOf(&logical.Recursion{
		Name: c.definition.Name.Name, ID: c.id, Anchor: anchor.node, Step: b.converted(step.node, logical.TypesOf(columns), union), Columns: columns,
		MaxLevels: cmp.Or(int64(c.definition.MaxLevels), b.settings.RecursionLevels), MaxRows: b.settings.RecursionRows,
		Unordered: derive.OrderVaries(anchor.node) || derive.OrderVaries(step.node), Pos: b.pos(c.definition.Name),
	}), nil
}

// allowRows lets a recursive query that n reads directly have as many rows as a LIMIT over n asks for.
func allowRows(n logical.Node, rows int64) logical.Node {
	switch n := n.(type) {
	case *logical.Project, *logical.Repartition, *logical.Shared, *logical.Union:
		return logical.MapInputs(n, func(input logical.Node) logical.Node { return allowRows(input, rows) })
	case *logical.Recursion:
		return logical.Edited(n, func(n *logical.Recursion) { n.MaxRows = max(n.MaxRows, rows) })
	}
	return n
}

func (b *binder) checkStep(union *syntax.SetOp, anchor, step *relation, id int64) error {
	if _, err := b.setTypes(union, anchor, step); err != nil {
		return err
	}
	for i, s := range anchor.slots {
		first, later := s.column.Type, step.slots[i].column.Type
		if common, _ := expr.CommonTypeByPosition(b.settings, first, later); !common.SameShape(first) {
			return b.raise(union, diag.CannotMergeIncompatibleDataType.With(first, later), "%s starts as %s and cannot become %s; cast its first value", s.name, first, later)
		}
	}
	switch {
	case misplacesLevel(step.node, id):
		return b.misplacedSelf(union.Right)
	case isCorrelated(anchor.node) || isCorrelated(step.node):
		return b.raise(union, diag.OuterColumnNotAllowed.With("UnionLoop"), "a recursive query cannot use the columns of an enclosing query")
	}
	return nil
}
