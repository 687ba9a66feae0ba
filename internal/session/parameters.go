package session

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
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
	count := min(len(syntax.PositionalMarkers(st.Source)), len(unused.positional))
	st.parameters.positional, unused.positional = unused.positional[:count], unused.positional[count:]
	if st.Last && len(unused.positional) > 0 {
		return fmt.Errorf("there are more arguments than ? markers, by %d", len(unused.positional))
	}
	return nil
}

func (p parameters) given() bool { return len(p.positional)+len(p.named) > 0 }

// writeArguments replaces each marker from an offset on with its value. As in Spark, a marker may then stand for any literal,
// such as a partition's value, a comment or a piece of a name.
func (st *Statement) writeArguments(given parameters, from int) error {
	markers := syntax.Markers(syntax.Source{Text: st.Source.Text[from-st.Source.Offset:], Offset: from, Dialect: st.Source.Dialect})
	if i := slices.IndexFunc(markers, func(m syntax.Marker) bool { return (m.Name == "") != (markers[0].Name == "") }); i >= 0 {
		return diag.MixedQueryParameters.With().At(diag.Pos(markers[i].Span.Start+1), "a statement cannot mix ? and :name parameters")
	}
	edits, growth := make([]edit, len(markers)), 0
	for i, marker := range markers {
		at, value := diag.Pos(marker.Span.Start+1), given.named[marker.Name]
		switch {
		case marker.Name == "" && i < len(given.positional):
			value = given.positional[i]
		case marker.Name == "":
			return diag.UnboundSQLParameter.With(fmt.Sprint("_", marker.Span.Start-from)).At(at, "parameter %d has no value", i+1)
		case value == nil:
			return diag.UnboundSQLParameter.With(marker.Name).At(at, "the parameter :%s has no value", marker.Name)
		}
		// The spaces keep a value from joining its neighbours, as -1 would a minus to make a comment.
		edits[i] = edit{marker.Span, " " + st.Source.Dialect.QuoteValue(value.Type, value.Value) + " "}
		if growth += edits[i].growth(); growth > syntax.MaxLength {
			return errOverLength(at)
		}
	}
	st.rewrite(edits)
	return nil
}

// tryArgumentsAsText is for a statement that does not parse with its markers, which it takes only as expressions.
// It writes the values in, and reports whether that helps.
func (st *Statement) tryArgumentsAsText() bool {
	other := *st
	if other.writeArguments(st.parameters, st.Source.Offset) != nil || other.Source.Text == st.Source.Text {
		return false
	}
	_, err := syntax.Parse(other.Source)
	if _, computed := errors.AsType[syntax.ComputedNames](err); err != nil && !computed {
		return false
	}
	*st = other
	return true
}
