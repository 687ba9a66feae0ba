package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// storedColumn is a column of a scan, by its position in the table.
type storedColumn struct {
	scan     *logical.Scan
	position int
}

// storedColumns returns the tables' columns that e copies, where a row of the table that is dropped
// takes with it only rows of n that have its value. A run-time filter on e gets down to those scans.
func storedColumns(e logical.Expr, n logical.Node) []storedColumn {
	column, ok := e.(*logical.Column)
	if !ok {
		return nil
	}
	var found []storedColumn
	switch n := n.(type) {
	case *logical.Scan:
		if storedTable(n) != nil {
			return []storedColumn{{n, slices.Index(n.Columns, column)}}
		}
	case *logical.Project:
		return storedColumns(logical.ItemFor(n.Items, column), n.Input)
	case *logical.Aggregate:
		return storedColumns(logical.ItemFor(n.Keys, column), n.Input)
	case *logical.Window:
		if slices.Contains(n.PartitionBy, e) {
			return storedColumns(e, n.Input)
		}
	case *logical.Union:
		for _, input := range n.Inputs {
			found = append(found, storedColumns(input.Output()[slices.Index(n.Columns, column)], input)...)
		}
	case *logical.Filter, *logical.Join:
		for _, input := range logical.Inputs(n) {
			if logical.Yields(input, column) {
				return storedColumns(column, input)
			}
		}
	}
	return found
}

// mostReducedShare is the largest share of a table that is kept in memory to spare a second scan.
const mostReducedShare = 0.02

// reduceScans reads a table once where several of its scans are joined, on one column, to the same few keys.
// A subquery that is correlated with its own table has that shape. The rows with those keys become a part.
func (p *planner) reduceScans(whole program) program {
	for i := range whole {
		for _, root := range regionsIn(whole[i].plan) {
			if p.ctx.Err() != nil {
				return whole
			}
			for _, r := range p.reductions(p.newGraph(newRegion(root))) {
				if next := r.apply(whole, i); p.programCost(next) < worthwhile*p.programCost(whole) {
					whole = next
					break
				}
			}
		}
	}
	return whole
}

// regionsIn lists the roots of the outermost regions that scan some table twice.
func regionsIn(n logical.Node) []logical.Node {
	if !startsRegion(n) {
		var roots []logical.Node
		for _, input := range logical.Inputs(n) {
			roots = append(roots, regionsIn(input)...)
		}
		return roots
	}
	var scans []*logical.Scan
	twice := false
	logical.RewriteUp(n, func(n logical.Node) logical.Node {
		if scan, ok := n.(*logical.Scan); ok && scan.Table.Bytes() > mostSampledBytes {
			twice = twice || slices.ContainsFunc(scans, scan.SameTable)
			scans = append(scans, scan)
		}
		return n
	})
	if !twice {
		return nil
	}
	return []logical.Node{n}
}

// reduction says that the scans matter only where a column is among the keys of a filtered table.
type reduction struct {
	scans []storedColumn
	keys  logical.Node
	key   logical.Expr
}

func (p *planner) reductions(g *graph) []reduction {
	var found []reduction
	for c, class := range g.classes {
		source := class.members[0]
		keys := g.relations[source.relation].plan
		if source.values.distinct > mostReducedShare*class.domain || !isPlainRead(keys) {
			continue
		}
		var targets []storedColumn
		for i, v := range g.vertices {
			for _, m := range v.keys {
				if m.class == c && i != source.relation {
					targets = append(targets, storedColumns(m.expr, g.relations[i].plan)...)
				}
			}
		}
		for _, first := range targets {
			alike := slices.DeleteFunc(slices.Clone(targets), func(t storedColumn) bool {
				return !t.scan.SameTable(first.scan) || t.position != first.position
			})
			if len(alike) > 1 && alike[0] == first {
				found = append(found, reduction{alike, keys, source.expr})
			}
		}
	}
	return found
}

// isPlainRead reports whether n only filters and projects a table, so that a copy of it has the same rows.
func isPlainRead(n logical.Node) bool {
	switch n.(type) {
	case *logical.Project, *logical.Filter:
		return allDeterministic(n) && isPlainRead(logical.Inputs(n)[0])
	}
	return storedTable(n) != nil
}

// apply returns the program in which the scans, which are in the given part, read the reduced table.
func (r reduction) apply(whole program, part int) program {
	used := logical.NewColumnSet(whole[part].plan.Output())
	logical.RewriteUp(whole[part].plan, func(n logical.Node) logical.Node {
		used.Add(logical.ColumnsIn(logical.Exprs(n)...)...)
		if union, ok := n.(*logical.Union); ok {
			for _, input := range union.Inputs {
				used.Add(input.Output()...)
			}
		}
		return n
	})
	table, _ := logical.Clone(r.scans[0].scan.Unskipped())
	var positions []int
	var columns []*logical.Column
	for position, column := range table.Output() {
		if slices.ContainsFunc(r.scans, func(s storedColumn) bool { return used[s.scan.Columns[position]] }) {
			positions, columns = append(positions, position), append(columns, column)
		}
	}
	keys, renamed := logical.Clone(r.keys)
	var added program
	d := added.define(&logical.Join{
		Left: &logical.Project{Input: table, Items: logical.PassThrough(columns)}, Right: keys, Type: joinselect.LeftSemi,
		Condition: logical.Test(logical.Equal, table.Output()[r.scans[0].position], logical.Substitute(r.key, renamed)),
		Origin:    logical.Origin{Notes: []string{"added so that a table is read once for all the joins to these keys"}},
	})
	replacements := map[logical.Node]logical.Node{}
	for _, s := range r.scans {
		use := d.use()
		project := &logical.Project{Input: use}
		for i, position := range positions {
			project.Items = append(project.Items, logical.Item{Column: s.scan.Columns[position], Expr: use.Columns[i]})
		}
		replacements[s.scan] = project
	}
	return append(whole.replaced(replacements), added...)
}
