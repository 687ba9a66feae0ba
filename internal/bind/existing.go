package bind

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/syntax"
)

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
