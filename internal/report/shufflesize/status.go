package shufflesize

import "math"

const (
	// mostItemised is the number of partitions above which a map task reports one mean for all that are not huge.
	mostItemised = 2000
	hugeBytes    = 100 << 20
)

// asReported turns the true sizes of a map task's partitions into those that its MapStatus gives the planner.
func asReported(sizes []int64) {
	isAveraged := func(size int64) bool { return len(sizes) > mostItemised && size > 0 && size < hugeBytes }
	var total, count int64
	for _, size := range sizes {
		if isAveraged(size) {
			total, count = total+size, count+1
		}
	}
	for i, size := range sizes {
		if isAveraged(size) {
			sizes[i] = total / count
		} else if size > 0 {
			sizes[i] = roundedUp(size)
		}
	}
}

// roundedUp returns the next power of 1.1, as a status holds only the exponent. That it has just a byte for it
// is left out: a partition of over 35 GB comes from many map tasks.
func roundedUp(size int64) int64 {
	const base = 1.1
	return int64(math.Pow(base, math.Ceil(math.Log(float64(size))/math.Log(base))))
}
