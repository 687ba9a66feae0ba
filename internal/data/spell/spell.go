// Package spell turns values into text and back, as Spark does.
// The parsers follow CAST, so they ignore spaces and most control characters at both ends.
package spell

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// AppendCast appends a row as CAST AS STRING spells it. A NULL, which a cast only spells inside another value, is null.
func AppendCast(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	if v.IsNull(row) {
		return append(dst, "null"...)
	}
	switch t := &v.Type; t.Kind {
	case types.KindBool:
		return strconv.AppendBool(dst, v.Ints[row] != 0)
	case types.KindFloat32:
		return AppendFloat(dst, v.Floats()[row], 32)
	case types.KindFloat64:
		return AppendFloat(dst, v.Floats()[row], 64)
	case types.KindDecimal:
		return AppendDecimal(dst, v.Decimal(row), t.Scale)
	case types.KindString, types.KindBinary:
		return append(dst, v.StringAt(row)...)
	case types.KindVariant:
		return AppendVariant(dst, variant.Open(v.StringAt(row)), time.UTC)
	case types.KindDate:
		return AppendDate(dst, v.Ints[row])
	case types.KindTimestamp:
		return AppendTimestamp(dst, v.Ints[row], zone)
	case types.KindTimestampNTZ:
		return AppendTimestamp(dst, v.Ints[row], time.UTC)
	case types.KindTime:
		return AppendTime(dst, v.Ints[row])
	case types.KindYearMonth, types.KindDayTime:
		return appendInterval(dst, v.Ints[row], *t)
	case types.KindCalendar:
		return appendCalendar(dst, v.Children[0].Ints[row], v.Children[1].Ints[row], v.Children[2].Ints[row])
	case types.KindArray:
		return append(appendCastItems(append(dst, '['), v, int(v.Offsets[row]), int(v.Offsets[row+1]), "", zone), ']')
	case types.KindMap:
		return append(appendCastItems(append(dst, '{'), v, int(v.Offsets[row]), int(v.Offsets[row+1]), " -> ", zone), '}')
	case types.KindStruct:
		return append(appendCastItems(append(dst, '{'), v, row, row+1, ", ", zone), '}')
	}
	return strconv.AppendInt(dst, v.Ints[row], 10)
}

// appendCastItems appends some rows of v's children.
func appendCastItems(dst []byte, v *vector.Vector, from, to int, betweenChildren string, zone *time.Location) []byte {
	for row := from; row < to; row++ {
		if row > from {
			dst = append(dst, ", "...)
		}
		for i, child := range v.Children {
			if i > 0 {
				dst = append(dst, betweenChildren...)
			}
			dst = AppendCast(dst, child, row, zone)
		}
	}
	return dst
}

// AppendResult appends a row as spark-sql prints it.
func AppendResult(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	if v.IsNull(row) {
		return append(dst, "NULL"...)
	}
	switch v.Type.Kind {
	case types.KindYearMonth, types.KindDayTime:
		return appendHiveInterval(dst, v.Ints[row], v.Type)
	case types.KindArray:
		dst = append(dst, '[')
		for i := v.Offsets[row]; i < v.Offsets[row+1]; i++ {
			dst = appendNested(appendComma(dst, i > v.Offsets[row]), v.Children[0], int(i), zone)
		}
		return append(dst, ']')
	case types.KindMap:
		return appendMap(dst, v, row, zone)
	case types.KindStruct:
		dst = append(dst, '{')
		for i, child := range v.Children {
			dst = append(append(append(appendComma(dst, i > 0), '"'), v.Type.Fields[i].Name...), `":`...)
			dst = appendNested(dst, child, row, zone)
		}
		return append(dst, '}')
	}
	return AppendCast(dst, v, row, zone)
}

func appendComma(dst []byte, needed bool) []byte {
	if needed {
		return append(dst, ',')
	}
	return dst
}

func appendNested(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	switch {
	case v.IsNull(row):
		return append(dst, "null"...)
	case v.Type.Kind == types.KindString:
		return append(append(append(dst, '"'), v.StringAt(row)...), '"')
	}
	return AppendResult(dst, v, row, zone)
}

// appendMap appends a map's entries in the order of their text.
func appendMap(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	var entries [][]byte
	for i := int(v.Offsets[row]); i < int(v.Offsets[row+1]); i++ {
		entries = append(entries, appendNested(append(appendNested(nil, v.Children[0], i, zone), ':'), v.Children[1], i, zone))
	}
	slices.SortFunc(entries, bytes.Compare)
	return append(append(append(dst, '{'), bytes.Join(entries, []byte{','})...), '}')
}

var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Literal spells a value as SQL, for plans and messages. A timestamp is shown in UTC.
func Literal(t types.Type, value types.Value) string {
	if value.Null {
		return "NULL"
	}
	text := string(AppendCast(nil, vector.Of(t, value), 0, time.UTC))
	switch t.Kind {
	case types.KindString:
		return "'" + stringEscapes.Replace(text) + "'"
	case types.KindVariant:
		return "PARSE_JSON('" + stringEscapes.Replace(text) + "')"
	case types.KindBinary:
		return fmt.Sprintf("X'%X'", text)
	case types.KindTime:
		return "TIME '" + text + "'"
	case types.KindDate, types.KindTimestamp, types.KindTimestampNTZ, types.KindCalendar:
		return strings.ToUpper(t.String()) + " '" + text + "'"
	case types.KindFloat32, types.KindFloat64:
		if math.IsNaN(value.Float) || math.IsInf(value.Float, 0) {
			return t.String() + "('" + text + "')"
		}
	}
	return text
}
