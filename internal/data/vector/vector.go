// Package vector holds columns of values and batches of columns.
package vector

import (
	"unsafe"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Vector is a column of Len values.
//
// Only its producer writes to a vector, and it may reuse the vector, string bytes included, for its next batch.
// Whoever keeps values longer copies them with Append or Clone.
//
// The exported slices may point into another vector: Reset always turns them back to this one's own buffers.
// The value under a NULL is unspecified but safe to read, and must never raise an error.
type Vector struct {
	Type types.Type
	Len  int
	// Nulls is nil if no row is NULL. It may also be all false.
	Nulls []bool
	// Ints holds LayoutInt, and the bits of LayoutFloat: see Floats.
	Ints []int64
	// High holds the upper words of a wide decimal. It is nil while every value fits in Ints,
	// so most arithmetic on decimal(38,s) runs on 64 bits. It is always nil for other types.
	High []int64
	// Dict, if set, says that row i of a LayoutBytes vector is Dict.Strings()[Codes[i]]; every code is in range.
	// A dictionary is flat and never changes, so work done on it can be cached under its address.
	// Only Nulls says which rows are NULL.
	Dict  *Vector
	Codes []int32
	// Offsets has Len+1 entries for LayoutList: row i is the children's rows Offsets[i] to Offsets[i+1].
	Offsets []int32
	// Spans is set instead of Offsets for a shared list, whose rows may repeat and overlap. Operators pass such
	// lists to each other, also as fields of structs, but never as elements. Whoever needs Offsets calls Unshare.
	Spans    []Span
	Children []*Vector
	// Const promises that all rows are the same. They are all stored, so it is safe to ignore.
	Const bool

	strs []string // nil while a dictionary vector has not been decoded
	own  buffers
	// longest is one more than the length of a dictionary's longest string, or 0 until that is asked for.
	longest int64
}

type buffers struct {
	nulls          []bool
	ints, high     []int64
	strs           []string
	codes, offsets []int32
	spans          []Span
	children       []*Vector
	arena          arena
}

// New returns an empty vector of type t.
func New(t types.Type) *Vector {
	v := &Vector{Type: t}
	for _, f := range t.Fields {
		v.own.children = append(v.own.children, New(f.Type))
	}
	v.Reset(0)
	return v
}

// Reset makes v a flat vector of n rows, none NULL, for the caller to fill. A struct's children get n rows too.
// A list's children are emptied, and the caller appends to them and fills Offsets[1:].
func (v *Vector) Reset(n int) {
	v.clearHeader(n)
	switch v.Type.Layout() {
	case types.LayoutInt, types.LayoutFloat:
		v.own.ints = memory.Resize(v.own.ints, n)
		v.Ints = v.own.ints
	case types.LayoutBytes:
		v.own.strs = memory.Resize(v.own.strs, n)
		v.strs = v.own.strs
		v.own.arena.recycle()
	case types.LayoutStruct:
		v.resetChildren(n)
	case types.LayoutList:
		v.own.offsets = memory.Resize(v.own.offsets, n+1)
		v.Offsets = v.own.offsets
		clear(v.Offsets)
		v.resetChildren(0)
	}
}

func (v *Vector) clearHeader(n int) {
	v.Len, v.Nulls, v.High, v.Dict, v.Codes, v.strs, v.Const = n, nil, nil, nil, nil, nil, false
	v.Spans, v.longest = nil, 0
}

func (v *Vector) resetChildren(n int) {
	v.Children = append(v.Children[:0], v.own.children...)
	for _, child := range v.Children {
		child.Reset(n)
	}
}

// ResetCoded makes v a vector of n rows of dict, none NULL, and returns the codes for the caller to fill.
func (v *Vector) ResetCoded(dict *Vector, n int) []int32 {
	v.clearHeader(n)
	v.own.codes = memory.Resize(v.own.codes, n)
	v.Dict, v.Codes = dict, v.own.codes
	return v.Codes
}

// Floats returns the values of a LayoutFloat vector. They share memory with Ints.
func (v *Vector) Floats() []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(v.Ints))), len(v.Ints))
}

// Strings returns the values of a LayoutBytes vector; after Reset, it is the slice to fill.
// The first call on a dictionary vector decodes it, so goroutines may share only flat vectors.
func (v *Vector) Strings() []string {
	if v.Dict != nil && v.strs == nil {
		v.own.strs = memory.Resize(v.own.strs, v.Len)
		v.strs = v.own.strs
		gather(v.strs, v.Dict.strs, v.Codes)
	}
	return v.strs
}

// StringAt returns one value of a LayoutBytes vector without decoding the rest.
func (v *Vector) StringAt(row int) string {
	if v.Dict != nil {
		return v.Dict.strs[v.Codes[row]]
	}
	return v.strs[row]
}

// IsNull reports whether a row is NULL.
func (v *Vector) IsNull(row int) bool { return v.Nulls != nil && v.Nulls[row] }

// EnsureNulls returns Nulls in v's own buffer, ready to be written to.
func (v *Vector) EnsureNulls() []bool {
	if v.Nulls == nil || unsafe.SliceData(v.Nulls) != unsafe.SliceData(v.own.nulls) {
		v.own.nulls = memory.Resize(v.own.nulls, max(v.Len, 1))[:v.Len]
		clear(v.own.nulls[copy(v.own.nulls, v.Nulls):])
		v.Nulls = v.own.nulls
	}
	return v.Nulls
}

// SetNull makes a row NULL.
func (v *Vector) SetNull(row int) { v.EnsureNulls()[row] = true }

// EnsureHigh returns High, first making it from the signs of Ints if it is nil.
func (v *Vector) EnsureHigh() []int64 {
	if v.High == nil {
		v.own.high = memory.Resize(v.own.high, max(v.Len, 1))[:v.Len]
		v.High = v.own.high
		signExtend(v.High, v.Ints)
	}
	return v.High
}

func signExtend(high, low []int64) {
	for i, n := range low {
		high[i] = n >> 63
	}
}

// Decimal returns the unscaled value of a row.
func (v *Vector) Decimal(row int) types.Int128 {
	if v.High == nil {
		return types.Widen(v.Ints[row])
	}
	return types.Int128{Hi: v.High[row], Lo: uint64(v.Ints[row])}
}

// SetDecimal sets the unscaled value of a row.
func (v *Vector) SetDecimal(row int, n types.Int128) {
	v.Ints[row] = int64(n.Lo)
	if v.High != nil || !n.IsInt64() {
		v.EnsureHigh()[row] = n.Hi
	}
}

// Slice makes v a view of src's rows from to to. Nothing is copied.
func (v *Vector) Slice(src *Vector, from, to int) {
	v.clearHeader(to - from)
	v.Nulls, v.Ints, v.High = window(src.Nulls, from, to), window(src.Ints, from, to), window(src.High, from, to)
	v.Dict, v.Codes, v.strs = src.Dict, window(src.Codes, from, to), window(src.strs, from, to)
	v.Offsets, v.Spans, v.Const = window(src.Offsets, from, to+1), window(src.Spans, from, to), src.Const
	v.Children = append(v.Children[:0], src.Children...)
	if v.Type.Layout() == types.LayoutStruct {
		for i, child := range v.own.children {
			child.Slice(src.Children[i], from, to)
			v.Children[i] = child
		}
	}
}

func window[T any](s []T, from, to int) []T {
	if s == nil {
		return nil
	}
	return s[from:to:to]
}
