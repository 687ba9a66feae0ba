package warehouse

import (
	"encoding/json"
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// storedColumn is a column, or a part of one.
type storedColumn struct {
	Name string `json:"name"`
	// Type is SQL, but only "array", "map" or "struct" for a type that has Fields.
	Type     string          `json:"type"`
	Fields   []storedColumn  `json:"fields,omitempty"`
	NotNull  bool            `json:"not_null,omitempty"`
	ID       *int32          `json:"id,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

var nestedNames = map[types.Kind]string{types.KindArray: "array", types.KindMap: "map", types.KindStruct: "struct"}

func storeColumns(fields []types.Field) []storedColumn {
	return convert(fields, func(f types.Field) storedColumn {
		stored := storedColumn{Name: f.Name, Type: nestedNames[f.Type.Kind], NotNull: f.NotNull, Metadata: json.RawMessage(f.Metadata)}
		if stored.Type == "" {
			stored.Type = f.Type.String()
		} else {
			stored.Fields = storeColumns(f.Type.Fields)
		}
		if f.ID.Valid {
			stored.ID = &f.ID.Number
		}
		return stored
	})
}

func loadColumns(stored []storedColumn) (fields []types.Field, err error) {
	for _, s := range stored {
		f := types.Field{Name: s.Name, NotNull: s.NotNull, Metadata: types.JSONMetadata(s.Metadata)}
		if f.Type, err = s.loadType(); err != nil {
			return nil, fmt.Errorf("column %s: %w", s.Name, err)
		}
		if s.ID != nil {
			f.ID = types.FieldID{Number: *s.ID, Valid: true}
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func (s storedColumn) loadType() (types.Type, error) {
	parts, err := loadColumns(s.Fields)
	switch {
	case err != nil:
		return types.Type{}, err
	case s.Type == "struct":
		return types.Struct(parts...), nil
	case s.Type == "array" && len(parts) == 1:
		return types.ArrayOf(parts[0]), nil
	case s.Type == "map" && len(parts) == 2:
		return types.MapOf(parts[0], parts[1]), nil
	}
	t, err := syntax.ParseType(s.Type)
	if err != nil || len(parts) > 0 {
		return t, fmt.Errorf("%q with %d fields is no type", s.Type, len(parts))
	}
	return t, nil
}

// convert keeps nil as nil.
func convert[From, To any](list []From, one func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = one(item)
	}
	return converted
}
