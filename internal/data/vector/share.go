package vector

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Span is the rows of a list's children from From up to To.
type Span struct{ From, To int32 }

// Span returns the elements of one row of a list, shared or not.
func (v *Vector) Span(row int) Span {
	if v.Spans != nil {
		return v.Spans[row]
	}
	return Span{v.Offsets[row], v.Offsets[row+1]}
}

// ResetShared makes v n lists, none NULL, of the rows of children, and returns the spans for the caller to fill.
func (v *Vector) ResetShared(n int, children ...*Vector) []Span {
	v.clearHeader(n)
	v.own.spans = memory.Resize(v.own.spans, max(n, 1))[:n]
	v.Offsets, v.Spans, v.Children = nil, v.own.spans, append(v.Children[:0], children...)
	return v.Spans
}

// Share is Gather that leaves the elements of lists in src, so that a row costs the same however long it is.
func (v *Vector) Share(src *Vector, rows []int32) {
	switch v.Type.Layout() {
	case types.LayoutList:
		spans := v.ResetShared(len(rows), src.Children...)
		for i, row := range rows {
			spans[i] = src.Span(int(row))
		}
	case types.LayoutStruct:
		v.Reset(len(rows))
		for i, child := range v.Children {
			child.Share(src.Children[i], rows)
		}
	default:
		v.Gather(src, rows)
		return
	}
	v.gatherNulls(src, rows)
	v.Const = src.Const
}

// IsShared reports whether v, or a field of it, is a list with Spans.
func (v *Vector) IsShared() bool {
	return v.Spans != nil || v.Type.Layout() == types.LayoutStruct && slices.ContainsFunc(v.Children, (*Vector).IsShared)
}

// Unshare makes v the rows of src, with Offsets for every list. String bytes are shared with src.
func (v *Vector) Unshare(src *Vector) {
	switch {
	case src.Spans != nil:
		v.gatherLists(src, AllRows(src.Len))
	case src.IsShared():
		v.Reset(src.Len)
		for i, child := range v.Children {
			child.Unshare(src.Children[i])
		}
	default:
		v.Slice(src, 0, src.Len)
	}
	v.Nulls, v.Const = src.Nulls, src.Const
}

// Share is Gather that leaves the elements of lists in src.
func (b *Batch) Share(src *Batch, rows []int32) {
	b.Len = len(rows)
	for i, col := range b.Cols {
		col.Share(src.Cols[i], rows)
	}
}

// EachUnshared is EachWithin for a visitor that reads Offsets.
func (b *Batch) EachUnshared(limit int64, visit func(*Batch) error) error {
	if !slices.ContainsFunc(b.Cols, (*Vector).IsShared) {
		return b.EachWithin(limit, visit)
	}
	plain := NewBatch(b.Types())
	return b.EachWithin(limit, func(part *Batch) error {
		plain.Len = part.Len
		for i, col := range plain.Cols {
			col.Unshare(part.Cols[i])
		}
		return visit(plain)
	})
}
