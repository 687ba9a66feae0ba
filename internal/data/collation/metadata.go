package collation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// MetadataKey is the member of a field's metadata in which Spark's JSON of a schema keeps collations. It maps the path
// of each string, such as tags.element, to a provider and a name. The fields of a struct have members of their own.
const MetadataKey = "__COLLATIONS"

// eachString returns t with each string replaced that no struct in t holds.
func eachString(t types.Type, path string, replace func(path string, t types.Type) types.Type) types.Type {
	if t.Kind == types.KindString {
		return replace(path, t)
	} else if t.Layout() == types.LayoutList {
		t.Fields = slices.Clone(t.Fields)
		for i, part := range t.Fields {
			name := "element"
			if t.Kind == types.KindMap {
				name = [...]string{"key", "value"}[i]
			}
			t.Fields[i].Type = eachString(part.Type, path+"."+name, replace)
		}
	}
	return t
}

// Metadata returns the metadata that records a field's collations, which is empty if it has none.
func Metadata(f types.Field) types.Metadata {
	names := map[string]string{}
	eachString(f.Type, f.Name, func(path string, t types.Type) types.Type {
		if c := t.Collation; c.IsICU() {
			names[path] = "icu." + c.String()
		} else if !c.IsBinary() {
			names[path] = "spark." + c.String()
		}
		return t
	})
	if len(names) == 0 {
		return ""
	}
	return `{"` + MetadataKey + `":` + types.TextMetadata(names) + "}"
}

// FromMetadata moves a field's collations from its metadata to its type.
func FromMetadata(f types.Field) (_ types.Field, err error) {
	var members struct {
		Names map[string]string `json:"__COLLATIONS"`
	}
	if !strings.Contains(string(f.Metadata), MetadataKey) || json.Unmarshal([]byte(f.Metadata), &members) != nil {
		return f, nil
	}
	f.Metadata = f.Metadata.Without(MetadataKey)
	f.Type = eachString(f.Type, f.Name, func(path string, t types.Type) types.Type {
		if written, given := members.Names[path]; given {
			_, name, _ := strings.Cut(written, ".")
			var known bool
			if t.Collation, known = Parse(name); !known {
				err = fmt.Errorf("column %s has the collation %.80s, which is not supported", f.Name, written)
			}
		}
		return t
	})
	return f, err
}
