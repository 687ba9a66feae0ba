package adaptive

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

var sideNames = [2]joinselect.Side{joinselect.Left, joinselect.Right}

// adopt records what a new plan makes of the joins that have not yet been started.
func (c *course) adopt(p *plan) {
	for j, sides := range p.sides {
		outcome := c.outcomes[j]
		c.observe(outcome, sides)
		decision, remains := p.decisions[j]
		if !remains {
			if side, empty := p.emptySide[j]; empty {
				outcome.Gone, outcome.Reason = true, fmt.Sprintf("the %s side has no rows", side)
			}
			continue
		}
		outcome.Final, outcome.Sides[0].Skew, outcome.Sides[1].Skew = decision, p.skews[j][0], p.skews[j][1]
		if !same(decision, outcome.First) {
			outcome.Reason = decision.Reason()
		} else if sides[0].measurement() != nil || sides[1].measurement() != nil {
			outcome.Reason = whyNoBroadcast(decision)
		}
	}
}

// reject records the changes that Spark forgoes.
func (c *course) reject(candidate, current *plan) {
	for j, sides := range current.sides {
		outcome := c.outcomes[j]
		c.observe(outcome, sides)
		if decision, remains := candidate.decisions[j]; remains && !same(decision, outcome.Final) && same(outcome.First, outcome.Final) {
			outcome.Reason = fmt.Sprintf("true sizes point to %s, but the new plan would have more shuffles", &Outcome{Final: decision})
		}
	}
}

// observe notes the figures of a join's sides, and those that could not be had.
func (c *course) observe(outcome *Outcome, sides [2]*stage) {
	for i, s := range sides {
		if s != nil && s.fault != nil {
			if doubt := fmt.Sprintf("the %s side could not be measured: %v", sideNames[i], s.fault); !slices.Contains(outcome.Doubts, doubt) {
				outcome.Doubts = append(outcome.Doubts, doubt)
			}
		} else if s.measurement() != nil {
			outcome.Sides[i].Output = s.output
		}
	}
}

// whyNoBroadcast gives the reason for a decision that true sizes have not changed.
func whyNoBroadcast(decision joinselect.Decision) string {
	for _, check := range decision.Checks {
		if check.Passed || check.Rule == "broadcast-size" {
			return check.Reason
		}
	}
	return ""
}

// conclude marks the joins that the last plan lacks.
func (c *course) conclude(last *plan) {
	remains := map[*logical.Join]bool{}
	for _, j := range last.joinsUnder(last.top) {
		remains[j] = true
	}
	for j, outcome := range c.outcomes {
		if !remains[j] && !outcome.Gone {
			outcome.Gone, outcome.Reason = true, "what a stage has shown makes its rows needless, or shows that it has none"
		}
	}
}
