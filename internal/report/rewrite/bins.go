package rewrite

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// interval is what one relation brings to a range. A point is one whose ends are the same.
type interval struct{ start, end operand }

func (v interval) isPoint() bool {
	return logical.SameExpr(v.start.value, v.end.value) && v.start.shift == v.end.shift && !v.start.isOpen && !v.end.isOpen
}

// newInterval leaves a NULL point a bin only if both its bounds may pass it. It then matches just the intervals that have all bins.
func newInterval(start, end operand) interval {
	v := interval{start, end}
	if v.isPoint() {
		v.start.nullIs *= end.nullIs
		v.end = v.start
	}
	return v
}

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
		if g, err = gridForCopies(first, second); err == nil {
			d.edits, err = s.copiesInBins(*a, *b, g)
		}
	case a.isPoint() && s.mayRepeat(a.start.owner):
		if g, err = gridForSteps(first, second); err == nil {
			d.edits, err = s.stepsFromPoints(a.start, *b, g)
		}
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
		bins := fill("sequence(#, least(greatest(#, #), # + #))", first, first, g.binOf(v.end), first, words("%d", g.count-1))
		if g.isClamped(v.start) && v.start.nullIs == 0 { // a NULL would be in the first bin of all
			bins = fill("if(# IS NULL, NULL, #)", v.start.sql, bins)
		}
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
