package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// domainTable stands for the distinct combinations of some outer values, until the subquery's place is settled.
// To the optimiser it is an empty table like any other.
type domainTable struct {
	catalog.Snapshot
	// slots gives each column's position in the subquery's Domain.
	slots []int
}

// joinDomain pairs each row of an uncorrelated plan with each combination of the needed outer values.
func (d *decorrelator) joinDomain(n logical.Node, needed []*logical.Column) freed {
	if len(needed) == 0 {
		return keyedBy(n, nil)
	}
	f := d.newDomain(needed)
	if _, oneRow := n.(*logical.OneRow); !oneRow {
		f.plan = &logical.Join{Left: f.plan, Right: n, Type: joinselect.Inner, Origin: d.origin()}
	}
	return f
}

func (d *decorrelator) newDomain(outers []*logical.Column) freed {
	var slots []int
	var fields []types.Field
	for _, outer := range outers {
		if outer.Type.HasVariant() && d.err == nil {
			d.err = diag.CorrelatedReferenceType.With(outer.Name, outer.Type).
				At(d.pos, "this use of the outer column %s of type %s in a subquery is not supported", outer.Name, outer.Type)
		} else if !outer.Type.Orderable() {
			d.unsupported(d.pos, "this use of the outer column "+outer.Name+" of type "+outer.Type.String()+" in a subquery")
		}
		slots, d.domain = append(slots, len(d.domain)), append(d.domain, &logical.Outer{Column: outer})
		fields = append(fields, types.Field{Name: outer.Name, Type: outer.Type})
	}
	table := &domainTable{Snapshot: &catalog.MemoryTable{Fields: fields}, slots: slots}
	return keyedBy(&logical.Scan{Name: "outer values", Table: table, Columns: freshColumns(outers)}, outers)
}

func (d *decorrelator) origin() logical.Origin {
	return logical.Origin{Pos: d.pos, Construct: "the outer values of a subquery"}
}

// keyedBy describes a plan whose last columns say which values of the outer columns each row is for.
func keyedBy(plan logical.Node, outers []*logical.Column) freed {
	f := freed{plan: plan, standIns: map[*logical.Column]*logical.Column{}}
	columns := plan.Output()
	for i, standIn := range columns[len(columns)-len(outers):] {
		f.standIns[outers[i]] = standIn
		f.conditions = append(f.conditions, logical.Test(logical.NullSafe, standIn, &logical.Outer{Column: outers[i]}))
	}
	return f
}

func freshColumns(columns []*logical.Column) []*logical.Column {
	fresh := make([]*logical.Column, len(columns))
	for i, column := range columns {
		fresh[i] = column.Fresh()
	}
	return fresh
}

// fillDomains replaces each placeholder in plan with the distinct values that it stands for, from a copy of outer.
func fillDomains(plan logical.Node, values []logical.Expr, outer logical.Node) logical.Node {
	return logical.RewriteUp(plan, func(n logical.Node) logical.Node {
		scan, ok := n.(*logical.Scan)
		if !ok {
			return n
		}
		table, ok := scan.Table.(*domainTable)
		if !ok {
			return n
		}
		if derive.TooLargeToCopy(outer) {
			outer = withoutLookups(outer, logical.ColumnsIn(values...))
		}
		source, renamed := logical.Clone(outer)
		distinct := &logical.Aggregate{Input: source}
		for i, slot := range table.slots {
			distinct.Keys = append(distinct.Keys, logical.Item{Column: scan.Columns[i], Expr: logical.Substitute(values[slot], renamed)})
		}
		return distinct
	})
}

// withoutLookups drops from the top of n the joins of earlier subqueries, unless they supply one of the columns.
// What is left has every combination of the columns that n has, and perhaps more.
func withoutLookups(n logical.Node, columns []*logical.Column) logical.Node {
	var below logical.Node
	switch n := n.(type) {
	case *logical.Project:
		below = n.Input
	case *logical.Filter:
		if join, ok := n.Input.(*logical.Join); ok && join.Exists != nil {
			below = join
		}
	case *logical.Join:
		if n.Origin.Construct != "" && !derive.PadsWithNulls(n.Type, joinselect.Left) {
			below = n.Left
		}
	}
	if below == nil || len(without(columns, below.Output())) > 0 {
		return n
	}
	return withoutLookups(below, columns)
}

// withoutUnusedFactors drops from a product the inputs that have none of the columns.
// The left side of a lateral join is still a product where WHERE will join it, and a domain may have values to spare.
func withoutUnusedFactors(n logical.Node, columns []*logical.Column) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok || join.Condition != nil || join.Type != joinselect.Inner && join.Type != joinselect.Cross {
		return n
	}
	sides := logical.Inputs(n)
	if i := slices.IndexFunc(sides, func(side logical.Node) bool { return !overlaps(columns, side.Output()) }); i >= 0 {
		return withoutUnusedFactors(sides[1-i], columns)
	}
	return n
}

// AwaitsDomain reports whether j joins outer values that are yet to be filled in.
func AwaitsDomain(j *logical.Join) bool {
	n := j.Left
	if project, ok := n.(*logical.Project); ok {
		n = project.Input
	}
	scan, ok := n.(*logical.Scan)
	if ok {
		_, ok = scan.Table.(*domainTable)
	}
	return ok
}
