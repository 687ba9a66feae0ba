// Package decorrelate turns subqueries into the joins that Spark makes of them, so that none runs once for each row.
//
// PullUp comes first. It frees each subquery's plan of the enclosing query, by moving correlated predicates out to
// the subquery's Conditions. What cannot move reads a domain: the distinct outer values, as a relation.
// The optimiser then moves subqueries about like any expression, and RewriteScalar and RewritePredicates
// turn them into joins where they have come to rest.
package decorrelate

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/features"
	"github.com/tenon-sql/tenon/internal/logical"
)

// PullUp removes every Outer from a plan and its subqueries, and makes lateral joins plain ones.
func PullUp(n logical.Node, settings *conf.Settings) (logical.Node, error) {
	p := &puller{settings: settings, features: settings.Features()}
	n = p.plan(n)
	return n, p.err
}

// failure keeps the first error of a rewrite whose callbacks cannot return one.
type failure struct{ err error }

func (f *failure) unsupported(pos diag.Pos, what string) {
	f.err = cmp.Or(f.err, diag.At(pos, "%s is not supported", what))
}

// use is the place of a subquery in the query around it.
type use uint8

const (
	asValue use = iota
	// asFilter is a filter's condition, or a term of its ANDs and ORs. There NULL has the effect of false.
	asFilter
	inJoinCondition
)

type puller struct {
	failure
	settings *conf.Settings
	features *features.Set
	// drawn lists the columns that hold random arguments of SQL functions.
	drawn []*logical.Column
}

func (p *puller) newDecorrelator(pos diag.Pos, keepEmptyGroups bool) *decorrelator {
	return &decorrelator{failure: &p.failure, pos: pos, keepEmptyGroups: keepEmptyGroups, narrowDomains: p.settings.Rules == conf.Auto}
}

func (p *puller) plan(root logical.Node) logical.Node {
	return logical.RewriteUp(root, func(n logical.Node) logical.Node {
		pulled := p.node(n)
		if join, ok := pulled.(*logical.Join); ok && join.Lateral {
			pulled = p.lateral(join)
		} else if pulled == n {
			return n
		}
		return narrow(pulled, n.Output())
	})
}

// subquery decorrelates s, which is used by a node whose inputs have the visible columns.
// arguments has the values of its parameters.
func (p *puller) subquery(s *logical.Subquery, at use, arguments extracts, visible []*logical.Column) logical.Expr {
	s = logical.Edited(s, func(s *logical.Subquery) { s.Plan, s.Parameters, s.Arguments = p.plan(s.Plan), nil, nil })
	if value := oneRowValue(s); value != nil {
		return arguments.restore(resolveOuters(value, visible))
	}
	if !isCorrelated(s.Plan) {
		return s
	}
	d := p.newDecorrelator(s.Pos, !p.settings.LegacyExistsCount)
	s.ManyRows = s.Kind == logical.ScalarSubquery && !yieldsOneRow(s.Plan)
	refusal := p.refusal(s, at)
	switch {
	case !p.features.RestoreEmptyGroups && p.emptyGroupIsIdle(s, at):
		d.keepEmptyGroups = false
	case s.Kind == logical.ScalarSubquery:
		if !p.features.RestoreEmptyGroups {
			s.Plan = havingAsCase(s.Plan)
		}
		s.Default, d.keepEmptyGroups = p.valueWithoutRows(s.Plan)
	}
	d.liftOverDistinct = s.Kind != logical.ScalarSubquery && !p.features.DomainsForExistsAndIn && refusal == ""
	s.Notes = p.departures(refusal, d.keepEmptyGroups && hasCorrelatedTotal(s.Plan))
	plan, taken := extractFromMaps(s.Plan)
	free := d.free(plan, nil, unrestricted)
	s.Plan, s.Conditions, s.Domain = free.originalsFirst(s.Plan), free.conditions, d.domain
	s = logical.MapOperands(s, func(e logical.Expr) logical.Expr {
		return arguments.restore(resolveOuters(taken.restore(e), visible))
	}).(*logical.Subquery)
	p.checkDomain(d, s.Domain)
	return s
}

func (p *puller) lateral(j *logical.Join) logical.Node {
	if inlined := inlineOneRowLateral(j); inlined != nil {
		return inlined
	}
	visible := j.Left.Output()
	d := p.newDecorrelator(j.Origin.Pos, true)
	notes := p.departures(p.refusedCorrelation(j.Right, true, false), false)
	plan, taken := extractFromMaps(j.Right)
	free := d.free(plan, nil, unrestricted)
	for i, value := range d.domain {
		d.domain[i] = resolveOuters(taken.restore(value), visible)
	}
	p.checkDomain(d, d.domain)
	joined := logical.Edited(j, func(j *logical.Join) {
		j.Lateral = false
		j.Right = fillDomains(free.plan, d.domain, withoutUnusedFactors(j.Left, logical.ColumnsIn(d.domain...)))
		j.Condition = logical.AllOf(j.Condition, resolveOuters(taken.restore(logical.AllOf(free.conditions...)), visible))
		j.Origin.Construct = cmp.Or(j.Origin.Construct, "LATERAL")
		j.Origin.Notes = slices.Concat(j.Origin.Notes, notes)
	})
	return narrow(joined, j.Output())
}

// resolveOuters makes plain columns of the outer references that are visible.
// Any others belong to a query further out, whose turn comes later.
func resolveOuters(e logical.Expr, visible []*logical.Column) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if outer, ok := part.(*logical.Outer); ok && slices.Contains(visible, outer.Column) {
			return outer.Column
		}
		return part
	})
}

func isCorrelated(n logical.Node) bool {
	return slices.ContainsFunc(logical.Exprs(n), logical.HasOuter) || slices.ContainsFunc(logical.Inputs(n), isCorrelated)
}

// narrow returns n with just the given columns.
func narrow(n logical.Node, columns []*logical.Column) logical.Node {
	if slices.Equal(n.Output(), columns) {
		return n
	}
	return &logical.Project{Input: n, Items: logical.PassThrough(columns)}
}

// extend returns n with more columns.
func extend(n logical.Node, items ...logical.Item) *logical.Project {
	return &logical.Project{Input: n, Items: append(logical.PassThrough(n.Output()), items...)}
}

// filter returns the rows of n that meet all the conditions.
func filter(n logical.Node, conditions []logical.Expr) logical.Node {
	if len(conditions) == 0 {
		return n
	}
	return &logical.Filter{Input: n, Condition: logical.AllOf(conditions...)}
}

// union returns the columns of a, and then those of b that a lacks.
func union(a, b []*logical.Column) []*logical.Column { return slices.Concat(a, without(b, a)) }

func without(columns, unwanted []*logical.Column) []*logical.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *logical.Column) bool { return slices.Contains(unwanted, c) })
}

func overlaps(a, b []*logical.Column) bool { return len(without(a, b)) < len(a) }
