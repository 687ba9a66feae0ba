// Package scaling says how many rows a plan yields on whole tables, for each that it yields on their samples.
//
// Where a sample leaves that open it errs towards fewer, so that scaling alone raises no alarm.
package scaling

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// Telling is the fewest rows of a sample, with one key or in one partition, whose share is more than chance.
const Telling = 30

// Run runs a plan on the rows at hand.
type Run func(root logical.Node, emit func(*vector.Batch) error) error

// Scaler remembers its answers, and serves one goroutine. It counts rows only under a sample.
// It never fails: a plan that cannot be run is reported by whatever needs its rows.
type Scaler struct {
	run       Run
	estimates *auto.Estimator
	factors   map[logical.Node]float64
	counts    map[logical.Node]float64
}

// New returns a scaler that reads statistics under ctx.
func New(ctx context.Context, run Run) *Scaler {
	return &Scaler{run, auto.NewGuesser(ctx), map[logical.Node]float64{}, map[logical.Node]float64{}}
}

// Of returns a node's factor, which is at least 1.
func (s *Scaler) Of(n logical.Node) float64 {
	factor, known := s.factors[n]
	if !known {
		factor = max(1, s.factor(n))
		s.factors[n] = factor
	}
	return factor
}

// Alike says that a node yields the rows of another.
func (s *Scaler) Alike(n, original logical.Node) { s.factors[n] = s.Of(original) }

func (s *Scaler) factor(n logical.Node) float64 {
	if scan, ok := n.(*logical.Scan); ok {
		return s.scan(scan)
	}
	inputs, most := logical.Inputs(n), 1.0
	for _, input := range inputs {
		most = max(most, s.Of(input))
	}
	if most == 1 {
		return 1
	}
	switch n := n.(type) {
	case *logical.Filter:
		return s.filter(n)
	case *logical.Aggregate:
		keys := make([]logical.Expr, len(n.Keys))
		for i, key := range n.Keys {
			keys[i] = key.Expr
		}
		return s.groups(n.Input, keys)
	case *logical.Limit:
		if n.Count != logical.NoLimit {
			return s.toReach(min(float64(n.Count), s.scaled(n.Input)-float64(n.Offset)), n)
		}
	case *logical.Union:
		var rows, scaled float64
		for _, input := range inputs {
			rows, scaled = rows+s.count(input), scaled+s.scaled(input)
		}
		return scaled / max(1, rows)
	case *logical.Join:
		return s.join(n)
	}
	return most
}

func (s *Scaler) scaled(n logical.Node) float64 { return s.count(n) * s.Of(n) }

// toReach returns the factor that gives a node so many rows.
func (s *Scaler) toReach(rows float64, n logical.Node) float64 { return rows / max(1, s.count(n)) }

// scan weighs the partitions that a filter picks against the sample's rows in them, as a sample often has only a few days.
func (s *Scaler) scan(n *logical.Scan) float64 {
	if !catalog.IsSampled(n.Table) {
		return 1
	}
	table := n.Table.(*catalog.Unreachable)
	if n.Pruned == nil {
		return s.toReach(s.estimates.Rows(n), n)
	}
	all := &logical.Scan{Name: n.Name, Table: table.Unpicked(), Columns: n.Pruned.Columns}
	picked := &logical.Filter{Input: all, Condition: n.Pruned.Condition}
	listsValues := func(term logical.Expr) bool { column, _ := derive.ListedValues(term); return column != nil }
	switch {
	case table.ListsPartitions():
		return s.toReach(s.estimates.Rows(n), picked)
	case slices.ContainsFunc(logical.Conjuncts(picked.Condition), listsValues) && s.count(picked) == s.count(all): // the sample was taken from just these
		return s.toReach(s.estimates.Rows(all)*s.estimates.Share(picked.Condition, all), picked)
	}
	return s.Of(all)
}

// groups returns the factor for the values of some keys. The values that a sample has just once tell how many it has missed,
// by the estimator that Haas and Stokes call Duj1. So a sample that has met every value more than once has them all.
func (s *Scaler) groups(input logical.Node, keys []logical.Expr) float64 {
	if len(keys) == 0 {
		return 1
	}
	seen, factor := s.spread(input, keys), s.Of(input)
	if seen.rows == 0 {
		return 1
	}
	if column, ok := keys[0].(*logical.Column); ok && len(keys) == 1 {
		if values := s.estimates.Values(input, column); !values.Guessed {
			return min(values.Distinct, seen.rows*factor) / seen.values
		}
	}
	return seen.rows / (seen.rows - seen.once + seen.once/factor)
}
