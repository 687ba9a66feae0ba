package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// rowFiles keeps the columns that describe the file of a row. A scan gets them only when an expression asks for one, as
// they would change its width.
type rowFiles struct {
	byScan map[int64]*fileColumns
	// columns has all those of byScan.
	columns logical.ColumnSet
	// starts says where the catalog.FileColumns start in each table that has been given them.
	starts map[catalog.Snapshot]int
}

// fileColumns has the catalog.FileColumns of one scan, and its _metadata once that has been named.
type fileColumns struct {
	columns  []*logical.Column
	metadata *logical.Item
}

// key is the same for a scan and its copies: the ID of the first of the table's own columns.
func (f *rowFiles) key(scan *logical.Scan) int64 {
	own := scan.Columns
	if start, ok := f.starts[scan.Table]; ok && start == 0 {
		own = own[len(catalog.FileColumns):]
	}
	if len(own) == 0 {
		return 0
	}
	return own[0].ID
}

func (f *rowFiles) of(scan *logical.Scan) *fileColumns {
	if f.byScan == nil {
		f.byScan, f.columns, f.starts = map[int64]*fileColumns{}, logical.ColumnSet{}, map[catalog.Snapshot]int{}
	}
	key := f.key(scan)
	if f.byScan[key] == nil || key == 0 {
		own := &fileColumns{}
		for _, field := range catalog.FileColumns {
			own.columns = append(own.columns, logical.NewColumn(field.Name, field.Type))
		}
		f.byScan[key] = own
		f.columns.Add(own.columns...)
	}
	return f.byScan[key]
}

// widen returns a scan with the catalog.FileColumns, and those columns. They are nil if the table is not of files.
func (f *rowFiles) widen(scan *logical.Scan) (*logical.Scan, []*logical.Column) {
	files, ok := scan.Table.(catalog.Filed)
	if !ok {
		return scan, nil
	}
	if start, ok := f.starts[scan.Table]; ok {
		return scan, scan.Columns[start:][:len(catalog.FileColumns)]
	}
	added := f.of(scan).columns
	table, start := files.WithFileColumns()
	f.starts[table] = start
	return &logical.Scan{Name: scan.Name, Table: table, Columns: slices.Insert(slices.Clone(scan.Columns), start, added...)}, added
}
