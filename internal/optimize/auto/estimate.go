package auto

import (
	"context"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Estimator guesses how many rows plan nodes yield, from their tables' statistics.
// It remembers its answers, and serves one goroutine.
type Estimator struct {
	tables  tableFacts
	rows    map[logical.Node]float64
	columns map[nodeColumn]distribution
	// uncorrected is set by NewGuesser.
	uncorrected bool
}

type nodeColumn struct {
	node   logical.Node
	column *logical.Column
}

// NewEstimator returns an estimator that reads statistics under ctx.
// It never fails: a table that cannot be read is reported by the scan that needs its rows.
func NewEstimator(ctx context.Context) *Estimator {
	return &Estimator{tables: newTableFacts(ctx), rows: map[logical.Node]float64{}, columns: map[nodeColumn]distribution{}}
}

// mostRows keeps the products of many estimates finite.
const mostRows = 1e30

// Rows returns the estimated number of rows of n, without the effect of run-time filters. It is at least 1.
func (e *Estimator) Rows(n logical.Node) float64 {
	rows, known := e.rows[n]
	if !known {
		rows = clampRows(e.count(n))
		e.rows[n] = rows
	}
	return rows
}

// Bytes returns the estimated size of n's rows in memory.
func (e *Estimator) Bytes(n logical.Node) float64 {
	const wordBytes = 8
	return e.Rows(n) * wordBytes * max(1, width(n.Output()))
}

// SortedByKey reports whether a join has one key, and both sides seem to be in its order.
func (e *Estimator) SortedByKey(j *logical.Join) bool {
	keys, sorted := 0, false
	for _, part := range logical.Conjuncts(j.Condition) {
		if l, r, ok := equatedSides(part, j.Left, j.Right); ok {
			keys, sorted = keys+1, e.distributionOf(l, j.Left).sorted && e.distributionOf(r, j.Right).sorted
		}
	}
	return keys == 1 && sorted
}

// IsSorted reports whether a node's rows seem to come in the order of an expression.
func (e *Estimator) IsSorted(x logical.Expr, n logical.Node) bool {
	return e.distributionOf(x, n).sorted
}

func clampRows(rows float64) float64 { return min(max(rows, 1), mostRows) }

// elementsPerRow is the guessed length of an array that is exploded.
const elementsPerRow = 4

func (e *Estimator) count(n logical.Node) float64 {
	switch n := n.(type) {
	case *logical.Scan:
		if d, ok := definitionOf(n); ok {
			return e.Rows(d.source)
		}
		return e.tables.rows(n.Table)
	case *logical.Values:
		return float64(len(n.Rows))
	case *logical.Range:
		return math.Ceil((float64(n.End) - float64(n.Start)) / float64(n.Step))
	case *logical.Filter:
		return e.Rows(n.Input) * e.filterShare(n)
	case *logical.Sample:
		return e.Rows(n.Input) * n.Fraction
	case *logical.Recursion:
		return 1 // nothing tells how many levels there are
	case *logical.LastLevel:
		return float64(n.Rows)
	case *logical.Aggregate:
		return e.groups(n)
	case *logical.Expand:
		return e.Rows(n.Input) * float64(len(n.Projections))
	case *logical.Generate:
		return e.Rows(n.Input) * elementsPerRow
	case *logical.Limit:
		rows := e.Rows(n.Input) - float64(n.Offset)
		if n.Count != logical.NoLimit {
			return min(rows, float64(n.Count))
		}
		return rows
	case *logical.Join:
		return e.joinRows(n)
	}
	total := 0.0
	for _, input := range logical.Inputs(n) {
		total += e.Rows(input)
	}
	return total
}

// groups multiplies the keys' distinct counts. Keys from one table cannot make more groups than it has rows left.
func (e *Estimator) groups(a *logical.Aggregate) float64 {
	type family struct {
		source       logical.Node
		groups, most float64
	}
	var families []family
	for _, key := range a.Keys {
		s := e.distributionOf(key.Expr, a.Input)
		i := slices.IndexFunc(families, func(f family) bool { return f.source == s.source })
		if i < 0 || s.source == nil {
			i, families = len(families), append(families, family{source: s.source, groups: 1})
		}
		families[i].groups *= s.distinct
		families[i].most = max(families[i].most, s.distinct, s.sourceKept)
	}
	combinations := 1.0
	for _, f := range families {
		combinations = clampRows(combinations * min(f.groups, f.most))
	}
	return occupied(combinations, e.Rows(a.Input))
}

// occupied returns how many of some equally likely values turn up in a number of draws.
func occupied(values, draws float64) float64 {
	if values <= 1 {
		return 1
	}
	return max(1, -values*math.Expm1(-draws/values))
}

func (e *Estimator) joinRows(j *logical.Join) float64 {
	left, right := e.Rows(j.Left), e.Rows(j.Right)
	var keys []keyPair
	residual := 1.0
	for _, part := range logical.Conjuncts(j.Condition) {
		if l, r, ok := equatedSides(part, j.Left, j.Right); ok {
			keys = append(keys, e.keyPair(e.distributionOf(l, j.Left), e.distributionOf(r, j.Right)))
		} else {
			residual *= e.pairShare(part, j.Left, j.Right)
		}
	}
	return joinedRows(j.Type, left, right, keys, residual)
}

// keyPair describes the two sides of an equality.
type keyPair struct{ left, right distribution }

// values returns how many values the two sides draw from. Filters are taken to pick them independently.
func (k keyPair) values() float64 {
	return max(k.left.distinct, k.right.distinct, min(k.left.domain, k.right.domain))
}

// keyValues returns how many combinations the keys draw from. The parts of a compound key depend on each other,
// so they make about as many as the table that they identify has rows. Either side's may be that table.
func keyValues(keys []keyPair) float64 {
	product, most, left, right := 1.0, 1.0, 1.0, 1.0
	for _, key := range keys {
		product, most = product*key.values(), max(most, key.values())
		left, right = max(left, key.left.sourceRows), max(right, key.right.sourceRows)
	}
	return min(product, max(most, math.Sqrt(left*right)))
}

// leastUnmatched is the share of rows that are taken to lack a match even where all seem to have one.
const leastUnmatched = 0.3

// joinedRows estimates a join from its sides, its keys, and the share of pairs that the rest of its condition keeps.
func joinedRows(joinType joinselect.JoinType, left, right float64, keys []keyPair, residual float64) float64 {
	values := keyValues(keys)
	pairs := left * right / values * residual
	rightValues := 1.0
	for _, key := range keys {
		rightValues *= key.right.distinct
	}
	matched := min(pairs, left*min(1, rightValues/values))
	switch joinType {
	case joinselect.LeftSemi:
		return matched
	case joinselect.LeftAnti:
		return max(left-matched, left*leastUnmatched)
	case joinselect.LeftOuter:
		return pairs + left - matched
	case joinselect.RightOuter:
		return max(pairs, right)
	case joinselect.FullOuter:
		return max(pairs, left+right-pairs, left, right)
	case joinselect.LeftSingle, joinselect.ExistenceJoin:
		return left
	}
	return pairs
}

// equality matches = and <=>.
func equality(e logical.Expr) (*logical.Call, bool) {
	call, ok := e.(*logical.Call)
	return call, ok && (call.Op == logical.Equal || call.Op == logical.NullSafe)
}

// equatedSides matches an equality between the two sides of a join, the null-aware one of NOT IN included.
func equatedSides(e logical.Expr, left, right logical.Node) (l, r logical.Expr, ok bool) {
	if isNullAware(e) {
		e = logical.Operands(e)[0]
	}
	call, ok := equality(e)
	if !ok || !logical.UsesColumns(call.Args[0]) || !logical.UsesColumns(call.Args[1]) {
		return nil, nil, false
	}
	for i, arg := range call.Args {
		if logical.Evaluable(arg, left) && logical.Evaluable(call.Args[1-i], right) {
			return arg, call.Args[1-i], true
		}
	}
	return nil, nil, false
}

// isNullAware matches a = b OR isnull(a = b).
func isNullAware(e logical.Expr) bool {
	or, ok := logical.AsCall(e, logical.Or)
	return ok && logical.SameExpr(or.Args[1], logical.Test(logical.IsNull, or.Args[0]))
}
