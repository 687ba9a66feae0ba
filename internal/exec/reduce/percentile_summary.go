package reduce

import (
	"math"
	"slices"
)

// sortedAtOnce is how many values Spark's percentile_approx sorts before it first thins them. From there on its answer
// depends on the order of the rows, and Tenon gives the exact one.
const sortedAtOnce = 50000

// summary is what Greenwald and Khanna's method (SIGMOD 2001) keeps of values that arrive sorted. Only their number shapes it.
type summary struct {
	total     int64
	tolerance float64
	// kept lists ranks, counted from 1, in ascending order.
	kept []int64
	// slack is how far from the rank that was asked for an answer may be.
	slack int64
}

func summarize(total, accuracy int64) summary {
	s := summary{total: total, tolerance: 1 / float64(accuracy), kept: []int64{total}}
	widest := 2 * s.tolerance * float64(total)
	for rank := total - 1; rank >= 1; rank-- {
		above := s.kept[len(s.kept)-1]
		if rank == 1 || float64(above-rank+1+s.doubt(above)) >= widest {
			s.slack = max(s.slack, (above-rank+s.doubt(above))/2)
			s.kept = append(s.kept, rank)
		}
	}
	slices.Reverse(s.kept)
	return s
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
	for _, rank := range s.kept {
		if fraction < 1-s.tolerance && rank+s.doubt(rank)-s.slack <= wanted && wanted <= rank+s.slack {
			return rank - 1
		}
	}
	return s.total - 1
}
