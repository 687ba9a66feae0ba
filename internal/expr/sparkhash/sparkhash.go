// Package sparkhash hashes values exactly as Spark's hash and xxhash64 do. Spark's shuffles use the first.
package sparkhash

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Algorithm is a hash function.
type Algorithm uint8

// The algorithms.
const (
	Murmur3 Algorithm = iota // 32 bits, as a signed number
	XXHash64
	SketchHash // XXHash64 as approx_count_distinct has it, where the days of an interval count too
)

// Rows writes a hash of each row of cols into hashes.
func (a Algorithm) Rows(cols []*vector.Vector, hashes []int64) {
	const seed = 42
	for row := range hashes {
		hashes[row] = seed
	}
	for _, col := range cols {
		for row, hash := range hashes {
			hashes[row] = a.value(col, row, hash)
		}
	}
}

func (a Algorithm) value(v *vector.Vector, row int, hash int64) int64 {
	if v.IsNull(row) {
		return hash
	}
	from, to := row, row+1
	switch v.Type.Kind {
	case types.KindBool, types.KindInt8, types.KindInt16, types.KindInt32, types.KindDate, types.KindYearMonth:
		return a.word(uint64(v.Ints[row]), 4, hash)
	case types.KindFloat32:
		return a.word(uint64(math.Float32bits(float32(canonical(v.Floats()[row])))), 4, hash)
	case types.KindFloat64:
		return a.word(math.Float64bits(canonical(v.Floats()[row])), 8, hash)
	case types.KindString, types.KindBinary:
		return a.bytes(vector.ViewBytes(v.StringAt(row)), hash)
	case types.KindCalendar:
		if hash = a.value(v.Children[2], row, hash); a == SketchHash {
			hash = a.value(v.Children[1], row, hash)
		}
		return a.value(v.Children[0], row, hash)
	case types.KindArray, types.KindMap:
		from, to = int(v.Offsets[row]), int(v.Offsets[row+1])
		fallthrough
	case types.KindStruct:
		for i := from; i < to; i++ {
			for _, child := range v.Children {
				hash = a.value(child, i, hash)
			}
		}
		return hash
	}
	if v.Type.IsWide() {
		return a.wide(v.Decimal(row), hash)
	}
	return a.word(uint64(v.Ints[row]), 8, hash)
}

// canonical returns one zero, and Java's one NaN.
func canonical(f float64) float64 {
	if math.IsNaN(f) {
		return math.Float64frombits(0x7ff8 << 48)
	}
	if f == 0 {
		return 0
	}
	return f
}

// wide hashes the fewest big-endian bytes that hold n and its sign.
func (a Algorithm) wide(n types.Int128, seed int64) int64 {
	var room [16]byte
	b := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(room[:0], uint64(n.Hi)), n.Lo)
	for len(b) > 1 && int8(b[0]) == int8(b[1])>>7 {
		b = b[1:]
	}
	return a.bytes(b, seed)
}

// word hashes the low bytes of n.
func (a Algorithm) word(n uint64, size int, seed int64) int64 {
	var room [8]byte
	return a.bytes(binary.LittleEndian.AppendUint64(room[:0], n)[:size], seed)
}

func (a Algorithm) bytes(b []byte, seed int64) int64 {
	if a != Murmur3 {
		var digest xxhash.Digest
		digest.ResetWithSeed(uint64(seed))
		_, _ = digest.Write(b) // It never fails.
		return int64(digest.Sum64())
	}
	return int64(Murmur(b, int32(seed)))
}

// Murmur is Spark's Murmur3. Unlike the standard one, it mixes each byte after the last whole word as a signed word of its own.
func Murmur(b []byte, seed int32) int32 {
	hash, length := uint32(seed), uint32(len(b))
	mix := func(word uint32) {
		hash = bits.RotateLeft32(hash^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
	}
	for ; len(b) >= 4; b = b[4:] {
		mix(binary.LittleEndian.Uint32(b))
	}
	for _, c := range b {
		mix(uint32(int8(c)))
	}
	hash ^= length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}
