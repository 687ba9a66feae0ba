package aggregates

// javaRandom gives the sequence of java.util.Random, on which some of Spark's summaries depend.
type javaRandom uint64

const javaMultiplier, javaStateBits = 0x5DEECE66D, 48

func newJavaRandom(seed int64) javaRandom { return javaRandom(seed ^ javaMultiplier) }

func (r *javaRandom) bits(n int) int64 {
	*r = (*r*javaMultiplier + 11) & (1<<javaStateBits - 1)
	return int64(*r >> (javaStateBits - n))
}

// fraction returns a number from 0 up to 1.
func (r *javaRandom) fraction() float64 {
	high := r.bits(26)
	return float64(high<<27+r.bits(27)) / (1 << 53)
}
