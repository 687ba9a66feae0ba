package check

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// Floors are the sizes under which a cost is at most info. A finding about wrong rows has none.
type Floors struct {
	// Pairs are those that a nested loop compares.
	Pairs float64
	// Rows are those that a join yields, or that one task gets.
	Rows float64
	// Bytes are those that one task gets, or that are shuffled or read for nothing.
	Bytes float64
	// Broadcast is the size in memory of a side that is broadcast: a fifth of a default driver's.
	Broadcast float64
}

// DefaultFloors are each about a second of one of Spark's cores.
var DefaultFloors = Floors{Pairs: 1e8, Rows: 1e6, Bytes: 128 << 20, Broadcast: 200 << 20}

// cost is what a finding is weighed by.
type cost struct {
	amount, floor float64
	// floorText spells the floor with its unit.
	floorText string
}

func (s subject) pairsCost(pairs observed.Amount) cost {
	return cost{pairs.N, s.floors.Pairs, observed.Spell(s.floors.Pairs) + " pairs"}
}

func (s subject) rowsCost(rows observed.Amount) cost {
	return cost{rows.N, s.floors.Rows, observed.Spell(s.floors.Rows) + " rows"}
}

func (s subject) bytesCost(bytes observed.Amount) cost {
	return cost{bytes.N, s.floors.Bytes, bytesize.Format(int64(s.floors.Bytes))}
}

func (s subject) broadcastCost(bytes float64) cost {
	return cost{bytes, s.floors.Broadcast, bytesize.Format(int64(s.floors.Broadcast))}
}

func (c cost) isSmall() bool { return c.amount < c.floor }

// weighed returns a finding at the level that its cost allows. A tiny cost in SQL may be a large one on other rows,
// but in a job that has run it is not worth a word.
func (s subject) weighed(f finding.Finding, c cost) []finding.Finding {
	const negligible = 0.01
	switch {
	case s.Ran && c.amount < negligible*c.floor:
		return nil
	case c.isSmall() && f.Level != finding.Info:
		f.Level = finding.Info
		f.Evidence = append(f.Evidence, fmt.Sprintf("this costs little, as it is under %s", c.floorText))
	}
	for _, side := range observed.BothSides {
		if input := s.Side(side); input.MayBeFewer != "" && f.Side != side.Other() {
			f.Level, f.Remedy = finding.Info, finding.Remedy{}
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s may be far smaller, as %s", input.Name, input.MayBeFewer))
		}
	}
	if s.Scales != nil && (s.Sides[0].Rows.Basis == observed.Scaled || s.Sides[1].Rows.Basis == observed.Scaled) {
		f.Evidence = append(f.Evidence, "sizes are scaled from samples: "+strings.Join(s.Scales(), ", "))
	}
	return []finding.Finding{f}
}
