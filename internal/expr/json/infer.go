package json

import (
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/json/jsontext"
	"github.com/tenon-sql/tenon/internal/expr/textual"
)

type inference struct {
	*textual.Options
	readers                          *textual.Readers
	allStrings, decimals, timestamps bool
}

// infer is schema_of_json.
func infer(text string, o *textual.Options) *textual.Shape {
	i := inference{o, textual.NewReaders(o, spelling), o.Bool("primitivesAsString", false), o.Bool("prefersDecimal", false), o.Bool("inferTimestamp", false)}
	value, ok := dialectOf(o).Parse(text)
	if !ok {
		if value = (gjson.Result{}); strings.TrimSpace(text) != "" {
			o.Fail(diag.MalformedRecord.With(expr.Shorten(text), "FAILFAST"), "%q is not JSON, or nests deeper than 1000", expr.Shorten(text))
		}
	}
	shape := i.shapeOf(value)
	ofStructs := shape.Element != nil && shape.Element.Type.Kind == types.KindStruct
	switch settled := shape.Settle(o.Bool("dropFieldIfAllNull", false)); {
	case settled != nil:
		return settled
	case ofStructs:
		return textual.ArrayOf(textual.Object())
	case value.IsObject():
		return textual.Object()
	}
	return textual.Plain(types.String)
}

func (i inference) shapeOf(value gjson.Result) *textual.Shape {
	switch {
	case value.IsObject():
		object := textual.Object()
		for key, member := range value.ForEach {
			object.Add(textual.Member{Name: key.Str, Key: key.Str, Shape: i.shapeOf(member)})
		}
		return object
	case value.IsArray():
		element := textual.Plain(types.Null)
		for _, item := range value.ForEach {
			element = textual.Merge(element, i.shapeOf(item), func(_, _ *textual.Shape) *textual.Shape { return textual.Plain(types.String) })
		}
		return textual.ArrayOf(element)
	case value.Type == gjson.Null:
		return textual.Plain(types.Null)
	case value.Type == gjson.String:
		return textual.Plain(i.typeOfString(value.Str))
	case i.allStrings:
		return textual.Plain(types.String)
	case value.IsBool():
		return textual.Plain(types.Bool)
	}
	return textual.Plain(i.typeOfNumber(value.Raw))
}

func (i inference) typeOfString(text string) types.Type {
	if text == "" {
		return types.Null
	}
	if i.decimals {
		digits := strings.ReplaceAll(text, ",", "")
		if precision, scale, _ := textual.DecimalDigits(digits); scale <= precision {
			if t, ok := textual.DecimalOf(digits); ok {
				return t
			}
		}
	}
	if i.timestamps {
		if t, ok := i.readers.Moment(text); ok {
			return t
		}
	}
	return types.String
}

func (i inference) typeOfNumber(text string) types.Type {
	if _, ok := spell.ParseInt(text); ok {
		return types.Int64
	} else if !jsontext.IsInteger(text) && (!i.decimals || math.IsNaN(jsontext.Float(text, 64))) {
		return types.Float64
	}
	if t, ok := textual.DecimalOf(text); ok {
		return t
	}
	if precision, scale, _ := textual.DecimalDigits(text); scale < 0 && precision <= types.MaxPrecision {
		i.Fail(diag.InferredNegativeScale.With(scale, "spark.sql.legacy.allowNegativeScaleOfDecimal"), "%s would be a decimal with the negative scale %d", text, scale)
	}
	return types.Float64
}
