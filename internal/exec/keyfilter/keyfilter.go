// Package keyfilter turns the keys of a join's build side into a filter for the scans that feed its probe side.
package keyfilter

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Slot carries one key column from a join to scans. The join fills it before it runs its probe side,
// and scans read it as they start, so it needs no lock.
type Slot struct {
	keys   *vector.Vector
	bitmap *bitmap
	bloom  *bloom
}

// Fill offers the build side's keys, which must be flat and stay unchanged until Clear.
func (s *Slot) Fill(keys *vector.Vector) { *s = Slot{keys: keys} }

// Clear withdraws the keys.
func (s *Slot) Clear() { *s = Slot{} }

const (
	// A bitmap is exact, needs no hash, and is read in order if the table is. It is used if it fits in cache
	// and is small beside the table, or takes no more than a Bloom filter twice over.
	cachedBitmapBits = 128 << 20
	bitmapBitsPerRow = 32
	bitmapBitsPerKey = 64
	// bloomAdvantage is how many times more rows a table must have than the build side to repay a Bloom filter.
	bloomAdvantage = 4
	// mostSoughtKeys is as many as are worth comparing with the ranges of files. More skip files only by their span.
	mostSoughtKeys = 64 << 10
)

// Filter returns a filter on a table's column, if one is worth making for a table of that many rows.
func (s *Slot) Filter(column int, tableRows int64) (reading.Filter, bool) {
	if s.keys == nil || int64(s.keys.Len) > tableRows {
		return reading.Filter{}, false
	}
	filter := reading.Filter{Columns: []int{column}, Optional: true}
	if s.keys.Len <= mostSoughtKeys && s.keys.Type.Layout() <= types.LayoutBytes {
		sought := reading.NewSought(s.keys)
		filter.Admits = func(file reading.Contents) bool { return sought.MayBeIn(file, column) }
	}
	if s.keys.Type.Layout() == types.LayoutInt && s.keys.High == nil {
		low, high := Span(s.keys)
		filter.Bounds = []reading.Bound{{Column: column, Min: types.IntValue(low), Max: types.IntValue(high)}}
		if uint64(high-low) < max(min(cachedBitmapBits, bitmapBitsPerRow*uint64(tableRows)), bitmapBitsPerKey*uint64(s.keys.Len)) {
			if s.bitmap == nil {
				s.bitmap = newBitmap(s.keys, low, high)
			}
			set := s.bitmap
			filter.Exact = set.full()
			filter.New = func() (reading.Predicate, error) { return &bitmapPredicate{bitmap: set}, nil }
			return filter, true
		}
	}
	if int64(s.keys.Len)*bloomAdvantage > tableRows {
		return reading.Filter{}, false
	}
	if s.bloom == nil {
		s.bloom = newBloom(s.keys)
	}
	set := s.bloom
	filter.New = func() (reading.Predicate, error) { return &bloomPredicate{bloom: set}, nil }
	return filter, true
}

// Span returns the least and the greatest value of an integer vector, or zeros if it has only NULLs.
func Span(v *vector.Vector) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	if v.Nulls == nil {
		for _, n := range v.Ints {
			low, high = min(low, n), max(high, n)
		}
	} else {
		for i, n := range v.Ints {
			if !v.Nulls[i] {
				low, high = min(low, n), max(high, n)
			}
		}
	}
	if low > high {
		return 0, 0
	}
	return low, high
}

// dropNulls removes from rows those where v is NULL.
func dropNulls(v *vector.Vector, rows []int32) []int32 {
	if v.Nulls == nil {
		return rows
	}
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		if !v.Nulls[row] {
			kept++
		}
	}
	return rows[:kept]
}
