package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Insertion is a bound INSERT.
type Insertion struct {
	Table *catalog.Table
	// Static has the values that the PARTITION clause gives.
	Static catalog.PartitionSpec
	// Rows have the table's columns.
	Rows *logical.Query
}

// Insert binds an INSERT into a table.
func Insert(env Env, insert *syntax.Insert) (_ *Insertion, err error) {
	b, in := newBinder(env), &Insertion{}
	if in.Table, err = b.writableTable(insert); err != nil {
		return nil, err
	}
	if in.Static, err = b.staticPartition(in.Table, insert.Partition); err != nil {
		return nil, err
	}
	values, err := b.staticValues(insert, in.Table, in.Static)
	if err != nil {
		return nil, err
	}
	rows, err := b.inserted(insert, in.Table, values, func(value logical.Expr, column types.Field) (logical.Expr, error) {
		return b.castForColumn(insert.Query, in.Table.Name, value, column, b.settings.Assignment)
	})
	if err == nil {
		in.Rows, err = b.stored(insert.Query, rows, in.Table)
	}
	return in, err
}

func (b *binder) writableTable(insert *syntax.Insert) (*catalog.Table, error) {
	const instead = "only a table made by CREATE TABLE takes rows; to write files, use INSERT OVERWRITE DIRECTORY"
	name := insert.Table
	table, err := b.lookup(name, enclosing{})
	switch {
	case err != nil:
		return nil, err
	case table.Kind == catalog.KindView:
		return nil, b.raise(name, diag.ExpectTableNotView.With("INSERT", diag.Parts(table.Name)), "INSERT into %s is not supported, as it is a view: %s", name, instead)
	case table.Given:
		return nil, b.errorf(name, "INSERT into %s is not supported: it %w; to write files, use INSERT OVERWRITE DIRECTORY", name, catalog.ErrGiven)
	case !table.IsLastingTable() || table.Name == nil:
		return nil, b.errorf(name, "INSERT into %s is not supported: %s", name, instead)
	case insert.ReplaceWhere != nil:
		return nil, b.errorf(insert, "REPLACE WHERE is for V2 tables, such as Delta's, and %s is a table of files: use INSERT OVERWRITE with a PARTITION clause", name)
	}
	return table, nil
}

// staticPartition checks the PARTITION clause of an INSERT. Only the first columns may have values.
func (b *binder) staticPartition(table *catalog.Table, clause *syntax.PartitionSpec) (catalog.PartitionSpec, error) {
	spec, err := b.partitionSpec(table, clause)
	if clause == nil || err != nil {
		return nil, err
	}
	if len(clause.Entries) < len(spec) {
		return nil, b.incompleteSpec(table, clause)
	}
	for i := 1; i < len(spec); i++ {
		if fields := table.PartitionFields(); spec[i-1] == "" && spec[i] != "" {
			return nil, b.errorf(clause, "the partition column %s has a value, so %s, which comes before it in the table, needs one too", fields[i].Name, fields[i-1].Name)
		}
	}
	return spec, nil
}

// assigner casts a value for a column.
type assigner func(value logical.Expr, column types.Field) (logical.Expr, error)

// inserted binds the rows of an INSERT with the table's columns, and fills in the values that its PARTITION clause left nil.
// A column that the statement leaves out has its default.
func (b *binder) inserted(insert *syntax.Insert, table *catalog.Table, values []logical.Expr, cast assigner) (logical.Node, error) {
	targets, err := b.listedTargets(insert, table, values)
	if err != nil {
		return nil, err
	}
	b.defaults = newInsertDefaults(insert.Query, inOrder(table.Columns, targets))
	r, err := b.query(insert.Query, enclosing{})
	if err == nil {
		targets, err = b.matchedTargets(insert, table, targets, r.names())
	}
	if err != nil {
		return nil, err
	}
	for i, target := range targets {
		if values[target] != nil {
			return nil, b.extraColumn(insert, table, table.Columns[target].Name, "has its value in the PARTITION clause")
		}
		if values[target], err = b.assigned(insert, r.slots[i].column, table.Columns[target], cast); err != nil {
			return nil, err
		}
	}
	if err := b.fillDefaults(insert, values, table.Columns); err != nil {
		return nil, err
	}
	items := make([]logical.Item, len(values))
	for i, field := range table.Columns {
		items[i] = logical.Item{Column: logical.NewColumn(field.Name, field.Type.Plain()), Expr: values[i]}
	}
	return &logical.Project{Input: r.node, Items: items}, nil
}

// fillDefaults gives each column whose value is nil its default.
func (b *binder) fillDefaults(at placed, values []logical.Expr, columns []types.Field) (err error) {
	for i := 0; i < len(values) && err == nil; i++ {
		if values[i] == nil {
			values[i], err = b.defaultOf(at, columns[i])
		}
	}
	return err
}

// staticValues has, for each of the table's columns, the value that the PARTITION clause gives it, or nil.
func (b *binder) staticValues(at placed, table *catalog.Table, static catalog.PartitionSpec) (values []logical.Expr, err error) {
	values = make([]logical.Expr, len(table.Columns))
	for i, text := range static {
		switch column := len(values) - len(static) + i; text {
		case "":
		case catalog.NullPartition:
			values[column] = logical.Null(table.Columns[column].Type.Plain())
		default:
			if values[column], err = b.partitionTyped(at, expr.StringLiteral(text), table.Columns[column]); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// listedTargets returns the places in the table of the column list, or without one of the columns that have no value yet.
func (b *binder) listedTargets(insert *syntax.Insert, table *catalog.Table, values []logical.Expr) (targets []int, err error) {
	if insert.Columns == nil {
		for i, value := range values {
			if value == nil {
				targets = append(targets, i)
			}
		}
		return targets, nil
	}
	known := types.Names(table.Columns)
	for _, column := range insert.Columns {
		target := b.indexOf(known, column.Name)
		if target < 0 {
			nearest := diag.Nearest(column.Name, known)
			return nil, b.raise(column, unresolvedColumn([]string{column.Name}, nearest), "%s has no column %s%s", insert.Table, column.Name, diag.Suggest(column.Name, nearest))
		}
		if slices.Contains(targets, target) {
			return nil, b.raise(column, diag.ColumnAlreadyExists.With(column.Name), "the column %s is listed twice", column.Name)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// matchedTargets returns, for each column of the query, its place in the table.
func (b *binder) matchedTargets(insert *syntax.Insert, table *catalog.Table, listed []int, given []string) (targets []int, err error) {
	if len(given) > len(listed) || len(given) < len(listed) && !insert.ByName {
		name, wanted := diag.Parts(table.Name), types.Names(inOrder(table.Columns, listed))
		c := pick(len(given) < len(listed), diag.InsertTooNarrow.With(name, wanted, given), diag.InsertTooWide.With(name, wanted, given))
		return nil, b.raise(insert.Query, c, "the insert fills %d columns, but its query has %d", len(listed), len(given))
	}
	if !insert.ByName {
		return listed, nil
	}
	known := types.Names(table.Columns)
	for _, name := range given {
		target := b.indexOf(known, name)
		if target < 0 {
			return nil, b.extraColumn(insert, table, name, "is not in "+insert.Table.String()+diag.Suggest(name, known))
		}
		if slices.Contains(targets, target) {
			return nil, b.raise(insert.Query, diag.AmbiguousInputColumn.With(diag.Parts(table.Name), known[target]), "the query has two columns named %s", name)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

func (b *binder) extraColumn(insert *syntax.Insert, table *catalog.Table, name, why string) error {
	return b.raise(insert.Query, diag.ExtraColumns.With(diag.Parts(table.Name), name), "the column %s %s", name, why)
}

func (b *binder) assigned(insert *syntax.Insert, value logical.Expr, column types.Field, cast assigner) (_ logical.Expr, err error) {
	if insert.ByName {
		if value, err = declared.MatchedByName(b.request(insert.Query), value, types.Field{Name: column.Name, Type: column.Type.Plain()}); err != nil {
			return nil, err
		}
	}
	return cast(value, column)
}

// castForColumn makes a cast if a policy allows it. An overflow is an error even without ANSI mode, unless the session's policy is the old one.
func (b *binder) castForColumn(at placed, table catalog.Identifier, value logical.Expr, column types.Field, allowed conf.Assignment) (logical.Expr, error) {
	from, to, casting := value.DataType(), column.Type.Plain(), *b.settings
	if !canAssign(allowed, from, to) {
		c := diag.CannotSafelyCast.With(diag.Parts(table), column.Name, from, to)
		return nil, b.raise(at, c, "the column %s is %s and cannot take a %s without a CAST", column.Name, column.Type, from)
	}
	casting.ANSI = b.settings.Assignment != conf.AssignLegacy
	value, err := expr.Cast(value, to, b.pos(at), &casting)
	if cast, ok := value.(*logical.Call); ok && casting.ANSI && from.IsNumeric() && to.IsNumeric() && !coerce.AlwaysFits(from, to) {
		cast.Mode.Into = column.Name
	}
	return value, err
}

func canAssign(policy conf.Assignment, from, to types.Type) bool {
	switch {
	case policy == conf.AssignLegacy, from.HasUnknown():
		return true
	case policy == conf.AssignStrict:
		return from.SameShape(to) || from.Kind == types.KindDate && coerce.IsTimestamp(to) ||
			from.Kind != types.KindNull && from.Kind != types.KindString && coerce.IsUpcast(from, to)
	}
	return coerce.CanStore(from, to)
}
