package vector

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// smallDictRows is the size up to which a copy points into a dictionary of short strings instead of copying them.
// A larger one would be kept alive by too few rows.
const smallDictRows = 256

func (v *Vector) hasSmallDict() bool {
	return v.Dict != nil && v.Dict.Len <= smallDictRows && v.Dict.longestEntry() <= shortString
}

// Reserve empties v and makes room for n rows, so that appending them moves nothing.
func (v *Vector) Reserve(n int) {
	v.Reset(n)
	v.Reset(0)
}

// extend adds n rows that are not NULL to a vector that holds only its own buffers, and returns the first one's index.
func (v *Vector) extend(n int) int {
	at := v.Len
	v.Len += n
	v.Const, v.longest = false, 0
	if v.Nulls != nil {
		v.own.nulls = memory.Extend(v.Nulls, v.Len)
		v.Nulls = v.own.nulls
		clear(v.Nulls[at:])
	}
	if v.High != nil {
		v.own.high = memory.Extend(v.High, v.Len)
		v.High = v.own.high
	}
	switch v.Type.Layout() {
	case types.LayoutInt, types.LayoutFloat:
		v.own.ints = memory.Extend(v.Ints, v.Len)
		v.Ints = v.own.ints
	case types.LayoutBytes:
		v.own.strs = memory.Extend(v.strs, v.Len)
		v.strs = v.own.strs
	case types.LayoutList:
		v.own.offsets = memory.Extend(v.Offsets, v.Len+1)
		v.Offsets = v.own.offsets
	}
	return at
}

// Append copies all of src, string bytes too, to the end of v, which was made by New or Reset.
func (v *Vector) Append(src *Vector) { v.appendAll(src, !src.hasSmallDict()) }

// Adopt is Append without copying string bytes, for a src that is never reset.
func (v *Vector) Adopt(src *Vector) { v.appendAll(src, false) }

func (v *Vector) appendAll(src *Vector, copyStrings bool) {
	if src.Len == 0 {
		return
	}
	if len(v.Type.Fields) > 0 {
		v.AppendRows(src, AllRows(src.Len))
		return
	}
	at := v.extend(src.Len)
	if src.Nulls != nil {
		copy(v.EnsureNulls()[at:], src.Nulls)
	}
	if v.Type.Layout() == types.LayoutBytes {
		copy(v.strs[at:], src.Strings())
		if copyStrings {
			v.keepFrom(at)
		}
		return
	}
	copy(v.Ints[at:], src.Ints)
	if src.High != nil {
		copy(v.EnsureHigh()[at:], src.High)
	} else if v.High != nil {
		signExtend(v.High[at:], v.Ints[at:])
	}
}

// AppendRows is Append for some rows of src.
func (v *Vector) AppendRows(src *Vector, rows []int32) {
	if len(rows) == 0 {
		return
	}
	at := v.extend(len(rows))
	if src.Nulls != nil {
		gather(v.EnsureNulls()[at:], src.Nulls, rows)
	}
	switch v.Type.Layout() {
	case types.LayoutBytes:
		for i, row := range rows {
			v.strs[at+i] = src.StringAt(int(row))
		}
		if !src.hasSmallDict() {
			v.keepFrom(at)
		}
	case types.LayoutList:
		rows = src.elementsOf(rows, v.Offsets[at:])
		fallthrough
	case types.LayoutStruct:
		for i, child := range v.Children {
			child.AppendRows(src.Children[i], rows)
		}
	default:
		gather(v.Ints[at:], src.Ints, rows)
		if src.High != nil {
			gather(v.EnsureHigh()[at:], src.High, rows)
		} else if v.High != nil {
			signExtend(v.High[at:], v.Ints[at:])
		}
	}
}

// keepFrom moves the strings from row at onwards into v's arena.
func (v *Vector) keepFrom(at int) {
	strs, total := v.strs[at:], 0
	for i := range strs {
		if v.IsNull(at + i) {
			strs[i] = ""
		}
		total += len(strs[i])
	}
	if whole, ok := adjacent(strs); ok {
		rebase(strs, whole, v.Keep(whole))
		return
	}
	room := v.Alloc(total)
	for i, s := range strs {
		n := copy(room, s)
		strs[i], room = View(room[:n]), room[n:]
	}
}

// Clone returns a flat copy of v that shares nothing which v's producer may reuse.
func (v *Vector) Clone() *Vector {
	clone := New(v.Type)
	clone.Append(v)
	return clone
}
