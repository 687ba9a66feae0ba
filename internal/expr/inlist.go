package expr

import (
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// splitIn returns tests of which one must hold for an IN to: a list of the plain literals, and an equality for
// each other item. It returns nil if there are no other items.
func splitIn(call *logical.Call) []logical.Expr {
	plain := []logical.Expr{call.Args[0]}
	var others []logical.Expr
	for _, item := range call.Args[1:] {
		if literal, ok := item.(*logical.Literal); ok && !literal.Value.Null {
			plain = append(plain, item)
		} else {
			others = append(others, logical.Test(logical.Equal, call.Args[0], item))
		}
	}
	if others == nil || len(plain) == 1 {
		return others
	}
	return append([]logical.Expr{logical.Test(logical.In, plain...)}, others...)
}

// inList is the condition for a list of literals that are not NULL.
func inList(s *Site) Condition {
	t, items := s.TypeOf(0), vector.New(s.TypeOf(0))
	for _, item := range s.Args[1:] {
		items.AppendValue(item.(*logical.Literal).Value)
	}
	var keys keyBuffer
	var words *wordSet
	if isWord(t) && items.High == nil && items.Len > 0 {
		words = newWordSet(slices.Clone(keys.of(items)))
	}
	var index *itemIndex
	return Condition{s.Args[:1], func(yes, live mask.Mask, args []*vector.Vector) error {
		if words != nil && args[0].High == nil && words.match(yes, keys.of(args[0])) {
			return nil
		}
		if index == nil {
			index = newItemIndex(items)
		}
		index.match(yes, live, args[0])
		return nil
	}}
}

// wordSet tests integers against a few, or against any number that lie close together.
type wordSet struct {
	items   []int64 // in order
	bitmap  mask.Mask
	scratch mask.Mask
}

const (
	fewItems      = 8
	largestBitmap = 1 << 20 // bits
)

func newWordSet(items []int64) *wordSet {
	slices.Sort(items)
	set := &wordSet{items: slices.Compact(items)}
	if span := uint64(set.items[len(set.items)-1] - items[0]); len(set.items) > fewItems/2 && span < largestBitmap {
		set.bitmap.Reset(int(span) + 1)
		for _, item := range set.items {
			set.bitmap.AddIf(int(item-items[0]), true)
		}
	}
	return set
}

// match reports false, and does nothing, if the items are too many and too far apart.
func (s *wordSet) match(yes mask.Mask, values []int64) bool {
	switch {
	case s.bitmap != nil:
		lanes.Member(yes, values, s.items[0], s.bitmap)
	case len(s.items) <= fewItems:
		s.scratch.Reset(len(values))
		for _, item := range s.items {
			lanes.Within(s.scratch, values, item, item)
			yes.Add(s.scratch)
		}
	default:
		return false
	}
	return true
}

// itemIndex is a hash table of values of any type, with linear probing.
type itemIndex struct {
	items  *vector.Vector
	slots  []int32 // an item's row plus one
	hashes []uint64
}

func newItemIndex(items *vector.Vector) *itemIndex {
	x := &itemIndex{items: items, slots: make([]int32, 4<<bits.Len(uint(items.Len)))}
	for row, hash := range x.hash(items) {
		x.slots[x.find(items, row, hash)] = int32(row + 1)
	}
	return x
}

func (x *itemIndex) hash(v *vector.Vector) []uint64 {
	x.hashes = slices.Grow(x.hashes[:0], v.Len)[:v.Len]
	vector.Hash([]*vector.Vector{v}, x.hashes)
	return x.hashes
}

// find returns the slot that holds a value, or the empty one where it would go.
func (x *itemIndex) find(v *vector.Vector, row int, hash uint64) int {
	last := len(x.slots) - 1
	slot := int(hash>>32) & last
	for x.slots[slot] != 0 && vector.Compare(x.items, int(x.slots[slot]-1), v, row) != 0 {
		slot = (slot + 1) & last
	}
	return slot
}

func (x *itemIndex) match(yes, live mask.Mask, v *vector.Vector) {
	if v.Type.Layout() == types.LayoutBytes && x.items.Len <= fewItems {
		items := x.items.Strings()
		for row := range live.All() {
			yes.AddIf(row, containsString(items, v.StringAt(row)))
		}
		return
	}
	hashes := x.hash(v)
	for row := range live.All() {
		yes.AddIf(row, x.slots[x.find(v, row, hashes[row])] != 0)
	}
}

// containsString is slices.Contains that looks at the last byte before it calls on the runtime to compare the rest.
func containsString(items []string, s string) bool {
	for _, item := range items {
		if len(item) == len(s) && (s == "" || item[len(s)-1] == s[len(s)-1] && item == s) {
			return true
		}
	}
	return false
}
