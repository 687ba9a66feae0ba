package decorrelate

import (
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// The nodes here have several inputs, whose rows must meet only when they are for the same outer value.

func (d *decorrelator) join(n *logical.Join, needed []*logical.Column, r restriction) freed {
	switch n.Type {
	case joinselect.Inner, joinselect.Cross:
		return d.innerJoin(n, needed, r)
	case joinselect.FullOuter:
		return d.fullJoin(n, needed)
	}
	preserved, optional := n.Left, n.Right
	if n.Type == joinselect.RightOuter {
		preserved, optional = optional, preserved
	}
	// No condition may leave the optional side, since it decides which rows match and not which are returned.
	outers := logical.OuterColumns(optional)
	f := d.free(preserved, union(union(needed, logical.OutersIn(n.Condition)), outers), r)
	other := d.free(optional, outers, domainsOnly)
	joined := *n
	joined.Left, joined.Right = f.plan, other.plan
	if n.Type == joinselect.RightOuter {
		joined.Left, joined.Right = other.plan, f.plan
	}
	joined.Condition = logical.AllOf(f.bind(n.Condition), sameOuterValues(f, other, outers))
	f.plan = &joined
	return f
}

func (d *decorrelator) innerJoin(n *logical.Join, needed []*logical.Column, r restriction) freed {
	parts := d.split(n.Condition, needed, max(r, equalitiesOnly))
	var leftNeeds, rightNeeds []*logical.Column
	if isCorrelated(n.Right) {
		rightNeeds = parts.needs(needed)
	}
	if isCorrelated(n.Left) || !isCorrelated(n.Right) {
		leftNeeds = parts.needs(needed)
	}
	f, right := d.free(n.Left, leftNeeds, r), d.free(n.Right, rightNeeds, r)
	same := sameOuterValues(f, right, logical.OutersIn(f.conditions...))
	f.conditions = slices.Concat(f.conditions, right.conditions)
	maps.Copy(f.standIns, right.standIns)
	f.adopt(parts)
	f.plan = logical.Edited(n, func(j *logical.Join) {
		j.Left, j.Right, j.Condition = f.plan, right.plan, logical.AllOf(f.bind(logical.AllOf(parts.kept...)), same)
	})
	return f
}

func (d *decorrelator) fullJoin(n *logical.Join, needed []*logical.Column) freed {
	outers := union(needed, logical.OuterColumns(n))
	left, right := d.free(n.Left, outers, domainsOnly), d.free(n.Right, outers, domainsOnly)
	joined := logical.Edited(n, func(j *logical.Join) {
		j.Left, j.Right, j.Condition = left.plan, right.plan, logical.AllOf(left.bind(n.Condition), sameOuterValues(left, right, outers))
	})
	either := logical.PassThrough(freshColumns(outers))
	for i, outer := range outers {
		args := []logical.Expr{left.standIns[outer], right.standIns[outer]}
		either[i].Expr = &logical.Call{Function: logical.Coalesce.Function(), Args: args, Type: outer.Type}
	}
	return keyedBy(extend(joined, either...), outers)
}

// sameOuterValues equates the stand-ins that both plans have for the outer columns.
func sameOuterValues(a, b freed, outers []*logical.Column) logical.Expr {
	var same logical.Expr
	for _, outer := range outers {
		if a.standIns[outer] != nil && b.standIns[outer] != nil {
			same = logical.AllOf(same, logical.Test(logical.NullSafe, a.standIns[outer], b.standIns[outer]))
		}
	}
	return same
}

func (d *decorrelator) union(n *logical.Union, needed []*logical.Column) freed {
	outers := union(needed, logical.OuterColumns(n))
	keyed := &logical.Union{Columns: slices.Concat(n.Columns, freshColumns(outers))}
	for _, input := range n.Inputs {
		keyed.Inputs = append(keyed.Inputs, d.branch(input, outers))
	}
	return keyedBy(keyed, outers)
}

func (d *decorrelator) setOperation(n *logical.SetOperation, needed []*logical.Column) freed {
	outers := union(needed, logical.OuterColumns(n))
	return keyedBy(logical.MapInputs(n, func(input logical.Node) logical.Node { return d.branch(input, outers) }), outers)
}

// branch frees an input of a set operation, and gives it a last column for each outer one.
func (d *decorrelator) branch(n logical.Node, outers []*logical.Column) logical.Node {
	f := d.free(n, outers, domainsOnly)
	columns := slices.Clone(n.Output())
	for _, outer := range outers {
		columns = append(columns, f.standIns[outer])
	}
	return narrow(f.plan, columns)
}
