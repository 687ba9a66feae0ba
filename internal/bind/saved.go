package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrWiderRows is in the refusal of rows that a table could take only with another schema.
var ErrWiderRows = errors.New("the rows do not match the table's schema")

// AllRows returns the query of a snapshot that no catalog has.
func AllRows(rows catalog.Snapshot) *logical.Query {
	return &logical.Query{Root: scan("rows", &catalog.Table{}, rows), Names: types.Names(rows.Schema())}
}

// LoggedColumn returns the position of a Delta table's column, whose letter case never counts, or -1.
func LoggedColumn(columns []types.Field, name string) int {
	return slices.IndexFunc(columns, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}

// Saved gives a result's rows a Delta table's columns as DataFrameWriter does: by name, and with no cast but of a small integer or a NULL.
func Saved(env Env, rows *logical.Query, table catalog.Definition) (_ *logical.Query, err error) {
	caseless := env
	caseless.Settings.CaseSensitive = false
	b, at := newBinder(caseless), syntax.Place{}
	items := make([]logical.Item, len(table.Columns))
	for i, column := range rows.Root.Output() {
		target := LoggedColumn(table.Columns, rows.Names[i])
		if target < 0 {
			return nil, fmt.Errorf("%w: it has no column %s%s", ErrWiderRows, rows.Names[i], diag.Suggest(rows.Names[i], types.Names(table.Columns)))
		} else if items[target].Expr != nil {
			return nil, diag.ColumnAlreadyExists.With(rows.Names[i]).Errorf("the rows have two columns named %s", rows.Names[i])
		}
		field := table.Columns[target]
		field.Type = field.Type.Plain().Nullable()
		if err := checkMerges(column.Type, field.Type, field.Name); err != nil {
			return nil, err
		}
		value, err := declared.MatchedByName(b.request(at), column, field)
		if err != nil {
			return nil, err
		}
		if items[target].Expr, err = expr.Cast(value, field.Type, 0, b.settings); err != nil {
			return nil, err
		}
	}
	for i, field := range table.Columns {
		if items[i].Column = logical.NewColumn(field.Name, field.Type.Plain().Nullable()); items[i].Expr == nil {
			if items[i].Expr, err = b.defaultOf(at, field); err != nil {
				return nil, err
			}
		}
	}
	return Constrained(env, &logical.Query{Root: &logical.Project{Input: rows.Root, Items: items}}, table, 0)
}

// checkMerges refuses a type unless merging it into a column's, as Delta does, leaves that as it is.
func checkMerges(from, to types.Type, path string) error {
	isSmall := func(t types.Type) bool { return t.IsIntegral() && t.Kind <= types.KindInt32 }
	switch {
	case from.Kind == types.KindNull, isSmall(from) && isSmall(to) && from.Kind <= to.Kind:
		return nil
	case isSmall(from) && isSmall(to):
		return fmt.Errorf("%w: %s is %s there, and not %s", ErrWiderRows, path, to, from)
	case from.Kind != to.Kind, len(from.Fields) == 0 && !from.Plain().Equal(to):
		return diag.DeltaCannotMergeFields.With(path, path).Errorf("%s is %s in the table and %s in the rows: add a CAST", path, to, from)
	}
	for i, part := range from.Fields {
		inner := path
		if from.Kind == types.KindStruct {
			if i, inner = LoggedColumn(to.Fields, part.Name), path+"."+part.Name; i < 0 {
				return fmt.Errorf("%w: it has no field %s", ErrWiderRows, inner)
			}
		}
		if err := checkMerges(part.Type, to.Fields[i].Type, inner); err != nil {
			return err
		}
	}
	return nil
}
