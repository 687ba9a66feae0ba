package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// InsertOptions are those of an INSERT into a Delta table that decide which rows it replaces or takes.
type InsertOptions struct {
	// ReplaceWhere is a condition, or empty.
	ReplaceWhere string
	// Dynamic is what partitionOverwriteMode says, or nil.
	Dynamic     *bool
	MergeSchema bool
}

// InsertLogged binds an INSERT into a table that keeps a log.
func InsertLogged(env Env, insert *syntax.Insert, options InsertOptions) (*Change, error) {
	b := newBinder(env)
	b.change = &pendingChange{}
	t, err := b.editTarget(insert.Table, "INSERT")
	if err != nil {
		return nil, err
	} else if insert.IfNotExists {
		return nil, b.raise(insert, unsupportedOn(t, "IF NOT EXISTS"), "an INSERT into a Delta table takes no IF NOT EXISTS")
	}
	t.evolves = options.MergeSchema
	static, err := b.staticOfDelta(t, insert.Partition)
	if err != nil {
		return nil, err
	}
	mode, replaced, err := b.replacedBy(insert, t, static, options)
	if err != nil {
		return nil, err
	}
	rows, err := b.insertedIntoDelta(insert, t, static)
	if err != nil {
		return nil, err
	}
	operation := catalog.Operation{Name: "WRITE", Parameters: map[string]string{"mode": "Append", "partitionBy": "[]"}}
	if mode != catalog.Append || replaced != nil {
		operation.Parameters["mode"] = "Overwrite"
	}
	if replaced != nil {
		operation.Parameters["predicate"] = replaced.Text
		if rows, err = b.replacing(t, rows, replaced, insert.ReplaceWhere == nil); err != nil {
			return nil, err
		}
	}
	return b.changeOf(t, rows, operation, mode), nil
}

// staticOfDelta has, for each column, the value that a PARTITION clause gives it, or nil. The clause may name any partition columns.
func (b *binder) staticOfDelta(t *editTarget, clause *syntax.PartitionSpec) ([]logical.Expr, error) {
	names, values := types.Names(t.Columns), make([]logical.Expr, len(t.Columns))
	partitions := &catalog.Table{Name: t.name.Parts, PartitionColumns: len(t.PartitionBy)}
	for _, name := range t.PartitionBy {
		partitions.Columns = append(partitions.Columns, t.Columns[b.indexOf(names, name)])
	}
	spec, err := b.partitionSpec(partitions, clause)
	if clause == nil || err != nil {
		return values, err
	}
	given, err := b.staticValues(clause, partitions, spec)
	for i, value := range given {
		values[b.indexOf(names, t.PartitionBy[i])] = value
	}
	return values, err
}

func (b *binder) insertedIntoDelta(insert *syntax.Insert, t *editTarget, static []logical.Expr) (logical.Node, error) {
	cast := func(value logical.Expr, column types.Field) (logical.Expr, error) {
		return b.castForDelta(insert.Query, t, value, column)
	}
	rows, err := b.inserted(insert, &catalog.Table{Name: t.fullName(), Columns: t.Columns}, slices.Clone(static), cast)
	if t.evolves && (diag.Is(err, diag.InsertTooWide) || diag.Is(err, diag.ExtraColumns) || diag.Is(err, diag.ExtraStructFields)) {
		return nil, b.noEvolution(insert.Query, t, "add the query's further columns")
	} else if err != nil {
		return nil, err
	}
	return b.constrained(insert, rows, t.Definition, nil)
}

// replacedBy says which rows an INSERT replaces: by a mode, or in the mode Append by a condition.
func (b *binder) replacedBy(insert *syntax.Insert, t *editTarget, static []logical.Expr, options InsertOptions) (catalog.WriteMode, *syntax.Written, error) {
	var partition *syntax.Written
	var err error
	if insert.Overwrite {
		if partition, err = b.partitionCondition(insert, t, static); err != nil {
			return "", nil, err
		}
	}
	dynamic := options.Dynamic != nil && *options.Dynamic && len(t.PartitionBy) > 0
	someOpen := slices.ContainsFunc(t.PartitionBy, func(name string) bool { return static[b.indexOf(types.Names(t.Columns), name)] == nil })
	switch {
	case options.ReplaceWhere != "" && (insert.ReplaceWhere != nil || partition != nil):
		return "", nil, b.raise(insert, diag.DeltaReplaceWhereInOverwrite.With(), "the option replaceWhere cannot go with REPLACE WHERE or with a partition's value")
	case options.ReplaceWhere != "" && !insert.Overwrite:
		return "", nil, b.errorf(insert, "the option replaceWhere goes with INSERT OVERWRITE, and not with INSERT INTO")
	case dynamic && (options.ReplaceWhere != "" || insert.ReplaceWhere != nil):
		return "", nil, b.raise(insert, diag.DeltaReplaceWhereIsDynamic.With(), "a condition and partitionOverwriteMode 'dynamic' each say which rows to replace: give one")
	case options.ReplaceWhere != "":
		condition, err := b.replaceWhereOption(insert, options.ReplaceWhere)
		return catalog.Append, condition, err
	case !insert.Overwrite:
		return catalog.Append, insert.ReplaceWhere, nil
	case someOpen && b.settings.DynamicOverwrite && options.Dynamic != nil && !dynamic:
		return "", nil, b.errorf(insert, "Delta passes over the option %s while spark.sql.sources.%[1]s is dynamic: set that to static", overwriteOption)
	case someOpen && (dynamic || b.settings.DynamicOverwrite):
		return catalog.OverwritePartitions, nil, nil
	case partition != nil:
		return catalog.Append, partition, nil
	}
	return catalog.Overwrite, nil, nil
}

// partitionCondition is true of the partitions that have the static values. It is nil if there are none.
func (b *binder) partitionCondition(at *syntax.Insert, t *editTarget, static []logical.Expr) (*syntax.Written, error) {
	var condition syntax.Expr
	var texts []string
	for i, value := range static {
		if value == nil {
			continue
		}
		literal, err := b.fold(value)
		if err != nil {
			return nil, b.locate(at, err)
		}
		name := &syntax.Name{Place: at.Place, Parts: []string{t.Columns[i].Name}}
		test := syntax.Expr(&syntax.Binary{Place: at.Place, Op: "=", Left: name, Right: boundExpr{name, literal}})
		text := fmt.Sprintf("%s = %s", syntax.QuoteName(name.Last()), syntax.Dialect{}.QuoteValue(literal.Type, literal.Value))
		if literal.Value.Null {
			test, text = &syntax.Is{Place: at.Place, Operand: name, What: "null"}, syntax.QuoteName(name.Last())+" IS NULL"
		}
		if texts = append(texts, text); condition != nil {
			test = &syntax.Binary{Place: at.Place, Op: "and", Left: condition, Right: test}
		}
		condition = test
	}
	if condition == nil {
		return nil, nil
	}
	return &syntax.Written{Expr: condition, Text: strings.Join(texts, " AND ")}, nil
}
