package outline

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// Reach is what a comment speaks of.
type Reach struct {
	// Statement is the one that the comment is in or nearest to, or nil.
	Statement *Statement
	// Whole says that it speaks of all the statement.
	Whole   bool
	clauses map[*Clause]bool
	// joined has the blocks of the joins among the clauses.
	joined map[*block]bool
}

// Holds reports whether the comment speaks of a clause. One beside a join also speaks of the hints of its SELECT.
func (r *Reach) Holds(c *Clause) bool {
	return c != nil && c.Statement == r.Statement && (r.Whole || r.clauses[c] || c.kind == hint && r.joined[c.block])
}

// FollowsCode reports whether a token comes before the comment on its line.
func (s *Script) FollowsCode(comment syntax.Span) bool {
	before := s.tokenFrom(comment.Start) - 1
	return before >= 0 && s.Line(s.tokens[before].End-1) == s.Line(comment.Start)
}

// ReachOf says what a comment speaks of: the line that it ends, or else the line or the statement that it is just above.
func (s *Script) ReachOf(comment syntax.Span) *Reach {
	next := s.tokenFrom(comment.Start)
	var following *Statement
	if next < len(s.tokens) && s.tokens[next].clause != nil {
		following = s.tokens[next].clause.Statement
	}
	opens := following != nil && following.first == next
	switch {
	case opens && s.Line(s.tokens[next].Start) == s.Line(comment.End-1):
		return &Reach{Statement: following, Whole: true}
	case s.FollowsCode(comment):
		return s.reachBack(next - 1)
	case following == nil && next < len(s.tokens) && !s.hasBlankLine(comment.End, s.tokens[next].Start):
		return s.reachBack(next)
	case following == nil && next > 0:
		return &Reach{Statement: s.reachBack(next - 1).Statement}
	case following == nil || s.hasBlankLine(comment.End, s.tokens[next].Start):
		return &Reach{Statement: following}
	case opens:
		return &Reach{Statement: following, Whole: true}
	}
	return s.reachOfLine(next, s.Line(s.tokens[next].Start))
}

// reachBack is for a comment after a token. After a semicolon, and with no join on the line, it speaks of the statement.
func (s *Script) reachBack(at int) *Reach {
	line, closed := s.Line(s.tokens[at].End-1), s.tokens[at].clause == nil
	for at >= 0 && s.tokens[at].clause == nil {
		at--
	}
	if at < 0 {
		return &Reach{}
	}
	if s.Line(s.tokens[at].End-1) == line {
		if r := s.reachOfLine(at, line); !closed || len(r.joined) > 0 {
			return r
		}
	}
	return &Reach{Statement: s.tokens[at].clause.Statement, Whole: true}
}

type statementLine struct {
	*Statement
	line int
}

// reachOfLine gathers the clauses of a token's statement that lie on a line.
func (s *Script) reachOfLine(at, line int) *Reach {
	statement := s.tokens[at].clause.Statement
	first := max(statement.first, min(at, s.tokenFrom(s.lines[line-1])))
	if known := s.reaches[statementLine{statement, line}]; known != nil {
		return known
	}
	r := &Reach{Statement: statement, clauses: map[*Clause]bool{}, joined: map[*block]bool{}}
	add := func(c *Clause) {
		if r.clauses[c] = true; c.makesJoin() {
			r.joined[c.block] = true
		}
	}
	for i := first; i <= statement.last && s.Line(s.tokens[i].Start) <= line; i++ {
		add(s.tokens[i].clause)
	}
	// A line of a subquery that has no join of its own belongs to the join that the subquery is part of.
	for c := s.tokens[at].clause; len(r.joined) == 0 && !c.block.hasJoin && c.block.parent != nil; c = c.block.parent {
		add(c.block.parent)
	}
	s.reaches[statementLine{statement, line}] = r
	return r
}

func (s *Script) hasBlankLine(from, to int) bool {
	next, _ := slices.BinarySearch(s.blankLines, from)
	return next < len(s.blankLines) && s.blankLines[next] < to
}
