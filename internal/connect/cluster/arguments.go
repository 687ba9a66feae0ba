package cluster

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Statement is SQL with the values of its ? and :name markers, which travel beside the text.
type Statement struct {
	Text       string
	Positional []*logical.Literal
	Named      map[string]*logical.Literal
}

// command returns the statement as a SqlCommand.
func (s Statement) command() (object, error) {
	s = s.withNamedMarkers()
	if !utf8.ValidString(s.Text) {
		return nil, errors.New("a statement that is not UTF-8 cannot be sent to a cluster")
	}
	literals, expressions := object{}, object{}
	for name, value := range s.Named {
		sent, err := literal(value)
		if err != nil {
			return nil, err
		}
		literals[name], expressions[name] = sent, object{"literal": sent}
	}
	// Spark 3.5 knows only args, which Spark 4 has deprecated.
	return object{"sql": s.Text, "args": literals, "namedArguments": expressions}, nil
}

// withNamedMarkers gives each ? a name, because Spark 4.1.2 shuffles a long list of positional values.
func (s Statement) withNamedMarkers() Statement {
	named := map[string]*logical.Literal{}
	maps.Copy(named, s.Named)
	var text strings.Builder
	copied := 0
	for i, at := range syntax.Markers(s.Text) {
		name := fmt.Sprintf("tenon_marker_%d", i+1)
		if i < len(s.Positional) {
			named[name] = s.Positional[i]
		}
		text.WriteString(s.Text[copied:at] + " :" + name + " ")
		copied = at + 1
	}
	return Statement{Text: text.String() + s.Text[copied:], Named: named}
}

func literal(l *logical.Literal) (object, error) {
	of := func(kind string, value any) (object, error) { return object{kind: value}, nil }
	if l.Value.Null {
		return of("null", object{"null": object{}})
	}
	switch l.Type.Kind {
	case types.KindBool:
		return of("boolean", l.Value.Int != 0)
	case types.KindInt32:
		return of("integer", l.Value.Int)
	case types.KindInt64:
		return of("long", l.Value.Int)
	case types.KindFloat64:
		return of("double", floatText(l.Value.Float))
	case types.KindString:
		if !utf8.ValidString(l.Value.Str) {
			return nil, errors.New("a string parameter that is not UTF-8 cannot be sent to a cluster: pass it as bytes")
		}
		return of("string", l.Value.Str)
	case types.KindBinary:
		return of("binary", []byte(l.Value.Str))
	case types.KindTimestamp:
		return of("timestamp", l.Value.Int)
	case types.KindDayTime:
		return of("dayTimeInterval", l.Value.Int)
	}
	return nil, fmt.Errorf("a parameter of type %s is not supported on a cluster", l.Type)
}

// floatText spells a number for the JSON form of a message, which has words for the infinities.
func floatText(f float64) string {
	switch {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	}
	return strconv.FormatFloat(f, 'g', -1, 64)
}
