package grouping

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// column turns a key column into integers and back.
type column struct {
	interner *interner // for the types that have no integer form
	// values and nulls are the batch being added. There are no values if every row is NULL.
	values  []int64
	nulls   []bool
	scratch []int64
}

func newColumn(t types.Type, constantHash bool) column {
	if layout := t.Layout(); layout == types.LayoutFloat || layout == types.LayoutInt && !t.IsWide() {
		return column{}
	}
	return column{interner: newInterner(t, constantHash)}
}

func (c *column) load(key *vector.Vector) {
	c.scratch = memory.Resize(c.scratch, key.Len)
	c.values, c.nulls = c.scratch, key.Nulls
	switch {
	case key.Const && key.IsNull(0):
		c.values = nil
	case c.interner != nil:
		c.interner.identify(key, c.values)
	case key.Type.IsFloating():
		for i, f := range key.Floats() {
			c.values[i] = types.FloatKey(f)
		}
	default:
		c.values = key.Ints
	}
}

// span measures the column's values in the loaded batch and in the stored keys.
func (c *column) span(f field, keys []uint64, words int) span {
	if c.interner != nil {
		return span{most: int64(max(c.interner.values.Len-1, 0)), growsUp: true}
	}
	s := emptySpan
	c.visit(f, keys, words, func(value int64) { s.least, s.most = min(s.least, value), max(s.most, value) })
	for taken := s.isFull(); taken; {
		s.absent, taken = int64(vector.Mix(uint64(s.absent), uint64(len(keys)))), false
		c.visit(f, keys, words, func(value int64) { taken = taken || value == s.absent })
	}
	return s
}

func (c *column) visit(f field, keys []uint64, words int, visit func(int64)) {
	for i, value := range c.values {
		if c.nulls == nil || !c.nulls[i] {
			visit(value)
		}
	}
	for at := f.word; at < len(keys); at += words {
		if code := f.code(keys[at]); code != 0 {
			visit(f.base + int64(code))
		}
	}
}

func (c *column) decode(f field, keys []uint64, words int, groups []int32, out *vector.Vector) {
	var hasNull bool
	switch {
	case c.interner == nil:
		out.Reset(len(groups))
		hasNull = unpack(f, keys, words, groups, out.Ints)
		if out.Type.IsFloating() {
			restoreFloats(out.Ints)
		}
	case c.interner.values.Len == 0:
		out.ResetNull(len(groups))
	case out.Type.Layout() == types.LayoutBytes:
		hasNull = unpack(f, keys, words, groups, out.ResetCoded(c.interner.values, len(groups)))
	default:
		ids := make([]int32, len(groups))
		hasNull = unpack(f, keys, words, groups, ids)
		out.Gather(c.interner.values, ids)
		dropNegativeZeros(out)
	}
	if hasNull {
		nulls := out.EnsureNulls()
		for i, group := range groups {
			nulls[i] = f.code(keys[int(group)*words+f.word]) == 0
		}
	}
}

// unpack writes the values of a field, with 0 for NULL, and reports whether there is a NULL.
func unpack[T int32 | int64](f field, keys []uint64, words int, groups []int32, values []T) (hasNull bool) {
	values = values[:len(groups)]
	shift, codeMask := f.shift%wordBits, mask(f.width)
	for i, group := range groups {
		code := keys[int(group)*words+f.word] >> shift & codeMask
		value := f.base + int64(code)
		if code == 0 {
			value, hasNull = 0, true
		}
		values[i] = T(value)
	}
	return hasNull
}

// restoreFloats undoes types.FloatKey.
func restoreFloats(keys []int64) {
	for i, key := range keys {
		if key < 0 {
			keys[i] = math.MinInt64 - key
		}
	}
}

func dropNegativeZeros(v *vector.Vector) {
	if v.Type.IsFloating() {
		floats := v.Floats()
		for i, f := range floats {
			if f == 0 {
				floats[i] = 0
			}
		}
	}
	for _, child := range v.Children {
		dropNegativeZeros(child)
	}
}
