package bind

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// from binds a part of a FROM clause, and puts on it the hints that name it.
func (b *binder) from(from syntax.Relation, hints *hintSet, in enclosing) (*relation, error) {
	switch from := from.(type) {
	case nil:
		return relationOf(&logical.OneRow{}), nil
	case *syntax.Join:
		return b.join(from, hints, in)
	case *syntax.LateralView:
		return b.lateralView(from, hints, in)
	case *syntax.Pivot:
		return b.pivot(from, hints, in)
	case *syntax.Unpivot:
		return b.unpivot(from, hints, in)
	case *syntax.Sample:
		return b.sample(from, hints, in)
	}
	if err := b.spend(from, &b.relations, MaxRelations, "tables"); err != nil {
		return nil, err
	}
	r, name, err := b.source(from, in)
	if err != nil {
		return nil, err
	}
	return r.over(b.applyHints(hints, name, r.node)), nil
}

// source binds one table or the like, and returns the name that it goes by.
func (b *binder) source(from syntax.Relation, in enclosing) (r *relation, name string, err error) {
	var alias syntax.Alias
	switch from := from.(type) {
	case *syntax.Table:
		if alias = from.Alias; alias.Name == "" {
			alias.Name = from.Name.Last()
		}
		r, err = b.table(from.Name, in)
	case *syntax.Derived:
		alias = from.Alias
		r, err = b.query(from.Query, in)
	case *syntax.Nested:
		alias = from.Alias
		r, err = b.from(from.Relation, &hintSet{}, in)
	case *syntax.TableFunction:
		alias = from.Alias
		r, err = b.tableFunction(from.Call, in)
	case *syntax.Values:
		r, err = b.values(from, in)
		return r, from.Alias.Name, err
	default:
		err = b.errorf(from, "%T is not supported", from)
	}
	if err != nil {
		return nil, "", err
	}
	r, err = b.aliased(r, alias)
	return r, alias.Name, err
}

// aliased puts a relation's columns under one table name and hides what else it had.
func (b *binder) aliased(r *relation, alias syntax.Alias) (*relation, error) {
	slots := visible(r.slots)
	if alias.Columns != nil {
		if len(alias.Columns) != len(slots) {
			return nil, b.errorf(alias, "[ASSIGNMENT_ARITY_MISMATCH] %s names %d columns, but there are %d", alias.Name, len(alias.Columns), len(slots))
		}
		r = renamed(r, identNames(alias.Columns))
		slots = r.slots
	}
	for i := range slots {
		slots[i].table = alias.Name
		if column := slots[i].column; column.Qualifier == "" {
			column.Qualifier = alias.Name
		}
	}
	return &relation{node: r.node, slots: slots}, nil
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
