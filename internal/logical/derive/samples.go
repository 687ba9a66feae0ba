package derive

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ReadsSample reports whether a plan, or a subquery in it, reads a sample of a larger table.
// A view, a cached view or a staged table that is made from a sample is one too.
func ReadsSample(root logical.Node) (reads bool) {
	logical.Visit(root, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok {
			reads = reads || catalog.IsSampled(scan.Table)
		}
	})
	return reads
}

// MissingRows returns a catalog.NoRowsError if a plan needs a table that has no rows here, or a column that its sample lacks.
func MissingRows(root logical.Node) (missing error) {
	used := logical.NewColumnSet(root.Output())
	var scans []*logical.Scan
	logical.Visit(root, func(n logical.Node) {
		used.Add(logical.ColumnsIn(logical.Exprs(n)...)...)
		switch n := n.(type) {
		case *logical.Scan:
			scans = append(scans, n)
		case *logical.Union, *logical.Write:
			for _, input := range logical.Inputs(n) {
				used.Add(input.Output()...)
			}
		}
	})
	for _, scan := range scans {
		if described, ok := scan.Table.(*catalog.Unreachable); ok {
			var columns []int
			for i, column := range scan.Columns {
				if used.Covers(column) {
					columns = append(columns, i)
				}
			}
			missing = cmp.Or(missing, described.Lacks(columns))
		}
	}
	return missing
}
