package bind

import (
	"fmt"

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

// WithDefault checks a DEFAULT and notes it on its column: as written for new rows, and as its present value for
// files that lack the column. statement names the statement for errors.
func WithDefault(env Env, column types.Field, written *syntax.Written, statement string) (types.Field, error) {
	if written == nil {
		return column, nil
	}
	value, err := defaultBinder(env.Settings).checkedDefault(column, written, statement)
	if err != nil {
		return column, err
	}
	column.Metadata = column.Metadata.With(types.CurrentDefaultKey, written.Text).
		With(types.ExistsDefaultKey, syntax.Dialect{}.QuoteValue(value.Type, value.Value))
	return column, nil
}

// defaultBinder sees nothing of the session, which a table outlasts: as in Spark, not even its current database.
func defaultBinder(settings conf.Settings) *binder {
	settings.Database = catalog.DefaultDatabase
	return newBinder(Env{Settings: settings})
}

func (b *binder) checkedDefault(column types.Field, written *syntax.Written, statement string) (*logical.Literal, error) {
	at, to := written.Expr, column.Type.Plain().Nullable()
	bound, err := b.expr(at, enclosing{}.within("DEFAULT", nil))
	switch {
	case err != nil:
		return nil, b.raise(at, diag.DefaultUnresolved.With(statement, column.Name, written.Text),
			"the DEFAULT of %s must be made of literals and built-in functions: %v", column.Name, diag.Unclassified(err))
	case logical.HasSubquery(bound):
		return nil, b.raise(at, diag.DefaultHasSubquery.With(statement, column.Name, written.Text), "the DEFAULT of %s cannot have a subquery", column.Name)
	case !expr.Foldable(bound):
		return nil, b.raise(at, diag.DefaultNotConstant.With(statement, column.Name, written.Text), "the DEFAULT of %s is not a constant", column.Name)
	}
	given, err := b.fold(bound)
	if err != nil {
		return nil, b.locate(at, err)
	}
	value := b.defaultAs(at, given, to)
	if value == nil {
		c := diag.DefaultOfWrongType.With(statement, column.Name, written.Text, column.Type, given.Type)
		return nil, b.raise(at, c, "the column %s is %s, and cannot hold its DEFAULT %.60s", column.Name, column.Type, written.Text)
	} else if b.settings.CharAsString {
		return value, nil
	}
	column.NotNull = false
	stored, err := declared.Stored(b.request(at), value, column)
	if err == nil {
		value, err = b.fold(stored)
	}
	return value, b.locate(at, err)
}

// defaultAs casts a value to a wider type, or to any simple one that can hold it. It returns nil for any other.
func (b *binder) defaultAs(at placed, value *logical.Literal, to types.Type) *logical.Literal {
	simple := func(t types.Type) bool { return t.Kind != types.KindBool && t.Kind < types.KindArray }
	if !coerce.IsUpcast(value.Type, to) && (!simple(value.Type) || !simple(to)) {
		return nil
	}
	strict := b.inANSIMode()
	cast, err := expr.Cast(value, to, b.pos(at), strict)
	if err != nil {
		return nil
	}
	folded, err := expr.Fold(cast, strict)
	if err != nil {
		return nil
	}
	return &logical.Literal{Type: to, Value: folded}
}

// defaultOf returns what a column gets from an INSERT that has no value for it.
func (b *binder) defaultOf(at placed, column types.Field) (logical.Expr, error) {
	text, ok := column.Metadata.Text(types.CurrentDefaultKey)
	if !ok {
		return logical.Null(column.Type.Plain()), nil
	}
	alone := defaultBinder(*b.settings)
	alone.viewUse = b.pos(at)
	written, err := syntax.DialectOf(b.settings).ParseExpr(text)
	var value logical.Expr
	if err == nil {
		value, err = alone.expr(written, enclosing{}.within("a default", nil))
	}
	if err != nil {
		return nil, b.errorf(at, "in the default of the column %s: %w", column.Name, err)
	}
	return expr.Cast(value, column.Type.Plain(), b.pos(at), b.inANSIMode())
}

// ExistingValues returns, by the names of the columns that have one, the value of rows that were written without them.
func ExistingValues(columns []types.Field, settings *conf.Settings) (map[string]types.Value, error) {
	values := map[string]types.Value{}
	for _, column := range columns {
		text, ok := column.Metadata.Text(types.ExistsDefaultKey)
		if !ok {
			continue
		}
		value, err := newBinder(Env{Settings: *settings}).storedConstant(text, column.Type.Plain())
		if err != nil {
			return nil, fmt.Errorf("the default of the column %s, %.60q: %s", column.Name, text, err.Error())
		}
		values[column.Name] = value
	}
	return values, nil
}

func (b *binder) storedConstant(text string, to types.Type) (types.Value, error) {
	tree, err := syntax.Dialect{}.ParseExpr(text)
	if err != nil {
		return types.Value{}, err
	}
	written, err := b.constant(tree, "a default")
	if err != nil {
		return types.Value{}, err
	}
	cast, err := expr.Cast(written, to, 0, b.settings)
	if err != nil {
		return types.Value{}, err
	}
	literal, err := b.fold(cast)
	if err != nil {
		return types.Value{}, err
	}
	return literal.Value, nil
}
