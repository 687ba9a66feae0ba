package auto

import (
	"context"

	"github.com/tenon-sql/tenon/internal/logical"
)

// NewGuesser returns an estimator for rows that will not be made. Since no run corrects it, it errs towards more rows
// where there are no statistics: a join's key is unique only in the smaller table, and a column that is compared with a constant has few values.
func NewGuesser(ctx context.Context) *Estimator {
	e := NewEstimator(ctx)
	e.uncorrected = true
	return e
}

func (e *Estimator) keyPair(left, right distribution) keyPair {
	if e.uncorrected {
		left, right = left.referringTo(right), right.referringTo(left)
	}
	return keyPair{left, right}
}

func (s distribution) referringTo(other distribution) distribution {
	if s.guessed && other.sourceRows > 1 && other.sourceRows < s.sourceRows {
		s.distinct, s.domain = min(s.distinct, other.sourceRows), min(s.domain, other.sourceRows)
	}
	return s
}

// Values is the estimate for one column of a node.
type Values struct {
	Distinct, NullShare float64
	// Guessed says that no statistics back Distinct.
	Guessed bool
}

// Values estimates a column of a node's output.
func (e *Estimator) Values(n logical.Node, column *logical.Column) Values {
	s := e.column(n, column)
	return Values{s.distinct, s.nullShare, s.guessed}
}

// Share estimates how many of a node's rows meet a condition, from 0 to 1.
func (e *Estimator) Share(condition logical.Expr, n logical.Node) float64 {
	return e.share(condition, n)
}

// Guesses reports whether Share has no statistics to go by.
func (e *Estimator) Guesses(condition logical.Expr, n logical.Node) bool {
	s := sieve{Estimator: e, inputs: []logical.Node{n}}
	s.all(condition)
	return s.guessed
}
