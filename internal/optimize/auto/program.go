package auto

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// program is a query cut into parts that are planned apart: the main plan, scalar subqueries, and subplans
// that are computed once for several uses. A part uses another by scanning its definition.
type program []part

type part struct {
	// definition is nil for the main plan, which comes first.
	definition *definition
	plan       logical.Node
}

// definition is the table that stands for a part while it is planned. It is never scanned.
type definition struct {
	catalog.Snapshot
	// source is the part as it was first written, for estimates.
	source logical.Node
}

func definitionOf(n logical.Node) (*definition, bool) {
	scan, ok := n.(*logical.Scan)
	if !ok {
		return nil, false
	}
	d, ok := scan.Table.(*definition)
	return d, ok
}

func newProgram(root logical.Node) program {
	whole := program{{}}
	definitions := map[logical.Node]*definition{}
	var cut func(logical.Node) logical.Node
	cut = func(n logical.Node) logical.Node {
		return mapSubqueries(n, func(plan logical.Node) logical.Node {
			if definitions[plan] == nil {
				definitions[plan] = whole.define(cut(plan))
			}
			return definitions[plan].use()
		})
	}
	main := cut(root)
	whole[0].plan = main
	return whole
}

// mapSubqueries applies f to the plans of the subqueries of one query level.
func mapSubqueries(root logical.Node, f func(logical.Node) logical.Node) logical.Node {
	return logical.RewriteUp(root, func(n logical.Node) logical.Node {
		return logical.MapExprs(n, func(e logical.Expr) logical.Expr {
			return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
				if s, ok := part.(*logical.Subquery); ok {
					return logical.Edited(s, func(s *logical.Subquery) { s.Plan = f(s.Plan) })
				}
				return part
			})
		})
	})
}

// define adds a part. It leaves other copies of the program as they are.
func (w *program) define(plan logical.Node) *definition {
	var fields []types.Field
	for _, column := range plan.Output() {
		fields = append(fields, types.Field{Name: column.Name, Type: column.Type})
	}
	d := &definition{Snapshot: &catalog.MemoryTable{Fields: fields}, source: plan}
	*w = append(slices.Clip(*w), part{d, plan})
	return d
}

// use returns a scan of the definition, with columns of its own.
func (d *definition) use() *logical.Scan {
	scan := &logical.Scan{Table: d}
	for _, column := range d.source.Output() {
		scan.Columns = append(scan.Columns, column.Fresh())
	}
	return scan
}

// renaming returns the substitution from the columns of a definition's source to those of a use.
func renaming(use *logical.Scan) map[*logical.Column]logical.Expr {
	d, _ := definitionOf(use)
	return definitions(pair(d.source.Output(), use.Columns))
}

// pair returns items that give each of the columns the value of the source at its position.
func pair(columns, sources []*logical.Column) []logical.Item {
	items := logical.PassThrough(columns)
	for i := range items {
		items[i].Expr = sources[i]
	}
	return items
}

// rewritten returns the program with f applied to each node of each part, from the top down.
func (w program) rewritten(f func(logical.Node) logical.Node) program {
	next := slices.Clone(w)
	for i := range next {
		next[i].plan = logical.RewriteDown(next[i].plan, f)
	}
	return next
}

// programCost adds up the parts. Each but the main plan is kept in memory.
func (p *planner) programCost(whole program) float64 {
	total := 0.0
	for _, part := range whole {
		total += p.plan(part.plan).cost.total()
		if part.definition != nil {
			total += p.Rows(part.plan) * storeCost * width(part.plan.Output())
		}
	}
	return total
}

// replaced returns the program with some of its nodes swapped for others.
func (w program) replaced(replacements map[logical.Node]logical.Node) program {
	return w.rewritten(func(n logical.Node) logical.Node { return cmp.Or(replacements[n], n) })
}
