package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// mapInputs is logical.MapInputs within one query level, and quicker for the commonest nodes.
func mapInputs(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Scan, *logical.Shared:
		return n
	case *logical.Project:
		if input := f(n.Input); input != n.Input {
			return &logical.Project{Input: input, Items: n.Items}
		}
		return n
	case *logical.Filter:
		if input := f(n.Input); input != n.Input {
			return &logical.Filter{Input: input, Condition: n.Condition}
		}
		return n
	case *logical.Join:
		return withSides(n, f(n.Left), f(n.Right))
	}
	return logical.MapInputs(n, f)
}

// up applies f to each node of one query level, inputs first.
func up(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node { return f(mapInputs(n, visit)) }
	return visit(n)
}

// down applies f to n, and then to the inputs of the result, within one query level.
func down(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node { return mapInputs(f(n), visit) }
	return visit(n)
}

// everywhere applies f to each node of every query level, inputs first. A subquery that is used twice stays one.
func everywhere(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visitPlan := memoized(func(plan logical.Node) logical.Node { return visit(plan) })
	visit = func(n logical.Node) logical.Node { return f(mapSubqueryPlans(logical.MapInputs(n, visit), visitPlan)) }
	return visit(n)
}

func memoized(f func(logical.Node) logical.Node) func(logical.Node) logical.Node {
	done := map[logical.Node]logical.Node{}
	return func(n logical.Node) logical.Node {
		if done[n] == nil {
			done[n] = f(n)
		}
		return done[n]
	}
}

// isVolatile reports whether the plan calls a non-deterministic function.
func isVolatile(n logical.Node) bool {
	volatile := false
	logical.Visit(n, func(n logical.Node) {
		volatile = volatile || slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return !expr.Deterministic(e) })
	})
	return volatile
}

func (o *optimizer) deterministic(e logical.Expr) bool {
	return !o.volatile || e == nil ||
		expr.Deterministic(e) && !containsSubquery(e, func(s *logical.Subquery) bool { return isVolatile(s.Plan) })
}

// deterministicNode reports whether all of n's own expressions are deterministic.
func (o *optimizer) deterministicNode(n logical.Node) bool {
	return !o.volatile || all(logical.Exprs(n), o.deterministic)
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}

func partition[T any](list []T, test func(T) bool) (yes, no []T) {
	for _, element := range list {
		if test(element) {
			yes = append(yes, element)
		} else {
			no = append(no, element)
		}
	}
	return yes, no
}

// keeping returns the elements that pass the test, and list itself if all do.
func keeping[T any](list []T, test func(T) bool) []T {
	if all(list, test) {
		return list
	}
	kept, _ := partition(list, test)
	return kept
}

// filtered puts a filter on n, unless there are no conditions.
func filtered(n logical.Node, conditions ...logical.Expr) logical.Node {
	if len(conditions) == 0 {
		return n
	}
	return &logical.Filter{Input: n, Condition: logical.AllOf(conditions...)}
}

// yielding returns n with exactly the given columns of its output.
func yielding(n logical.Node, columns []*logical.Column) logical.Node {
	if slices.Equal(n.Output(), columns) {
		return n
	}
	return &logical.Project{Input: n, Items: logical.PassThrough(columns)}
}

// renamed returns n with its output under other columns, by position.
func renamed(n logical.Node, columns []*logical.Column) *logical.Project {
	items := logical.PassThrough(n.Output())
	for i := range items {
		items[i].Column = columns[i]
	}
	return &logical.Project{Input: n, Items: items}
}

func withInput(n, input logical.Node) logical.Node {
	return logical.MapInputs(n, func(logical.Node) logical.Node { return input })
}

func withSides(j *logical.Join, left, right logical.Node) *logical.Join {
	if left == j.Left && right == j.Right {
		return j
	}
	return logical.Edited(j, func(j *logical.Join) { j.Left, j.Right = left, right })
}

// noted returns the origin with one more note, unless it has that note already.
func noted(origin logical.Origin, note string) logical.Origin {
	if !slices.Contains(origin.Notes, note) {
		origin.Notes = slices.Concat(origin.Notes, []string{note})
	}
	return origin
}

func innerLike(t joinselect.JoinType) bool { return t == joinselect.Inner || t == joinselect.Cross }

func passesThrough(item logical.Item) bool { return item.Expr == logical.Expr(item.Column) }

// inline rewrites e, which uses the columns that items give, in terms of the items' input.
func inline(e logical.Expr, items []logical.Item) logical.Expr {
	return mapColumns(e, func(column *logical.Column) logical.Expr { return logical.ItemFor(items, column) })
}

// inlineByPosition rewrites e, which uses a union's columns, for one of its inputs.
func inlineByPosition(e logical.Expr, from, to []*logical.Column) logical.Expr {
	return mapColumns(e, func(column *logical.Column) logical.Expr {
		if i := slices.Index(from, column); i >= 0 {
			return to[i]
		}
		return nil
	})
}

// mapColumns replaces each column in e for which f returns an expression.
func mapColumns(e logical.Expr, f func(*logical.Column) logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if column, ok := part.(*logical.Column); ok {
			if replacement := f(column); replacement != nil {
				return replacement
			}
		}
		return part
	})
}

// maxInlinedParts stops a chain of projections that each use a column twice from doubling an expression at every step.
const maxInlinedParts = 1000

// growsTooLarge reports whether inlining has made e both large and much larger than it was.
func growsTooLarge(before, after logical.Expr) bool {
	if before == after {
		return false
	}
	budget := maxInlinedParts
	logical.VisitExpr(before, func(part logical.Expr) {
		if _, constant := part.(*logical.Literal); constant {
			budget++
		}
	})
	return logical.ContainsExpr(after, func(logical.Expr) bool { budget--; return budget < 0 })
}
