package estimate

import (
	"fmt"
	"maps"
	"math"
	"math/big"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

func (e *Estimator) join(j *logical.Join) Size {
	if j.StandsIn {
		return e.sameAs(j.Left).because("Spark has no join for this subquery")
	}
	left := e.Of(j.Left)
	if j.Type == joinselect.LeftSemi || j.Type == joinselect.LeftAnti {
		if e.isCounted(left) {
			return counted(left.Rows, j.Output(), left.columns, "a semi or anti join keeps ").from(j.Left)
		}
		return e.sameAs(j.Left).because("a semi or anti join changes nothing")
	}
	right, why := e.Of(j.Right), ""
	if j.Type != joinselect.ExistenceJoin && j.Type != joinselect.LeftSingle {
		if e.isCounted(left) && e.isCounted(right) {
			return e.countedJoin(j, left, right)
		}
		why = e.uncounted()
	}
	if !e.joinAddsSizes(j) {
		return Size{Bytes: product(atLeastOne(left.Bytes), atLeastOne(right.Bytes))}.because("the product of a join's two sides%s", why)
	}
	bytes := zero
	for _, side := range []*big.Int{left.Bytes, right.Bytes} {
		if side.BitLen() > 1 {
			bytes = sum(bytes, side)
		}
	}
	return Size{Bytes: bytes}.because("the sum of a join's two sides, as one has unique keys")
}

func (e *Estimator) joinAddsSizes(j *logical.Join) bool {
	switch j.Type {
	case joinselect.Inner, joinselect.LeftOuter, joinselect.RightOuter, joinselect.FullOuter:
		return e.settings.Features().SumUniqueKeyJoins &&
			(derive.JoinsOnUniqueKey(j, joinselect.Right) || derive.JoinsOnUniqueKey(j, joinselect.Left))
	}
	return false
}

func (e *Estimator) countedJoin(j *logical.Join, left, right Size) Size {
	m := e.match(j, left, right)
	keepsLeft, keepsRight := derive.PadsWithNulls(j.Type, joinselect.Right), derive.PadsWithNulls(j.Type, joinselect.Left)
	rows := m.pairs
	if keepsLeft && left.Rows.Cmp(m.pairs) > 0 {
		rows = left.Rows
	}
	if keepsRight && right.Rows.Cmp(m.pairs) > 0 {
		rows = sum(rows, new(big.Int).Sub(right.Rows, m.pairs))
	}
	columns := statistics{}
	if !m.hasKeys || m.pairs.Sign() > 0 && (m.pairs.Cmp(product(left.Rows, right.Rows)) == 0 || keepsLeft && keepsRight) {
		maps.Copy(columns, left.columns)
		maps.Copy(columns, right.columns)
	} else if rows.Sign() > 0 {
		m.describeSide(columns, left, right, rows, keepsLeft, keepsRight)
		m.describeSide(columns, right, left, rows, keepsRight, keepsLeft)
	}
	unmatched := ""
	if rows.Cmp(m.pairs) != 0 {
		unmatched = ", with the rows that have no match,"
	}
	return counted(rows, j.Output(), columns, "a join of %v with %v (%v)%s gives ", rowCount{left.Rows}, rowCount{right.Rows}, m, unmatched)
}

// matches is the estimate of a join as if it were inner. Only its equalities count.
type matches struct {
	pairs   *big.Int
	hasKeys bool
	// keys describes the key columns in those pairs.
	keys statistics
	// decisive is the key that gave the number, if one did, with its distinct values. Those are nil if its sides have none in common.
	decisive *logical.Column
	distinct *big.Int
	unique   bool
}

func (m matches) String() string {
	switch {
	case m.decisive != nil && m.distinct == nil:
		return "no value of " + m.decisive.Name + " is within the bounds of both"
	case m.decisive != nil:
		return fmt.Sprintf("their product over the %d distinct values of %s", m.distinct, m.decisive.Name)
	case m.unique:
		return "one match each, as a side has unique keys"
	case m.hasKeys:
		return "every pair, as no key's statistics say less"
	}
	return "every pair, as it has no equality"
}

func (e *Estimator) match(j *logical.Join, left, right Size) matches {
	keys, _ := derive.SplitCondition(j)
	all := product(left.Rows, right.Rows)
	m := matches{pairs: all, hasKeys: len(keys) > 0, keys: statistics{}}
	if derive.JoinsOnUniqueKey(j, joinselect.Left) {
		m.pairs, m.unique = right.Rows, true
	}
	if derive.JoinsOnUniqueKey(j, joinselect.Right) && (!m.unique || left.Rows.Cmp(m.pairs) < 0) {
		m.pairs, m.unique = left.Rows, true
	}
	for _, key := range keys {
		leftKey, _ := key.Left.(*logical.Column)
		rightKey, _ := key.Right.(*logical.Column)
		l, r := left.columns[leftKey], right.columns[rightKey]
		if !l.hasCounts() || !r.hasCounts() || key.NullSafe || leftKey.Type.IsFloating() && !e.early || m.pairs.Sign() == 0 {
			continue
		}
		joined := statistic{distinct: lesser(l.distinct, r.distinct), nulls: zero}
		if !isText(leftKey.Type) {
			if joined.bounds = overlap(l.bounds, r.bounds); joined.bounds == nil {
				m.pairs, m.decisive, m.distinct = zero, leftKey, nil
				break
			}
		}
		if l.length != nil && r.length != nil {
			joined.length = new((*l.length + *r.length) / 2)
		}
		m.keys[leftKey], m.keys[rightKey] = joined, joined
		distinct := atLeastOne(greater(l.distinct, r.distinct))
		if pairs := divideUp(all, distinct); pairs.Cmp(m.pairs) < 0 {
			m.pairs, m.decisive, m.distinct = pairs, leftKey, distinct
		}
	}
	return m
}

// overlap returns nil if there is none. A NaN is above all numbers.
func overlap(a, b *interval) *interval {
	if a == nil || b == nil {
		return nil
	}
	above := func(x, y float64) bool { return x > y || math.IsNaN(x) && !math.IsNaN(y) }
	if above(a.low, b.high) || above(b.low, a.high) {
		return nil
	}
	common := *a
	if a.low <= b.low {
		common.low = b.low
	}
	if a.high > b.high || math.IsNaN(a.high+b.high) {
		common.high = b.high
	}
	return &common
}

// describeSide adds the statistics that a side's columns have in the join's rows.
// A side is whole if its unmatched rows are among those, and padded if the other's are.
func (m matches) describeSide(result statistics, side, other Size, rows *big.Int, whole, padded bool) {
	for column, known := range side.columns {
		if !known.hasCounts() {
			continue
		}
		switch key, isKey := m.keys[column]; {
		case whole && padded:
			known.nulls = sum(known.nulls, other.Rows)
		case whole:
		case m.pairs.Sign() == 0:
			known = onlyNulls(column.Type, other.Rows)
		case isKey:
			known = key
		default:
			known = known.thinned(known, side.Rows, rows)
		}
		result[column] = known
	}
}
