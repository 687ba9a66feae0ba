package rewrite

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// bound is a term that holds only if low is at most high.
type bound struct{ low, high operand }

// intervals finds two bounds that say a.start <= b.end and b.start <= a.end. It prefers a pair in which one is a point.
func (s *site) intervals() (a, b *interval, err error) {
	bounds, err := s.bounds()
	for i, p := range bounds {
		for _, q := range bounds[:i] {
			x, y := newInterval(p.low, q.high), newInterval(q.low, p.high)
			if x.start.owner != x.end.owner || y.start.owner != y.end.owner || x.isPoint() && y.isPoint() || !shareScale(p.low, q.low) {
				continue
			}
			if a == nil || x.isPoint() || y.isPoint() {
				a, b = &x, &y
			}
		}
	}
	if a == nil {
		a, b = s.band()
	}
	if a != nil {
		return a, b, nil
	} else if err == nil && len(bounds) > 0 {
		err = refusal("its range is open at one end, or has its ends in different relations, so no bins hold it")
	}
	return nil, nil, err
}

// bounds also returns why the last comparison that it left out will not do.
func (s *site) bounds() (bounds []bound, skipped error) {
	for _, term := range s.terms() {
		comparison, mayBeNull := withoutNullTest(term)
		add := func(low, high syntax.Expr, compared logical.Expr) {
			b, err := s.boundOf(low, high, compared)
			switch {
			case err != nil:
				skipped = err
				return
			case mayBeNull == nil:
			case logical.SameExpr(s.Exprs[mayBeNull], s.Exprs[high]):
				b.low.nullIs, b.high.nullIs, b.high.isOpen = -1, 1, true
			case logical.SameExpr(s.Exprs[mayBeNull], s.Exprs[low]):
				b.low.nullIs, b.high.nullIs, b.low.isOpen = -1, 1, true
			default:
				return
			}
			bounds = append(bounds, b)
		}
		if _, isBetween := comparison.(*syntax.Between); !isBetween || mayBeNull == nil {
			s.eachOrder(comparison, add)
		}
	}
	return bounds, skipped
}

// eachOrder visits the comparisons by which a term that relates the sides says that low is at most high.
func (s *site) eachOrder(term syntax.Expr, visit func(low, high syntax.Expr, compared logical.Expr)) {
	if !s.isLinked(term) {
		return
	}
	switch e := term.(type) {
	case *syntax.Between:
		if halves := logical.Conjuncts(s.Exprs[e]); len(halves) == 2 {
			visit(e.Low, e.Operand, halves[0])
			visit(e.Operand, e.High, halves[1])
		}
	case *syntax.Binary:
		switch e.Op {
		case "<", "<=":
			visit(e.Left, e.Right, s.Exprs[e])
		case ">", ">=":
			visit(e.Right, e.Left, s.Exprs[e])
		}
	}
}

// withoutNullTest takes "x IS NULL OR rest" apart. For any other term, x is nil.
func withoutNullTest(term syntax.Expr) (rest, x syntax.Expr) {
	if parts := split(term, "or"); len(parts) == 2 {
		for i, part := range parts {
			if test, ok := part.(*syntax.Is); ok && test.What == "null" && !test.Not {
				return parts[1-i], test.Operand
			}
		}
	}
	return term, nil
}

func (s *site) boundOf(low, high syntax.Expr, comparison logical.Expr) (b bound, err error) {
	as, ok := comparedAs(comparison)
	if !ok || !as.IsNumeric() && as.Kind != types.KindDate && as.Kind != types.KindTimestamp && as.Kind != types.KindTimestampNTZ {
		return b, refusal(fmt.Sprintf("bins need numbers, dates or timestamps, and its range is of %s", as))
	}
	if b.low, err = s.boundingOperand(low, as); err == nil {
		b.high, err = s.boundingOperand(high, as)
	}
	if err == nil && (b.low.owner == nil || b.high.owner == nil || b.low.owner == b.high.owner) {
		err = refusal("an end of its range is computed from several relations")
	}
	return b, err
}

// boundingOperand spares a number a cast that leaves it in the same bin, so that a point is the same in both its bounds.
func (s *site) boundingOperand(e syntax.Expr, as types.Type) (operand, error) {
	own := s.Exprs[e].DataType()
	if exact := own.IsIntegral() || own.Kind == types.KindDecimal; own.IsNumeric() && as.Kind == types.KindFloat64 || exact && as.Kind == types.KindDecimal && as.Scale >= own.Scale {
		as = own
	}
	return s.writtenOperand(e, as)
}

func shareScale(a, b operand) bool {
	x, y := a.value.DataType(), b.value.DataType()
	return x.IsNumeric() && y.IsNumeric() || x.Kind == y.Kind
}
