package rewrite

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// bound is a term that holds only if low is at most high.
type bound struct{ low, high operand }

// interval is what one relation brings to a range. A point is one whose ends are the same.
type interval struct{ start, end operand }

func (v interval) isPoint() bool { return logical.SameExpr(v.start.value, v.end.value) }

// inBins adds an equality of bins to a join on a range. The range stays in the condition, so the bins need only
// bring each matching pair together exactly once. They do for any width, as the bin of a value never falls when the value rises.
func inBins(s *site) (*draft, error) {
	a, b, err := s.intervals()
	if err != nil || a == nil {
		return nil, err
	}
	if b.isPoint() {
		a, b = b, a
	}
	first, err := s.lengthsOf(*a)
	if err != nil {
		return nil, err
	}
	second, err := s.lengthsOf(*b)
	if err != nil {
		return nil, err
	}
	d := s.draft("bins", "")
	var g grid
	switch {
	case s.mayRepeat(b.start.owner) && (a.isPoint() || s.mayRepeat(a.start.owner)):
		g = gridForCopies(first, second)
		d.edits, err = s.copiesInBins(*a, *b, g)
	case a.isPoint() && s.mayRepeat(a.start.owner):
		g = gridForSteps(first, second)
		d.edits, err = s.stepsFromPoints(a.start, *b, g)
	default:
		err = refusal("bins would repeat rows that the join must keep when they have no match")
	}
	d.summary = "an equality on bins of " + describeWidth(g.width, a.start.value.DataType())
	return d, err
}

// copiesInBins repeats each interval for each of its bins. Those are numbered in a circle, so that an open-ended one has few.
// Two intervals may share many, and meet only in that of the later start.
func (s *site) copiesInBins(a, b interval, g grid) ([]edit, error) {
	count := words("%d", g.count)
	repeat := func(v interval) (key text, edits []edit, err error) {
		column, first := s.names.fresh("bin"), g.binOf(v.start)
		bins := fill("sequence(#, greatest(#, least(#, # + #)))", first, first, g.binOf(v.end), first, words("%d", g.count-1))
		edits, err = s.repeated(v.start.owner, bins, column)
		return fill("pmod(#, #)", words("%s", column), count), edits, err
	}
	key, edits, err := repeat(b)
	if err != nil || a.isPoint() {
		return append(edits, s.adding(fill("pmod(#, #) = #", g.binOf(a.start), count, key))), err
	}
	other, more, err := repeat(a)
	meeting := fill("# = # AND # = pmod(greatest(#, #), #)", other, key, key, g.binOf(a.start), g.binOf(b.start), count)
	return slices.Concat(edits, more, []edit{s.adding(meeting)}), err
}

// stepsFromPoints serves where the intervals may not be repeated. Each has the bin of its start, and a point looks in its own
// and the one before. An interval that reaches further has the bin NULL, where the points look only if there is such a one.
func (s *site) stepsFromPoints(point operand, v interval, g grid) ([]edit, error) {
	if !s.holdsAllOf(v.start.owner) {
		return nil, refusal("its intervals come from a side that an outer join fills with NULLs")
	}
	column := s.names.fresh("step")
	isLong := fill("# > # + 1", g.binOf(v.end), g.binOf(v.start))
	steps := fill("sequence(0, (SELECT if(count(*) = 0, 1, 2) FROM # WHERE #))", s.copy(v.start.owner), isLong)
	edits, err := s.repeated(point.owner, steps, column)
	if err != nil {
		return nil, err
	}
	step := words("%s", column)
	meeting := fill("if(#, NULL, #) <=> if(# = 2, NULL, # - #)", isLong, g.binOf(v.start), step, g.binOf(point), step)
	return append(edits, s.adding(meeting)), s.checkRereading(v.start.owner)
}

// holdsAllOf reports whether the values of a relation's columns that reach the condition are all in its own rows.
func (s *site) holdsAllOf(relation syntax.Node) bool {
	if s.join != nil {
		return isPlainPartOf(s.join.Left, relation) || isPlainPartOf(s.join.Right, relation)
	}
	return slices.ContainsFunc(s.around(s.block.Span), func(block *syntax.Block) bool { return isPlainPartOf(block.From, relation) })
}

// intervals finds two bounds that say a.start <= b.end and b.start <= a.end. It prefers a pair in which one is a point.
func (s *site) intervals() (a, b *interval, err error) {
	bounds, err := s.bounds()
	for i, p := range bounds {
		for _, q := range bounds[:i] {
			x, y := interval{p.low, q.high}, interval{q.low, p.high}
			if x.start.owner != x.end.owner || y.start.owner != y.end.owner || x.isPoint() && y.isPoint() || !shareScale(p.low, q.low) {
				continue
			}
			if a == nil || x.isPoint() || y.isPoint() {
				a, b = &x, &y
			}
		}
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
	add := func(low, high syntax.Expr, comparison logical.Expr) {
		if b, err := s.boundOf(low, high, comparison); err != nil {
			skipped = err
		} else {
			bounds = append(bounds, b)
		}
	}
	for _, term := range s.terms() {
		switch e := term.(type) {
		case *syntax.Between:
			if halves := logical.Conjuncts(s.Exprs[e]); s.isLinked(e) && len(halves) == 2 {
				add(e.Low, e.Operand, halves[0])
				add(e.Operand, e.High, halves[1])
			}
		case *syntax.Binary:
			switch {
			case !s.isLinked(e):
			case e.Op == "<" || e.Op == "<=":
				add(e.Left, e.Right, s.Exprs[e])
			case e.Op == ">" || e.Op == ">=":
				add(e.Right, e.Left, s.Exprs[e])
			}
		}
	}
	return bounds, skipped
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
