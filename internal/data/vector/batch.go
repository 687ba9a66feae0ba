package vector

import "github.com/tenon-sql/tenon/internal/data/types"

// BatchRows is the usual size of a batch: a few columns of it stay in the first-level cache.
const BatchRows = 2048

// Batch is Len rows, in columns. Every row counts: there is no selection vector. It may have no columns.
type Batch struct {
	Cols []*Vector
	Len  int
}

// NewBatch returns an empty batch with columns of the given types.
func NewBatch(columns []types.Type) *Batch {
	b := &Batch{Cols: make([]*Vector, len(columns))}
	for i, t := range columns {
		b.Cols[i] = New(t)
	}
	return b
}

// Types returns the types of the columns.
func (b *Batch) Types() []types.Type {
	columns := make([]types.Type, len(b.Cols))
	for i, col := range b.Cols {
		columns[i] = col.Type
	}
	return columns
}

// Reset resets every column to n rows.
func (b *Batch) Reset(n int) {
	b.Len = n
	for _, col := range b.Cols {
		col.Reset(n)
	}
}

// Gather makes b the given rows of src.
func (b *Batch) Gather(src *Batch, rows []int32) {
	b.Len = len(rows)
	for i, col := range b.Cols {
		col.Gather(src.Cols[i], rows)
	}
}

// Slice makes b a view of src's rows from to to.
func (b *Batch) Slice(src *Batch, from, to int) {
	b.Len = to - from
	for i, col := range b.Cols {
		col.Slice(src.Cols[i], from, to)
	}
}

// Append copies src to the end of b.
func (b *Batch) Append(src *Batch) {
	b.Len += src.Len
	for i, col := range b.Cols {
		col.Append(src.Cols[i])
	}
}

// AppendRows copies some rows of src to the end of b.
func (b *Batch) AppendRows(src *Batch, rows []int32) {
	b.Len += len(rows)
	for i, col := range b.Cols {
		col.AppendRows(src.Cols[i], rows)
	}
}

// Clone returns a flat copy of b that its producer cannot change.
func (b *Batch) Clone() *Batch {
	clone := NewBatch(b.Types())
	clone.Append(b)
	return clone
}

// Pick makes b the given columns of src. The vectors are shared, so b must not be reset or appended to.
func (b *Batch) Pick(src *Batch, columns []int) {
	b.Len, b.Cols = src.Len, b.Cols[:0]
	for _, column := range columns {
		b.Cols = append(b.Cols, src.Cols[column])
	}
}

// Bytes returns about how much memory a copy of b takes.
func (b *Batch) Bytes() int64 {
	var bytes int64
	for _, col := range b.Cols {
		bytes += col.Bytes()
	}
	return bytes
}

// Each passes b to visit in views of at most size rows.
func (b *Batch) Each(size int, visit func(*Batch) error) error {
	view := NewBatch(b.Types())
	for from := 0; from < b.Len; from += size {
		view.Slice(b, from, min(from+size, b.Len))
		if err := visit(view); err != nil {
			return err
		}
	}
	return nil
}

// NameFields makes b a view of src under the types of fields. Types that differ only in the names of struct fields
// count as one, so a vector from a UNION or a CASE may come with the names of another branch.
func (b *Batch) NameFields(src *Batch, fields []types.Field) {
	b.Len, b.Cols = src.Len, withFieldNames(b.Cols[:0], src.Cols, fields)
}

func withFieldNames(dst, columns []*Vector, fields []types.Field) []*Vector {
	for i, column := range columns {
		if t := fields[i].Type; t.Fields != nil {
			renamed := *column
			renamed.Type, renamed.Children = t, withFieldNames(nil, column.Children, t.Fields)
			column = &renamed
		}
		dst = append(dst, column)
	}
	return dst
}
