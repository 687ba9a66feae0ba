package estimate

import (
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Iceberg's plug-in does not size a scan by its files. It multiplies their rows, deleted ones too, by the nominal width of the columns that are read.

func icebergTable(n logical.Node) (catalog.Skipping, bool) {
	scan, ok := n.(*logical.Scan)
	if !ok || scan.Cached != nil {
		return nil, false
	}
	table, ok := scan.Table.(catalog.Skipping)
	return table, ok && table.Version().Format == catalog.Iceberg
}

func icebergScan(n *logical.Scan, table catalog.Skipping) Size {
	size := ofRows(table.StoredRows(), RowWidth(n.Columns)-rowOverhead)
	return size.because("%s in %s, as Iceberg counts them", size.How(), filesOf(n))
}

// projectIceberg sizes a projection whose filters are directly over such a scan, which then has only the columns that they use.
func (e *Estimator) projectIceberg(n *logical.Project, scan *logical.Scan, table catalog.Skipping, readers []logical.Expr) Size {
	used := logical.ColumnsIn(readers...)
	read := *scan
	read.Columns = slices.DeleteFunc(slices.Clone(scan.Columns), func(c *logical.Column) bool { return !slices.Contains(used, c) })
	readWidth, width := scannedWidth(&read, readers), RowWidth(n.Output())
	size := Size{Bytes: product(big.NewInt(table.StoredRows()), big.NewInt(readWidth-rowOverhead)), From: n.Input}
	size = size.because("× %d/%d for the columns that are read", readWidth-rowOverhead, RowWidth(scan.Columns)-rowOverhead)
	if width == readWidth {
		return size
	}
	size.Bytes = rescaled(size.Bytes, readWidth, width)
	return size.because("%s, × %d/%d for row width", size.How(), width, readWidth)
}
