package types

import "strings"

// Names returns the names of fields.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// SQL spells the type as Spark does in an error.
func (t Type) SQL() string {
	if t.Kind != KindArray && t.Kind != KindMap && t.Kind != KindStruct {
		return strings.ToUpper(t.String())
	}
	children := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		if children[i] = f.Type.SQL(); t.Kind == KindStruct {
			children[i] = f.Name + ": " + children[i]
		}
	}
	return map[Kind]string{KindArray: "ARRAY<", KindMap: "MAP<", KindStruct: "STRUCT<"}[t.Kind] + strings.Join(children, ", ") + ">"
}
