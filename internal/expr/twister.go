package expr

import "math"

// Twister is the Mersenne Twister, seeded and read as Spark's uuid and shuffle do. Bits is its place in the Block.
type Twister RandomState

const twisterWords = 624

// NewTwister returns the generator of a call.
func (s *Site) NewTwister() *Twister {
	seed, words := s.FirstSeed(), &[twisterWords]uint32{19650218}
	spread := func(i int, factor uint32) uint32 { return (words[i-1] ^ words[i-1]>>30) * factor }
	for i := 1; i < twisterWords; i++ {
		words[i] = spread(i, 1812433253) + uint32(i)
	}
	key := [2]uint32{uint32(seed >> 32), uint32(seed)}
	for step, i := 0, 1; step < 2*twisterWords-1; step++ {
		if step < twisterWords {
			words[i] = words[i] ^ spread(i, 1664525) + key[step%2] + uint32(step%2)
		} else {
			words[i] = words[i] ^ spread(i, 1566083941) - uint32(i)
		}
		if i++; i == twisterWords {
			words[0], i = words[twisterWords-1], 1
		}
	}
	words[0] = 1 << 31
	t := &Twister{Block: words, Bits: twisterWords}
	s.Draws((*RandomState)(t))
	return t
}

// twist makes the next block. The last stays as it is, for a saved state may hold it.
func (t *Twister) twist() {
	words := *t.Block
	for i := range words {
		y := words[i]&(1<<31) | words[(i+1)%twisterWords]&math.MaxInt32
		words[i] = words[(i+397)%twisterWords] ^ y>>1 ^ y&1*0x9908b0df
	}
	t.Block, t.Bits = &words, 0
}

func (t *Twister) word() uint32 {
	if t.Bits == twisterWords {
		t.twist()
	}
	y := t.Block[t.Bits]
	t.Bits++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// Uint64 draws 64 bits.
func (t *Twister) Uint64() uint64 { return uint64(t.word())<<32 | uint64(t.word()) }

// Below draws a number from 0 up to n, as Java does.
func (t *Twister) Below(n int) int {
	for {
		bits := int(t.word() >> 1)
		if n&(n-1) == 0 {
			return n * bits >> 31
		} else if bits-bits%n+n-1 <= math.MaxInt32 {
			return bits % n
		}
	}
}
