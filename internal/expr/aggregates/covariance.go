package aggregates

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// comoment holds the count, the means, and the sums of the products of deviations. The first argument is y.
type comoment struct {
	n, meanY, meanX, yy, xx, xy float64
	// syy and sxx are yy and xx again, rounded as Spark does for regr_syy and regr_sxx.
	syy, sxx float64
}

type comoments struct{ cells[comoment] }

// pairStatistic is what a function derives from the comoments.
type pairStatistic uint8

const (
	populationCovariance pairStatistic = iota
	sampleCovariance
	correlation
	// The rest describe the least-squares line.
	slope
	intercept
	determination
	squaresOfX
	squaresOfY
	products
)

func (wanted pairStatistic) reduce(call Call) *Reducer {
	finish := func(s State, groups []int32, out *vector.Vector) error {
		out.Reset(len(groups))
		for i, group := range groups {
			c := s.(*comoments).cells.cells[group]
			var defined bool
			if out.Floats()[i], defined = c.statistic(wanted); defined {
				continue
			}
			if call.ANSI && wanted == correlation && c.n > 1 {
				return diag.DivideByZero.With().Errorf("corr is undefined, as one of its arguments does not vary")
			}
			if out.Floats()[i] = math.NaN(); c.n != 1 || !call.Mode.NaNStatistics || wanted >= slope {
				out.SetNull(i)
			}
		}
		return nil
	}
	return &Reducer{family: "covariance", Args: call.Args, New: func() State { return &comoments{} }, Finish: finish}
}

func (s *comoments) Update(groups []int32, args []*vector.Vector) {
	ys, xs := args[0].Floats(), args[1].Floats()
	for i, group := range groups {
		if args[0].IsNull(i) || args[1].IsNull(i) {
			continue
		}
		c := &s.cells.cells[group]
		c.n++
		dy, dx := ys[i]-c.meanY, xs[i]-c.meanX
		stepY, stepX := dy/c.n, dx/c.n
		c.meanY += stepY
		c.meanX += stepX
		c.syy += dy * (dy - stepY)
		c.sxx += dx * (dx - stepX)
		c.yy += dy * (ys[i] - c.meanY)
		c.xx += dx * (xs[i] - c.meanX)
		c.xy += dy * (xs[i] - c.meanX)
	}
}

func (s *comoments) Combine(groups []int32, src State, from []int32) {
	cells, others := s.cells.cells, src.(*comoments).cells.cells
	for i, group := range groups {
		cells[group] = cells[group].plus(others[from[i]])
	}
}

func (a comoment) plus(b comoment) comoment {
	if a.n == 0 {
		return b
	}
	if b.n == 0 {
		return a
	}
	n, dy, dx := a.n+b.n, b.meanY-a.meanY, b.meanX-a.meanX
	stepY, stepX := dy/n, dx/n
	spreadY, spreadX := dy*stepY*a.n*b.n, dx*stepX*a.n*b.n
	return comoment{
		n: n, meanY: a.meanY + stepY*b.n, meanX: a.meanX + stepX*b.n,
		yy: a.yy + b.yy + spreadY, syy: a.syy + b.syy + spreadY,
		xx: a.xx + b.xx + spreadX, sxx: a.sxx + b.sxx + spreadX,
		xy: a.xy + b.xy + dy*stepX*a.n*b.n,
	}
}

func (a comoment) statistic(wanted pairStatistic) (value float64, defined bool) {
	switch wanted {
	case populationCovariance:
		return a.xy / a.n, a.n > 0
	case sampleCovariance:
		return a.xy / (a.n - 1), a.n > 1
	case correlation:
		return a.xy / math.Sqrt(a.yy*a.xx), a.n > 1 && a.yy*a.xx != 0
	case slope:
		return a.xy / a.xx, a.xx != 0
	case intercept:
		return a.meanY - a.xy/a.xx*a.meanX, a.xx != 0
	case squaresOfX:
		return a.sxx, a.n > 0
	case squaresOfY:
		return a.syy, a.n > 0
	case products:
		return a.xy, a.n > 0
	}
	if a.yy == 0 {
		return 1, a.xx != 0
	}
	r := a.xy / math.Sqrt(a.yy*a.xx)
	return r * r, a.xx != 0
}
