package auto

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// outerJoinToAnti rewrites LEFT JOIN ... WHERE key IS NULL, which keeps just the rows without a match.
// An anti join does not produce the matches only to drop them.
func outerJoinToAnti(n logical.Node) logical.Node {
	f, ok := n.(*logical.Filter)
	if !ok {
		return n
	}
	j, ok := f.Input.(*logical.Join)
	if !ok || j.Type != joinselect.LeftOuter || !startsRegion(f) {
		return n
	}
	terms := logical.Conjuncts(f.Condition)
	test := slices.IndexFunc(terms, func(term logical.Expr) bool {
		isNull, ok := logical.AsCall(term, logical.IsNull)
		return ok && isRightKey(isNull.Args[0], j)
	})
	if test < 0 {
		return n
	}
	anti := logical.Edited(j, func(j *logical.Join) {
		j.Type = joinselect.LeftAnti
		j.Origin.Notes = slices.Concat(j.Origin.Notes, []string{"written as a left outer join, of which a filter keeps only the rows without a match"})
	})
	items := logical.PassThrough(j.Output())
	for i := len(j.Left.Output()); i < len(items); i++ {
		items[i].Expr = logical.Null(items[i].Column.Type)
	}
	rest := logical.Substitute(logical.AllOf(slices.Delete(terms, test, test+1)...), definitions(items))
	right, renamed := logical.Clone(j.Right)
	anti.Right, anti.Condition = right, logical.Substitute(j.Condition, renamed)
	return &logical.Project{Input: filter(anti, rest), Items: items}
}

// isRightKey reports whether e is a column of the right side that no match has NULL in.
func isRightKey(e logical.Expr, j *logical.Join) bool {
	column, ok := e.(*logical.Column)
	return ok && logical.Yields(j.Right, column) && slices.ContainsFunc(logical.Conjuncts(j.Condition), func(term logical.Expr) bool {
		equal, ok := logical.AsCall(term, logical.Equal)
		return ok && slices.Contains(equal.Args, e)
	})
}
