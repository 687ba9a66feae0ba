package txlog

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/typejson"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// declaredTypeKey is the member of a column's metadata that spells its type with CHAR and VARCHAR, where the schema has strings.
const declaredTypeKey = "__CHAR_VARCHAR_TYPE_STRING"

type namedType struct {
	name string
	kind types.Kind
}

var namedTypes = []namedType{
	{"void", types.KindNull}, {"boolean", types.KindBool}, {"byte", types.KindInt8}, {"short", types.KindInt16}, {"integer", types.KindInt32},
	{"long", types.KindInt64}, {"float", types.KindFloat32}, {"double", types.KindFloat64}, {"string", types.KindString},
	{"binary", types.KindBinary}, {"date", types.KindDate}, {"timestamp", types.KindTimestamp}, {"timestamp_ntz", types.KindTimestampNTZ},
	{"variant", types.KindVariant},
}

// ParseSchema returns the columns of a Metadata's SchemaString as they were declared: with lengths, NOT NULL and all other metadata.
func ParseSchema(text string) ([]types.Field, error) {
	root := gjson.Parse(text)
	if !isJSON(text) || !root.Get("fields").IsArray() {
		return nil, errors.New("the schema is not the JSON of a struct")
	}
	t, err := typejson.Reader{Named: TypeNamed, Finish: adoptDeclaredType}.Struct(root)
	return t.Fields, err
}

// adoptDeclaredType gives a field the lengths that its metadata holds.
func adoptDeclaredType(f *types.Field) {
	if declared, ok := f.Metadata.Text(declaredTypeKey); ok {
		restoreLengths(&f.Type, declared)
		f.Metadata = f.Metadata.Without(declaredTypeKey)
	}
}

// TypeNamed returns a type that has no parts, from its name in a schema.
func TypeNamed(name string) (types.Type, error) {
	for _, named := range namedTypes {
		if named.name == name {
			return types.Type{Kind: named.kind}, nil
		}
	}
	if t, rest, ok := cutText(name); ok && rest == "" {
		return t, nil
	}
	var precision, scale int
	if _, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), "decimal(%d,%d)", &precision, &scale); err == nil &&
		precision >= 1 && precision <= types.MaxPrecision && scale >= 0 && scale <= precision {
		return types.Decimal(precision, scale), nil
	}
	switch name {
	case "decimal":
		return types.Decimal(10, 0), nil
	case "null":
		return types.Null, nil
	}
	return types.Null, fmt.Errorf("the type %.80s is not supported", name)
}

// cutText reads string, char(n) or varchar(n) from the start of a text.
func cutText(text string) (t types.Type, rest string, ok bool) {
	if rest, ok := strings.CutPrefix(text, "string"); ok {
		return types.String, rest, true
	}
	fit := types.Padded
	if rest, ok := strings.CutPrefix(text, "var"); ok {
		fit, text = types.Bounded, rest
	}
	text, opened := strings.CutPrefix(text, "char(")
	digits, rest, closed := strings.Cut(text, ")")
	length, err := strconv.ParseUint(digits, 10, 31)
	return types.Text(fit, int(length)), rest, opened && closed && err == nil
}

// restoreLengths walks a type along with its spelling, and returns the rest of that.
func restoreLengths(t *types.Type, spelled string) string {
	if t.Kind == types.KindString {
		declared, rest, ok := cutText(spelled)
		if ok {
			*t = declared
		}
		return rest
	} else if t.Layout() != types.LayoutList && t.Kind != types.KindStruct {
		return strings.TrimPrefix(spelled, t.String())
	}
	_, spelled, _ = strings.Cut(spelled, "<")
	for i := range t.Fields {
		if t.Kind == types.KindStruct {
			_, spelled, _ = strings.Cut(spelled, t.Fields[i].Name)
		}
		spelled = strings.TrimPrefix(restoreLengths(&t.Fields[i].Type, strings.TrimLeft(spelled, "`: ")), ",")
	}
	return strings.TrimPrefix(spelled, ">")
}
