package aggregates

import (
	"encoding/binary"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// BitmapBits is the size of one of Spark's bitmaps.
const BitmapBits = 32768

const bitmapBytes = BitmapBits / 8

type bitmap struct {
	words [BitmapBits / 64]uint64
	// stray is a position beyond the bitmap that a row had, or 0.
	stray int64
}

// bitmaps sets bits for positions, or joins bitmaps. An intersection is kept as the union of the complements.
type bitmaps struct {
	cells[bitmap]
	complement uint64
}

func bitmapFunctions() []Function {
	none, all := always(types.Value{Str: strings.Repeat("\x00", bitmapBytes)}), always(types.Value{Str: strings.Repeat("\xff", bitmapBytes)})
	return []Function{
		{Usage: "bitmap_construct_agg(position)", Summary: "A bitmap of 4,096 bytes with those positions set.",
			Least: 1, Most: 1, Check: resolvePositions, Reduce: reduceBitmaps(0), Empty: none},
		{Usage: "bitmap_or_agg(bitmap)", Summary: "The union of bitmaps.",
			Least: 1, Most: 1, Check: resolveBitmaps, Reduce: reduceBitmaps(0), Empty: none, Traits: logical.Safe},
		{Usage: "bitmap_and_agg(bitmap)", Summary: "The intersection of bitmaps.",
			Least: 1, Most: 1, Check: resolveBitmaps, Reduce: reduceBitmaps(^uint64(0)), Empty: all, Traits: logical.Safe},
	}
}

func resolvePositions(r *Request) types.Type {
	r.Number(0, types.Int64)
	return types.Binary
}

func resolveBitmaps(r *Request) types.Type {
	r.Require(0, r.TypeOf(0).Kind == types.KindBinary, "a BINARY")
	return types.Binary
}

func reduceBitmaps(complement uint64) func(Call) *Reducer {
	return func(call Call) *Reducer {
		return &Reducer{idempotent: true, Args: call.Args, New: func() State { return &bitmaps{complement: complement} }, Finish: finishBitmaps}
	}
}

func (s *bitmaps) Update(groups []int32, args []*vector.Vector) {
	for i, group := range groups {
		switch cell := &s.cells.cells[group]; {
		case args[0].IsNull(i):
		case args[0].Type.Kind == types.KindBinary:
			var whole [bitmapBytes]byte
			copy(whole[:], args[0].StringAt(i))
			for w := range cell.words {
				cell.words[w] |= binary.LittleEndian.Uint64(whole[8*w:]) ^ s.complement
			}
		case uint64(args[0].Ints[i]) < BitmapBits:
			cell.words[args[0].Ints[i]/64] |= 1 << (args[0].Ints[i] % 64)
		case cell.stray == 0:
			cell.stray = args[0].Ints[i]
		}
	}
}

func (s *bitmaps) Combine(groups []int32, src State, from []int32) {
	for i, group := range groups {
		cell, other := &s.cells.cells[group], &src.(*bitmaps).cells.cells[from[i]]
		for w, word := range &other.words {
			cell.words[w] |= word
		}
		if cell.stray == 0 {
			cell.stray = other.stray
		}
	}
}

func finishBitmaps(state State, groups []int32, out *vector.Vector) error {
	s := state.(*bitmaps)
	out.Reset(len(groups))
	room := make([]byte, 0, bitmapBytes)
	for i, group := range groups {
		cell := &s.cells.cells[group]
		if cell.stray != 0 {
			return diag.InvalidBitmapPosition.With(cell.stray, BitmapBits, bitmapBytes).
				Errorf("bitmap_construct_agg: the position %d is not from 0 to %d", cell.stray, BitmapBits-1)
		}
		room = room[:0]
		for _, word := range &cell.words {
			room = binary.LittleEndian.AppendUint64(room, word^s.complement)
		}
		out.Strings()[i] = out.Keep(vector.View(room))
	}
	return nil
}
