package join

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
)

// spareHashBits is how much wider than a row number a hashed code is: about one probe in 2^11 meets a false candidate.
const spareHashBits = 11

// coder normalises the keys of a row to one integer, its code, which leaves room in 64 bits for a row number.
// Integer keys are packed by the build side's ranges. Others are hashed, and their matches must be verified.
type coder struct {
	q        *exec.Query
	nullSafe []bool
	packed   []packedKey // nil if the keys are hashed
	// none is the code of a row that can match nothing. All other codes are below it.
	none    uint64
	rowBits int
}

// packedKey gives a key the digits 0 to size-1, and size for a NULL that matches NULL.
type packedKey struct {
	low          int64
	size, stride uint64
}

func newCoder(q *exec.Query, keys []*vector.Vector, nullSafe []bool) *coder {
	c := &coder{q: q, nullSafe: nullSafe, rowBits: max(bits.Len(uint(keys[0].Len)), runRowBits)}
	if q.ConstantHash || !c.pack(keys) {
		c.packed, c.none = nil, 1<<min(c.rowBits+spareHashBits, 64-c.rowBits)-1
	}
	return c
}

func (c *coder) exact() bool { return c.packed != nil }

// pack lays out the digits, the first key's highest, so that rows in key order have ascending codes.
func (c *coder) pack(keys []*vector.Vector) bool {
	c.packed, c.none = make([]packedKey, len(keys)), 1
	limit := uint64(1) << (64 - c.rowBits)
	for k := len(keys) - 1; k >= 0; k-- {
		if keys[k].Type.Layout() != types.LayoutInt || keys[k].High != nil {
			return false
		}
		low, high := keyfilter.Span(keys[k])
		if uint64(high-low) >= limit {
			return false
		}
		c.packed[k] = packedKey{low: low, size: uint64(high-low) + 1, stride: c.none}
		digits := c.packed[k].size
		if c.nullSafe[k] {
			digits++
		}
		overflow, product := bits.Mul64(c.none, digits)
		if overflow != 0 || product >= limit {
			return false
		}
		c.none = product
	}
	return true
}

// encode writes the code of each row of keys.
func (c *coder) encode(keys []*vector.Vector, codes []uint64) {
	if !c.exact() {
		c.hash(keys, codes)
		return
	}
	if key := keys[0]; len(keys) == 1 && key.High == nil && !c.nullSafe[0] {
		low, none := c.packed[0].low, c.none
		for i, n := range key.Ints[:len(codes)] {
			codes[i] = min(uint64(n-low), none)
		}
		c.excludeNulls(key, codes)
		return
	}
	clear(codes)
	for k, key := range keys {
		c.addDigits(k, key, codes)
	}
}

func (c *coder) addDigits(k int, key *vector.Vector, codes []uint64) {
	p, none := c.packed[k], c.none
	if key.Nulls == nil && key.High == nil {
		for i, n := range key.Ints[:len(codes)] {
			digit := uint64(n - p.low)
			term := digit * p.stride
			if digit >= p.size {
				term = none
			}
			codes[i] = min(codes[i]+term, none)
		}
		return
	}
	for i, n := range key.Ints[:len(codes)] {
		term := none
		if key.IsNull(i) {
			if c.nullSafe[k] {
				term = p.size * p.stride
			}
		} else if digit := uint64(n - p.low); digit < p.size && key.Decimal(i).IsInt64() {
			term = digit * p.stride
		}
		codes[i] = min(codes[i]+term, none)
	}
}

func (c *coder) hash(keys []*vector.Vector, codes []uint64) {
	c.q.Hash(keys, codes)
	shift := bits.LeadingZeros64(c.none) & 63
	for i, hash := range codes {
		codes[i] = min(hash>>shift, c.none-1)
	}
	for k, key := range keys {
		if !c.nullSafe[k] {
			c.excludeNulls(key, codes)
		}
	}
}

func (c *coder) excludeNulls(key *vector.Vector, codes []uint64) {
	none := c.none
	for i, null := range key.Nulls {
		code := codes[i]
		if null {
			code = none
		}
		codes[i] = code
	}
}

// encodeAll encodes the build side on all cores.
func (c *coder) encodeAll(keys []*vector.Vector) ([]uint64, error) {
	all := &vector.Batch{Cols: keys, Len: keys[0].Len}
	codes := memory.Make[uint64](all.Len + mergeStride)[:all.Len] // a sorted directory appends to it
	return codes, eachRange(c.q, all.Len, func(_, from, to int) error {
		part := vector.NewBatch(all.Types())
		part.Slice(all, from, to)
		c.encode(part.Cols, codes[from:to])
		return nil
	})
}
