package scaling

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// Pairs returns the factor for a join's pairs of rows with equal keys, which are all pairs if it has none.
func (s *Scaler) Pairs(j *logical.Join) float64 {
	if keys, _ := derive.SplitCondition(j); len(keys) == 0 {
		return s.Of(j.Left) * s.Of(j.Right)
	}
	return s.Matches(j)
}

// Matches returns the factor for the pairs that meet a join's whole condition.
// Each row of the larger side is taken to have as many matches as in the sample.
func (s *Scaler) Matches(j *logical.Join) float64 {
	if left, right := s.Of(j.Left), s.Of(j.Right); j.Condition == nil {
		return left * right
	} else if left == right {
		return left
	}
	keys, _ := derive.SplitCondition(j)
	large, small := j.Left, j.Right
	var ofLarge, ofSmall []logical.Expr
	for _, key := range keys {
		ofLarge, ofSmall = append(ofLarge, key.Left), append(ofSmall, key.Right)
	}
	if s.scaled(small) > s.scaled(large) {
		large, small, ofLarge, ofSmall = small, large, ofSmall, ofLarge
	}
	// A lookup's further rows would only have other keys, which add no matches.
	if len(keys) > 0 && s.spread(small, ofSmall).rowsPerValue() > 2 && s.spread(large, ofLarge).rowsPerValue() == 1 {
		return s.Of(small)
	}
	return s.Of(large)
}

func (s *Scaler) join(j *logical.Join) float64 {
	var unmatched float64
	switch j.Type {
	case joinselect.Inner, joinselect.Cross:
		return s.Matches(j)
	case joinselect.LeftOuter:
		unmatched = s.Of(j.Left)
	case joinselect.RightOuter:
		unmatched = s.Of(j.Right)
	case joinselect.FullOuter:
		unmatched = min(s.Of(j.Left), s.Of(j.Right))
	default:
		return s.Of(j.Left)
	}
	matched := s.Matches(j)
	if matched == unmatched {
		return matched
	}
	matches := s.count(&logical.Join{Left: j.Left, Right: j.Right, Type: joinselect.Inner, Condition: j.Condition})
	return s.toReach(max(matches*matched+(s.count(j)-matches)*unmatched, s.preserved(j)), j)
}

// preserved returns the rows that an outer join yields whatever matches.
func (s *Scaler) preserved(j *logical.Join) (rows float64) {
	if j.Type != joinselect.RightOuter {
		rows = s.scaled(j.Left)
	}
	if j.Type != joinselect.LeftOuter {
		rows = max(rows, s.scaled(j.Right))
	}
	return rows
}
