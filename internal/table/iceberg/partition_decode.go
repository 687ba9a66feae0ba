package iceberg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/twmb/avro"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// partitionDecoder reads the partitions of one manifest.
type partitionDecoder struct {
	spec   *partitionSpec
	stored []avroPartitionField
	// positions has that in stored of each of the spec's fields.
	positions []int
	seen      map[string]*partition
	values    []partitionValue
	key       []byte
}

func newPartitionDecoder(spec *partitionSpec, stored []avroPartitionField) (*partitionDecoder, error) {
	d := &partitionDecoder{spec: spec, stored: stored, seen: map[string]*partition{}}
	for i, f := range spec.Fields {
		at := slices.IndexFunc(stored, func(s avroPartitionField) bool { return s.id == f.ID })
		if at < 0 && i < len(stored) && (f.ID == 0 || stored[i].id < 0) {
			at = i
		} else if at < 0 {
			return nil, fmt.Errorf("it lacks the partition field %s of spec %d", f.Name, spec.ID)
		}
		d.positions = append(d.positions, at)
	}
	return d, nil
}

func (d *partitionDecoder) decode(record avro.ArrayRecord) (*partition, error) {
	if len(record) != len(d.stored) {
		return nil, errors.New("its partition is not a record")
	}
	d.values, d.key = d.values[:0], binary.AppendVarint(d.key[:0], int64(d.spec.ID))
	for i, at := range d.positions {
		v, ok := partitionValueOf(record[at], d.stored[at].logicalType)
		if !ok {
			return nil, fmt.Errorf("the value of its partition field %s is damaged", d.spec.Fields[i].Name)
		}
		d.values, d.key = append(d.values, v), v.appendKey(d.key)
	}
	p := d.seen[string(d.key)]
	if p == nil {
		p = &partition{d.spec, slices.Clone(d.values), string(d.key)}
		for i := range p.values {
			p.values[i].Str = strings.Clone(p.values[i].Str)
		}
		d.seen[p.key] = p
	}
	return p, nil
}

func partitionValueOf(decoded any, logicalType string) (_ partitionValue, ok bool) {
	switch v := decoded.(type) {
	case nil:
		return partitionValue{Value: types.NullValue}, true
	case bool:
		return partitionValue{types.BoolValue(v), types.LayoutInt}, true
	case int32:
		return partitionValue{types.IntValue(int64(v)), types.LayoutInt}, true
	case int64:
		return partitionValue{types.IntValue(v), types.LayoutInt}, true
	case float32:
		return partitionValue{types.Value{Float: float64(v)}, types.LayoutFloat}, true
	case float64:
		return partitionValue{types.Value{Float: v}, types.LayoutFloat}, true
	case string:
		if logicalType == "uuid" {
			id, err := uuid.Parse(v)
			return partitionValue{types.Value{Str: string(id[:])}, types.LayoutBytes}, err == nil
		}
		return partitionValue{types.Value{Str: v}, types.LayoutBytes}, true
	case []byte:
		if logicalType == "decimal" {
			value, ok := parseDecimal(v)
			return partitionValue{value, types.LayoutInt}, ok
		}
		return partitionValue{types.Value{Str: vector.View(v)}, types.LayoutBytes}, true
	}
	return partitionValue{}, false
}

func (v partitionValue) appendKey(key []byte) []byte {
	if v.Null {
		return append(key, 0)
	} else if math.IsNaN(v.Float) {
		return append(key, 1)
	}
	key = append(key, 2)
	for _, word := range [...]int64{v.Int, v.High, int64(math.Float64bits(v.Float)), int64(len(v.Str))} {
		key = binary.AppendVarint(key, word)
	}
	return append(key, v.Str...)
}
