package packed

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

// Validity says which rows of a page have a value, and which of the page's values is theirs.
type Validity struct {
	// Values is the number of rows that are not NULL.
	Values int
	// words has a bit for each row, and a spare word. ranks counts the bits before each word.
	words []uint64
	ranks []int32
}

// Parse reads the definition levels, one bit wide, of some rows. The other methods work only if a row is NULL.
func (v *Validity) Parse(levels []byte, rows int) error {
	var r Runs
	r.Reset(levels, 1)
	if v.Values = rows; rows == 0 || r.seek(0) && r.run.bits == repeated && r.run.value == 1 && r.run.end >= rows {
		return nil
	}
	v.words = memory.Resize(v.words, rows/64+2)
	clear(v.words)
	for row := 0; row < rows; row = r.run.end {
		if !r.seek(row) {
			return ErrShort
		}
		count := min(r.run.end, rows) - row
		switch {
		case r.run.bits != repeated:
			v.copyBits(row, count, r.data[r.run.bits:cap(r.data)])
		case r.run.value == 1:
			v.setBits(row, count)
		case r.run.value != 0:
			return ErrShort
		}
	}
	v.ranks, v.Values = memory.Resize(v.ranks, len(v.words)), 0
	for i, word := range v.words {
		v.ranks[i] = int32(v.Values)
		v.Values += bits.OnesCount64(word)
	}
	return nil
}

func (v *Validity) copyBits(row, count int, src []byte) {
	for done := 0; done < count; done += 64 {
		v.or(row+done, load64(src, done>>3)&lowBits(count-done))
	}
}

func (v *Validity) setBits(row, count int) {
	for done := 0; done < count; done += 64 {
		v.or(row+done, lowBits(count-done))
	}
}

// lowBits returns a word with its lowest n bits set, for any n above 0.
func lowBits(n int) uint64 { return ^uint64(0) >> (uint(max(0, 64-n)) & 63) }

func (v *Validity) or(row int, word uint64) {
	v.words[row>>6] |= word << (row & 63)
	v.words[row>>6+1] |= word >> 1 >> (63 - row&63)
}

// Rank returns the number of values before a row.
func (v *Validity) Rank(row int) int {
	return int(v.ranks[row>>6]) + bits.OnesCount64(v.words[row>>6]&(1<<(row&63)-1))
}

// Locate sets nulls[i] for row rows[i]+shift, and indexes[i] to its value, or to a value nearby if it is NULL.
// There must be a value.
func (v *Validity) Locate(indexes []int32, nulls []bool, rows []int32, shift int) {
	indexes, nulls = indexes[:len(rows)], nulls[:len(rows)]
	words, ranks, last := v.words, v.ranks[:len(v.words)], int32(v.Values-1)
	for i, row := range rows {
		at := int(row) + shift
		upTo := words[at>>6] << (63 - at&63)
		nulls[i] = int64(upTo) >= 0
		indexes[i] = min(last, ranks[at>>6]+int32(bits.OnesCount64(upTo<<1)))
	}
}

// Keep writes to dst those of rows for which row+shift has a value, and returns how many. dst may be rows.
func (v *Validity) Keep(dst, rows []int32, shift int) int {
	kept := 0
	for _, row := range rows {
		at := int(row) + shift
		dst[kept] = row
		kept += int(v.words[at>>6] >> (at & 63) & 1)
	}
	return kept
}

// Nulls sets dst for the rows from row onwards.
func (v *Validity) Nulls(dst []bool, row int) { markNulls(dst, v.words, row) }

// SpreadCodes fills dst for the rows from row onwards: with the next of src, or with null.
func (v *Validity) SpreadCodes(dst, src []int32, row int, null int32) {
	spread32(dst, src, v.words, row, null)
}

// SpreadInts is SpreadCodes for 64 bits, with 0 under each NULL.
func (v *Validity) SpreadInts(dst, src []int64, row int) { spread64(dst, src, v.words, row) }
