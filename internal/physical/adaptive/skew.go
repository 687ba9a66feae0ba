package adaptive

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
	"github.com/tenon-sql/tenon/joinselect"
)

// Skew is what Spark does about the largest partitions of one side of a shuffled join. It is zero if Spark does not look.
type Skew struct {
	// Largest and Median are compressed sizes.
	Largest, Median int64
	// Partitions counts those that are over both the threshold and the factor times the median.
	Partitions int
	// Obstacle says why none is split, or is empty.
	Obstacle string
}

// IsSplit reports whether Spark gives the skewed partitions to several tasks each.
func (s Skew) IsSplit() bool { return s.Partitions > 0 && s.Obstacle == "" }

// IsTooSmall reports whether only the sizes of the partitions keep Spark from splitting one.
func (s Skew) IsTooSmall() bool { return strings.HasPrefix(s.Obstacle, "none is over ") }

// String says what is skewed, and what becomes of it.
func (s Skew) String() string {
	text := fmt.Sprintf("the largest partition has %s compressed, and the median %s", bytesize.Format(s.Largest), bytesize.Format(s.Median))
	if s.IsSplit() {
		return fmt.Sprintf("%s; Spark splits %d", text, s.Partitions)
	}
	return text + "; Spark splits none, as " + s.Obstacle
}

// splitSkewedPartitions splits those of every join, or if that costs a shuffle, of none.
func (c *course) splitSkewedPartitions(p *plan) {
	p.top.Visit(func(o *exchange.Operator) {
		j, ok := o.Logical.(*logical.Join)
		if !ok || o.Decision.Strategy != joinselect.SortMergeJoin && o.Decision.Strategy != joinselect.ShuffledHashJoin {
			return
		}
		if sides := p.sides[p.own(j)]; o.CountShuffles() == 0 {
			p.skews[p.own(j)] = [2]Skew{c.skewOf(j.Type, sides, 0), c.skewOf(j.Type, sides, 1)}
		}
	})
	if p.countSplitJoins() == 0 {
		return
	}
	whole := p.top
	c.arrange(p, p.decided)
	if p.top.CountShuffles() <= whole.CountShuffles() || c.Settings.ForceSkewJoin {
		return
	}
	p.top = whole
	for j, skews := range p.skews {
		for i := range skews {
			if skews[i].IsSplit() {
				skews[i].Obstacle = "a later step would need another shuffle, and spark.sql.adaptive.forceOptimizeSkewedJoin is false"
			}
		}
		p.skews[j] = skews
	}
}

func (p *plan) countSplitJoins() (count int) {
	for _, skews := range p.skews {
		if skews[0].IsSplit() || skews[1].IsSplit() {
			count++
		}
	}
	return count
}

func (c *course) skewOf(t joinselect.JoinType, sides [2]*stage, side int) Skew {
	own, other := sides[side], sides[1-side]
	if own.measurement() == nil || own.shuffle.Groups != nil {
		return Skew{}
	}
	sizes := slices.Sorted(slices.Values(own.output.Partitions))
	skew := Skew{Largest: sizes[len(sizes)-1], Median: max(own.output.Median(), 1)}
	// More or fewer bytes may be in just the largest partitions, so the median is not scaled.
	usual := int64(c.Settings.SkewFactor * float64(skew.Median) / c.scale)
	within, _ := slices.BinarySearch(sizes, max(c.Settings.SkewThreshold, usual)+1)
	skew.Partitions = len(sizes) - within
	switch {
	case !c.Settings.SkewJoin:
		skew.Obstacle = "spark.sql.adaptive.skewJoin.enabled is false"
	case !MaySplit(t, sideNames[side]):
		skew.Obstacle = fmt.Sprintf("it cannot split the %s side of a join of type %s", sideNames[side], t)
	case own.shuffle.Asked || other.measurement() == nil || other.shuffle.Asked || other.shuffle.Groups != nil:
		skew.Obstacle = "both sides must come straight out of the join's own shuffles"
	case skew.Largest <= c.Settings.SkewThreshold:
		skew.Obstacle = "none is over spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes, " + bytesize.Format(c.Settings.SkewThreshold)
	case skew.Largest <= usual:
		skew.Obstacle = fmt.Sprintf("none is over %g times the median", c.Settings.SkewFactor)
	case skew.Largest <= c.Settings.AdvisoryPartitionBytes:
		skew.Obstacle = "none is over spark.sql.adaptive.advisoryPartitionSizeInBytes, " + bytesize.Format(c.Settings.AdvisoryPartitionBytes)
	}
	return skew
}

// MaySplit reports whether the other side can be copied to each piece, which its unmatched rows must not be.
func MaySplit(t joinselect.JoinType, side joinselect.Side) bool {
	switch t {
	case joinselect.Inner, joinselect.Cross:
		return true
	case joinselect.LeftOuter, joinselect.LeftSemi, joinselect.LeftAnti:
		return side == joinselect.Left
	}
	return t == joinselect.RightOuter && side == joinselect.Right
}
