package bind

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// unaliasedTable binds a table that goes by its own name.
func (b *binder) unaliasedTable(table *syntax.Table, in enclosing) (*relation, error) {
	r, err := b.countedTable(table, in)
	if err != nil {
		return nil, err
	}
	return b.underHints(qualified(r, table.Name.Last()), table.Name.Last(), in.hints), nil
}

func (b *binder) countedTable(table *syntax.Table, in enclosing) (*relation, error) {
	if err := b.spendRelation(table); err != nil {
		return nil, err
	}
	return b.table(table.Name, in)
}

func (b *binder) alias(alias *syntax.Alias, in enclosing) (*relation, error) {
	r, err := b.aliasInput(alias, in.sealed())
	if err == nil {
		r, err = b.aliased(r, alias.Name, alias.Columns)
	}
	if err != nil {
		return nil, err
	}
	return b.underHints(r, alias.Name.Name, in.hints), nil
}

// aliasInput counts a subquery or a nested join against the limits, and keeps a table's own name off its columns.
func (b *binder) aliasInput(alias *syntax.Alias, in enclosing) (*relation, error) {
	switch input := alias.Input.(type) {
	case *syntax.Table:
		r, err := b.countedTable(input, in)
		b.inputs = withLineage(nil, input, r, nil)
		return r, err
	case *syntax.TableFunction:
		return b.relation(input, in)
	case *syntax.Values, *syntax.Join, *syntax.Sample, *syntax.Pivot, *syntax.Unpivot, *syntax.Alias:
	default:
		defer func() { b.depth-- }()
		if err := b.spendLevel(input); err != nil {
			return nil, err
		}
	}
	if err := b.spendRelation(alias); err != nil {
		return nil, err
	}
	return b.relation(alias.Input, in)
}

// aliased puts a relation's columns under one table name, and renames them unless columns is nil.
func (b *binder) aliased(r *relation, name syntax.Ident, columns []syntax.Ident) (*relation, error) {
	if columns != nil {
		if count := len(visible(r.slots)); len(columns) != count {
			return nil, b.errorf(name, "[ASSIGNMENT_ARITY_MISMATCH] %s names %d columns, but there are %d", name.Name, len(columns), count)
		}
		r = renamed(r, identNames(columns))
	}
	return qualified(r, name.Name), nil
}

// qualified puts a relation's columns under one table name and hides what else it had.
// A plan shows a column under the first name that it is given.
func qualified(r *relation, table string) *relation {
	slots := visible(r.slots)
	var copies []logical.Column
	var replacements map[*logical.Column]*logical.Column
	for i, s := range slots {
		slots[i].table = table
		if s.column.Qualifier != "" || table == "" {
			continue
		}
		if copies == nil {
			copies, replacements = make([]logical.Column, len(slots)), make(map[*logical.Column]*logical.Column, len(slots))
		}
		if replacements[s.column] == nil {
			copies[i], replacements[s.column] = *s.column, &copies[i]
			copies[i].Qualifier = table
		}
		slots[i].column = replacements[s.column]
	}
	return &relation{node: replaceColumns(r.node, replacements), slots: slots}
}

func (b *binder) tableFunction(call *syntax.Call, in enclosing) (*relation, error) {
	if call.Name == "range" {
		return b.rangeTable(call)
	}
	g, err := b.generator(call, nil, in.within("a table function", nil))
	if err != nil {
		return nil, err
	}
	return relationOf(g.over(&logical.OneRow{})), nil
}

// rangeTable binds range(end) and range(start, end [, step [, partitions]]).
func (b *binder) rangeTable(call *syntax.Call) (*relation, error) {
	if len(call.Args) < 1 || len(call.Args) > 4 {
		return nil, b.errorf(call, "[WRONG_NUM_ARGS] range takes 1 to 4 arguments, not %d", len(call.Args))
	}
	args, err := mapAll(call.Args, b.rangeArgument)
	if err != nil {
		return nil, err
	}
	node := &logical.Range{Column: logical.NewColumn("id", types.Int64), End: args[0], Step: 1}
	if len(args) > 1 {
		node.Start, node.End = args[0], args[1]
	}
	if len(args) > 2 {
		if node.Step = args[2]; node.Step == 0 {
			return nil, b.errorf(call.Args[2], "the step of range cannot be 0")
		}
	}
	return relationOf(node), nil
}

func (b *binder) rangeArgument(arg syntax.Expr) (int64, error) {
	value, err := b.constant(arg, "an argument of range")
	if err != nil {
		return 0, err
	}
	if value.Value.Null || !value.Type.IsNumeric() && value.Type.Kind != types.KindString {
		return 0, b.errorf(arg, "[UNEXPECTED_INPUT_TYPE] range takes whole numbers, not %s", spell.Literal(value.Type, value.Value))
	}
	whole, err := expr.Fold(b.coerce(arg, value, types.Int64), b.settings)
	if err == nil && whole.Null {
		err = fmt.Errorf("range takes whole numbers, not %s", spell.Literal(value.Type, value.Value))
	}
	return whole.Int, b.locate(arg, err)
}
