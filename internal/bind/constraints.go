package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Constrained returns a query that has a Delta table's columns, and fails on a row that breaks a length, a NOT NULL or a CHECK.
// The rows must have those columns in order, with their plain types. Errors point at pos.
func Constrained(env Env, rows *logical.Query, definition catalog.Definition, pos diag.Pos) (*logical.Query, error) {
	root, err := newBinder(env).constrained(syntax.Place{At: pos}, rows.Root, definition, nil)
	if err != nil {
		return nil, err
	}
	return &logical.Query{Root: root, Names: types.Names(definition.Columns), IgnoredHints: rows.IgnoredHints}, nil
}

// constrained passes on any columns after the table's. exempt, unless it is nil, is true of the rows that are not stored.
func (b *binder) constrained(at placed, rows logical.Node, definition catalog.Definition, exempt logical.Expr) (logical.Node, error) {
	items := logical.PassThrough(rows.Output())
	slots := make([]slot, len(definition.Columns))
	for i, field := range definition.Columns {
		if b.settings.CharAsString && field.Type.Fit != types.AnyLength {
			field.Type = field.Type.Plain()
		}
		value, err := declared.StoredInDelta(b.request(at), items[i].Column, field)
		if err != nil {
			return nil, err
		}
		if value != items[i].Expr {
			items[i] = logical.Item{Column: logical.NewColumn(field.Name, value.DataType()), Expr: unless(exempt, logical.Null(value.DataType()), value)}
			if lengths := field.Type.Nullable(); !lengths.IsPlain() {
				items[i].Column.Declared = &lengths
			}
		}
		slots[i] = slot{name: field.Name, column: items[i].Column}
	}
	if rows = project(rows, items); len(definition.Checks) > 0 {
		rows = b.asReadBack(rows, slots, definition.PartitionBy)
	}
	for _, check := range definition.Checks {
		condition, err := b.checkCondition(at, check, slots)
		if err != nil {
			return nil, b.errorf(at, "in the constraint %s, CHECK (%s): %w", check.Name, check.Condition, err)
		}
		demand := declared.Demand{Name: check.Name, Text: check.Condition, Condition: condition, Shown: slotsUsed(condition, slots)}
		rows = &logical.Filter{Input: rows, Condition: unless(exempt, logical.Bool(true), demand.Enforced(b.request(at)))}
	}
	return rows, nil
}

// asReadBack makes NULL of the partition values that a log holds as NULL, so that a condition judges the row that readers get.
// The slots have the first columns of the rows, and get the new ones.
func (b *binder) asReadBack(rows logical.Node, slots []slot, partitionBy []string) logical.Node {
	items, names := logical.PassThrough(rows.Output()), slotNames(slots)
	for _, name := range partitionBy {
		i := b.indexOf(names, name)
		value := slots[i].column
		if kind := value.Type.Kind; kind != types.KindString && kind != types.KindBinary {
			continue
		}
		spells := func(text string) logical.Expr {
			return logical.Test(logical.Equal, value, &logical.Literal{Type: value.Type, Value: types.Value{Str: text}})
		}
		isNull := logical.AnyOf(spells(""), spells(catalog.NullPartition))
		items[i] = logical.Item{Column: value.Fresh(), Expr: unless(isNull, logical.Null(value.Type), value)}
		slots[i].column = items[i].Column
	}
	return project(rows, items)
}

// slotsUsed returns the columns that e uses, by the names that they have among the slots.
func slotsUsed(e logical.Expr, slots []slot) (used []declared.Named) {
	columns := logical.ColumnSet{}
	columns.Add(columnsUsed(e)...)
	for _, s := range slots {
		if columns[s.column] {
			used = append(used, declared.Named{Name: s.name, Value: s.column})
		}
	}
	return used
}

// unless returns value, or for the rows of which a condition is true another. A nil condition is true of none.
func unless(condition, other, value logical.Expr) logical.Expr {
	if condition == nil {
		return value
	}
	return caseOf(value.DataType(), condition, other, value)
}

// caseOf takes conditions and results in turn, and then the ELSE.
func caseOf(t types.Type, args ...logical.Expr) logical.Expr {
	if len(args) == 1 {
		return args[0]
	}
	return &logical.Call{Function: logical.Case.Function(), Args: args, Type: t}
}

// checkCondition binds a constraint, which like a default sees nothing of the session.
func (b *binder) checkCondition(at placed, check catalog.Check, columns []slot) (logical.Expr, error) {
	written, err := syntax.DialectOf(b.settings).ParseExpr(check.Condition)
	if err != nil {
		return nil, err
	}
	alone := defaultBinder(*b.settings)
	alone.viewUse, alone.env.Catalog = b.pos(at), catalog.NewScope(catalog.Chain{}, nil, b.settings)
	condition, err := alone.expr(written, enclosing{}.within("CHECK", columns))
	switch {
	case err != nil:
		return nil, err
	case condition.DataType().Kind != types.KindBool:
		return nil, diag.DeltaCheckNotBoolean.With(check.Name, check.Condition).Errorf("the condition must be boolean, but is %s", condition.DataType())
	case logical.HasSubquery(condition):
		return nil, diag.DeltaCheckUnsupported.With(check.Condition).Errorf("the condition cannot have a subquery")
	case !expr.Deterministic(condition):
		return nil, diag.DeltaCheckNotDeterministic.With(check.Condition).Errorf("the condition cannot use a random value")
	}
	return condition, nil
}
