package estimate

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (e *Estimator) filter(n *logical.Filter) Size {
	input := e.Of(n.Input)
	if !e.isCounted(input) {
		return Size{Bytes: atLeastOne(input.Bytes), From: n.Input}.because("a filter changes nothing%s", e.uncounted())
	}
	s := newSieve(input.Rows, input.columns, len(logical.Inputs(n.Input)) == 0)
	rows, columns := s.apply(e.asSparkSpells(n.Condition))
	return counted(rows, n.Output(), columns, "a filter (%v) leaves ", s.terms).from(n.Input)
}

// sieve estimates the share of rows that pass one condition. It takes the terms to be independent,
// but each that must hold narrows the statistics for those after it.
type sieve struct {
	rows            *big.Int
	before, columns statistics
	// onTable says that the rows come straight from a table. Spark trusts no other count of NULLs.
	onTable bool
	terms   terms
}

func newSieve(rows *big.Int, columns statistics, onTable bool) *sieve {
	return &sieve{rows: rows, before: columns, columns: maps.Clone(columns), onTable: onTable}
}

// apply returns the rows that are left, and their statistics.
func (s *sieve) apply(condition logical.Expr) (*big.Int, statistics) {
	left := shareOf(s.rows, s.required(condition))
	if left.Sign() == 0 {
		return left, nil
	}
	for column, before := range s.before {
		s.columns[column] = before.thinned(s.columns[column], s.rows, left)
	}
	return left, s.columns
}

// guess is the share of rows that a condition keeps. If Spark cannot tell, that is 1, and lack says why.
type guess struct {
	share float64
	lack  string
	// narrowed describes the condition's columns in the rows that it keeps.
	narrowed statistics
}

func lacking(what string) guess { return guess{share: 1, lack: what} }

// required multiplies in the order of the tree, as the last bit can decide a row.
func (s *sieve) required(condition logical.Expr) float64 {
	if and, ok := logical.AsCall(condition, logical.And); ok {
		return s.required(and.Args[0]) * s.required(and.Args[1])
	}
	g := s.guess(condition, false)
	maps.Copy(s.columns, g.narrowed)
	s.terms = append(s.terms, term{condition, g.share, g.lack})
	return g.share
}

// guess estimates a condition or its negation.
func (s *sieve) guess(condition logical.Expr, negated bool) guess {
	switch e := condition.(type) {
	case *logical.Literal:
		if e.Value.Null || (e.Value.Int != 0) == negated {
			return guess{}
		}
		return guess{share: 1}
	case *logical.Call:
		switch e.Op {
		case logical.Not:
			g := s.guess(e.Args[0], !negated)
			g.narrowed = nil
			return g
		case logical.And, logical.Or:
			a, b := s.guess(e.Args[0], negated).share, s.guess(e.Args[1], negated).share
			both := float64(a * b) // rounded here, on any processor
			if (e.Op == logical.And) != negated {
				return guess{share: both}
			}
			return guess{share: a + b - both}
		}
		g := s.test(e)
		if g.share = max(0, min(g.share, 1)); negated && g.lack == "" {
			g.share = 1 - g.share
		}
		return g
	}
	return lacking(noRule)
}

// terms tells what each conjunct of a filter was taken to keep.
type terms []term

type term struct {
	condition logical.Expr
	share     float64
	lack      string
}

func (t terms) String() string {
	const mostShown = 6
	var parts []string
	for _, term := range t {
		if term.lack != "" {
			parts = append(parts, fmt.Sprintf("%s keeps all for want of %s", expr.Excerpt(term.condition), term.lack))
		} else {
			parts = append(parts, fmt.Sprintf("%s keeps %.4g%%", expr.Excerpt(term.condition), 100*term.share))
		}
	}
	if len(parts) > mostShown {
		parts = slices.Concat(parts[:mostShown-1], []string{fmt.Sprintf("and %d more terms", len(parts)-mostShown+1)})
	}
	return strings.Join(parts, ", ")
}
