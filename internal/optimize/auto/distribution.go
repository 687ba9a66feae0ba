package auto

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// distribution describes the values of a column or an expression at some node.
type distribution struct {
	distinct float64
	// domain is the distinct count before any filter on other columns, or any join.
	domain float64
	// low and high bound the values if ranged is set, as magnitude gives them. Neighbours are a step apart.
	low, high, step float64
	ranged          bool
	// excluded is the share of that range which filters on the column have ruled out. It is below 1.
	excluded  float64
	nullShare float64
	// guessed says that no statistics back the distinct count.
	guessed bool
	// sorted says that the node yields the values in ascending order.
	sorted bool
	// source is the node that defines the column, with sourceRows rows, of which sourceKept still occur.
	source                 logical.Node
	sourceRows, sourceKept float64
}

// uniqueValues describes a column of which nothing is known but its node's size.
func uniqueValues(source logical.Node, rows float64) distribution {
	return distribution{distinct: rows, domain: rows, guessed: true, source: source, sourceRows: rows, sourceKept: rows}
}

// thinned describes what is left when a random share of rows is kept.
func (s distribution) thinned(rows, share float64) distribution {
	s.distinct, s.sourceKept = survivors(s.distinct, rows, share), survivors(s.sourceKept, rows, share)
	return s
}

func survivors(values, rows, share float64) float64 {
	if share >= 1 {
		return values
	}
	return max(1, min(values, rows)*(1-math.Pow(1-share, max(1, rows/values))))
}

// distributionOf describes an expression over the columns of the inputs.
func (e *Estimator) distributionOf(x logical.Expr, inputs ...logical.Node) distribution {
	if column, ok := x.(*logical.Column); ok {
		for i, input := range inputs {
			if i == len(inputs)-1 || logical.Yields(input, column) {
				return e.column(input, column)
			}
		}
	}
	columns := logical.ColumnsIn(x)
	if len(columns) == 0 {
		return distribution{distinct: 1, domain: 1}
	}
	s := e.distributionOf(columns[0], inputs...)
	for _, column := range columns[1:] {
		if other := e.distributionOf(column, inputs...); other.distinct > s.distinct {
			s = other
		}
	}
	if cast, ok := logical.AsCall(x, logical.Cast); ok && cast.Args[0] == columns[0] && cast.Type.IsNumeric() && columns[0].Type.IsNumeric() {
		return s
	}
	s.ranged, s.sorted, s.guessed = false, false, true
	return s
}

func (e *Estimator) column(n logical.Node, column *logical.Column) distribution {
	s, known := e.columns[nodeColumn{n, column}]
	if !known {
		s = e.describe(n, column)
		rows := e.Rows(n)
		s.distinct, s.sourceKept = max(1, min(s.distinct, rows)), min(s.sourceKept, rows)
		s.domain = max(s.domain, s.distinct)
		e.columns[nodeColumn{n, column}] = s
	}
	return s
}

func (e *Estimator) describe(n logical.Node, column *logical.Column) distribution {
	switch n := n.(type) {
	case *logical.Scan:
		return e.scanColumn(n, slices.Index(n.Columns, column))
	case *logical.Range:
		s := uniqueValues(n, e.Rows(n))
		s.low, s.high = float64(min(n.Start, n.End)), float64(max(n.Start, n.End))
		s.ranged, s.guessed, s.sorted, s.step = true, false, n.Step > 0, math.Abs(float64(n.Step))
		return s
	case *logical.Project:
		return e.distributionOf(logical.ItemFor(n.Items, column), n.Input)
	case *logical.Filter:
		return e.filteredColumn(n, column)
	case *logical.Sample:
		return e.column(n.Input, column).thinned(e.Rows(n.Input), n.Fraction)
	case *logical.Aggregate:
		if key := logical.ItemFor(n.Keys, column); key != nil {
			s := e.distributionOf(key, n.Input)
			s.sorted = false
			return s
		}
	case *logical.Join:
		if column != n.Exists {
			return e.joinedColumn(n, column)
		}
	case *logical.Union:
		position := slices.Index(n.Columns, column)
		return merged(n, n.Inputs, func(input logical.Node) distribution { return e.column(input, input.Output()[position]) })
	case *logical.Expand:
		position := slices.Index(n.Columns, column)
		return merged(n, n.Projections, func(row []logical.Expr) distribution { return e.distributionOf(row[position], n.Input) })
	default:
		if inputs := logical.Inputs(n); len(inputs) > 0 && logical.Yields(inputs[0], column) {
			s := e.column(inputs[0], column)
			s.sorted = false
			return s
		}
	}
	return uniqueValues(n, e.Rows(n))
}

func (e *Estimator) scanColumn(scan *logical.Scan, position int) distribution {
	var s distribution
	if d, ok := definitionOf(scan); ok {
		s = e.column(d.source, d.source.Output()[position])
		s.sorted = false
		return s
	}
	s = e.tables.column(scan.Table, position)
	s.source = scan
	return s
}

// merged describes a column that takes its rows from several branches, which are taken to share their values.
func merged[B any](n logical.Node, branches []B, describe func(B) distribution) distribution {
	var all distribution
	constants := 0.0
	for _, branch := range branches {
		s := describe(branch)
		if s.domain == 1 {
			constants++
		}
		if s.distinct > all.distinct {
			all = s
		}
	}
	all.distinct = max(all.distinct, constants)
	all.sorted, all.ranged = false, false
	if all.source == nil {
		all.source, all.sourceKept = n, all.distinct
	}
	return all
}

func (e *Estimator) filteredColumn(f *logical.Filter, column *logical.Column) distribution {
	s := e.column(f.Input, column)
	var own []logical.Expr
	for _, part := range logical.Conjuncts(f.Condition) {
		if implied := derive.Implied(part, usesOnly(column)); implied != nil {
			own = append(own, implied)
		}
	}
	ownShare := e.share(logical.AllOf(own...), f.Input)
	rows := e.Rows(f.Input) * ownShare
	if len(own) > 0 {
		ownShare = min(1, ownShare/max(1-s.nullShare, leastNullShare))
		s.excluded, s.nullShare = 1-(1-s.excluded)*max(ownShare, 1/(s.domain+1)), 0
		s.domain *= ownShare
	}
	s.distinct, s.sourceKept = max(1, s.distinct*ownShare), max(1, s.sourceKept*ownShare)
	return s.thinned(rows, e.Rows(f)/rows)
}

func (e *Estimator) joinedColumn(j *logical.Join, column *logical.Column) distribution {
	side, other := j.Left, j.Right
	if !logical.Yields(side, column) {
		side, other = other, side
	}
	s := e.column(side, column)
	s.sorted = false
	rows := e.Rows(side)
	kept := min(1, e.Rows(j)/rows)
	if j.Type == joinselect.FullOuter || j.Type == joinselect.LeftOuter && side == j.Right || j.Type == joinselect.RightOuter && side == j.Left {
		s.nullShare = max(s.nullShare, leastUnmatched, 1-rows/e.Rows(j))
	}
	if j.Type != joinselect.Inner && j.Type != joinselect.LeftSemi {
		return s.thinned(rows, kept)
	}
	matchedValues := s.distinct
	for _, part := range logical.Conjuncts(j.Condition) {
		if own, theirs, ok := equatedSides(part, side, other); ok {
			key := e.keyPair(e.distributionOf(own, side), e.distributionOf(theirs, other))
			share := key.right.distinct / key.values()
			if kept = min(kept, share); own == column {
				matchedValues = s.distinct * share
				s.domain = min(s.domain, key.right.domain)
			}
		}
	}
	s = s.thinned(rows, kept)
	s.distinct = min(s.distinct, matchedValues)
	return s
}

func usesOnly(column *logical.Column) func(logical.Expr) bool {
	return func(e logical.Expr) bool {
		return logical.UsesColumns(e) && !logical.Uses(e, func(c *logical.Column) bool { return c != column })
	}
}
