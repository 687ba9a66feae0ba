package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// A table of files has the hidden column _metadata wherever its own columns are in scope: through an alias, a filter, a
// sample, a lateral view and a join with ON, but not through a select list. Like any hidden column, it is supplied once it is named.

// offerMetadata notes in the slots of a table's rows which scan can describe them.
func offerMetadata(r *relation) {
	node := r.node
	for projection, ok := node.(*logical.Project); ok; projection, ok = node.(*logical.Project) {
		node = projection.Input
	}
	if scan, ok := node.(*logical.Scan); ok {
		if _, filed := scan.Table.(catalog.Filed); filed {
			for i := range r.slots {
				r.slots[i].scan = scan
			}
		}
	}
}

// fileMetadata binds [table.]_metadata[.field]. It returns nil if the name is not that, or there are no files.
func (b *binder) fileMetadata(name *syntax.Name, s *scope) (logical.Expr, error) {
	at := b.indexOf(name.Parts, catalog.FileMetadata)
	if at < 0 {
		return nil, nil
	}
	tables := b.tablesOfFiles(name.Parts[:at], s.input)
	for d := s.dropped; tables == nil && d != nil; d = d.below {
		tables = b.tablesOfFiles(name.Parts[:at], d.slots)
	}
	outer := tables == nil && s.outer != nil
	if outer {
		tables = b.tablesOfFiles(name.Parts[:at], s.outer.input)
	}
	if len(tables) != 1 {
		return nil, b.ambiguousMetadata(name, tables)
	}
	value, fields, err := b.metadataOf(tables[0].scan, name.Parts[at+1:], name)
	if err != nil {
		return nil, err
	}
	b.use(slot{column: value, hidden: true})
	if outer {
		return b.fields(&logical.Outer{Column: value}, fields, name)
	}
	return b.fields(value, fields, name)
}

// tablesOfFiles returns one slot of each table of files that answers to a qualifier, which may be empty.
func (b *binder) tablesOfFiles(qualifier []string, slots []slot) (tables []slot) {
	for _, s := range slots {
		if s.scan != nil && (len(qualifier) == 0 || b.answersTo(s.table, qualifier)) &&
			!slices.ContainsFunc(tables, func(known slot) bool { return known.scan == s.scan }) {
			tables = append(tables, s)
		}
	}
	return tables
}

// ambiguousMetadata returns nil for no tables.
func (b *binder) ambiguousMetadata(name *syntax.Name, tables []slot) error {
	if tables == nil {
		return nil
	}
	matches := make([]match, len(tables))
	for i, table := range tables {
		matches[i].slot = slot{table: table.table, name: catalog.FileMetadata}
	}
	return b.ambiguous(name, matches)
}

// metadataOf returns the column that holds some fields of a scan's _metadata, and the fields that are left to take from it.
// A field that has a column of its own is read without the others.
func (b *binder) metadataOf(scan *logical.Scan, fields []string, at placed) (*logical.Column, []string, error) {
	own, numbered := b.files.of(scan), scan.Table.(catalog.Filed).NumbersRows()
	if len(fields) > 0 {
		i := b.indexOf(types.Names(catalog.FileColumns), catalog.FileMetadata+"."+fields[0])
		if i >= 0 && (numbered || i != catalog.RowIndexColumn) {
			return own.columns[i], fields[1:], nil
		}
	}
	if own.metadata == nil {
		field := func(i int) []logical.Expr {
			return []logical.Expr{expr.StringLiteral(strings.TrimPrefix(own.columns[i].Name, catalog.FileMetadata+".")), own.columns[i]}
		}
		// A file is one block.
		args := slices.Concat(field(catalog.FilePathColumn), field(catalog.FileNameColumn), field(catalog.FileSizeColumn), []logical.Expr{
			expr.StringLiteral("file_block_start"), logical.Int(types.Int64, 0),
			expr.StringLiteral("file_block_length"), own.columns[catalog.FileSizeColumn],
		}, field(catalog.FileTimeColumn))
		if numbered {
			args = append(args, field(catalog.RowIndexColumn)...)
		}
		value, err := b.apply(at, "named_struct", args...)
		if err != nil {
			return nil, nil, err
		}
		own.metadata = &logical.Item{Column: logical.NewColumn(catalog.FileMetadata, value.DataType()), Expr: value}
		b.files.columns.Add(own.metadata.Column)
	}
	return own.metadata.Column, fields, nil
}

// supplyingFileColumns is supplying for a scan.
func (b *binder) supplyingFileColumns(scan *logical.Scan) logical.Node {
	own := b.files.byScan[b.files.key(scan)]
	if own == nil {
		return scan
	}
	var node logical.Node = scan
	whole := own.metadata != nil && slices.Contains(b.missing, own.metadata.Column)
	if whole || slices.ContainsFunc(own.columns, func(column *logical.Column) bool { return slices.Contains(b.missing, column) }) {
		node, _ = b.files.widen(scan)
	}
	if whole {
		node = &logical.Project{Input: node, Items: append(logical.PassThrough(node.Output()), *own.metadata)}
	}
	output := node.Output()
	b.missing = slices.DeleteFunc(b.missing, func(column *logical.Column) bool { return slices.Contains(output, column) })
	return node
}
