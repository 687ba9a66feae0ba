package aggregates

import (
	"math"
	"sort"
)

// sortedAtOnce is how many values Spark's percentile_approx sorts before it first thins them. From there on its answer
// depends on the order of the rows, and Tenon gives the exact one.
const sortedAtOnce = 50000

// summary is what Greenwald and Khanna's method (SIGMOD 2001) keeps of values that arrive sorted. Only their number shapes it.
type summary struct {
	total     int64
	tolerance float64
}

// thin follows the method from the greatest value down. It returns the least rank from floor on that is kept, counted
// from 1, and how far from the rank that was asked for an answer may be. Ranks of equal doubt are kept at equal gaps,
// so it passes them all in one step.
func (s summary) thin(floor int64) (kept, slack int64) {
	widest := int64(math.Ceil(2 * s.tolerance * float64(s.total)))
	kept = s.total
	for above := s.total; above > 1; {
		doubt := s.doubt(above)
		gap, gaps := min(max(widest-1-doubt, 1), above-1), int64(1)
		if above < s.total {
			alike := sort.Search(int(above-1), func(below int) bool { return s.doubt(above-int64(below)) != doubt })
			gaps = min(int64(alike-1)/gap+1, (above-1)/gap)
		}
		if above >= floor {
			kept = above - gap*min(gaps, (above-floor)/gap)
		}
		above, slack = above-gap*gaps, max(slack, (gap+doubt)/2)
	}
	return kept, slack
}

// doubt is how much higher the method takes a value's rank to be at most.
func (s summary) doubt(rank int64) int64 {
	if rank == 1 || rank == s.total {
		return 0
	}
	return int64(2 * s.tolerance * float64(rank))
}

// rankAt returns the rank, counted from 0, of the value that answers for a fraction.
func (s summary) rankAt(fraction float64) int64 {
	if fraction <= s.tolerance {
		return 0
	}
	wanted := int64(math.Ceil(fraction * float64(s.total)))
	_, slack := s.thin(1)
	if rank, _ := s.thin(wanted - slack); fraction < 1-s.tolerance && rank+s.doubt(rank)-slack <= wanted {
		return rank - 1
	}
	return s.total - 1
}
