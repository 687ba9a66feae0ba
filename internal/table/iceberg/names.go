package iceberg

import (
	"encoding/json"
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

const nameMappingProperty = "schema.name-mapping.default"

// nameMapping has, by a field's ID, its names in the files that have no IDs.
type nameMapping map[int32][]string

type mappedField struct {
	ID     *int32        `json:"field-id"`
	Names  []string      `json:"names"`
	Fields []mappedField `json:"fields"`
}

func parseNameMapping(text string) (nameMapping, error) {
	if text == "" {
		return nil, nil
	}
	var fields []mappedField
	if err := json.Unmarshal([]byte(text), &fields); err != nil {
		return nil, fmt.Errorf("property %s: %w", nameMappingProperty, damaged(err))
	}
	mapping := nameMapping{}
	mapping.add(fields)
	return mapping, nil
}

func (m nameMapping) add(fields []mappedField) {
	for _, f := range fields {
		if m.add(f.Fields); f.ID != nil {
			m[*f.ID] = f.Names
		}
	}
}

// stored says how files know fields.
func (m nameMapping) stored(fields []field) []format.Stored {
	stored := make([]format.Stored, len(fields))
	for i, f := range fields {
		stored[i] = format.Stored{
			ID: types.FieldID{Number: f.id, Valid: true}, Names: m[f.id], Fields: m.stored(f.parts),
			IsRequired: f.NotNull, IsUUID: f.isUUID, Unreadable: f.unreadable,
		}
	}
	return stored
}
