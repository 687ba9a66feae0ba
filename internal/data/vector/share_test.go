package vector

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func listOf(items ...string) (list types.Value) {
	for _, item := range items {
		list.Items = append(list.Items, types.Value{Str: item})
	}
	return list
}

func TestSharedListsActAsCopies(t *testing.T) {
	list := types.Array(types.String)
	lists := []types.Value{listOf("a", "bb"), types.NullValue, listOf(), listOf("ccc")}
	var structs []types.Value
	for _, value := range lists {
		structs = append(structs, types.Value{Items: []types.Value{value}})
	}
	rows := []int32{3, 0, 0, 1, 2, 3}
	for _, src := range []*Vector{Of(list, lists...), Of(types.Struct(types.Field{Name: "l", Type: list}), structs...)} {
		want, shared, plain, regathered := New(src.Type), New(src.Type), New(src.Type), New(src.Type)
		want.Gather(src, rows)
		shared.Share(src, rows)
		plain.Unshare(shared)
		regathered.Gather(shared, AllRows(len(rows)))
		if !shared.IsShared() || !regathered.IsShared() || plain.IsShared() || shared.Clone().IsShared() {
			t.Errorf("%s: only Share and Gather should leave a list shared", src.Type)
		}
		for _, got := range []*Vector{shared, plain, regathered, shared.Clone()} {
			for row := range rows {
				if Compare(got, row, want, row) != 0 || got.word(row) != want.word(row) || !got.Value(row).Identical(want.Value(row)) {
					t.Errorf("%s, row %d: got %v, want %v", src.Type, row, got.Value(row), want.Value(row))
				}
			}
			if got.Bytes() != want.Bytes() {
				t.Errorf("%s: got %d bytes, want %d", src.Type, got.Bytes(), want.Bytes())
			}
		}
	}
}

func TestEachWithinBoundsPartsAndKeepsRows(t *testing.T) {
	const limit = 1000
	lengths := []int{1, 400, 400, 400, 5000, 0, 0, 999, 2, 300, 300, 300, 300}
	flat, coded := New(types.String), New(types.String)
	for _, length := range lengths {
		flat.AppendValue(types.Value{Str: strings.Repeat("x", length)})
	}
	coded.GatherCoded(flat, AllRows(flat.Len))
	for _, col := range []*Vector{flat, coded} {
		var seen []int
		_ = (&Batch{Cols: []*Vector{col}, Len: col.Len}).EachWithin(limit, func(part *Batch) error {
			if part.Len > 1 && part.Payload() > limit {
				t.Errorf("a part of %d rows has %d bytes", part.Len, part.Payload())
			}
			for _, s := range part.Cols[0].Strings() {
				seen = append(seen, len(s))
			}
			return nil
		})
		if !slices.Equal(seen, lengths) {
			t.Errorf("got rows of %v bytes, want %v", seen, lengths)
		}
	}
}
