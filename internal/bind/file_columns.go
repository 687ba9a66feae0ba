package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// A scan gets the columns that describe a row's file only when an expression asks for one, as they would change its width.

const inputFileName = "input_file_name"

func (b *binder) inputFile(call *syntax.Call, s *scope) (logical.Expr, error) {
	if err := b.checkScalarForm(call); err != nil {
		return nil, err
	} else if len(call.Args) > 0 {
		return nil, b.errorf(call, "%s takes no arguments", inputFileName)
	}
	if s.rows != nil {
		if column := b.fileColumn(s.rows, fileRequest{}); column != nil {
			return column, nil
		}
		if readsNoTable(s.rows.node) {
			return expr.StringLiteral(""), nil
		}
	}
	return nil, b.errorf(call, "%s is supported only in a select list or a WHERE over one table of files: call it in a subquery, before any join, union, grouping or sort", inputFileName)
}

func readsNoTable(node logical.Node) bool {
	switch node := node.(type) {
	case *logical.OneRow, *logical.Values, *logical.Range:
		return true
	case *logical.Project:
		return readsNoTable(node.Input)
	case *logical.Filter:
		return readsNoTable(node.Input)
	}
	return false
}

// fileMetadata binds [table.]_metadata.field. It returns nil if the name is not that, or there are no files.
func (b *binder) fileMetadata(name *syntax.Name, s *scope) (logical.Expr, error) {
	at := slices.IndexFunc(name.Parts, func(part string) bool { return b.sameName(part, catalog.FileMetadata) })
	if at < 0 || s.rows == nil {
		return nil, nil
	}
	fields := types.Names(catalog.FileColumns)
	want := fileRequest{field: slices.IndexFunc(fields, func(field string) bool { return b.sameName(field, strings.Join(name.Parts[at:], ".")) })}
	if want.field <= 0 || at != len(name.Parts)-2 {
		return nil, b.raise(name, diag.UnresolvedColumnOfNone.With(diag.Parts(name.Parts)),
			"there is no column %s; of Spark's _metadata, only %s are supported", name, strings.Join(fields[1:], ", "))
	}
	if at > 0 {
		i := slices.IndexFunc(s.rows.slots, func(own slot) bool { return b.answersTo(own.table, name.Parts[:at]) })
		if i < 0 {
			return nil, nil
		}
		want.beside = s.rows.slots[i].column
	}
	if column := b.fileColumn(s.rows, want); column != nil {
		return column, nil
	}
	return nil, nil
}

type fileRequest struct {
	// field is a position in catalog.FileColumns.
	field int
	// beside is a column of the table that is meant, or nil if none was named.
	beside *logical.Column
}

// fileColumn gives r a plan that yields the column, or returns nil if its rows are not those of one table's files.
func (b *binder) fileColumn(r *relation, want fileRequest) *logical.Column {
	node, column := b.withFileColumn(r.node, want)
	if column != nil {
		r.node = node
	}
	return column
}

func (b *binder) withFileColumn(node logical.Node, want fileRequest) (_ logical.Node, column *logical.Column) {
	switch node := node.(type) {
	case *logical.Scan:
		return b.scanWithFileColumn(node, want.field)
	case *logical.Filter, *logical.Sample, *logical.Generate:
		wider := logical.MapInputs(node, func(input logical.Node) logical.Node {
			input, column = b.withFileColumn(input, want)
			return input
		})
		return wider, column
	case *logical.Project:
		input, column := b.withFileColumn(node.Input, want)
		if column == nil || slices.Contains(node.Output(), column) {
			return node, column
		}
		return &logical.Project{Input: input, Items: slices.Concat(node.Items, logical.PassThrough([]*logical.Column{column}))}, column
	case *logical.Shared: // this use of a WITH becomes a copy, which must have the same rows as the others
		if input, column := b.withFileColumn(node.Input, want); column != nil && !drawsRandomly(input) {
			return input, column
		}
	case *logical.Join:
		joined := logical.MapInputs(node, func(input logical.Node) logical.Node {
			if slices.Contains(input.Output(), want.beside) {
				input, column = b.withFileColumn(input, want)
			}
			return input
		})
		return joined, column
	}
	return node, nil
}

func drawsRandomly(root logical.Node) (random bool) {
	logical.Visit(root, func(n logical.Node) {
		_, isSample := n.(*logical.Sample)
		random = random || isSample || slices.ContainsFunc(logical.Exprs(n), logical.DrawsAfresh)
	})
	return random
}

func (b *binder) scanWithFileColumn(scan *logical.Scan, field int) (logical.Node, *logical.Column) {
	files, ok := scan.Table.(catalog.Filed)
	if !ok {
		return scan, nil
	}
	if first, ok := b.fileColumnsAt[scan.Table]; ok {
		return scan, scan.Columns[first+field]
	}
	table, first := files.WithFileColumns()
	if b.fileColumnsAt == nil {
		b.fileColumnsAt = map[catalog.Snapshot]int{}
	}
	b.fileColumnsAt[table] = first
	var added []*logical.Column
	for _, f := range catalog.FileColumns {
		added = append(added, logical.NewColumn(f.Name, f.Type))
	}
	return &logical.Scan{Name: scan.Name, Table: table, Columns: slices.Insert(slices.Clone(scan.Columns), first, added...)}, added[field]
}
