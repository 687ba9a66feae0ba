package advise

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// MostProducedPairs is the size past which a join is not run just to measure those above it.
const MostProducedPairs = 2e8

// measureAll measures the joins from the bottom up, leaving out those that cannot or should not be run.
func (e *examination) measureAll() {
	e.reach, e.unchecked = opaque.ReachIn(e.q.Plan.Optimized.Root), map[*physical.Join]*gap{}
	for _, join := range slices.Backward(e.joins) {
		if e.measurements[join] != nil || e.unchecked[join] != nil {
			continue
		}
		if f := e.tryToMeasure(join); f != nil {
			e.unchecked[join] = e.gapAt(join, f)
		}
	}
}

// tryToMeasure returns the finding on a join that should have been measured, and was not.
func (e *examination) tryToMeasure(join *physical.Join) *finding.Finding {
	if why := e.q.Missing(join.LogicalJoin()); why != "" {
		return unchecked(why, "give the table's rows with --data or --table, or its size with --catalog; or see to the statement that fills it")
	}
	if lacksRows(join) {
		e.note("some tables have no rows here, so their joins get only the findings that need none")
		return nil
	}
	if f := e.obstacleTo(join); f != nil {
		return f
	}
	var err error
	if e.measurements[join], err = e.measure(join); err != nil {
		return e.failedToMeasure(join, err)
	}
	return nil
}

// keepUnlessQuerys passes over an error that is the query's own, as one in an expression is, which has a place.
// Any other, such as a file that cannot be read, ends the examination.
func (e *examination) keepUnlessQuerys(err error) {
	if !errors.As(err, new(*diag.Error)) && !errors.As(err, new(opaque.Error)) {
		e.err = cmp.Or(e.err, err)
	}
}

// recursionsRead gives, for each node whose rows depend on the last level of a recursion, that recursion.
func recursionsRead(root physical.Node) map[physical.Node]*physical.Recursion {
	read := map[physical.Node]*physical.Recursion{}
	var mark func(n physical.Node, in *physical.Recursion) bool
	mark = func(n physical.Node, in *physical.Recursion) (reads bool) {
		if scan, ok := n.(*physical.Scan); ok {
			last, ok := scan.Source.(*logical.LastLevel)
			reads = ok && last.Of == in.LogicalRecursion().ID
		}
		for _, subquery := range n.Subqueries() {
			reads = mark(subquery.Root, in) || reads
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

func lacksRows(join *physical.Join) bool { return derive.MissingRows(join.LogicalJoin()) != nil }

// affordable reports whether a join may be run for the sake of those above it. It may if it makes few pairs, or not many for each row that it takes,
// or if it tests some more and keeps about as many rows as it takes.
func (m *measurement) affordable(join *physical.Join) bool {
	const fewPairsPerRow, mostDiscardedPairs = 10, 2e9
	if m == nil {
		return false
	}
	rows := float64(m.left.rows + m.right.rows)
	switch {
	case m.pairs <= max(MostProducedPairs, fewPairsPerRow*rows):
		return true
	case join.Residual == nil:
		return !observed.YieldsPairs(join.Type) && len(join.Keys) > 0
	}
	return m.pairs <= mostDiscardedPairs && m.matches().IsKnown() && m.matches().N <= 2*rows
}

func (e *examination) measure(join *physical.Join) (*measurement, error) {
	c, err := newCensus(join, e.q.Settings)
	if err != nil {
		return nil, err
	}
	t := newTally(c, e.q.Settings)
	if err := e.q.Run(e.withBlankInputs(c.plan, join.LogicalJoin()), e.recursions[join], t.add); err != nil {
		return nil, err
	}
	m := t.finish()
	m.matches = sync.OnceValue(func() observed.Amount { return e.countMatches(join, m) })
	return m, nil
}
