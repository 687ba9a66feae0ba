package delta

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// definer makes the columns of a schema from those of a definition.
type definer struct {
	// maps says that each field needs a physical name and an ID, and startsMapping that the old ones have none yet.
	maps, startsMapping bool
	lastID              int
	// keepsRows says that the old fields must stay, and that the rows have no value for a new one.
	keepsRows bool
}

// fields takes those of a struct, whose path is empty or ends in a dot.
func (d *definer) fields(given, old []types.Field, path string) ([]types.Field, error) {
	oldAt := make(map[string]int, len(old))
	for i, f := range old {
		oldAt[f.Name] = i
	}
	fields := slices.Clone(given)
	for i := range fields {
		var err error
		if at, isOld := oldAt[fields[i].Name]; isOld {
			err = d.keep(&fields[i], old[at], path+fields[i].Name)
		} else {
			err = d.add(&fields[i], path+fields[i].Name)
		}
		if delete(oldAt, fields[i].Name); err != nil {
			return nil, err
		}
	}
	if len(oldAt) > 0 {
		return nil, fmt.Errorf("dropping or renaming column `%s%s` is not supported", path, slices.Min(slices.Collect(maps.Keys(oldAt))))
	}
	return fields, nil
}

func (d *definer) add(f *types.Field, name string) error {
	members := membersOf(f.Metadata)
	if _, hasDefault := members[types.CurrentDefaultKey]; d.keepsRows && (f.NotNull || hasDefault) {
		return fmt.Errorf("the new column `%s` can have neither NOT NULL nor a DEFAULT, since it is NULL in the rows that there are", name)
	}
	// These describe the files of the table that the column was taken from.
	maps.DeleteFunc(members, func(key string, _ json.RawMessage) bool {
		return strings.HasPrefix(key, "delta.columnMapping.") || key == typeChangesKey || key == types.ExistsDefaultKey
	})
	if d.maps {
		d.identify(members, "col-"+uuid.NewString())
	}
	f.Metadata = metadataOf(members)
	// Whatever is inside a new field is NULL with it.
	defer func(before bool) { d.keepsRows = before }(d.keepsRows)
	d.keepsRows = false
	return d.parts(&f.Type, nil, name)
}

// keep gives a field all that the log said of the old one for its own ends.
func (d *definer) keep(f *types.Field, old types.Field, name string) error {
	isLogs := func(key string, _ json.RawMessage) bool {
		return strings.HasPrefix(key, "delta.") || key == types.ExistsDefaultKey
	}
	members := membersOf(f.Metadata)
	maps.DeleteFunc(members, isLogs)
	for key, value := range membersOf(old.Metadata) {
		if isLogs(key, value) {
			members[key] = value
		}
	}
	if d.startsMapping {
		d.identify(members, f.Name)
	}
	f.Metadata = metadataOf(members)
	return d.keepValues(f, old, name)
}

func (d *definer) keepValues(f *types.Field, old types.Field, name string) error {
	switch {
	case f.NotNull && !old.NotNull:
		return fmt.Errorf("adding NOT NULL to column `%s` is not supported", name)
	case f.Type.Kind != old.Type.Kind, len(old.Type.Fields) == 0 && !f.Type.Equal(old.Type):
		return fmt.Errorf("changing the type of column `%s` from %s to %s is not supported", name, old.Type, f.Type)
	}
	return d.parts(&f.Type, old.Type.Fields, name)
}

// parts defines what is inside a type. The old one has the same kind, or else is none.
func (d *definer) parts(t *types.Type, old []types.Field, name string) (err error) {
	if t.Kind == types.KindStruct {
		t.Fields, err = d.fields(t.Fields, old, name+".")
		return err
	}
	t.Fields = slices.Clone(t.Fields)
	for i := 0; i < len(t.Fields) && err == nil; i++ {
		part := &t.Fields[i]
		if part.NotNull = part.NotNull && part.Name != "key"; old == nil {
			err = d.parts(&part.Type, nil, name+"."+part.Name)
		} else {
			err = d.keepValues(part, old[i], name+"."+part.Name)
		}
	}
	return err
}

func (d *definer) identify(members map[string]json.RawMessage, physicalName string) {
	d.lastID++
	members[mappingIDKey] = strconv.AppendInt(nil, int64(d.lastID), 10)
	members[physicalNameKey], _ = json.Marshal(physicalName) // a string cannot fail
}

func membersOf(metadata types.Metadata) map[string]json.RawMessage {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(metadata), &members) // it fails only for empty metadata
	return members
}

func metadataOf(members map[string]json.RawMessage) types.Metadata {
	text, _ := json.Marshal(members) // each member is JSON already
	return types.JSONMetadata(text)
}
