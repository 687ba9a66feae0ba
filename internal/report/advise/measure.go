package advise

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/joinselect"
)

// MostProducedPairs is the size past which a join is not run just to measure those above it.
const MostProducedPairs = 2e8

// measureAll measures the joins from the bottom up, leaving out those that cannot or should not be run.
func measureAll(q *Query, joins []*physical.Join) (map[*physical.Join]*measurement, []string, error) {
	measured := map[*physical.Join]*measurement{}
	recursions := recursionsRead(q.Plan.Root)
	var notes []string
	note := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	for _, join := range slices.Backward(joins) {
		if measured[join] != nil {
			continue
		}
		line := q.place(join.LogicalJoin().Origin.Pos).Line
		if lacksRows(join) {
			note("some tables have no rows here, so their joins get only the findings that need none")
			continue
		}
		if slices.ContainsFunc(joinsBelow(join), func(below *physical.Join) bool { return !measured[below].affordable(below) }) {
			note("the join at line %d was not measured, as that would mean running one under it that is too large or that fails", line)
			continue
		}
		m, err := measure(q, join, recursions[join])
		// An error in an expression has a place, and is the query's own. A file that cannot be read has none.
		if placed := (*diag.Error)(nil); errors.As(err, &placed) {
			note("the join at line %d could not be measured, and Spark may fail there too: %v", line, placed.Err)
		} else if err != nil {
			return nil, nil, err
		} else {
			measured[join] = m
		}
	}
	return measured, notes, nil
}

// recursionsRead gives, for each node whose rows depend on the last level of a recursion, that recursion.
func recursionsRead(root physical.Node) map[physical.Node]*physical.Recursion {
	read := map[physical.Node]*physical.Recursion{}
	var mark func(n physical.Node, in *physical.Recursion) bool
	mark = func(n physical.Node, in *physical.Recursion) (reads bool) {
		switch n := n.(type) {
		case *physical.Recursion:
			return false
		case *physical.Scan:
			_, reads = n.Source.(*logical.LastLevel)
		}
		for _, input := range n.Inputs() {
			reads = mark(input, in) || reads
		}
		if reads {
			read[n] = in
		}
		return reads
	}
	physical.Visit(root, func(n physical.Node) {
		if recursion, ok := n.(*physical.Recursion); ok {
			mark(recursion.Step(), recursion)
		}
	})
	return read
}

func joinsBelow(join *physical.Join) []*physical.Join { return joinsFrom(join)[1:] }

func lacksRows(join *physical.Join) (lacks bool) {
	physical.Visit(join, func(n physical.Node) {
		if scan, ok := n.(*physical.Scan); ok {
			_, unreachable := scan.Table().(*catalog.Unreachable)
			lacks = lacks || unreachable
		}
	})
	return lacks
}

func (m *measurement) affordable(join *physical.Join) bool {
	return m != nil && (m.pairs <= MostProducedPairs || !yieldsPairs(join) && len(join.Keys) > 0 && join.Residual == nil)
}

func yieldsPairs(join *physical.Join) bool {
	return join.LogicalJoin().YieldsRight() && join.Type != joinselect.LeftSingle
}

func measure(q *Query, join *physical.Join, in *physical.Recursion) (*measurement, error) {
	c, err := newCensus(join, q.Settings)
	if err != nil {
		return nil, err
	}
	t := newTally(c, q.Settings)
	if err := q.Run(c.plan, in, t.add); err != nil {
		return nil, err
	}
	return t.finish(), nil
}
