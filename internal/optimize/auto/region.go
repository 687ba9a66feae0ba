package auto

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// mostRelations is the size of the largest region: a set of relations fits in a word.
const mostRelations = 64

// relationSet holds positions in a region's relations.
type relationSet uint64

func only(relation int) relationSet { return 1 << relation }

func (s relationSet) has(relation int) bool { return s&only(relation) != 0 }

func (s relationSet) within(o relationSet) bool { return s&^o == 0 }

// region is a tree of joins, taken apart so that they can be put in any order.
// Its rows are those of the product of its inner relations, joined to each attached one, that meet the predicates.
type region struct {
	relations  []relation
	predicates []predicate
	// output gives each column of the original tree from those of the relations.
	output []logical.Item
	// renamed maps columns that projections inside the tree gave new names.
	renamed map[*logical.Column]logical.Expr
	owners  map[*logical.Column]int
}

type relation struct {
	plan logical.Node
	// origin is that of the join which brought the relation in.
	origin logical.Origin
	// attached is set for the right side of a left outer, semi, anti or existence join. Only its type,
	// condition and flag count. It may be joined to any tree that holds the relations it needs.
	attached *logical.Join
	needs    relationSet
}

type predicate struct {
	expr logical.Expr
	// needs holds the relations that must be joined before it is applied.
	needs relationSet
}

// startsRegion reports whether n is a join that may be moved.
func startsRegion(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Filter:
		return expr.Deterministic(n.Condition) && startsRegion(n.Input)
	case *logical.Project:
		computes := slices.ContainsFunc(n.Items, func(item logical.Item) bool { return !isColumn(item.Expr) })
		return !computes && startsRegion(n.Input)
	case *logical.Join:
		// A hint is about the join as it was written, and a single join's error depends on the rows that reach it.
		return len(n.LeftHints)+len(n.RightHints) == 0 && n.Type != joinselect.FullOuter && n.Type != joinselect.LeftSingle &&
			(n.Condition == nil || expr.Deterministic(n.Condition))
	}
	return false
}

func newRegion(root logical.Node) *region {
	r := &region{renamed: map[*logical.Column]logical.Expr{}, owners: map[*logical.Column]int{}}
	r.absorb(root, logical.Origin{}, mostRelations)
	for _, column := range root.Output() {
		r.output = append(r.output, logical.Item{Column: column, Expr: r.resolve(column)})
	}
	return r
}

// absorb adds the relations of n, so that the region has no more than room, and returns them.
func (r *region) absorb(n logical.Node, origin logical.Origin, room int) relationSet {
	if !startsRegion(n) || len(r.relations)+2 > room {
		return r.add(relation{plan: n, origin: origin})
	}
	switch n := n.(type) {
	case *logical.Filter:
		set := r.absorb(n.Input, origin, room)
		r.require(n.Condition, set)
		return set
	case *logical.Project:
		set := r.absorb(n.Input, origin, room)
		for _, item := range n.Items {
			r.renamed[item.Column] = r.resolve(item.Expr)
		}
		return set
	}
	return r.absorbJoin(n.(*logical.Join), origin, room)
}

func (r *region) absorbJoin(j *logical.Join, origin logical.Origin, room int) relationSet {
	if j.Type == joinselect.RightOuter {
		j = logical.Edited(j, func(j *logical.Join) { j.Left, j.Right, j.Type = j.Right, j.Left, joinselect.LeftOuter })
	}
	left := r.absorb(j.Left, origin, room-1)
	if j.Type == joinselect.Inner || j.Type == joinselect.Cross {
		set := left | r.absorb(j.Right, j.Origin, room)
		r.require(j.Condition, set)
		return set
	}
	attached := &logical.Join{Type: j.Type, Condition: r.resolve(j.Condition), Exists: j.Exists}
	needs := r.used(attached.Condition)
	if needs == 0 || mayRaise(attached.Condition) {
		needs = left
	}
	return left | r.add(relation{plan: j.Right, origin: j.Origin, attached: attached, needs: needs})
}

func (r *region) add(rel relation) relationSet {
	position := len(r.relations)
	r.relations = append(r.relations, rel)
	for _, column := range rel.plan.Output() {
		r.owners[column] = position
	}
	if rel.attached != nil && rel.attached.Exists != nil {
		r.owners[rel.attached.Exists] = position
	}
	return only(position)
}

// require adds the terms of a condition that was applied to the join of some relations.
func (r *region) require(condition logical.Expr, joined relationSet) {
	for _, part := range logical.Conjuncts(r.resolve(condition)) {
		needs := r.used(part)
		if needs == 0 || mayRaise(part) {
			needs = joined
		}
		r.predicates = append(r.predicates, predicate{part, needs})
	}
}

func (r *region) resolve(e logical.Expr) logical.Expr { return logical.Substitute(e, r.renamed) }

// used returns the relations whose columns exprs use.
func (r *region) used(exprs ...logical.Expr) relationSet {
	var set relationSet
	for _, column := range logical.ColumnsIn(exprs...) {
		if owner, ok := r.owners[column]; ok {
			set |= only(owner)
		}
	}
	return set
}

func (r *region) all() relationSet { return only(len(r.relations)) - 1 }

// mayRaise reports whether e is so likely to fail on rows that the query as written keeps from it that it had better
// not run earlier. A plan that fails all the same costs only time, since Spark's plan then runs in its place.
func mayRaise(e logical.Expr) bool {
	return logical.ContainsExpr(e, func(part logical.Expr) bool {
		call, ok := part.(*logical.Call)
		if !ok || len(call.Args) == 0 || call.Op == logical.Add || call.Op == logical.Subtract || call.Op == logical.Multiply {
			return false
		}
		if divisor, ok := call.Args[len(call.Args)-1].(*logical.Literal); ok && call.Op == logical.Divide {
			size, known := magnitude(divisor.Type, divisor.Value)
			return !known || math.Abs(size) < 1
		}
		if call.Op == logical.Cast && call.Type.IsNumeric() && call.Args[0].DataType().IsNumeric() {
			return false
		}
		return expr.CanFail(logical.MapOperands(call, func(arg logical.Expr) logical.Expr {
			if _, constant := arg.(*logical.Literal); !constant {
				return logical.NewColumn("", arg.DataType())
			}
			return arg
		}))
	})
}

// assemble joins some of the region's relations in their written order, with the predicates that need no others.
// If start is not nil it stands for the relations in done, whose predicates it has applied.
func (r *region) assemble(set relationSet, start logical.Node, done relationSet) logical.Node {
	plan, joined := start, done
	for i, rel := range r.relations {
		if !set.has(i) || done.has(i) {
			continue
		}
		var ready []logical.Expr
		for _, p := range r.predicates {
			if p.needs.within(joined|only(i)) && !p.needs.within(joined) {
				ready = append(ready, p.expr)
			}
		}
		switch joined |= only(i); {
		case plan == nil:
			plan = filter(rel.plan, ready...)
		case rel.attached != nil:
			plan = filter(rel.joinTo(plan), ready...)
		default:
			plan = &logical.Join{Left: plan, Right: rel.plan, Condition: logical.AllOf(ready...), Origin: rel.origin}
		}
	}
	return plan
}

func (rel relation) joinTo(left logical.Node) *logical.Join {
	join := &logical.Join{Type: joinselect.Inner}
	if rel.attached != nil {
		*join = *rel.attached
	}
	join.Left, join.Right, join.Origin = left, rel.plan, rel.origin
	return join
}

func filter(n logical.Node, conditions ...logical.Expr) logical.Node {
	if condition := logical.AllOf(conditions...); condition != nil {
		return &logical.Filter{Input: n, Condition: condition}
	}
	return n
}

// definitions returns the expression of each item, in the form that Substitute takes.
func definitions(items []logical.Item) map[*logical.Column]logical.Expr {
	exprs := make(map[*logical.Column]logical.Expr, len(items))
	for _, item := range items {
		exprs[item.Column] = item.Expr
	}
	return exprs
}
