package physical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// Table returns the table that the scan reads, or nil for a range or a list of rows.
func (s *Scan) Table() catalog.Snapshot {
	if source, ok := s.Source.(*logical.Scan); ok {
		return source.Table
	}
	return nil
}

func (p *planner) scan(origin, source logical.Node, d demand) *Scan {
	columns := source.Output()
	p.scans++
	return &Scan{
		step:   p.step(origin, logical.Among(columns, d.columns)),
		Source: source, KeyFilters: keysOn(d.keys, columns), Ordered: d.ordered, Limited: d.limited, Number: p.scans,
	}
}

// filteredScan returns a scan that does the work of a filter too, or nil if none can.
func (p *planner) filteredScan(n *logical.Filter, d demand) *Scan {
	fused := downToTable(n.Input)
	if fused == nil || !IsPushable(n.Condition) {
		return nil
	}
	table := fused[len(fused)-1]
	if d.repeatable && !derive.KeepsOrder(table) {
		return nil
	}
	scan := p.scan(n, table, d)
	scan.Condition, scan.Fused = n.Condition, fused
	return scan
}

// downToTable lists the nodes from n down to the table or range that it only picks columns of, or returns nil.
func downToTable(n logical.Node) (passed []logical.Node) {
	for {
		passed = append(passed, n)
		switch step := n.(type) {
		case *logical.Scan, *logical.Range, *logical.LastLevel:
			return passed
		case *logical.Project:
			if slices.ContainsFunc(step.Items, func(item logical.Item) bool { return item.Expr != logical.Expr(item.Column) }) {
				return nil
			}
			n = step.Input
		default:
			return nil
		}
	}
}

// IsPushable reports whether a scan can apply a condition.
func IsPushable(condition logical.Expr) bool {
	return expr.Deterministic(condition) && len(logical.ColumnsIn(condition)) > 0
}
