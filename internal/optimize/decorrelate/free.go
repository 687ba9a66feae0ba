package decorrelate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// decorrelator frees one subquery's plan of its outer references.
type decorrelator struct {
	*failure
	pos diag.Pos
	// keepEmptyGroups makes an aggregate without keys yield its row for outer values that match no input.
	keepEmptyGroups bool
	// narrowDomains departs from Spark for speed: see split.
	narrowDomains bool
	// liftOverDistinct lets any predicate leave a DISTINCT, where the subquery's duplicates do not count.
	liftOverDistinct bool
	// domain lists the outer values that the plan's domains read.
	domain []logical.Expr
	// movedLimit is the last limit that was moved below a projection.
	movedLimit logical.Node
}

// freed is a plan without outer references. For any outer row, its rows that meet the conditions
// are the rows of the original plan, with more columns.
type freed struct {
	plan logical.Node
	// conditions are over the plan's columns and outer references.
	conditions []logical.Expr
	// standIns gives, for an outer column, one of the plan's that equals it wherever the conditions hold.
	standIns map[*logical.Column]*logical.Column
}

// restriction says which correlated predicates may leave a subplan, given the nodes above it.
type restriction uint8

const (
	unrestricted restriction = iota
	// equalitiesOnly holds under an aggregate, a window or a limit, which can treat each value of a column apart.
	equalitiesOnly
	// domainsOnly holds under a set operation, whose inputs must all end with the same conditions.
	domainsOnly
)

// free decorrelates n. The result has a stand-in for each of the needed outer columns.
func (d *decorrelator) free(n logical.Node, needed []*logical.Column, r restriction) freed {
	if !isCorrelated(n) {
		return d.joinDomain(n, needed)
	}
	switch n := n.(type) {
	case *logical.Filter:
		return d.filter(n, needed, r)
	case *logical.Project:
		f := d.through(n, needed, r)
		f.plan = logical.Edited(f.plan.(*logical.Project), func(p *logical.Project) {
			p.Items = slices.Concat(p.Items, f.missingFrom(p))
		})
		return f
	case *logical.Aggregate:
		return d.aggregate(n, needed, r)
	case *logical.Window:
		return d.window(n, needed, r)
	case *logical.Limit:
		return d.limit(n, needed, r)
	case *logical.Expand:
		return d.expand(n, needed, r)
	case *logical.Join:
		return d.join(n, needed, r)
	case *logical.Union:
		return d.union(n, needed)
	case *logical.SetOperation:
		return d.setOperation(n, needed)
	case *logical.Shared:
		return d.free(n.Input, needed, r)
	}
	return d.through(n, needed, r)
}

// through frees the one input of n, and puts stand-ins for the outer references of n itself.
func (d *decorrelator) through(n logical.Node, needed []*logical.Column, r restriction) freed {
	f := d.free(logical.Inputs(n)[0], union(needed, logical.OutersIn(logical.Exprs(n)...)), r)
	f.plan = logical.MapExprs(logical.WithInput(n, f.plan), f.bind)
	return f
}

func (d *decorrelator) filter(n *logical.Filter, needed []*logical.Column, r restriction) freed {
	parts := d.split(n.Condition, needed, r)
	f := d.free(n.Input, parts.needs(needed), r)
	f.adopt(parts)
	f.plan = filter(f.plan, logical.Conjuncts(f.bind(logical.AllOf(parts.kept...))))
	return f
}

// predicates is a condition split by what becomes of its parts.
type predicates struct {
	lifted, kept []logical.Expr
	standIns     map[*logical.Column]*logical.Column
}

// split lifts what it may of a condition. Where a domain is needed all the same, Spark joins it with every row of the input.
// With narrowDomains the equalities stay too, and become the keys of that join.
func (d *decorrelator) split(condition logical.Expr, needed []*logical.Column, r restriction) predicates {
	parts := splitCondition(condition, r)
	unfit := func(outer *logical.Column) bool {
		return outer.Type.IsFloating() || outer.Type.HasCollation() || len(outer.Type.Fields) > 0 || !outer.Type.Orderable()
	}
	if d.narrowDomains && len(parts.needs(needed)) > 0 && !slices.ContainsFunc(logical.OutersIn(parts.lifted...), unfit) {
		return splitCondition(condition, domainsOnly)
	}
	return parts
}

func splitCondition(condition logical.Expr, r restriction) predicates {
	parts := predicates{standIns: map[*logical.Column]*logical.Column{}}
	for _, part := range logical.Conjuncts(condition) {
		if !mayLift(part, r) {
			parts.kept = append(parts.kept, part)
			continue
		}
		parts.lifted = append(parts.lifted, part)
		column, value := equatedColumn(part)
		// Equal floats may differ in the sign of zero.
		if outer, ok := value.(*logical.Outer); ok && !column.Type.IsFloating() && column.Type.Equal(outer.Column.Type) {
			parts.standIns[outer.Column] = column
		}
	}
	return parts
}

// needs returns the outer columns that the input must supply, for the kept parts and for the nodes above.
func (p predicates) needs(above []*logical.Column) []*logical.Column {
	return slices.DeleteFunc(union(above, logical.OutersIn(p.kept...)), func(c *logical.Column) bool { return p.standIns[c] != nil })
}

func mayLift(predicate logical.Expr, r restriction) bool {
	if r == domainsOnly || !logical.HasOuter(predicate) || logical.BecomesJoin(predicate) {
		return false
	}
	column, _ := equatedColumn(predicate)
	return r == unrestricted || column != nil || len(logical.ColumnsIn(predicate)) == 0
}

// equatedColumn matches an equality between a column, which may be widened, and a value that uses none.
func equatedColumn(e logical.Expr) (*logical.Column, logical.Expr) {
	call, ok := e.(*logical.Call)
	if !ok || call.Op != logical.Equal && call.Op != logical.NullSafe {
		return nil, nil
	}
	for i, arg := range call.Args {
		if column, ok := cmp.Or(derive.BeforeWidening(arg), arg).(*logical.Column); ok && len(logical.ColumnsIn(call.Args[1-i])) == 0 {
			return column, call.Args[1-i]
		}
	}
	return nil, nil
}

func (f *freed) adopt(parts predicates) {
	f.conditions = slices.Concat(f.conditions, parts.lifted)
	maps.Copy(f.standIns, parts.standIns)
}

// bind replaces the outer references in e with their stand-ins.
func (f *freed) bind(e logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if outer, ok := part.(*logical.Outer); ok {
			return f.standIns[outer.Column]
		}
		return part
	})
}

// carried lists the plan's columns that the conditions use.
func (f *freed) carried() []*logical.Column { return logical.ColumnsIn(f.conditions...) }

// missingFrom returns items for the carried columns that n does not yield.
func (f *freed) missingFrom(n logical.Node) []logical.Item {
	return logical.PassThrough(without(f.carried(), n.Output()))
}

// originalsFirst returns the plan with the columns of original and then the carried ones.
func (f *freed) originalsFirst(original logical.Node) logical.Node {
	return narrow(f.plan, union(original.Output(), f.carried()))
}

// rename makes the conditions and stand-ins use other columns of the plan.
func (f *freed) rename(renamed map[*logical.Column]logical.Expr) {
	f.conditions = logical.Conjuncts(logical.Substitute(logical.AllOf(f.conditions...), renamed))
	for outer, standIn := range f.standIns {
		f.standIns[outer] = logical.Substitute(standIn, renamed).(*logical.Column)
	}
}
