package bind

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// selfReference is what a query of WITH RECURSIVE finds under its own name.
type selfReference struct {
	// union is the one whose right side may name the query, or nil.
	union *syntax.SetOp
	// anchor is nil until it is bound.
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
	return relationOf(&logical.LastLevel{Name: c.definition.Name.Name, Columns: c.self.newColumns()}), nil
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
	in.with = &cte{definition: c.definition, in: c.in, self: &selfReference{union: recursiveUnion(query.Root)}}
	in.recursion = in.with
	return b.query(query, in)
}

// recursiveUnion returns the UNION ALL that a query is, under the operators that Spark allows over a recursion.
func recursiveUnion(node syntax.Node) *syntax.SetOp {
	switch node := node.(type) {
	case *syntax.With:
		return recursiveUnion(node.Input)
	case *syntax.Limit:
		return recursiveUnion(node.Input)
	case *syntax.Offset:
		return recursiveUnion(node.Input)
	case *syntax.Repartition:
		return recursiveUnion(node.Input)
	case *syntax.SetOp:
		if node.Kind == syntax.Union && node.All {
			return node
		}
	}
	return nil
}

// recursion binds the union of the query in.recursion.
func (b *binder) recursion(union *syntax.SetOp, in enclosing) (*relation, error) {
	c, self := in.recursion, in.recursion.self
	in.recursion = nil
	anchor, err := b.rows(union.Left, in)
	if err == nil {
		anchor, err = b.aliased(anchor, c.definition.Name, c.definition.Columns)
	}
	if err != nil {
		return nil, err
	}
	self.anchor = anchor
	step, err := b.rows(union.Right, in)
	if err != nil {
		return nil, err
	}
	if self.uses == 0 {
		self.anchor = nil
		return b.setOperation(union, in)
	}
	if err := b.checkStep(union, anchor, step, self); err != nil {
		return nil, err
	}
	columns := self.newColumns()
	return relationOf(&logical.Recursion{
		Name: c.definition.Name.Name, Anchor: anchor.node, Step: b.converted(step.node, logical.TypesOf(columns), union), Columns: columns,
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

func (b *binder) checkStep(union *syntax.SetOp, anchor, step *relation, self *selfReference) error {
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
	case allowedUses(step.node) < self.uses:
		return b.raise(union.Right, diag.MisplacedRecursiveReference.With(), "a recursive query cannot name itself in a subquery, under an aggregate, or on the optional side of a join")
	case isCorrelated(anchor.node) || isCorrelated(step.node):
		return b.errorf(union, "a correlated recursive query is not supported")
	}
	return nil
}

// allowedUses counts the uses of the last level in n that are where SQL allows a recursive reference.
func allowedUses(n logical.Node) (count int) {
	inputs := logical.Inputs(n)
	switch n := n.(type) {
	case *logical.LastLevel:
		return 1
	case *logical.Recursion:
		return 0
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
		count += allowedUses(input)
	}
	return count
}
