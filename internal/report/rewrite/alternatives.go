package rewrite

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mostAlternatives bounds how often the sides are read.
const mostAlternatives = 8

// asUnion joins once for each alternative of an OR. Each join leaves out the pairs of those before it, so duplicates stay as they are.
func asUnion(s *site) (*draft, error) {
	term, alternatives := s.alternatives()
	switch {
	case term == nil:
		return nil, nil
	case len(alternatives) > mostAlternatives:
		return nil, refusal("its OR has too many alternatives to read the sides for each")
	}
	d := s.draft("union", "a UNION ALL with a join for each alternative")
	var err error
	if exists := s.existsAround(); exists != nil {
		d.summary, d.edits = "an EXISTS for each alternative", s.existsForEach(exists, term, alternatives)
		return d, s.checkRereading(s.block.From)
	}
	conditions, exclusive := make([]text, len(alternatives)), make([]text, len(alternatives))
	for i, alternative := range alternatives {
		parts := []text{alternative}
		for _, earlier := range alternatives[:i] {
			parts = append(parts, isNotTrue(earlier))
		}
		conditions[i] = edited(s.Spans[s.condition], edit{s.Spans[term], alternative})
		exclusive[i] = edited(s.Spans[s.condition], edit{s.Spans[term], separated(parts, " AND ")})
	}
	span, node := s.region()
	if s.kind() == syntax.AntiJoin {
		d.summary, d.edits = "an anti join for each alternative", []edit{{s.bare(), s.unmatched(s.join.Left, conditions)}}
		return d, s.checkRereading(s.join.Right)
	}
	var branches []branch
	for i, condition := range exclusive {
		from := edited(s.bare(), edit{s.Spans[s.condition], condition})
		switch s.kind() {
		case syntax.InnerJoin:
		case syntax.SemiJoin:
			from = fill("#"+s.lineAfter(span.Start)+"  LEFT SEMI JOIN # ON #", s.unmatched(s.join.Left, conditions[:i]), s.copy(s.join.Right), conditions[i])
		default:
			from = fill("# JOIN # ON #", s.copy(s.join.Left), s.copy(s.join.Right), condition)
		}
		branches = append(branches, branch{from: from})
	}
	if s.kind() != syntax.SemiJoin {
		for _, side := range s.keptSides() {
			branches = append(branches, branch{from: s.unmatched(side, conditions), alone: side})
		}
	}
	d.edits, err = s.united(branches, node)
	return d, err
}

func isNotTrue(predicate text) text { return fill("NOT coalesce(#, FALSE)", predicate) }

// keptSides lists the sides whose rows decide, each by itself, what the join yields for them.
func (s *site) keptSides() []syntax.Node {
	switch s.kind() {
	case syntax.InnerJoin:
		return nil
	case syntax.RightJoin:
		return []syntax.Node{s.join.Right}
	case syntax.FullJoin:
		return inputsOf(s.join)
	}
	return []syntax.Node{s.join.Left}
}

// unmatched yields the rows of a side that meet none of the conditions.
func (s *site) unmatched(side syntax.Node, conditions []text) text {
	from, other := s.copy(side), s.copy(s.otherSide(side))
	if inputsOf(s.otherSide(side)) != nil {
		other = fill("(#)", other)
	}
	for _, condition := range conditions {
		from = fill("#"+s.lineAfter(s.Spans[s.join].Start)+"  LEFT ANTI JOIN # ON #", from, other, condition)
	}
	return from
}

// alternatives finds an OR, or an IN of columns, with an equality between the sides in it.
func (s *site) alternatives() (term syntax.Expr, alternatives []text) {
	isEquality := func(e syntax.Expr) bool {
		link := s.links[e.Pos()]
		return link != nil && (link.Op == logical.Equal || link.Op == logical.NullSafe)
	}
	for _, term := range s.terms() {
		if in, ok := term.(*syntax.InList); ok && s.isLinked(in) && len(in.List) > 1 && s.comparesAlike(in) {
			for _, e := range in.List {
				alternatives = append(alternatives, fill("# = #", s.closed(in.Operand), s.closed(e)))
			}
			return term, alternatives
		}
		parts := split(term, "or")
		if len(parts) > 1 && slices.ContainsFunc(parts, func(e syntax.Expr) bool { return slices.ContainsFunc(split(e, "and"), isEquality) }) {
			for _, e := range parts {
				alternatives = append(alternatives, s.copy(e))
			}
			return term, alternatives
		}
	}
	return nil, nil
}

// comparesAlike reports whether each equality by itself would compare as the IN does, which has one type for all.
func (s *site) comparesAlike(in *syntax.InList) bool {
	first := s.Exprs[in.Operand]
	return first != nil && !slices.ContainsFunc(in.List, func(e syntax.Expr) bool {
		if s.Exprs[e] == nil {
			return true
		}
		a, b := first.DataType(), s.Exprs[e].DataType()
		return !a.Equal(b) && (!a.IsIntegral() || !b.IsIntegral())
	})
}

// existsAround returns the EXISTS that asks only whether any row passes the site's WHERE, or nil.
func (s *site) existsAround() *syntax.Exists {
	if s.join != nil {
		return nil
	}
	for e, bound := range s.Exprs {
		exists, ok := e.(*syntax.Exists)
		if !ok {
			continue
		}
		if list, ok := exists.Query.Root.(*syntax.Project); ok && list.Input == syntax.Node(s.block.Where) {
			plan := bound.(*logical.Subquery).Plan
			if project, ok := plan.(*logical.Project); ok && project.Input == s.Relations[s.block.Where].Plan && len(logical.OuterColumns(plan)) > 0 {
				return exists
			}
		}
	}
	return nil
}

// existsForEach writes NOT EXISTS as an AND of them, which Spark makes anti joins of.
func (s *site) existsForEach(exists *syntax.Exists, term syntax.Expr, alternatives []text) []edit {
	whole, by := syntax.Expr(exists), "OR "
	for e := range s.Exprs {
		if not, ok := e.(*syntax.Unary); ok && not.Op == "not" && not.Operand == syntax.Expr(exists) {
			whole, by = not, "AND "
		}
	}
	span, each := s.Spans[whole], make([]text, len(alternatives))
	for i, alternative := range alternatives {
		each[i] = edited(span, edit{s.Spans[term], alternative})
	}
	return []edit{{span, fill("(#)", separated(each, s.lineAfter(span.Start)+by))}}
}
