package rewrite

import (
	"maps"
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// lengths sums up some intervals in a way that does not depend on their order.
type lengths struct {
	rows float64
	// under counts them by the exponent of the first power of two above their length. Points and empty ones are in none.
	under map[int]float64
	// starts has the distinct ones whose hashes begin with so many zeros.
	starts map[float64]bool
	zeros  int
	// finest is the exponent of the narrowest width that makes sense.
	finest int
}

const finestOfAll, coarsestOfAll = -40, 62

// lengthsOf reads all of the relation, whatever filters the SELECT puts on it.
func (s *site) lengthsOf(v interval) (*lengths, error) {
	l := &lengths{under: map[int]float64{}, starts: map[float64]bool{}, finest: finestOfAll}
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
			start, end := numberAt(b.Cols[0], row, v.start.nullIs)+v.start.shift, numberAt(b.Cols[1], row, v.end.nullIs)+v.end.shift
			if l.rows++; !math.IsInf(start, 0) && !math.IsNaN(start) {
				l.sample(start)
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

// mean averages a measure of each interval's length, which is taken to be midway between its powers of two.
func (l *lengths) mean(measure func(length float64) float64) (total float64) {
	for exponent := finestOfAll; exponent <= coarsestOfAll+1; exponent++ {
		total += l.under[exponent] * measure(math.Ldexp(0.75, exponent))
	}
	return total / max(l.rows, 1)
}

// copies counts those of an average interval, which has one for each of its bins.
func (l *lengths) copies(g grid) float64 {
	return 1 + l.mean(func(length float64) float64 { return min(length/g.width, float64(g.count-1)) })
}

func (l *lengths) sample(start float64) {
	const mostSampled, goldenRatio = 2048, 0x9e3779b97f4a7c15
	isLeftOut := func(start float64, _ bool) bool {
		hash := math.Float64bits(start) * goldenRatio
		return bits.LeadingZeros64((hash^hash>>32)*goldenRatio) < l.zeros
	}
	if !isLeftOut(start, true) {
		l.starts[start] = true
	}
	for ; len(l.starts) > mostSampled; maps.DeleteFunc(l.starts, isLeftOut) {
		l.zeros++
	}
}

// filled tells how many bins the starts spread over, by how often two share one. So a few that lie far out count for little.
func (l *lengths) filled(width float64) float64 {
	inBin, shared, n := map[float64]float64{}, 0.0, float64(len(l.starts))
	for start := range l.starts {
		bin := math.Floor(start / width)
		shared += 2 * inBin[bin]
		inBin[bin]++
	}
	// A start shares a bin with itself too, but is the fewer of all starts the smaller the sample is.
	return max(n*n, 1) / max(shared+math.Ldexp(n, -l.zeros), math.Ldexp(1, -l.zeros))
}
