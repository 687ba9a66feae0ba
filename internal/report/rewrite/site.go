package rewrite

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// site is the clause in which a join of the plan has its condition: an ON, a USING or a WHERE.
type site struct {
	*rewriter
	planned *physical.Join
	// links are the comparisons of the planned join that relate its sides, by where they are written.
	links map[diag.Pos]*logical.Call
	block *syntax.Block
	// join is nil for a WHERE.
	join *syntax.Join
	// condition is nil for a USING.
	condition syntax.Expr
}

// sites finds them by the positions of the comparisons, as the optimiser may have moved those to another join than they were written at.
func (r *rewriter) sites(planned *physical.Join) (sites []*site) {
	links, inputs := map[diag.Pos]*logical.Call{}, planned.LogicalJoin()
	if inputs.Condition == nil {
		return nil
	}
	logical.VisitExpr(inputs.Condition, func(e logical.Expr) {
		call, ok := e.(*logical.Call)
		if ok && (logical.Mirrored(call.Op) != logical.NoOp || call.Op == logical.In) && !logical.Evaluable(e, inputs.Left) && !logical.Evaluable(e, inputs.Right) {
			links[call.Pos] = call
		}
	})
	for _, block := range r.Blocks {
		add := func(join *syntax.Join, condition syntax.Expr) {
			s := &site{r, planned, links, block, join, condition}
			if slices.ContainsFunc(s.terms(), s.isLinked) || join != nil && slices.ContainsFunc(join.Using, func(key syntax.Ident) bool { return links[key.At] != nil }) {
				sites = append(sites, s)
			}
		}
		for _, node := range partsOf(block.From) {
			if join, ok := node.(*syntax.Join); ok && r.Relations[join].Plan != nil {
				add(join, join.On)
			}
		}
		if block.Where != nil && r.Relations[block.Where].Plan != nil {
			add(nil, block.Where.Condition)
		}
	}
	return sites
}

func (s *site) terms() []syntax.Expr { return split(s.condition, "and") }

// isLinked reports whether a predicate is one of the links, or has one among its ANDs and ORs.
func (s *site) isLinked(e syntax.Expr) bool {
	if both, ok := e.(*syntax.Binary); ok && (both.Op == "and" || both.Op == "or") {
		return s.isLinked(both.Left) || s.isLinked(both.Right)
	}
	return s.links[e.Pos()] != nil
}

func split(e syntax.Expr, op string) []syntax.Expr {
	if both, ok := e.(*syntax.Binary); ok && both.Op == op {
		return append(split(both.Left, op), split(both.Right, op)...)
	}
	if e == nil {
		return nil
	}
	return []syntax.Expr{e}
}

// region covers the join, or the FROM and the WHERE, and returns the node whose rows they yield.
func (s *site) region() (syntax.Span, syntax.Node) {
	if s.join == nil {
		return s.source(s.block)
	}
	return s.Spans[s.join], s.join
}

// bare is the region without any parentheses around a join, which has an ON or a USING.
func (s *site) bare() syntax.Span {
	span, _ := s.region()
	if s.join != nil && span.Start < s.Spans[s.join.Left].Start && s.condition != nil {
		span = syntax.Span{Start: s.Spans[s.join.Left].Start, End: s.Spans[s.condition].End}
	}
	return span
}

func (s *site) kind() syntax.JoinKind {
	if s.join == nil || s.join.Kind == syntax.CrossJoin {
		return syntax.InnerJoin
	}
	return s.join.Kind
}

// adding returns the edit that adds a term to the condition. That has a link among its terms, so it is no OR.
func (s *site) adding(term text) edit {
	return insertion(s.Spans[s.condition].End, fill(s.lineAfter(s.Spans[s.condition].Start)+"AND #", term))
}

// lineAfter starts a line that is indented beyond the one that holds an offset.
func (r *rewriter) lineAfter(offset int) string {
	script, start := r.q.Script, offset
	for start > 0 && script[start-1] != '\n' {
		start--
	}
	end := start
	for end < offset && (script[end] == ' ' || script[end] == '\t') {
		end++
	}
	return r.newline + script[start:end] + "  "
}

func inputsOf(node syntax.Node) []syntax.Node {
	switch node := node.(type) {
	case *syntax.Join:
		return []syntax.Node{node.Left, node.Right}
	case *syntax.LateralView:
		return []syntax.Node{node.Input}
	}
	return nil
}

// partsOf lists the joins, lateral views and relations of a FROM.
func partsOf(from syntax.Node) []syntax.Node {
	parts := []syntax.Node{from}
	for _, input := range inputsOf(from) {
		parts = append(parts, partsOf(input)...)
	}
	return parts
}

// ownerOf returns the one relation that a value is computed from, in the site's SELECT or one around it, or nil.
func (s *site) ownerOf(value logical.Expr) syntax.Node {
	for _, block := range s.around(s.block.Span) {
		for _, part := range partsOf(block.From) {
			if inputsOf(part) == nil && s.yields(part, value) && !s.Spans[part].Holds(s.block.Span) {
				return part
			}
		}
	}
	return nil
}

// isPlainPartOf reports whether each row of a node is made of one row of the relation, so that repeating that repeats just those.
func isPlainPartOf(node, relation syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.LateralView:
		return isPlainPartOf(node.Input, relation)
	case *syntax.Join:
		return node.Kind != syntax.RightJoin && node.Kind != syntax.FullJoin && isPlainPartOf(node.Left, relation) ||
			(node.Kind <= syntax.CrossJoin || node.Kind == syntax.RightJoin) && !node.Lateral && isPlainPartOf(node.Right, relation)
	}
	return node == relation
}

// mayRepeat reports whether copies of a relation's rows leave no trace if they fail the condition.
func (s *site) mayRepeat(relation syntax.Node) bool {
	if s.join == nil {
		return isPlainPartOf(s.block.From, relation)
	}
	kind := s.kind()
	return (kind == syntax.InnerJoin || kind == syntax.RightJoin) && isPlainPartOf(s.join.Left, relation) ||
		kind != syntax.RightJoin && kind != syntax.FullJoin && !s.join.Lateral && isPlainPartOf(s.join.Right, relation)
}
