package session

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// parameters holds the values of ? and :name markers.
type parameters struct {
	positional []*logical.Literal
	named      map[string]*logical.Literal
}

func newParameters(args []any) (p parameters, err error) {
	p.named = map[string]*logical.Literal{}
	for i, arg := range args {
		named, ok := arg.(sql.NamedArg)
		if !ok {
			named.Value = arg
		}
		literal, err := literalOf(named.Value)
		if err != nil {
			return p, fmt.Errorf("argument %d: %w", i+1, err)
		}
		if named.Name == "" {
			p.positional = append(p.positional, literal)
		} else {
			p.named[named.Name] = literal
		}
	}
	return p, nil
}

func literalOf(arg any) (*logical.Literal, error) {
	if duration, ok := arg.(time.Duration); ok {
		return logical.Int(types.Interval(types.Day, types.Second), duration.Microseconds()), nil
	}
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return nil, err
	}
	switch value := value.(type) {
	case nil:
		return logical.Null(types.Null), nil
	case bool:
		return logical.Bool(value), nil
	case int64:
		// As for a number written in the SQL, so that it fits where Spark wants an INT.
		if _, isLong := arg.(int64); !isLong && value == int64(int32(value)) {
			return logical.Int(types.Int32, value), nil
		}
		return logical.Int(types.Int64, value), nil
	case float64:
		return &logical.Literal{Type: types.Float64, Value: types.Value{Float: value}}, nil
	case string:
		return &logical.Literal{Type: types.String, Value: types.Value{Str: value}}, nil
	case []byte:
		return &logical.Literal{Type: types.Binary, Value: types.Value{Str: string(value), Null: value == nil}}, nil
	case time.Time:
		return logical.Int(types.Timestamp, value.UnixMicro()), nil
	}
	return nil, fmt.Errorf("the type %T is not supported", arg)
}

// take gives the statement the values of its markers. The last statement must leave no value of a ? unused.
func (st *Statement) take(unused *parameters) error {
	st.parameters = *unused
	if len(unused.positional) == 0 {
		return nil
	}
	count := min(len(syntax.Markers(st.Source.Text)), len(unused.positional))
	st.parameters.positional, unused.positional = unused.positional[:count], unused.positional[count:]
	if st.Last && len(unused.positional) > 0 {
		return fmt.Errorf("there are more arguments than ? markers, by %d", len(unused.positional))
	}
	return nil
}
