package delta

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// The table's property that says how files know columns, and the members of a field's metadata that then name it.
const (
	mappingProperty = "delta.columnMapping.mode"
	physicalNameKey = "delta.columnMapping.physicalName"
	mappingIDKey    = "delta.columnMapping.id"
)

const mappingFeature = "columnMapping"

// mapping is how a table's files know its columns.
type mapping string

const (
	unmapped   mapping = "none"
	mapsByName mapping = "name"
	mapsByID   mapping = "id"
)

// mappingOf heeds the property only where the protocol has the feature. Elsewhere readers disagree on it,
// so a table is refused if that would matter: a wrong guess would read its columns as NULL.
func mappingOf(state *txlog.State, declared []types.Field) (mapping, error) {
	mode := mapping(strings.ToLower(state.Metadata.Configuration[mappingProperty]))
	switch {
	case mode == "" || mode == unmapped:
		return unmapped, nil
	case state.Protocol.MinReaderVersion != 2 && !state.Protocol.Has(mappingFeature):
		if hasOtherNames(declared) {
			return "", diag.DeltaFeatureNotInProtocol.With(mappingFeature).Errorf(
				"its columns have physical names and its %s is %s, but its protocol lacks the feature %s", mappingProperty, mode, mappingFeature)
		}
		return unmapped, nil
	case mode == mapsByName || mode == mapsByID:
		return mode, nil
	}
	return "", fmt.Errorf("its %s is %q, which Tenon does not know", mappingProperty, mode)
}

// hasOtherNames reports whether a field at any depth has a physical name that is not its own.
func hasOtherNames(fields []types.Field) bool {
	return slices.ContainsFunc(fields, func(f types.Field) bool {
		name := member(f.Metadata, physicalNameKey).Str
		return name != "" && name != f.Name || hasOtherNames(f.Type.Fields)
	})
}

// physical returns a struct's fields as files, statistics and partition values have them: under a mapping, with other names and with IDs.
func (m mapping) physical(declared []types.Field) ([]types.Field, error) {
	fields := make([]types.Field, len(declared))
	for i, f := range declared {
		t, err := m.physicalType(f.Type)
		if err != nil {
			return nil, err
		}
		if fields[i] = (types.Field{Name: f.Name, Type: t, NotNull: f.NotNull}); m == unmapped {
			continue
		}
		name, id := member(f.Metadata, physicalNameKey), member(f.Metadata, mappingIDKey)
		hasID := id.Type == gjson.Number && math.Abs(id.Num) <= math.MaxInt32
		if name.Str == "" || m == mapsByID && !hasID {
			return nil, fmt.Errorf("its columns are mapped by %s, but %s lacks a physical name or an ID", m, f.Name)
		}
		fields[i].Name, fields[i].ID = name.Str, types.FieldID{Number: int32(id.Int()), Valid: hasID}
	}
	return fields, nil
}

func (m mapping) physicalType(t types.Type) (_ types.Type, err error) {
	if t.Kind == types.KindStruct {
		t.Fields, err = m.physical(t.Fields)
		return t, err
	} else if len(t.Fields) == 0 {
		return t.Plain(), nil
	}
	t.Fields = append([]types.Field(nil), t.Fields...)
	for i := 0; i < len(t.Fields) && err == nil; i++ {
		t.Fields[i].Type, err = m.physicalType(t.Fields[i].Type)
	}
	return t, err
}

// stored tells the scan how to find physical fields.
func (m mapping) stored(physical []types.Field) []format.Stored {
	stored := make([]format.Stored, len(physical))
	for i, f := range physical {
		if stored[i].Fields = m.stored(f.Type.Fields); m == mapsByID {
			stored[i].ID = f.ID
		} else {
			stored[i].Names = []string{f.Name}
		}
	}
	return stored
}

func member(metadata types.Metadata, key string) gjson.Result {
	return gjson.Get(string(metadata), gjson.Escape(key))
}
