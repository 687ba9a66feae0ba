package txlog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// FormatSchema undoes ParseSchema. It refuses a type that Delta lacks.
func FormatSchema(columns []types.Field) (string, error) {
	marked := make([]types.Field, len(columns))
	for i, column := range columns {
		if column.Type.Holds(func(t types.Type) bool { return t.Layout() != types.LayoutList && typeName(t) == "" }) {
			return "", fmt.Errorf("column %s has the type %s, which Delta does not support", column.Name, column.Type)
		}
		if column.Type.HasCollation() {
			return "", fmt.Errorf("column %s has the type %s, and collations in a Delta table are not supported: cast it to STRING", column.Name, column.Type)
		}
		if marked[i] = column; column.Type.Holds(func(t types.Type) bool { return t.Fit != types.AnyLength }) {
			marked[i].Metadata = column.Metadata.With(declaredTypeKey, column.Type.String())
		}
	}
	return formatType(types.Struct(marked...)), nil
}

// typeName is empty for an array, a map, and a type that Delta lacks.
func typeName(t types.Type) string {
	for _, named := range namedTypes {
		if named.kind == t.Kind {
			return named.name
		}
	}
	switch t.Kind {
	case types.KindDecimal:
		return t.String()
	case types.KindStruct:
		return "struct"
	}
	return ""
}

func formatType(t types.Type) string {
	switch t.Kind {
	case types.KindArray:
		return fmt.Sprintf(`{"type":"array","elementType":%s,"containsNull":%t}`, formatType(t.Fields[0].Type), !t.Fields[0].NotNull)
	case types.KindMap:
		return fmt.Sprintf(`{"type":"map","keyType":%s,"valueType":%s,"valueContainsNull":%t}`,
			formatType(t.Fields[0].Type), formatType(t.Fields[1].Type), !t.Fields[1].NotNull)
	case types.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = fmt.Sprintf(`{"name":%s,"type":%s,"nullable":%t,"metadata":%s}`, quote(f.Name), formatType(f.Type), !f.NotNull, cmp.Or(f.Metadata, "{}"))
		}
		return `{"type":"struct","fields":[` + strings.Join(fields, ",") + "]}"
	}
	return `"` + typeName(t) + `"`
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return quoted
}

// isJSON, unlike gjson.Valid, has a limit to its depth.
func isJSON(text string) bool { return json.Valid([]byte(text)) }
