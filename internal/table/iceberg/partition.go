package iceberg

import (
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

type partitionSpec struct {
	ID     int32            `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

type partitionField struct {
	SourceID int32 `json:"source-id"`
	// ID may be zero in version 1, where fields are known by their positions.
	ID        int32     `json:"field-id"`
	Name      string    `json:"name"`
	Transform transform `json:"transform"`
}

func (s *partitionSpec) isUnpartitioned() bool {
	return !slices.ContainsFunc(s.Fields, func(f partitionField) bool { return f.Transform.name != voidTransform })
}

// spell returns the fields as PARTITIONED BY has them.
func (s *partitionSpec) spell(columns []field) (spelled []string) {
	for _, f := range s.Fields {
		column, found := narrowedTo(columns, f.SourceID)
		if !found || f.Transform.name == voidTransform {
			continue
		}
		name := column.Name
		for column.id != f.SourceID {
			column = column.parts[0]
			name += "." + column.Name
		}
		spelled = append(spelled, f.Transform.spell(name))
	}
	return spelled
}

// partition is the values that the files of one partition share.
type partition struct {
	spec *partitionSpec
	// values has one for each of the spec's fields. A UUID is its 16 bytes.
	values []partitionValue
	// key is the same for equal partitions, whichever types their values had when they were written.
	key string
}

type partitionValue struct {
	types.Value
	layout types.Layout
}

// fits reports whether the value can be of a type, which it can in any sound table.
func (v partitionValue) fits(t types.Type) bool { return v.Null || v.layout == t.Layout() }

// groupByPartition brings the files of each partition together, so that a scan is done with one's deletes when it reaches the next.
func groupByPartition(files []*file) {
	slices.SortStableFunc(files, func(a, b *file) int { return strings.Compare(a.partition.key, b.partition.key) })
}

// constant returns a column's value if it is one of the partition's.
func (p *partition) constant(column *field) (types.Value, bool) {
	for i, f := range p.spec.Fields {
		v := &p.values[i]
		if f.SourceID != column.id || f.Transform.name != identityTransform || !column.isSkippable() || !v.fits(column.Type) {
			continue
		}
		if column.isUUID && !v.Null {
			id, err := uuid.FromBytes([]byte(v.Str))
			return types.Value{Str: id.String()}, err == nil
		}
		return v.Value, true
	}
	return types.Value{}, false
}

// narrow adds what the partition's values say of a column to what is known.
func (p *partition) narrow(known reading.Range, column *field) reading.Range {
	for i, f := range p.spec.Fields {
		if f.SourceID != column.id || !column.isSkippable() {
			continue
		}
		r := f.Transform.preimage(p.values[i], column)
		known.OnlyNulls, known.NoNulls = known.OnlyNulls || r.OnlyNulls, known.NoNulls || r.NoNulls
		if column.Type.Compare(r.Min, known.Min) > 0 {
			known.Min = r.Min
		}
		if !r.Max.Null && (known.Max.Null || column.Type.Compare(r.Max, known.Max) < 0) {
			known.Max = r.Max
		}
	}
	return known
}

// excludes reports whether a bound is one value, which belongs in another bucket.
func (p *partition) excludes(column *field, bound reading.Bound) bool {
	for i, f := range p.spec.Fields {
		v := &p.values[i]
		if f.SourceID != column.id || f.Transform.name != bucketTransform || v.Null || v.layout != types.LayoutInt {
			continue
		}
		if !column.isSkippable() || bound.Min.Null || column.Type.Compare(bound.Min, bound.Max) != 0 {
			return false
		}
		if hash, ok := bucketHash(column, bound.Min); ok && int64(hash&math.MaxInt32)%f.Transform.size != v.Int {
			return true
		}
	}
	return false
}
