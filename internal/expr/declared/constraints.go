package declared

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Demand is a condition that each row of a write must make true.
type Demand struct {
	// Name is that of a CHECK constraint. It is empty for the condition of REPLACE WHERE.
	Name, Text string
	Condition  logical.Expr
	// Shown has the columns whose values an error gives.
	Shown []Named
}

// Named is a value for a table's column.
type Named struct {
	Name  string
	Value logical.Expr
}

// Enforced returns a condition that is true or fails. It counts as random, so that no rewrite moves it to rows that are not written.
func (d Demand) Enforced(r *expr.Request) logical.Expr {
	fail := expr.Scalar{Name: "violation", Traits: logical.TakesNulls | logical.Random, Kernel: expr.Ints(d.violation)}
	args := make([]logical.Expr, len(d.Shown))
	for i, column := range d.Shown {
		args[i] = column.Value
	}
	return logical.Test(logical.Case, d.Condition, logical.Bool(true), r.CallOf(fail.Function(), types.Bool, args...))
}

func (d Demand) violation(r *expr.Row) (int64, error) {
	row, pairs, lines := "a row", make([]string, len(d.Shown)), make([]string, len(d.Shown))
	for i, column := range d.Shown {
		pairs[i], lines[i] = fmt.Sprintf("%s = %s", column.Name, r.Shown(i)), fmt.Sprintf(" - %s : %s", column.Name, r.Shown(i))
	}
	if len(pairs) > 0 {
		row += " with " + strings.Join(pairs, ", ")
	}
	slices.Sort(lines)
	values := strings.Join(lines, "\n")
	if d.Name == "" {
		return 0, r.Fail(diag.DeltaReplaceWhereMismatch.With(d.Text, values), "%s is outside the rows that the statement replaces, where %s", row, d.Text)
	}
	return 0, r.Fail(diag.DeltaConstraintViolated.With(d.Name, d.Text, values), "%s fails the constraint %s, CHECK (%s)", row, d.Name, d.Text)
}

// StoredInDelta is Stored with Delta's errors. As there, a struct cannot be NULL if one of its fields cannot.
func StoredInDelta(r *expr.Request, e logical.Expr, column types.Field) (logical.Expr, error) {
	return stored(r, e, withRequiredParents(column), notNullInDelta, atMostInDelta)
}

func withRequiredParents(field types.Field) types.Field {
	if field.Type.Kind != types.KindStruct {
		return field
	}
	field.Type.Fields = slices.Clone(field.Type.Fields)
	for i, inner := range field.Type.Fields {
		field.Type.Fields[i] = withRequiredParents(inner)
		field.NotNull = field.NotNull || field.Type.Fields[i].NotNull
	}
	return field
}

func nullInDelta(column string) diag.Condition { return diag.DeltaNotNullViolated.With(column) }

func tooLongInDelta(r *expr.Row) diag.Condition {
	return diag.DeltaExceedsLength.With(r.Shown(0).Bare().String(), fmt.Sprintf("(length(%s) <= %d)", r.Str(2), r.Int(1)))
}
