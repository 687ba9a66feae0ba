package syntax

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// QuoteValue spells a value as SQL that gives it back under any time zone.
func (d Dialect) QuoteValue(t types.Type, value types.Value) string {
	return valueQuoter{verbatim: d.VerbatimStrings}.quote(t, value)
}

// ShowValue spells a value as Spark does in the name of a column.
func ShowValue(t types.Type, value types.Value, zone *time.Location) string {
	return valueQuoter{shownIn: zone}.quote(t, value)
}

type valueQuoter struct {
	// shownIn is nil if the text will be parsed.
	shownIn  *time.Location
	verbatim bool
}

var numberSuffixes = map[types.Kind]string{types.KindInt8: "Y", types.KindInt16: "S", types.KindInt64: "L", types.KindDecimal: "BD", types.KindFloat64: "D"}

func (q valueQuoter) quote(t types.Type, value types.Value) string {
	switch {
	case t.Kind == types.KindNull:
		return "NULL"
	case value.Null:
		return q.cast("NULL", t)
	case t.Kind == types.KindArray, t.Kind == types.KindMap, t.Kind == types.KindStruct:
		return q.collection(t, value)
	case t.Kind == types.KindVariant:
		return "PARSE_JSON(" + q.quote(types.String, types.Value{Str: castToString(t, value, time.UTC)}) + ")"
	case t.Kind == types.KindCalendar:
		return "CAST(" + strings.TrimPrefix(spell.Literal(t, value), "INTERVAL ") + " AS INTERVAL)"
	case t.Kind == types.KindString && t.HasCollation() && q.shownIn == nil:
		return q.cast(q.quote(types.String, value), t)
	case t.Kind == types.KindString && t.HasCollation():
		return q.quote(types.String, value) + " collate " + t.Collation.String()
	case t.Kind == types.KindString && q.verbatim && strings.ContainsAny(value.Str, `'\`):
		return q.cast(fmt.Sprintf("X'%X'", value.Str), t)
	case t.Kind == types.KindString:
		return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(value.Str) + "'"
	case t.Kind == types.KindTimestamp && q.shownIn == nil:
		return "TIMESTAMP '" + castToString(t, value, time.UTC) + "Z'"
	case t.Kind == types.KindTimestamp:
		return "TIMESTAMP '" + castToString(t, value, q.shownIn) + "'"
	case t.Kind == types.KindFloat32, t.Kind == types.KindFloat64 && (math.IsNaN(value.Float) || math.IsInf(value.Float, 0)):
		return q.cast("'"+castToString(t, value, time.UTC)+"'", t)
	}
	return spell.Literal(t, value) + numberSuffixes[t.Kind]
}

func castToString(t types.Type, value types.Value, zone *time.Location) string {
	return string(spell.AppendCast(nil, vector.Of(t, value), 0, zone))
}

func (q valueQuoter) cast(text string, to types.Type) string {
	if q.shownIn == nil && (len(to.Fields) > 0 || to.Kind == types.KindTimestamp) {
		return "CAST(" + text + " AS " + quoteType(to, "timestamp_ltz") + ")"
	}
	return "CAST(" + text + " AS " + to.SQL() + ")"
}

func (q valueQuoter) collection(t types.Type, value types.Value) string {
	parts := make([]string, len(value.Items))
	for i, item := range value.Items {
		field := t.Fields[i%len(t.Fields)]
		if parts[i] = q.quote(field.Type, item); t.Kind == types.KindStruct {
			parts[i] = q.quote(types.String, types.Value{Str: field.Name}) + ", " + parts[i]
		}
	}
	function := map[types.Kind]string{types.KindArray: "ARRAY", types.KindMap: "MAP", types.KindStruct: "NAMED_STRUCT"}[t.Kind]
	text := function + "(" + strings.Join(parts, ", ") + ")"
	if len(parts) == 0 && q.shownIn == nil {
		return q.cast(text, t)
	}
	return text
}
