package rewrite

import (
	"math"
	"strconv"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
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
		return fill("floor(datediff(#, DATE '1970-01-01') / #)", o.sql, width)
	case t.Kind == types.KindTimestamp:
		return fill("floor(CAST(# AS DOUBLE) / #)", o.sql, width)
	case t.Kind == types.KindTimestampNTZ: // a cast to an instant would go back where the clocks go forward
		return fill("floor((datediff(CAST(# AS DATE), DATE '1970-01-01') * 86400D + hour(#) * 3600 + minute(#) * 60 + second(#)) / #)", o.sql, o.sql, o.sql, o.sql, width)
	case !g.isClamped(o):
		return fill("floor(# / #)", o.sql, width)
	}
	return fill("floor(least(greatest(CAST(# AS DOUBLE) / #, -"+outermostBin+"), "+outermostBin+"))", o.sql, width)
}

// outermostBin is 2^62, which no BIGINT in bins of 2 or more can pass.
const outermostBin = "4611686018427387904D"

func describeWidth(width float64, t types.Type) string {
	text := strconv.FormatFloat(width, 'g', 12, 64)
	switch t.Kind {
	case types.KindDate:
		return text + " days"
	case types.KindTimestamp, types.KindTimestampNTZ:
		return text + " seconds"
	}
	return "width " + text
}

// lengths sums up some intervals in a way that does not depend on their order.
type lengths struct {
	rows float64
	// under counts them by the exponent of the first power of two above their length. Points and empty ones are in none.
	under           map[int]float64
	least, greatest float64
	// finest is the exponent of the narrowest width that makes sense.
	finest int
}

const finestOfAll, coarsestOfAll = -40, 62

// lengthsOf reads all of the relation, whatever filters the SELECT puts on it.
func (s *site) lengthsOf(v interval) (*lengths, error) {
	l := &lengths{under: map[int]float64{}, least: math.Inf(1), greatest: math.Inf(-1), finest: finestOfAll}
	if t := v.start.value.DataType(); t.IsIntegral() {
		l.finest = 1
	} else if t.Kind == types.KindDate || t.Kind == types.KindTimestampNTZ {
		l.finest = 0
	}
	ends := &logical.Project{Input: s.Relations[v.start.owner].Plan}
	if err := checkRunsAlone(ends.Input); err != nil {
		return nil, err
	}
	for _, end := range []operand{v.start, v.end} {
		ends.Items = append(ends.Items, logical.Item{Column: logical.NewAlias("end", end.value), Expr: end.value})
	}
	known, err := blanked(ends)
	if err != nil {
		return nil, err
	}
	return l, s.run(known, func(b *vector.Batch) error {
		for row := range b.Len {
			if b.Cols[0].IsNull(row) && v.start.nullIs == 0 || b.Cols[1].IsNull(row) && v.end.nullIs == 0 {
				continue
			}
			start, end := numberAt(b.Cols[0], row, v.start.nullIs), numberAt(b.Cols[1], row, v.end.nullIs)
			if l.rows++; !math.IsInf(start, 0) && !math.IsNaN(start) {
				l.least, l.greatest = min(l.least, start), max(l.greatest, start)
			}
			if length := end - start; length > 0 {
				_, exponent := math.Frexp(min(length, math.MaxFloat64))
				l.under[min(max(exponent, finestOfAll), coarsestOfAll+1)]++
			}
		}
		return nil
	})
}

// numberAt takes a NULL for the infinity of a sign.
func numberAt(v *vector.Vector, row, sign int) float64 {
	switch t := v.Type; {
	case v.IsNull(row):
		return math.Inf(sign)
	case t.IsFloating():
		return v.Value(row).Float
	case t.Kind == types.KindDecimal:
		n := v.Decimal(row)
		if n.Hi == int64(n.Lo)>>63 {
			return float64(int64(n.Lo)) / math.Pow10(t.Scale)
		}
		return (math.Ldexp(float64(n.Hi), 64) + float64(n.Lo)) / math.Pow10(t.Scale)
	case t.Kind == types.KindTimestamp, t.Kind == types.KindTimestampNTZ:
		return float64(v.Value(row).Int) / 1e6
	}
	return float64(v.Value(row).Int)
}

// sum adds up a measure of each interval's length, which is taken to be midway between its powers of two.
func (l *lengths) sum(measure func(length float64) float64) (total float64) {
	for exponent := finestOfAll; exponent <= coarsestOfAll+1; exponent++ {
		total += l.under[exponent] * measure(math.Ldexp(0.75, exponent))
	}
	return total
}

// copies counts the rows once each is repeated for its bins.
func (l *lengths) copies(g grid) float64 {
	return l.rows + l.sum(func(length float64) float64 { return min(length/g.width, float64(g.count-1)) })
}

// filled counts the bins between the least start and the greatest.
func (l *lengths) filled(width float64) float64 { return max(l.greatest-l.least, 0)/width + 1 }

const (
	// mostBins bounds the copies of one interval, in any rows that the statement may meet.
	mostBins = 4096
	// pairsPerCopy is how many pairs Spark tests in the time that it takes to shuffle or broadcast a row.
	pairsPerCopy = 30
)

// gridForCopies weighs the copies that narrow bins make against the pairs that wide ones leave to test.
func gridForCopies(a, b *lengths) grid {
	return cheapest(max(a.finest, b.finest), mostBins, func(g grid) float64 {
		first, second := a.copies(g), b.copies(g)
		return pairsPerCopy*(first+second) + first*second/min(a.filled(g.width), float64(g.count))
	})
}

// gridForSteps weighs the intervals that are too long for narrow bins, which meet every point, against the pairs in wide ones.
func gridForSteps(points, intervals *lengths) grid {
	return cheapest(max(points.finest, intervals.finest), fewestBins, func(g grid) float64 {
		long := intervals.sum(func(length float64) float64 { return min(max(math.Floor(length/g.width*1.5-0.2), 0), 1) })
		return long + 2*(intervals.rows-long)/points.filled(g.width)
	})
}

const fewestBins = 16

// cheapest takes the widest of the grids that cost about the least.
func cheapest(finest int, most int64, cost func(grid) float64) (best grid) {
	least := math.Inf(1)
	for exponent := coarsestOfAll; exponent >= finest; exponent-- {
		for g := (grid{math.Ldexp(1, exponent), most}); g.count >= fewestBins; g.count /= 2 {
			if c := cost(g); c < 0.99*least || best.count == 0 {
				best, least = g, c
			}
		}
	}
	return best
}
