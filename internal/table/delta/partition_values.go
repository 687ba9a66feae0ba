package delta

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// partitionValues has, for each partition column, the value of each file. It has nil for other columns.
type partitionValues [][]*types.Value

// parsePartitions reads each distinct text once. A timestamp without an offset is in the given zone, as in Spark.
func (l layout) parsePartitions(files []*txlog.Add, zone *time.Location) (partitionValues, error) {
	values := make(partitionValues, len(l.physical))
	for _, column := range l.partitions {
		field, parsed := l.physical[column], map[string]*types.Value{"": new(types.NullValue)}
		values[column] = make([]*types.Value, len(files))
		for i, file := range files {
			text := partitionText(file.PartitionValues, field.Name)
			if parsed[text] == nil {
				value, ok := parseValue(text, field.Type, zone)
				if !ok {
					return nil, fmt.Errorf("the value of %s for %s is %q, which is no %s", l.declared[column].Name, file.Path, text, field.Type)
				}
				parsed[text] = &value
			}
			values[column][i] = parsed[text]
		}
	}
	return values, nil
}

func (p partitionValues) of(file, column int) (types.Value, bool) {
	if p[column] == nil {
		return types.Value{}, false
	}
	return *p[column][file], true
}

func partitionText(values txlog.PartitionValues, name string) string {
	if text, ok := values[name]; ok {
		return text
	}
	for other, text := range values {
		if strings.EqualFold(other, name) {
			return text
		}
	}
	return ""
}

// parseValue reads a value as partitions and statistics spell it.
func parseValue(text string, t types.Type, zone *time.Location) (types.Value, bool) {
	var n int64
	var ok bool
	switch t.Kind {
	case types.KindString, types.KindBinary:
		return types.Value{Str: text}, true
	case types.KindBool:
		b, ok := spell.ParseBool(text)
		return types.BoolValue(b), ok
	case types.KindFloat32:
		f, ok := spell.ParseFloat(text, 32)
		return types.Value{Float: f}, ok
	case types.KindFloat64:
		f, ok := spell.ParseFloat(text, 64)
		return types.Value{Float: f}, ok
	case types.KindDecimal:
		unscaled, err := spell.ParseDecimal(text, t.Precision, t.Scale)
		return types.DecimalValue(unscaled), err == nil
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		most := int64(math.MaxInt64) >> (64 - 8<<(t.Kind-types.KindInt8))
		n, ok = spell.ParseInt(text)
		ok = ok && n >= -most-1 && n <= most
	case types.KindDate:
		n, ok = spell.ParseDate(text)
	case types.KindTimestamp:
		n, ok = spell.ParseTimestamp(text, zone)
	case types.KindTimestampNTZ:
		n, ok = spell.ParseTimestampNTZ(text)
	}
	return types.IntValue(n), ok
}
