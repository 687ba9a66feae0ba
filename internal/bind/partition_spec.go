package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// PartitionSpec checks a PARTITION clause against a table, and spells its values as the catalog does.
// It returns nil if there is no clause.
func PartitionSpec(env Env, table *catalog.Table, clause *syntax.PartitionSpec) (catalog.PartitionSpec, error) {
	return newBinder(env).partitionSpec(table, clause)
}

// WholePartitionSpec is PartitionSpec for a clause that must name one partition.
func WholePartitionSpec(env Env, table *catalog.Table, clause *syntax.PartitionSpec) (catalog.PartitionSpec, error) {
	b := newBinder(env)
	spec, err := b.partitionSpec(table, clause)
	if err == nil && !spec.IsWhole() {
		return nil, b.incompleteSpec(table, clause)
	}
	return spec, err
}

func (b *binder) incompleteSpec(table *catalog.Table, clause *syntax.PartitionSpec) error {
	names := strings.Join(types.Names(table.PartitionFields()), ", ")
	return b.errorf(clause, "the PARTITION clause must name every partition column of %s: %s", table.Name, names)
}

func (b *binder) partitionSpec(table *catalog.Table, clause *syntax.PartitionSpec) (catalog.PartitionSpec, error) {
	if clause == nil {
		return nil, nil
	}
	fields := table.PartitionFields()
	names := types.Names(fields)
	spec, named := make(catalog.PartitionSpec, len(fields)), make([]bool, len(fields))
	for _, entry := range clause.Entries {
		column := entry.Column
		at := b.indexOf(names, column.Name)
		if at < 0 {
			c := diag.PartitionsNotFound.With(syntax.QuoteName(column.Name), diag.Parts(table.Name))
			return nil, b.raise(column, c, "%s has no partition column %s%s", table.Name, column.Name, diag.Suggest(column.Name, diag.Nearest(column.Name, names)))
		}
		if named[at] {
			return nil, b.raise(column, diag.DuplicateKey.With(column.Name), "the partition column %s is given twice", column.Name)
		}
		if named[at] = true; entry.Value == nil {
			continue
		}
		var err error
		if spec[at], err = b.partitionValue(entry.Value, fields[at]); err != nil {
			return nil, err
		}
	}
	return spec, nil
}

// partitionValue takes Spark's way: from the literal to text, to the column's type, and back to text.
func (b *binder) partitionValue(written syntax.Expr, column types.Field) (string, error) {
	literal, err := b.constant(written, "a partition's value")
	if err != nil {
		return "", err
	}
	value, err := b.partitionTyped(written, b.coerce(written, literal, types.String), column)
	if err != nil {
		return "", err
	}
	text, err := b.fold(b.coerce(written, value, types.String))
	switch {
	case err != nil:
		return "", b.locate(written, err)
	case text.Value.Null:
		return catalog.NullPartition, nil
	case text.Value.Str == "":
		return "", b.errorf(written, "the partition column %s has an empty value; NULL names the partition of NULL and ''", column.Name)
	}
	return text.Value.Str, nil
}

// partitionTyped reads the text of a partition's value as its column holds it.
func (b *binder) partitionTyped(at placed, text logical.Expr, column types.Field) (logical.Expr, error) {
	casting := *b.settings
	casting.ANSI = b.settings.Assignment != conf.AssignLegacy
	value, err := expr.Cast(text, column.Type.Plain(), b.pos(at), &casting)
	if err != nil || b.settings.CharAsString {
		return value, err
	}
	column.NotNull = false
	return declared.Stored(b.request(at), value, column)
}
