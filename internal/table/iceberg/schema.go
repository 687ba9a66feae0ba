package iceberg

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// maxNesting is the deepest type that is read.
const maxNesting = 100

// field is a column or a part of one.
type field struct {
	types.Field
	id int32
	// parts has an entry for each of the type's Fields.
	parts []field
	// isUUID says that files store the string as 16 bytes.
	isUUID bool
	// unreadable is the error for reading a field that is, or holds, something that Tenon lacks.
	unreadable error
}

// jsonField is a member of a struct as the metadata spells it.
type jsonField struct {
	ID       *int32          `json:"id"`
	Name     string          `json:"name"`
	Required bool            `json:"required"`
	Type     json.RawMessage `json:"type"`
	Doc      string          `json:"doc"`
	Default  json.RawMessage `json:"initial-default"`
}

// jsonNested is a struct, a list or a map.
type jsonNested struct {
	Type            string          `json:"type"`
	Fields          []jsonField     `json:"fields"`
	ElementID       *int32          `json:"element-id"`
	Element         json.RawMessage `json:"element"`
	ElementRequired bool            `json:"element-required"`
	KeyID           *int32          `json:"key-id"`
	Key             json.RawMessage `json:"key"`
	ValueID         *int32          `json:"value-id"`
	Value           json.RawMessage `json:"value"`
	ValueRequired   bool            `json:"value-required"`
}

// schemaParser has the IDs that it has met.
type schemaParser map[int32]bool

func parseSchema(text json.RawMessage) ([]field, error) {
	var members []jsonField
	if err := json.Unmarshal(text, &members); err != nil {
		return nil, damaged(err)
	}
	return schemaParser{}.fields(members, 0)
}

func (p schemaParser) fields(members []jsonField, depth int) ([]field, error) {
	fields := make([]field, len(members))
	for i, member := range members {
		var err error
		if fields[i], err = p.field(member, depth); err != nil && depth == 0 {
			return nil, fmt.Errorf("column %s: %w", member.Name, err)
		} else if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (p schemaParser) field(member jsonField, depth int) (f field, err error) {
	switch {
	case depth > maxNesting:
		return f, fmt.Errorf("a type nested more than %d deep is not supported", maxNesting)
	case member.ID == nil || p[*member.ID]:
		return f, fmt.Errorf("field %s has no ID of its own", member.Name)
	}
	f.id, f.Name, f.NotNull, p[*member.ID] = *member.ID, member.Name, member.Required, true
	if member.Doc != "" {
		f.Metadata = f.Metadata.With(types.CommentKey, member.Doc)
	}
	var name string
	if !bytes.HasPrefix(member.Type, []byte(`"`)) {
		err = p.setNested(&f, member.Type, depth)
	} else if err = json.Unmarshal(member.Type, &name); err == nil {
		f.Type, f.unreadable = primitive(name)
		f.isUUID = name == "uuid"
	}
	if member.Default != nil && string(member.Default) != "null" {
		f.unreadable = errors.New("an initial-default, which belongs to Iceberg's format version 3, is not supported")
	}
	return f, err
}

func (p schemaParser) setNested(f *field, text json.RawMessage, depth int) (err error) {
	var nested jsonNested
	if err := json.Unmarshal(text, &nested); err != nil {
		return damaged(err)
	}
	switch nested.Type {
	case "struct":
		f.Type.Kind = types.KindStruct
	case "list":
		f.Type.Kind = types.KindArray
		nested.Fields = []jsonField{{ID: nested.ElementID, Name: "element", Required: nested.ElementRequired, Type: nested.Element}}
	case "map":
		f.Type.Kind = types.KindMap
		nested.Fields = []jsonField{
			{ID: nested.KeyID, Name: "key", Required: true, Type: nested.Key},
			{ID: nested.ValueID, Name: "value", Required: nested.ValueRequired, Type: nested.Value},
		}
	default:
		return fmt.Errorf("the Iceberg type %q is not supported", nested.Type)
	}
	parts, err := p.fields(nested.Fields, depth+1)
	f.setParts(parts)
	return err
}

func (f *field) setParts(parts []field) {
	f.parts, f.Type.Fields, f.unreadable = parts, declared(parts), nil
	if at := slices.IndexFunc(parts, func(part field) bool { return part.unreadable != nil }); at >= 0 {
		f.unreadable = parts[at].unreadable
	}
}

// primitive returns the type that Spark's plug-in gives. One that Tenon lacks is listed as binary, with the error for reading it.
func primitive(name string) (types.Type, error) {
	switch name {
	case "boolean":
		return types.Bool, nil
	case "int":
		return types.Int32, nil
	case "long":
		return types.Int64, nil
	case "float":
		return types.Float32, nil
	case "double":
		return types.Float64, nil
	case "date":
		return types.Date, nil
	case "timestamp":
		return types.TimestampNTZ, nil
	case "timestamptz":
		return types.Timestamp, nil
	case "string", "uuid":
		return types.String, nil
	}
	if name == "binary" || strings.HasPrefix(name, "fixed[") {
		return types.Binary, nil
	}
	var precision, scale int
	_, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), "decimal(%d,%d)", &precision, &scale)
	if err == nil && precision >= 1 && precision <= types.MaxPrecision && scale >= 0 && scale <= precision {
		return types.Decimal(precision, scale), nil
	}
	return types.Binary, fmt.Errorf("the Iceberg type %s is not supported", name)
}

func declared(fields []field) []types.Field {
	list := make([]types.Field, len(fields))
	for i, f := range fields {
		list[i] = f.Field
	}
	return list
}

// narrowedTo returns the column that is or holds a field, without its other fields. It does not look in lists and maps.
func narrowedTo(columns []field, id int32) (column field, found bool) {
	for _, f := range columns {
		if f.id == id {
			return f, true
		} else if f.Type.Kind != types.KindStruct {
			continue
		}
		if part, found := narrowedTo(f.parts, id); found {
			f.setParts([]field{part})
			return f, true
		}
	}
	return field{}, false
}
