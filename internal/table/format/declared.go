package format

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Declared is what a catalog adds to a table's schema. Such a table is read with Spark's defaults, and nothing is guessed.
type Declared struct {
	// Absent holds, by a column's name, its value in the rows that were written before it was added. Any other's is NULL.
	Absent map[string]types.Value
}

// Filler returns what supplies a column where a file lacks it. It is nil if that is with NULL, as it is for a nil d.
func (d *Declared) Filler(column types.Field) *Filler {
	if d == nil {
		return nil
	}
	value, ok := d.Absent[column.Name]
	if !ok {
		return nil
	}
	return FillerOf(column.Type, value)
}

// FillerOf returns what supplies a value, which is nil for NULL.
func FillerOf(t types.Type, value types.Value) *Filler {
	if value.Null {
		return nil
	}
	f := &Filler{value: vector.New(t), joined: vector.New(t)}
	f.value.AppendValue(value)
	return f
}

// Filler supplies one value, to one goroutine.
type Filler struct {
	value, joined *vector.Vector
	picks         []int32
}

// Fill makes v so many rows of the value, or of NULL if f is nil.
func (f *Filler) Fill(v *vector.Vector, rows int) {
	if f == nil {
		v.ResetNull(rows)
		return
	}
	f.picks = append(f.picks[:0], make([]int32, rows)...)
	v.Gather(f.value, f.picks)
	v.Const = true
}

// Patch gives the value to some rows of v.
func (f *Filler) Patch(v *vector.Vector, rows []int32) {
	if f == nil || len(rows) == 0 {
		return
	}
	f.joined.Reset(0)
	f.joined.Append(v)
	f.joined.Append(f.value)
	f.picks = append(f.picks[:0], vector.AllRows(v.Len)...)
	for _, row := range rows {
		f.picks[row] = int32(v.Len)
	}
	v.Gather(f.joined, f.picks)
}
