package checkpoint

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// parse returns the value that some JSON has as a type, or NULL.
func parse(t types.Type, node gjson.Result) types.Value {
	var items []types.Value
	switch {
	case t.Kind == types.KindStruct && node.IsObject():
		members := node.Map()
		for _, f := range t.Fields {
			items = append(items, parse(f.Type, members[f.Name]))
		}
	case t.Kind == types.KindMap && node.IsObject(), t.Kind == types.KindArray && node.IsArray():
		node.ForEach(func(key, value gjson.Result) bool {
			if t.Kind == types.KindMap {
				items = append(items, types.Value{Str: key.Str})
			}
			items = append(items, parse(t.Fields[len(t.Fields)-1].Type, value))
			return true
		})
	default:
		if value, ok := parseScalar(t, node); ok && node.Type != gjson.Null {
			return value
		}
		return types.NullValue
	}
	return types.Value{Items: items}
}

func parseScalar(t types.Type, node gjson.Result) (value types.Value, ok bool) {
	text := node.Raw
	if node.Type == gjson.String {
		text = node.Str
	}
	switch {
	case t.Kind == types.KindString:
		return types.Value{Str: text}, node.Type == gjson.String
	case t.Kind == types.KindBool:
		return types.BoolValue(node.Bool()), node.IsBool()
	case t.Kind == types.KindDecimal:
		n, err := spell.ParseDecimal(text, t.Precision, t.Scale)
		return types.DecimalValue(n), err == nil
	case t.Kind == types.KindFloat32:
		value.Float, ok = spell.ParseFloat(text, 32)
	case t.Kind == types.KindFloat64:
		value.Float, ok = spell.ParseFloat(text, 64)
	case t.IsIntegral():
		value.Int, ok = spell.ParseInt(text)
	case t.Kind == types.KindDate:
		value.Int, ok = spell.ParseDate(text)
	case t.Kind == types.KindTimestamp:
		value.Int, ok = spell.ParseTimestamp(text, time.UTC)
	case t.Kind == types.KindTimestampNTZ:
		value.Int, ok = spell.ParseTimestampNTZ(text)
	}
	return value, ok
}

// addValue is an add as the schema has it. A table has so many that they do not go by way of JSON.
func (f Form) addValue(t types.Type, file int, add *txlog.Add) types.Value {
	const vectorField = 6
	vector, tags := types.NullValue, types.NullValue
	if add.DeletionVector != nil {
		text, _ := json.Marshal(add.DeletionVector) // strings and integers cannot fail
		vector = parse(t.Fields[vectorField].Type, gjson.ParseBytes(text))
	}
	if len(add.Tags) > 0 {
		tags = pairsOf(add.Tags, func(text string) types.Value { return types.Value{Str: text} })
	}
	items := append(make([]types.Value, 0, len(t.Fields)),
		types.Value{Str: add.Path}, pairsOf(add.PartitionValues, textOrNull), types.IntValue(add.Size), types.IntValue(add.ModificationTime),
		types.BoolValue(false), tags, vector, numberOrNull(add.BaseRowID), numberOrNull(add.DefaultRowCommitVersion))
	if f.StatsAsJSON {
		items = append(items, textOrNull(add.Stats))
	}
	if len(f.Stats) > 0 {
		items = append(items, parse(types.Struct(f.Stats...), gjson.Parse(add.Stats)))
	}
	if len(f.Partitions) > 0 {
		items = append(items, types.Value{Items: f.PartitionOf(file)})
	}
	return types.Value{Items: items}
}

func pairsOf(pairs map[string]string, valueOf func(string) types.Value) (value types.Value) {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		value.Items = append(value.Items, types.Value{Str: key}, valueOf(pairs[key]))
	}
	return value
}

func textOrNull(text string) types.Value { return types.Value{Str: text, Null: text == ""} }

func numberOrNull(n *int64) types.Value {
	if n == nil {
		return types.NullValue
	}
	return types.IntValue(*n)
}
