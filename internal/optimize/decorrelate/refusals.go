package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// Older versions of Spark refuse some subqueries, and answer others wrongly. No rule set changes the rows,
// so these are planned as in the newest version, and a note on their join says so.

// departures words the notes for a subquery that is refused for some reason, or that gets joins for its empty groups.
func (p *puller) departures(refusal string, restoresGroups bool) []string {
	switch {
	case refusal != "":
		return []string{p.features.Version + " would refuse this query: " + refusal}
	case restoresGroups && !p.features.RestoreEmptyGroups:
		return []string{p.features.Version + " has no join with the outer values here, so its rows may differ where the subquery aggregates no input"}
	}
	return nil
}

// refusal says why the version refuses a correlated subquery, or nothing if it does not.
func (p *puller) refusal(s *logical.Subquery, at use) string {
	scalar := s.Kind == logical.ScalarSubquery
	if at == inJoinCondition && !scalar && !p.features.JoinSubqueriesInConditions {
		return "it fails on a correlated subquery in a join's condition"
	}
	if reason := p.refusedCorrelation(s.Plan, scalar || p.features.DomainsForExistsAndIn, false); reason != "" {
		return reason
	}
	if scalar && !p.features.SingleJoins {
		return refusedScalar(s.Plan)
	}
	return ""
}

// refusedCorrelation looks for an outer column in a place that the version cannot free of it.
// Without domains, only the predicates of filters can leave a subquery, and only equalities if they are aggregated.
func (p *puller) refusedCorrelation(n logical.Node, domains, aggregated bool) string {
	if domains && p.features.CorrelateAnywhere || !isCorrelated(n) {
		return ""
	}
	usesOuter := slices.ContainsFunc(logical.Exprs(n), logical.HasOuter)
	switch n := n.(type) {
	case *logical.Limit:
		return "an outer column is used under a LIMIT or OFFSET"
	case *logical.Window:
		return "an outer column is used under a window function"
	case *logical.Expand:
		return "an outer column is used under grouping sets"
	case *logical.Union, *logical.SetOperation:
		if !domains {
			return "EXISTS or IN uses an outer column under a set operation"
		}
	case *logical.Project:
		if usesOuter && !domains {
			return "EXISTS or IN selects an outer column"
		}
	case *logical.Join:
		if usesOuter {
			return "an outer column is used in a join's condition"
		}
		if !domains && correlatesOptionalSide(n) {
			return "EXISTS or IN uses an outer column on the optional side of a join"
		}
	case *logical.Aggregate:
		aggregated = aggregated || !isDistinct(n)
	case *logical.Filter:
		stays := func(e logical.Expr) bool { return logical.HasOuter(e) && !mayLift(e, equalitiesOnly) }
		if !domains && aggregated && slices.ContainsFunc(logical.Conjuncts(n.Condition), stays) {
			return "EXISTS or IN aggregates rows that are correlated by more than equalities"
		}
	}
	for _, input := range logical.Inputs(n) {
		if reason := p.refusedCorrelation(input, domains, aggregated); reason != "" {
			return reason
		}
	}
	return ""
}

func correlatesOptionalSide(j *logical.Join) bool {
	return derive.PadsWithNulls(j.Type, joinselect.Left) && isCorrelated(j.Left) ||
		(derive.PadsWithNulls(j.Type, joinselect.Right) || !j.YieldsRight()) && isCorrelated(j.Right)
}

// refusedScalar asks for an aggregate that is grouped by correlated columns alone, or for a plan of one row.
func refusedScalar(plan logical.Node) string {
	source := underProjections(plan)
	if having, ok := source.(*logical.Filter); ok {
		source = underProjections(having.Input)
	}
	aggregate, ok := source.(*logical.Aggregate)
	switch {
	case derive.MaxRows(plan) <= 1:
		return ""
	case !ok || len(aggregate.Calls) == 0:
		return "a correlated scalar subquery is no aggregate"
	}
	correlated := correlatedColumns(aggregate.Input)
	if slices.ContainsFunc(aggregate.Keys, func(key logical.Item) bool { return len(without(logical.ColumnsIn(key.Expr), correlated)) > 0 }) {
		return "a correlated scalar subquery is grouped by a column that is not correlated"
	}
	return ""
}

// correlatedColumns lists the columns that share a predicate with an outer one.
func correlatedColumns(n logical.Node) (columns []*logical.Column) {
	if where, ok := n.(*logical.Filter); ok {
		for _, condition := range logical.Conjuncts(where.Condition) {
			if logical.HasOuter(condition) {
				columns = append(columns, logical.ColumnsIn(condition)...)
			}
		}
	}
	for _, input := range logical.Inputs(n) {
		columns = append(columns, correlatedColumns(input)...)
	}
	return columns
}
