package rewrite

import (
	"math"
	"strconv"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// grid cuts numbers, days or seconds into bins.
type grid struct {
	// width is a power of two, so that dividing by it rounds nothing.
	width float64
	// count is the number of bins in the circle.
	count int64
}

// binOf spells the number of a value's bin. No value makes it fail or overflow, and a NaN is in the last.
func (g grid) binOf(o operand) text {
	if o.nullIs == 0 {
		return g.binOfValue(o)
	}
	return fill("if(# IS NULL, #, #)", o.sql, words("%d", int64(o.nullIs)<<62), g.binOfValue(o))
}

func (g grid) isClamped(o operand) bool {
	t := o.value.DataType()
	return t.IsNumeric() && (!t.IsIntegral() || g.width < 2)
}

func (g grid) binOfValue(o operand) text {
	width := words("%s", strconv.FormatFloat(g.width, 'f', -1, 64))
	if g.width < 1 || g.width > 1e15 {
		width = words("%sD", strconv.FormatFloat(g.width, 'g', -1, 64))
	}
	switch t := o.value.DataType(); {
	case t.Kind == types.KindDate:
		return fill("floor(# / #)", shifted(fill("datediff(#, DATE '1970-01-01')", o.sql), o.shift, "D"), width)
	case t.Kind == types.KindTimestamp:
		return fill("floor(CAST(# AS DOUBLE) / #)", o.sql, width)
	case t.Kind == types.KindTimestampNTZ: // a cast to an instant would go back where the clocks go forward
		return fill("floor((datediff(CAST(# AS DATE), DATE '1970-01-01') * 86400D + hour(#) * 3600 + minute(#) * 60 + second(#)) / #)", o.sql, o.sql, o.sql, o.sql, width)
	case !g.isClamped(o) && o.shift == 0:
		return fill("floor(# / #)", o.sql, width)
	case !g.isClamped(o):
		return fill("floor(# / #)", asDouble(o), width)
	}
	return fill("floor(least(greatest(# / #, -"+outermostBin+"), "+outermostBin+"))", asDouble(o), width)
}

// asDouble shifts an exact number as a decimal, which neither overflows nor rounds.
func asDouble(o operand) text {
	switch o.value.DataType().Kind {
	case types.KindFloat64:
		return shifted(o.sql, o.shift, "D")
	case types.KindFloat32:
		return shifted(fill("CAST(# AS DOUBLE)", o.sql), o.shift, "D")
	}
	return fill("CAST(# AS DOUBLE)", shifted(o.sql, o.shift, "BD"))
}

func shifted(number text, shift float64, suffix string) text {
	by := words("%s%s", strconv.FormatFloat(math.Abs(shift), 'f', -1, 64), suffix)
	switch {
	case shift > 0:
		return fill("(# + #)", number, by)
	case shift < 0:
		return fill("(# - #)", number, by)
	}
	return number
}

// outermostBin is 2^62, which no BIGINT in bins of 2 or more can pass.
const outermostBin = "4611686018427387904D"

func describeWidth(width float64, t types.Type) string {
	text := strconv.FormatFloat(width, 'g', 12, 64)
	unit := " second"
	if t.IsNumeric() {
		return "width " + text
	} else if t.Kind == types.KindDate {
		unit = " day"
	}
	if width != 1 {
		unit += "s"
	}
	return text + unit
}

const (
	// mostBins bounds the copies of one interval, in any rows that the statement may meet.
	fewestBins, mostBins = 16, 4096
	// pairsPerCopy is how many pairs Spark tests in the time that it takes to shuffle or broadcast a row.
	pairsPerCopy = 30
	// fewestRows stands in for the size of a smaller side, as bins matter only once the tables have grown.
	fewestRows = 1e5
)

// gridForCopies weighs the copies that narrow bins make against the pairs that wide ones leave to test.
func gridForCopies(a, b *lengths) (grid, error) {
	rowsA, rowsB := max(a.rows, fewestRows), max(b.rows, fewestRows)
	return cheapest(a, b, mostBins, func(g grid, filled float64) (cost, tested float64) {
		tested = a.copies(g) * b.copies(g) / min(filled, float64(g.count))
		return pairsPerCopy*(rowsA*a.copies(g)+rowsB*b.copies(g)) + rowsA*rowsB*tested, tested
	})
}

// gridForSteps weighs the intervals that are too long for narrow bins, which meet every point, against the pairs in wide ones.
func gridForSteps(points, intervals *lengths) (grid, error) {
	return cheapest(points, intervals, fewestBins, func(g grid, filled float64) (cost, tested float64) {
		long := intervals.mean(func(length float64) float64 { return min(math.Floor(length/g.width), 1) })
		tested = long + 2*(1-long)/filled
		return tested, tested
	})
}

// cheapest takes the widest of the grids that cost about the least, among those that leave at most half of the pairs to be tested.
func cheapest(a, b *lengths, most int64, weigh func(g grid, filled float64) (cost, tested float64)) (best grid, err error) {
	least := math.Inf(1)
	for exponent := coarsestOfAll; exponent >= max(a.finest, b.finest); exponent-- {
		g := grid{math.Ldexp(1, exponent), most}
		// A day's points may share one bin, and still miss most intervals if those spread over many.
		for filled := max(a.filled(g.width), b.filled(g.width)); g.count >= fewestBins; g.count /= 2 {
			if cost, tested := weigh(g, filled); cost < 0.9*least && tested <= 0.5 {
				best, least = g, cost
			}
		}
	}
	if best.count == 0 {
		return best, refusal("its intervals are so long that bins would spare few of the pairs")
	}
	return best, nil
}
