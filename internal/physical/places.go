package physical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// A place is a number that ascends with the position of a row in its table, and from one input of a union to the next.
// It says which of some equal strings is the first, whatever threads, memory and strategies do to the order of rows.

func placeType() types.Type { return types.Decimal(types.MaxPrecision, 0) }

func newPlace() *logical.Column { return logical.NewColumn("place", placeType()) }

// placeIn makes a node that has just been planned yield one more column: the place of the row from which the first
// column of exprs comes. It may put another node in its stead.
func (p *planner) placeIn(at *Node, exprs ...logical.Expr) *logical.Column {
	var column *logical.Column
	if used := logical.ColumnsIn(exprs...); len(used) > 0 {
		column = used[0]
	}
	return p.placeOf(at, column)
}

// placeOf is placeIn for a column, or with nil for any.
func (p *planner) placeOf(at *Node, column *logical.Column) *logical.Column {
	switch n := (*at).(type) {
	case *Scan:
		if n.Place == nil {
			n.Place = newPlace()
		}
		return n.yield(n.Place)
	case *Project:
		place := p.placeIn(&n.inputs[0], itemFor(n.Items, column)...)
		if !slices.Contains(n.output, place) {
			n.Items = append(slices.Clip(n.Items), logical.Item{Column: place, Expr: place})
		}
		return n.yield(place)
	case *Filter:
		return n.yield(p.placeOf(&n.inputs[0], column))
	case *Join:
		if slices.Contains(n.inputs[1].Output(), column) {
			return n.yield(p.placeOf(&n.inputs[1], column))
		}
		return n.yield(p.placeOf(&n.inputs[0], among(n.inputs[0], column)))
	case *Aggregate:
		return p.placeOfGroup(n, column)
	case *Expand:
		return p.placeOfCopy(n, column)
	case *Union:
		return p.placeOfBranch(n, column)
	case *Generate:
		return p.placeOfElement(at, n, column)
	case *Window:
		return p.placeOfKept(&n.step, among(n.inputs[0], column))
	case *Sort, *TopN, *Limit, *Repartition, *Gather:
		return p.placeOfKept(n.(interface{ base() *step }).base(), column)
	}
	// Rows that are computed once for several uses, or a level at a time, all have one place.
	return compute(at, logical.Int(placeType(), 0))
}

func (s *step) base() *step { return s }

// yield adds a column to the output, unless it is there.
func (s *step) yield(column *logical.Column) *logical.Column {
	if !slices.Contains(s.output, column) {
		s.output = append(slices.Clip(s.output), column)
	}
	return column
}

// among returns column if n yields it, and otherwise nil.
func among(n Node, column *logical.Column) *logical.Column {
	if slices.Contains(n.Output(), column) {
		return column
	}
	return nil
}

// itemFor lists the expression of the item that defines a column, if one does.
func itemFor(items []logical.Item, column *logical.Column) []logical.Expr {
	if at := slices.IndexFunc(items, func(item logical.Item) bool { return item.Column == column }); at >= 0 {
		return []logical.Expr{items[at].Expr}
	}
	return nil
}

// compute adds a column to those of a node.
func compute(at *Node, e logical.Expr) *logical.Column {
	column, output := logical.NewColumn("computed", e.DataType()), (*at).Output()
	items := append(logical.PassThrough(output), logical.Item{Column: column, Expr: e})
	*at = &Project{step: added(append(slices.Clip(output), column), *at), Items: items}
	return column
}

// placeOfKept is for a node that yields all the columns of its input, and then its own.
func (p *planner) placeOfKept(s *step, column *logical.Column) *logical.Column {
	own := s.output[len(s.inputs[0].Output()):]
	place := p.placeOf(&s.inputs[0], column)
	s.output = slices.Concat(s.inputs[0].Output(), own)
	return place
}

func (p *planner) placeOfGroup(n *Aggregate, column *logical.Column) *logical.Column {
	sources := itemFor(n.Keys, column)
	if at := slices.IndexFunc(n.Calls, func(call logical.AggregateCall) bool { return call.Column == column }); at >= 0 {
		sources = n.Calls[at].Args
	}
	least := logical.AggregateCall{Function: builtin.Registry().Function(logical.Min), Column: newPlace(), Args: []logical.Expr{p.placeIn(&n.inputs[0], sources...)}}
	n.Calls = append(slices.Clip(n.Calls), least)
	return n.yield(least.Column)
}

func (p *planner) placeOfCopy(n *Expand, column *logical.Column) *logical.Column {
	at := slices.Index(n.output, column)
	n.Projections = slices.Clone(n.Projections)
	for i, exprs := range n.Projections {
		n.Projections[i] = append(slices.Clip(exprs), p.placeIn(&n.inputs[0], exprs[max(at, 0):at+1]...))
	}
	return n.yield(newPlace())
}

func (p *planner) placeOfBranch(n *Union, column *logical.Column) *logical.Column {
	place := newPlace()
	for _, input := range n.inputs {
		branch := input.(*Project)
		own := p.placeIn(&branch.inputs[0], itemFor(branch.Items, column)...)
		branch.Items = append(slices.Clip(branch.Items), logical.Item{Column: branch.yield(place), Expr: own})
	}
	return n.yield(place)
}

// placeOfElement adds the position of an element to the place of its row. Scans leave room for that.
func (p *planner) placeOfElement(at *Node, n *Generate, column *logical.Column) *logical.Column {
	if !slices.Contains(n.Generated, column) {
		return p.placeOfKept(&n.step, column)
	}
	row := p.placeIn(&n.inputs[0], n.Collection)
	if !n.WithPosition {
		n.WithPosition, n.Generated = true, slices.Concat([]*logical.Column{logical.NewColumn("pos", types.Int32)}, n.Generated)
	}
	n.output = slices.Concat(n.inputs[0].Output(), n.Generated)
	r := builtin.Registry().Request(0, p.settings)
	sum, err := r.Finish(r.Apply("+", row, r.Apply("coalesce", n.Generated[0], expr.IntLiteral(0))))
	if err != nil {
		p.err = err
		return row
	}
	return compute(at, sum)
}
