// Package filestats writes the statistics that a Delta log keeps for each data file.
package filestats

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// Delta's defaults.
const usualColumns, usualPrefix = 32, 32

// Columns are those of a table that get statistics.
type Columns struct {
	columns []column
	// prefix is how many characters of a string are kept.
	prefix int
}

// column is a field under its physical name. Only a struct has children.
type column struct {
	types.Field
	// leaf is the position of its first among those of a file.
	leaf     int
	children []column
}

// Choose takes the columns of a table's files, as they were declared and as the files know them.
func Choose(config policy.Config, declared, physical []types.Field) Columns {
	c := chooser{room: config.Int(policy.IndexedColumns, -1, usualColumns)}
	listed, byName := config[policy.StatsColumns]
	if byName || c.room < 0 {
		c.room, c.named = math.MaxInt, splitNames(listed)
	}
	return Columns{c.choose(declared, physical, nil, !byName), config.Int(policy.StringPrefix, 0, usualPrefix)}
}

type chooser struct {
	named [][]string
	// room is how many more fields are taken. An array or a map is one.
	room, leaf int
}

func (c *chooser) choose(declared, physical []types.Field, above []string, all bool) (chosen []column) {
	for i, f := range physical {
		path := append(slices.Clip(above), declared[i].Name)
		wanted := all || slices.ContainsFunc(c.named, func(name []string) bool { return slices.EqualFunc(name, path, strings.EqualFold) })
		if f.Type.Kind == types.KindStruct {
			if children := c.choose(declared[i].Type.Fields, f.Type.Fields, path, wanted); len(children) > 0 {
				chosen = append(chosen, column{Field: f, children: children})
			}
			continue
		}
		if wanted && c.room > 0 {
			chosen, c.room = append(chosen, column{Field: f, leaf: c.leaf}), c.room-1
		}
		c.leaf += format.Leaves(f.Type)
	}
	return chosen
}

// splitNames reads a list such as a.b, `c,d`.
func splitNames(list string) (names [][]string) {
	var name []string
	var part []byte
	quoted := false
	for i := 0; i <= len(list) && strings.TrimSpace(list) != ""; i++ {
		switch {
		case i == len(list) || !quoted && list[i] == ',':
			names, name, part = append(names, append(name, string(part))), nil, nil
		case !quoted && list[i] == '.':
			name, part = append(name, string(part)), nil
		case quoted && strings.HasPrefix(list[i:], "``"):
			part, i = append(part, '`'), i+1
		case list[i] == '`':
			quoted = !quoted
		case quoted || list[i] > ' ':
			part = append(part, list[i])
		}
	}
	return names
}

// CheckNames refuses a list of columns for statistics that names one which is not among those of the files.
func CheckNames(config policy.Config, declared []types.Field) error {
	for _, name := range splitNames(config[policy.StatsColumns]) {
		t := types.Struct(declared...)
		for _, part := range name {
			at := slices.IndexFunc(t.Fields, func(f types.Field) bool { return strings.EqualFold(f.Name, part) })
			if at < 0 || t.Kind != types.KindStruct {
				return fmt.Errorf("%s names `%s`, which is a partition column or no column at all", policy.StatsColumns, strings.Join(name, "."))
			}
			t = t.Fields[at].Type
		}
	}
	return nil
}

// hasBounds reports whether Delta keeps the least and the greatest value of a type.
func hasBounds(t types.Type) bool {
	return t.IsNumeric() || t.Kind == types.KindString || t.Kind >= types.KindDate && t.Kind <= types.KindTimestampNTZ
}

// Type returns that of the statistics as a struct.
func (c Columns) Type() types.Type {
	fields := []types.Field{{Name: "numRecords", Type: types.Int64}}
	if bounds := fieldsOf(c.columns, func(t types.Type) (types.Type, bool) { return t, hasBounds(t) }); len(bounds) > 0 {
		fields = append(fields, types.Field{Name: "minValues", Type: types.Struct(bounds...)}, types.Field{Name: "maxValues", Type: types.Struct(bounds...)})
	}
	if counts := fieldsOf(c.columns, func(types.Type) (types.Type, bool) { return types.Int64, true }); len(counts) > 0 {
		fields = append(fields, types.Field{Name: "nullCount", Type: types.Struct(counts...)})
	}
	return types.Struct(append(fields, types.Field{Name: "tightBounds", Type: types.Bool})...)
}

func fieldsOf(columns []column, typeOf func(types.Type) (types.Type, bool)) (fields []types.Field) {
	for _, c := range columns {
		t, ok := typeOf(c.Type)
		if c.children != nil {
			t = types.Struct(fieldsOf(c.children, typeOf)...)
			ok = len(t.Fields) > 0
		}
		if ok {
			fields = append(fields, types.Field{Name: c.Name, Type: t})
		}
	}
	return fields
}
