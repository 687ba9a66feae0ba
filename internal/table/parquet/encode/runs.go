package encode

import (
	"encoding/binary"
	"slices"
)

// group is how many numbers are packed together.
const group = 8

// appendRuns appends numbers of a width in bits as Parquet's hybrid of repeated and packed runs.
func appendRuns(dst []byte, numbers []int32, width int) []byte {
	waiting := 0 // the first number that is not yet written
	for at := 0; at+group <= len(numbers); {
		next := (*[group]int32)(numbers[at:])
		n := next[0]
		if (n^next[1])|(n^next[2])|(n^next[3])|(n^next[4])|(n^next[5])|(n^next[6])|(n^next[7]) != 0 {
			at += group
			continue
		}
		end := at + group
		for end < len(numbers) && numbers[end] == n {
			end++
		}
		dst = appendRepeated(appendPacked(dst, numbers[waiting:at], width), n, end-at, width)
		waiting, at = end, end
	}
	return appendPacked(dst, numbers[waiting:], width)
}

func appendRepeated(dst []byte, n int32, count, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(count)<<1)
	return binary.LittleEndian.AppendUint32(dst, uint32(n))[:len(dst)+(width+7)/8]
}

// appendPacked fills the last group with zeros, so only the last run of a page may have one that is short.
func appendPacked(dst []byte, numbers []int32, width int) []byte {
	if len(numbers) == 0 {
		return dst
	}
	groups := (len(numbers) + group - 1) / group
	return appendBits(binary.AppendUvarint(dst, uint64(groups)<<1|1), numbers, width)
}

// appendBits packs numbers of up to 28 bits from the lowest bit of each byte, in whole groups.
func appendBits(dst []byte, numbers []int32, width int) []byte {
	const spare = 16
	at, end := len(dst), len(dst)+(len(numbers)+group-1)/group*width
	dst = slices.Grow(dst, end-at+spare)[:end+spare]
	for ; len(numbers) >= group; numbers, at = numbers[group:], at+width {
		packGroup(dst[at:], (*[group]int32)(numbers), uint(width))
	}
	if len(numbers) > 0 {
		var last [group]int32
		copy(last[:], numbers)
		packGroup(dst[at:], &last, uint(width))
	}
	return dst[:end]
}

// packGroup may write up to eight bytes past the group's end.
func packGroup(dst []byte, numbers *[group]int32, width uint) {
	width &= 31
	a, b := uint64(numbers[0])|uint64(numbers[1])<<width, uint64(numbers[2])|uint64(numbers[3])<<width
	c, d := uint64(numbers[4])|uint64(numbers[5])<<width, uint64(numbers[6])|uint64(numbers[7])<<width
	pair := 2 * width
	if width <= 8 {
		binary.LittleEndian.PutUint64(dst, a|b<<pair|(c|d<<pair)<<(2*pair&63))
		return
	}
	var word uint64
	var filled uint
	for _, two := range [...]uint64{a, b, c, d} {
		word, filled = word|two<<(filled&7), filled+pair
		binary.LittleEndian.PutUint64(dst, word)
		dst, word, filled = dst[filled>>3:], word>>(filled&56), filled&7
	}
}
