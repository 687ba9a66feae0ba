package grouping

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// interner numbers the distinct values of one column and keeps a copy of each.
type interner struct {
	constantHash bool
	values       *vector.Vector
	valueBytes   int64
	hashes       []uint64 // of values
	index        index

	// The ids, plus one, of the entries of dict that have been met, and their codes.
	dict      *vector.Vector
	dictIDs   []int32
	dictCodes []int32

	batchHashes      []uint64
	fresh            []int32
	entryIDs         []int64
	entries, staging *vector.Vector
}

func newInterner(t types.Type, constantHash bool) *interner {
	return &interner{constantHash: constantHash, values: vector.New(t), entries: vector.New(t), staging: vector.New(t)}
}

func (n *interner) bytes() int64 {
	const spareHeaderBytes = 16
	spare := spareHeaderBytes * (cap(n.hashes) - len(n.hashes))
	return n.valueBytes + int64(spare+8*cap(n.hashes)+4*(len(n.index.slots)+len(n.dictIDs)+cap(n.dictCodes)))
}

// identify writes the id of each row of v into ids. That of a NULL is unspecified.
func (n *interner) identify(v *vector.Vector, ids []int64) {
	switch {
	case v.Dict != nil:
		n.identifyCoded(v, ids)
	case v.Const:
		n.entries.Gather(v, vector.AllRows(1))
		n.identifyFlat(n.entries, ids[:1])
		for i := range ids {
			ids[i] = ids[0]
		}
	default:
		n.identifyFlat(v, ids)
	}
}

// identifyCoded looks each entry of a dictionary up only once.
func (n *interner) identifyCoded(v *vector.Vector, ids []int64) {
	if v.Dict != n.dict {
		n.switchTo(v.Dict)
	}
	if n.translate(v.Codes, ids) {
		return
	}
	const pending = -1
	known := len(n.dictCodes)
	for _, code := range v.Codes {
		if n.dictIDs[code] == 0 {
			n.dictIDs[code] = pending
			n.dictCodes = append(n.dictCodes, code)
		}
	}
	codes := n.dictCodes[known:]
	n.entries.Gather(v.Dict, codes)
	n.entries.Nulls = nil
	n.entryIDs = memory.Resize(n.entryIDs, len(codes))
	n.identifyFlat(n.entries, n.entryIDs)
	for i, code := range codes {
		n.dictIDs[code] = int32(n.entryIDs[i]) + 1
	}
	n.translate(v.Codes, ids)
}

// switchTo costs no more than the use of the last dictionary did, however large either is.
func (n *interner) switchTo(dict *vector.Vector) {
	for _, code := range n.dictCodes {
		n.dictIDs[code] = 0
	}
	n.dict, n.dictCodes = dict, n.dictCodes[:0]
	if len(n.dictIDs) < dict.Len {
		n.dictIDs = memory.Make[int32](dict.Len)
	}
}

// translate reports whether every code had an id.
func (n *interner) translate(codes []int32, ids []int64) bool {
	var signs int32
	ids, dictIDs := ids[:len(codes)], n.dictIDs
	for i, code := range codes {
		id := dictIDs[code] - 1
		ids[i] = int64(id)
		signs |= id
	}
	return signs >= 0
}

func (n *interner) identifyFlat(v *vector.Vector, ids []int64) {
	n.reserve(v.Len)
	n.batchHashes = memory.Resize(n.batchHashes, v.Len)
	if !n.constantHash {
		vector.Hash([]*vector.Vector{v}, n.batchHashes)
	}
	n.index.prefetch(n.batchHashes)
	n.fresh = n.fresh[:0]
	x, isString := n.index, v.Type.Layout() == types.LayoutBytes
	for row, hash := range n.batchHashes {
		if v.IsNull(row) {
			continue
		}
		for at, tag := x.locate(hash); ; at = (at + 1) & x.mask {
			slot := x.slots[at]
			if slot == 0 {
				ids[row] = int64(len(n.hashes))
				n.hashes, n.fresh = append(n.hashes, hash), append(n.fresh, int32(row))
				x.slots[at] = tag | uint32(len(n.hashes))
				break
			}
			if slot ^= tag; slot > x.mask {
				continue
			}
			holder, place := n.place(v, int(slot-1))
			if isString && holder.StringAt(place) == v.StringAt(row) || !isString && vector.Compare(holder, place, v, row) == 0 {
				ids[row] = int64(slot - 1)
				break
			}
		}
	}
	n.staging.Gather(v, n.fresh)
	n.staging.Nulls = nil
	n.values.Append(n.staging)
	n.valueBytes += n.staging.Bytes()
}

// place finds the value with an id, which is still in the batch if the batch brought it.
func (n *interner) place(batch *vector.Vector, id int) (*vector.Vector, int) {
	if id < n.values.Len {
		return n.values, id
	}
	return batch, int(n.fresh[id-n.values.Len])
}

func (n *interner) reserve(more int) {
	known := len(n.hashes)
	if 2*(known+more) <= len(n.index.slots) {
		return
	}
	n.hashes = memory.Extend(n.hashes, known+more)[:known]
	n.index = newIndex(2 * (known + more))
	for from := 0; from < known; from += vector.BatchRows {
		n.index.addDistinct(n.hashes[from:min(from+vector.BatchRows, known)], from)
	}
}
