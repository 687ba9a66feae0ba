package vector

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Gather makes v the given rows of src. String bytes are shared with src, not copied, and a shared list stays so.
func (v *Vector) Gather(src *Vector, rows []int32) {
	switch layout := v.Type.Layout(); {
	case src.Dict != nil:
		gather(v.ResetCoded(src.Dict, len(rows)), src.Codes, rows)
	case layout == types.LayoutBytes:
		v.Reset(len(rows))
		gather(v.strs, src.strs, rows)
	case layout == types.LayoutStruct:
		v.Reset(len(rows))
		for i, child := range v.Children {
			child.Gather(src.Children[i], rows)
		}
	case src.Spans != nil:
		gather(v.ResetShared(len(rows), src.Children...), src.Spans, rows)
	case layout == types.LayoutList:
		v.gatherLists(src, rows)
	default:
		v.Reset(len(rows))
		gather(v.Ints, src.Ints, rows)
		if src.High != nil {
			gather(v.EnsureHigh(), src.High, rows)
		}
	}
	v.gatherNulls(src, rows)
	v.Const = src.Const
}

// GatherCoded is Gather for a flat string vector that never changes again: src becomes v's dictionary.
func (v *Vector) GatherCoded(src *Vector, rows []int32) {
	copy(v.ResetCoded(src, len(rows)), rows)
	v.gatherNulls(src, rows)
}

func (v *Vector) gatherNulls(src *Vector, rows []int32) {
	if src.Nulls != nil {
		v.own.nulls = memory.Resize(v.own.nulls, len(rows))
		v.Nulls = v.own.nulls
		gather(v.Nulls, src.Nulls, rows)
	}
}

func (v *Vector) gatherLists(src *Vector, rows []int32) {
	v.Reset(len(rows))
	elements := src.elementsOf(rows, v.Offsets)
	for i, child := range v.Children {
		child.Gather(src.Children[i], elements)
	}
}

// elementsOf lists the child rows of some rows of a list, and writes where each row's end into offsets[1:].
func (v *Vector) elementsOf(rows, offsets []int32) []int32 {
	total := 0
	for i, row := range rows {
		span := v.Span(int(row))
		total += int(span.To - span.From)
		offsets[i+1] = offsets[0] + int32(total)
	}
	elements := make([]int32, 0, total)
	for _, row := range rows {
		for span := v.Span(int(row)); span.From < span.To; span.From++ {
			elements = append(elements, span.From)
		}
	}
	return elements
}

func gather[T any](dst, src []T, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// cachedStrings is the number of strings that are likely to be in the cache anyway.
const cachedStrings = 16 << 10

// prefetch brings some rows of a flat string vector into the cache. With nothing that waits for a byte, the misses overlap.
// The sum only keeps the compiler from dropping the loads.
//
//go:noinline
func (v *Vector) prefetch(rows []int32) (sum byte) {
	if len(v.strs) <= cachedStrings {
		return 0
	}
	for _, row := range rows {
		if s := v.strs[row]; s != "" {
			sum += s[0] + s[len(s)-1]
		}
	}
	return sum
}

// ResetNull makes v n rows of NULL.
func (v *Vector) ResetNull(n int) {
	v.Reset(n)
	clear(v.Ints)
	clear(v.strs)
	if v.Type.Layout() == types.LayoutStruct {
		for _, child := range v.Children {
			child.ResetNull(n)
		}
	}
	nulls := v.EnsureNulls()
	for i := range nulls {
		nulls[i] = true
	}
	v.Const = true
}

const sharedRowCount = 4096

var ascending = countTo(sharedRowCount)

func countTo(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// AllRows returns 0 to n-1. The slice must not be written to.
func AllRows(n int) []int32 {
	if n <= sharedRowCount {
		return ascending[:n:n]
	}
	return countTo(n)
}
