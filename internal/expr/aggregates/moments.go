package aggregates

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// moment holds the count, the mean, and the sums of the powers of the deviations from it.
type moment struct{ n, mean, m2, m3, m4 float64 }

// moments uses the one-pass updates of Welford and Pébay.
type moments struct {
	cells[moment]
	higher bool // whether m3 and m4 are wanted
	filter nullFilter[float64]
}

// statistic is what a function derives from the moments.
type statistic uint8

const (
	populationVariance statistic = iota
	sampleVariance
	populationDeviation
	sampleDeviation
	skewness
	kurtosis
)

func (wanted statistic) reduce(call Call) *Reducer {
	family, higher := "variance", wanted == skewness || wanted == kurtosis
	if higher {
		family = "shape"
	}
	finish := func(s State, groups []int32, out *vector.Vector) error {
		out.Reset(len(groups))
		for i, group := range groups {
			var defined bool
			m := s.(*moments).cells.cells[group]
			if out.Floats()[i], defined = m.statistic(wanted); defined {
				continue
			}
			if out.Floats()[i] = math.NaN(); m.n == 0 || !call.Mode.NaNStatistics {
				out.SetNull(i)
			}
		}
		return nil
	}
	return &Reducer{family: family, Args: call.Args, New: func() State { return &moments{higher: higher} }, Finish: finish}
}

func (s *moments) Update(groups []int32, args []*vector.Vector) {
	groups, values := s.filter.apply(groups, args[0].Floats(), args[0].Nulls)
	for i, group := range groups {
		m := &s.cells.cells[group]
		m.n++
		delta := values[i] - m.mean
		step := delta / m.n
		m.mean += step
		m.m2 += delta * (delta - step)
		if s.higher {
			delta2, step2 := delta*delta, step*step
			m.m3 = m.m3 - 3*step*m.m2 + delta*(delta2-step2)
			m.m4 = m.m4 - 4*step*m.m3 - 6*step2*m.m2 + delta*(delta*delta2-step*step2)
		}
	}
}

func (s *moments) Combine(groups []int32, src State, from []int32) {
	cells, others := s.cells.cells, src.(*moments).cells.cells
	for i, group := range groups {
		cells[group] = cells[group].plus(others[from[i]])
	}
}

func (a moment) plus(b moment) moment {
	if a.n == 0 {
		return b
	}
	if b.n == 0 {
		return a
	}
	n, delta := a.n+b.n, b.mean-a.mean
	step := delta / n
	spread := delta * step * a.n * b.n
	return moment{
		n: n, mean: a.mean + step*b.n,
		m2: a.m2 + b.m2 + spread,
		m3: a.m3 + b.m3 + spread*step*(a.n-b.n) + 3*step*(a.n*b.m2-b.n*a.m2),
		m4: a.m4 + b.m4 + spread*step*step*(a.n*a.n-a.n*b.n+b.n*b.n) +
			6*step*step*(a.n*a.n*b.m2+b.n*b.n*a.m2) + 4*step*(a.n*b.m3-b.n*a.m3),
	}
}

func (a moment) statistic(wanted statistic) (value float64, defined bool) {
	switch wanted {
	case populationVariance:
		return a.m2 / a.n, a.n > 0
	case sampleVariance:
		return a.m2 / (a.n - 1), a.n > 1
	case populationDeviation:
		return math.Sqrt(a.m2 / a.n), a.n > 0
	case sampleDeviation:
		return math.Sqrt(a.m2 / (a.n - 1)), a.n > 1
	case skewness:
		return math.Sqrt(a.n) * a.m3 / math.Sqrt(a.m2*a.m2*a.m2), a.m2 != 0
	}
	return a.n*a.m4/(a.m2*a.m2) - 3, a.m2 != 0
}
