package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// describesInput reports whether a call is of the built-in input_file_name or its kin.
func (b *binder) describesInput(call *syntax.Call) bool {
	return slices.Contains([]string{"input_file_name", "input_file_block_start", "input_file_block_length"}, call.Name) &&
		b.env.Functions.Lookup(call.Name) == builtin.Registry().Lookup(call.Name)
}

// inputFile binds such a call, given the value that it has for a row from no file.
func (b *binder) inputFile(call *syntax.Call, fromNoFile logical.Expr, s *scope) (logical.Expr, error) {
	switch {
	case s.clause == aggregateArgument:
		return nil, b.raise(call, diag.NondeterministicAggregate.With(b.columnName(call)), "compute %s in a subquery first", call.Name)
	case s.rows != nil && readsNoTable(s.rows.node):
		return fromNoFile, nil
	case s.rows != nil:
		node, column := b.withFileColumn(s.rows.node, pick(call.Name == "input_file_name", catalog.InputFileColumn, catalog.FileSizeColumn))
		if column != nil && call.Name == "input_file_block_start" { // a file is one block
			return logical.Int(types.Int64, 0), nil
		} else if column != nil {
			s.rows.node = node
			b.files.columns.Add(column)
			return column, nil
		}
	}
	const advice = "%s is supported only in a select list or a WHERE over one table of files: call it in a subquery, before any join, grouping or sort"
	if s.rows != nil && sourcesAtOnce(s.rows.node) > 1 {
		return nil, b.raise(call, diag.MultiSourcesUnsupported.With(b.columnName(call)), advice, call.Name)
	}
	return nil, b.errorf(call, advice, call.Name)
}

func readsNoTable(node logical.Node) bool {
	return !slices.ContainsFunc(logical.Inputs(node), func(input logical.Node) bool { return !readsNoTable(input) }) && !isScan(node)
}

func isScan(node logical.Node) bool {
	_, ok := node.(*logical.Scan)
	return ok
}

// sourcesAtOnce counts the tables that one row may be made of.
func sourcesAtOnce(node logical.Node) (count int) {
	if isScan(node) {
		return 1
	}
	_, isUnion := node.(*logical.Union)
	for _, input := range logical.Inputs(node) {
		own := sourcesAtOnce(input)
		count = pick(isUnion, max(count, own), count+own)
	}
	return count
}

// withFileColumn returns a plan that also yields one of the catalog.FileColumns. The column is nil unless each row is still that of a file.
func (b *binder) withFileColumn(node logical.Node, field int) (_ logical.Node, column *logical.Column) {
	switch node := node.(type) {
	case *logical.Scan:
		if wider, columns := b.files.widen(node); columns != nil {
			return wider, columns[field]
		}
	case *logical.Filter, *logical.Sample, *logical.Generate:
		wider := logical.MapInputs(node, func(input logical.Node) logical.Node {
			input, column = b.withFileColumn(input, field)
			return input
		})
		return wider, column
	case *logical.Project:
		input, column := b.withFileColumn(node.Input, field)
		if column == nil || slices.Contains(node.Output(), column) {
			return node, column
		}
		return &logical.Project{Input: input, Items: slices.Concat(node.Items, logical.PassThrough([]*logical.Column{column}))}, column
	case *logical.Shared: // this use of a WITH becomes a copy, which must have the same rows as the others
		if input, column := b.withFileColumn(node.Input, field); column != nil && !drawsRandomly(input) {
			return input, column
		}
	case *logical.Union:
		return b.unionWithFileColumn(node, field)
	}
	return node, nil
}

func (b *binder) unionWithFileColumn(union *logical.Union, field int) (logical.Node, *logical.Column) {
	wanted := catalog.FileColumns[field]
	if i := slices.IndexFunc(union.Columns, func(c *logical.Column) bool { return b.files.columns[c] && c.Name == wanted.Name }); i >= 0 {
		return union, union.Columns[i]
	}
	added := logical.NewColumn(wanted.Name, wanted.Type)
	wider := &logical.Union{Columns: append(slices.Clone(union.Columns), added)}
	for _, input := range union.Inputs {
		node, column := b.withFileColumn(input, field)
		if column == nil {
			return union, nil
		}
		wider.Inputs = append(wider.Inputs, project(node, logical.PassThrough(append(slices.Clone(input.Output()), column))))
	}
	b.files.columns.Add(added)
	return wider, added
}

func drawsRandomly(root logical.Node) (random bool) {
	logical.Visit(root, func(n logical.Node) {
		_, isSample := n.(*logical.Sample)
		random = random || isSample || slices.ContainsFunc(logical.Exprs(n), logical.DrawsAfresh)
	})
	return random
}
