package advise

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// MostProducedPairs is the size past which a join is not run just to measure those above it.
const MostProducedPairs = 2e8

// measureAll measures the joins from the bottom up, leaving out those that cannot or should not be run.
func (e *examination) measureAll() {
	for _, join := range slices.Backward(e.joins) {
		if e.err != nil || e.measurements[join] != nil {
			continue
		}
		line := e.q.place(join.LogicalJoin().Origin.Pos).Line
		if lacksRows(join) {
			e.note("some tables have no rows here, so their joins get only the findings that need none")
			continue
		}
		if slices.ContainsFunc(joinsBelow(join), func(below *physical.Join) bool { return !e.measurements[below].affordable(below) }) {
			e.note("the join at line %d was not measured, as that would mean running one under it that is too large or that fails", line)
			continue
		}
		m, err := e.measure(join)
		if own := e.keepUnlessQuerys(err); own != nil {
			e.note("the join at line %d could not be measured, and Spark may fail there too: %v", line, own)
		}
		e.measurements[join] = m
	}
}

// keepUnlessQuerys returns an error that is the query's own, as one in an expression is, which has a place.
// Any other, such as a file that cannot be read, ends the examination.
func (e *examination) keepUnlessQuerys(err error) error {
	if placed, ok := errors.AsType[*diag.Error](err); ok {
		return placed.Err
	}
	e.err = cmp.Or(e.err, err)
	return nil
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

// affordable reports whether a join may be run for the sake of those above it: it makes few pairs, or not many for each row that it takes.
func (m *measurement) affordable(join *physical.Join) bool {
	const fewPairsPerRow = 10
	if m == nil {
		return false
	}
	return m.pairs <= max(MostProducedPairs, fewPairsPerRow*float64(m.left.rows+m.right.rows)) ||
		!observed.YieldsPairs(join.Type) && len(join.Keys) > 0 && join.Residual == nil
}

func (e *examination) measure(join *physical.Join) (*measurement, error) {
	c, err := newCensus(join, e.q.Settings)
	if err != nil {
		return nil, err
	}
	t := newTally(c, e.q.Settings)
	if err := e.q.Run(c.plan, e.recursions[join], t.add); err != nil {
		return nil, err
	}
	m := t.finish()
	m.matches = sync.OnceValue(func() observed.Amount { return e.countMatches(join, m) })
	return m, nil
}
