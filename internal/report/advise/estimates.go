package advise

import (
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/report/shufflesize"
	"github.com/tenon-sql/tenon/joinselect"
)

// addEstimates sizes the sides of a join that was not measured.
func (s *subject) addEstimates(j *observed.Join) {
	if missing, ok := errors.AsType[catalog.NoRowsError](derive.MissingRows(s.LogicalJoin())); ok && missing.Column != "" {
		s.note("%v, so the joins that need it go by estimates", missing)
	}
	for _, side := range bothSides {
		if !s.weighAlone(j.Side(side), side) {
			s.estimate(j.Side(side), s.input(side))
		}
	}
}

// canRunUnder reports whether a side has its rows here, and no join that is too large to run.
func (s *subject) canRunUnder(side joinselect.Side) bool {
	rows, joins := s.input(side), joinsFrom(onSide(side, s.Inputs()[0], s.Inputs()[1]))
	return derive.MissingRows(rows) == nil && s.q.Missing(rows) == "" &&
		!slices.ContainsFunc(joins, func(below *physical.Join) bool { return !s.measurements[below].affordable(below) })
}

// weighAlone counts a side that has rows here, although the join could not be measured.
func (s *subject) weighAlone(input *observed.Side, side joinselect.Side) bool {
	rows := s.input(side)
	if !s.canRunUnder(side) {
		return false
	}
	plan := &logical.Aggregate{Input: rows, Calls: []logical.AggregateCall{countRows()}}
	fixed, varying := shufflesize.RowBytes(rows.Output())
	if varying != nil {
		plan.Calls = append(plan.Calls, logical.AggregateCall{
			Function: builtin.Registry().Function(logical.Sum), Column: logical.NewColumn("bytes", types.Int64), Args: []logical.Expr{varying},
		})
	}
	var count, bytes int64
	err := s.q.Run(plan, s.recursions[s.Join], func(b *vector.Batch) error {
		if count, bytes = totalAt(b, 0, 0), totalAt(b, 0, 0)*fixed; varying != nil {
			bytes += totalAt(b, 1, 0)
		}
		return nil
	})
	if err != nil || count == 0 {
		return false
	}
	scale := s.scaleOf(rows)
	input.Rows, input.Bytes = observed.Count(count).Times(scale), observed.Count(bytes).Times(scale)
	return true
}

func (s *subject) estimate(input *observed.Side, n logical.Node) {
	// mayBeFew is the size under which a guess cannot tell a side from one of a few rows.
	const mayBeFew = 10_000
	estimated := func(n float64) observed.Amount { return observed.Amount{N: n, Basis: observed.Estimated} }
	sizes := s.q.Estimates
	input.Rows, input.Bytes, input.MayBeFewer = estimated(sizes.Rows(n)), estimated(sizes.Bytes(n)), s.mayBeFewer(n)
	if unfiltered := s.withoutGuessedFilters(n); unfiltered != n {
		input.Unfiltered = estimated(sizes.Bytes(unfiltered))
	}
	isRelated := s.Condition != nil || s.Type == joinselect.Cross
	if input.MayBeFewer == "" && isRelated && input.Rows.N < mayBeFew && (input.Unfiltered.IsKnown() || readsUncounted(n)) {
		input.MayBeFewer = "no statistics tell whether it has more than a few rows"
	}
}

// withoutGuessedFilters drops the predicates of which no statistics tell how many rows they keep.
func (s *subject) withoutGuessedFilters(root logical.Node) logical.Node {
	return logical.RewriteUp(root, func(n logical.Node) logical.Node {
		filter, ok := n.(*logical.Filter)
		if !ok {
			return n
		}
		terms := logical.Conjuncts(filter.Condition)
		switch backed := slices.DeleteFunc(slices.Clone(terms), func(term logical.Expr) bool { return s.q.Estimates.Guesses(term, filter.Input) }); len(backed) {
		case len(terms):
			return n
		case 0:
			return filter.Input
		default:
			return &logical.Filter{Input: filter.Input, Condition: logical.AllOf(backed...)}
		}
	})
}

// identifier matches the name of a column that is likely to have a value for each of many things.
var identifier = lazyregexp.New(`(?i:(^|_)(id|uuid|guid|sk)|key)$|[a-z]Id$`)

// mayBeFewer finds a step that may leave a tiny part of its rows, where no statistics tell.
func (s *subject) mayBeFewer(n logical.Node) string {
	isGuessed := func(input logical.Node, exprs ...logical.Expr) bool {
		return slices.ContainsFunc(exprs, func(e logical.Expr) bool {
			column, ok := e.(*logical.Column)
			return logical.UsesColumns(e) && (!ok || s.q.Estimates.Values(input, column).Guessed)
		})
	}
	switch n := n.(type) {
	case *logical.Aggregate:
		for _, key := range n.Keys {
			if isGuessed(n.Input, key.Expr) {
				return "no statistics tell how many values " + expr.Excerpt(key.Expr) + " has"
			}
		}
	case *logical.Filter:
		for _, term := range logical.Conjuncts(n.Condition) {
			if derive.RankedBy(term, n.Input) != nil {
				return "no statistics tell how many rows are first in their group"
			}
			if column, _ := derive.ListedValues(term); column != nil && identifier().MatchString(column.Name) && isGuessed(n.Input, column) {
				return "no statistics tell how many values " + column.Name + " has"
			}
		}
	}
	for _, input := range logical.Inputs(n) {
		if doubt := s.mayBeFewer(input); doubt != "" && derive.MaxRows(input) > 1 {
			return doubt
		}
	}
	return ""
}

// readsUncounted reports whether the rows of some table are guessed from its bytes.
func readsUncounted(root logical.Node) (reads bool) {
	logical.Visit(root, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok {
			if described, ok := scan.Table.(*catalog.Unreachable); ok {
				_, counted := described.KnownRows()
				reads = reads || !counted
			}
		}
	})
	return reads
}

func isWholeTable(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Project, *logical.Repartition:
		return isWholeTable(logical.Inputs(n)[0])
	case *logical.Filter:
		return !slices.ContainsFunc(logical.Conjuncts(n.Condition), restricts) && isWholeTable(n.Input)
	case *logical.Scan:
		sized, ok := n.Table.(catalog.Sized)
		return !ok || sized.Size().Basis != catalog.SizeUnknown
	}
	return false
}

// restricts leaves out the tests that Spark adds for a join's keys.
func restricts(term logical.Expr) bool {
	_, isAdded := logical.AsCall(term, logical.IsNotNull)
	return !isAdded
}
