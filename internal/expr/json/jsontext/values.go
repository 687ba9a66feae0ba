package jsontext

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Options says how SQL values and JSON correspond.
type Options struct {
	Zone *time.Location
	// Patterns holds those of dates and of each kind of timestamp. One that is missing is as in a cast.
	Patterns  map[types.Kind]*spell.Pattern
	KeepNulls bool
	// Longest, if set, is the length beyond which Append adds no more elements, since the caller will refuse the text.
	Longest int
}

func (o *Options) zoneOf(kind types.Kind) *time.Location {
	if kind == types.KindTimestamp {
		return o.Zone
	}
	return time.UTC
}

func appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, c := range vector.ViewBytes(s) {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if at := strings.IndexByte("\"\\\b\f\n\r\t", c); at >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[at])
		} else {
			dst = fmt.Appendf(dst, `\u%04X`, c)
		}
	}
	return append(dst, '"')
}

// Append appends a row as JSON.
func (o *Options) Append(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case kind == types.KindStruct:
		dst = append(dst, '{')
		for i, field := range v.Children {
			if o.KeepNulls || !field.IsNull(row) {
				dst = append(o.Append(append(appendString(dst, v.Type.Fields[i].Name), ':'), field, row), ',')
			}
		}
		return closeList(dst, '}')
	case v.Type.Layout() == types.LayoutList:
		brackets := [...]string{"[]", "{}"}[len(v.Children)-1]
		dst = append(dst, brackets[0])
		for at := int(v.Offsets[row]); at < int(v.Offsets[row+1]) && (o.Longest == 0 || len(dst) <= o.Longest); at++ {
			if kind == types.KindMap {
				dst = append(appendString(dst, string(spell.AppendCast(nil, v.Children[0], at, o.Zone))), ':')
			}
			dst = append(o.Append(dst, v.Children[len(v.Children)-1], at), ',')
		}
		return closeList(dst, brackets[1])
	case kind == types.KindDecimal:
		return spell.AppendJavaDecimal(dst, v.Decimal(row), v.Type.Scale)
	case kind == types.KindString:
		return appendString(dst, v.StringAt(row))
	case kind == types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), vector.ViewBytes(v.StringAt(row))), '"')
	case kind > types.KindDecimal && o.Patterns[kind] != nil:
		micros := v.Ints[row]
		if kind == types.KindDate {
			micros *= datetime.Day
		}
		return appendString(dst, string(o.Patterns[kind].Append(nil, micros, o.zoneOf(kind))))
	case kind > types.KindDecimal, v.Type.IsFloating() && !(math.Abs(v.Floats()[row]) <= math.MaxFloat64):
		return append(spell.AppendCast(append(dst, '"'), v, row, o.Zone), '"')
	}
	return spell.AppendCast(dst, v, row, o.Zone)
}

// Value reads JSON as a value of a type. It is NULL if the JSON does not suit the type, and so is each field of a struct.
func (o *Options) Value(value gjson.Result, t types.Type) types.Value {
	read, ok := o.read(value, t)
	if !ok {
		return types.NullValue
	}
	return read
}

func (o *Options) read(value gjson.Result, t types.Type) (read types.Value, ok bool) {
	switch {
	case value.Type == gjson.Null:
		return types.NullValue, true
	case t.Kind == types.KindString && value.Type == gjson.String:
		return types.Value{Str: value.Str}, true
	case t.Kind == types.KindString:
		return types.Value{Str: string(appendCompact(nil, value))}, true
	case t.Kind == types.KindStruct && value.IsObject():
		read.Items = slices.Repeat([]types.Value{types.NullValue}, len(t.Fields))
		value.ForEach(func(key, member gjson.Result) bool {
			if i := slices.IndexFunc(t.Fields, func(f types.Field) bool { return f.Name == key.Str }); i >= 0 {
				read.Items[i] = o.Value(member, t.Fields[i].Type)
			}
			return true
		})
		return read, true
	case t.Kind == types.KindArray && value.IsArray(), t.Kind == types.KindMap && value.IsObject():
		ok = true
		value.ForEach(func(key, member gjson.Result) bool {
			if t.Kind == types.KindMap {
				read.Items = append(read.Items, types.Value{Str: key.Str})
			}
			var item types.Value
			item, ok = o.read(member, t.Fields[len(t.Fields)-1].Type)
			read.Items = append(read.Items, item)
			return ok
		})
		return read, ok
	case value.IsBool():
		return types.BoolValue(value.Bool()), t.Kind == types.KindBool
	case value.Type == gjson.Number:
		return readNumber(value.Raw, t)
	}
	return o.readString(value, t)
}

func readNumber(text string, t types.Type) (types.Value, bool) {
	n, whole := spell.ParseInt(text)
	switch t.Kind {
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		unused := 64 - 8<<(t.Kind-types.KindInt8)
		return types.IntValue(n), whole && n == n<<unused>>unused
	case types.KindFloat32, types.KindFloat64:
		f, ok := spell.ParseFloat(text, 32<<(t.Kind-types.KindFloat32))
		return types.Value{Float: f}, ok
	case types.KindDecimal:
		unscaled, err := spell.ParseDecimal(text, t.Precision, t.Scale)
		return types.DecimalValue(unscaled), err == nil
	}
	return types.IntValue(n * datetime.Second), whole && t.Kind == types.KindTimestamp
}

func (o *Options) readString(value gjson.Result, t types.Type) (types.Value, bool) {
	var n int64
	var ok bool
	switch s, pattern := value.Str, o.Patterns[t.Kind]; {
	case value.Type != gjson.String:
	case t.Kind == types.KindDecimal, t.IsFloating() && !strings.ContainsAny(s, "0123456789"):
		return readNumber(s, t)
	case t.Kind == types.KindBinary:
		b, err := base64.StdEncoding.DecodeString(s)
		return types.Value{Str: string(b)}, err == nil
	case pattern != nil && t.Kind == types.KindTimestamp:
		n, ok = pattern.Parse(s, o.Zone)
	case pattern != nil:
		if n, _, ok = pattern.ParseLocal(s); t.Kind == types.KindDate {
			n = datetime.FloorDiv(n, datetime.Day)
		}
	case t.Kind == types.KindDate:
		n, ok = spell.ParseDate(s)
	case t.Kind == types.KindTimestamp:
		n, ok = spell.ParseTimestamp(s, o.Zone)
	case t.Kind == types.KindTimestampNTZ:
		n, ok = spell.ParseTimestampNTZ(s)
	case t.Kind == types.KindYearMonth || t.Kind == types.KindDayTime:
		n, ok = spell.ParseInterval(s, t)
	}
	return types.IntValue(n), ok
}
