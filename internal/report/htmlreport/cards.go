package htmlreport

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// card is all that is known of one join.
type card struct {
	*explain.Join
	Number   int
	Anchor   string
	Ran      []string
	Moves    []explain.Move
	Charts   []chart
	Findings []*note
}

type chart struct {
	Title string
	Bars  []bar
}

type bar struct {
	Label, Value, Class string
	Percent             float64
}

func newCards(s *section) []card {
	cards := make([]card, len(s.Plan.Joins))
	var visit func(n *explain.Node)
	visit = func(n *explain.Node) {
		if n.Join != nil {
			i := *n.Join
			cards[i] = card{Join: s.Plan.Joins[i], Number: i + 1, Anchor: s.joinAnchor(i), Findings: s.findings[i], Charts: s.charts(n), Moves: n.Moves}
			if n.Actual != nil {
				cards[i].Ran = n.Actual.Notes
			}
		}
		for _, child := range slices.Concat(n.Inputs, n.Subqueries) {
			visit(child)
		}
	}
	visit(s.Plan.Plan)
	return cards
}

func (q Query) charts(n *explain.Node) []chart {
	join := q.Plan.Joins[*n.Join]
	charts := []chart{{Title: "Size, on a logarithmic scale"}}
	for input, estimate := range []*big.Int{join.LeftBytes, join.RightBytes} {
		side := sideNames[input]
		charts[0].Bars = append(charts[0].Bars, sizeBar(side+", estimated", "estimate", estimate))
		actual := q.measured(n, input)
		if actual == nil {
			continue
		}
		charts[0].Bars = append(charts[0].Bars, sizeBar(side+", actual", "actual", big.NewInt(actual.Bytes)))
		// Keys with few of the rows would only chart noise.
		if len(actual.HotKeys) > 0 && actual.HotKeys[0].Share >= 0.01 && actual.HotKeys[0].Rows >= 10 {
			charts = append(charts, hotKeyChart(side, actual.HotKeys))
		}
	}
	return charts
}

// sizeBar fills its track at a terabyte. Spark's estimates of joins go far past that.
func sizeBar(label, class string, bytes *big.Int) bar {
	const fullBits = 40
	size, _ := new(big.Float).SetInt(bytes).Float64()
	return bar{Label: label, Class: class, Value: bytesize.FormatBig(bytes), Percent: percentOf(math.Log2(size+1), fullBits)}
}

func hotKeyChart(side string, keys []observed.HotKey) chart {
	c := chart{Title: "Hottest keys of the " + side + " side"}
	for _, key := range keys {
		value := fmt.Sprintf("%s, %.1f%%", brief(float64(key.Rows)), 100*key.Share)
		c.Bars = append(c.Bars, bar{Label: key.Key, Class: "hot", Value: value, Percent: percentOf(key.Share, keys[0].Share)})
	}
	return c
}

func percentOf(part, whole float64) float64 { return min(100, max(1, math.Round(100*part/whole))) }
