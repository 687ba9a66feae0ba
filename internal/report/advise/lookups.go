package advise

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// addLookups records what each side does to the number of the other's rows.
func (s *subject) addLookups(j *observed.Join) {
	if s.Condition == nil || !observed.YieldsPairs(s.Type) {
		return
	}
	u, left := s.use(), tablesUnder(s.input(joinselect.Left))
	j.Use, j.SelfJoin = u.Use, len(left) > 0 && slices.Equal(left, tablesUnder(s.input(joinselect.Right)))
	for _, side := range bothSides {
		actual := s.actual(side)
		j.Side(side).Lookup = observed.Lookup{
			Matched: actual.matchedRows, Share: float64(actual.matchedRows) / float64(max(actual.rows, 1)), Totalled: s.totals(u, side),
			Repeats: sync.OnceValue(func() *observed.Repeats { return s.repeatsOf(side, u) }),
		}
	}
}

func (s *subject) repeatsOf(side joinselect.Side, u use) *observed.Repeats {
	own, input := s.actual(side), s.input(side)
	r := &observed.Repeats{
		Rows: s.actual(side.Other()).matchedRows, Multiplied: own.multipliedRows, Pairs: observed.Count(s.measured.pairs).Int(),
		Key: own.mostRepeated.Key, Matches: own.mostRepeated.Rows,
	}
	// Without keys every pair must be tested, which is worth it only for a small side, such as a table of bands.
	const mostBands = 1000
	if len(s.Keys) == 0 && (own.rows > mostBands || s.measured.pairs > mostTestedPairs) {
		return nil
	}
	if r.Multiplied == 0 || s.Residual != nil && !s.countUnderResidual(side, r) {
		return nil
	}
	r.Version = unusedVersion(input)
	r.Apart = func() bool {
		groups := logical.Among(input.Output(), u.groups)
		return len(groups) > 0 && s.isEmpty(s.matchesOf(side, input, groups).several())
	}
	r.Copies = func() bool {
		// The columns that the join takes are cheaper to compare than all, and mostly differ.
		marked, mark := s.marked(input, input.Output())
		if !s.isEmpty(s.matchesOf(side, marked, nil).differing(mark)) {
			return false
		}
		marked, mark = s.markedByOrigin(input)
		return mark != nil && s.isEmpty(s.matchesOf(side, marked, nil).differing(mark))
	}
	return r
}

// withoutEchoes leaves out a side's repeated keys if a join within that side is known to multiply its rows.
func (e *examination) withoutEchoes(findings []finding.Finding) []finding.Finding {
	multiplies := map[*physical.Join]bool{}
	for _, f := range findings {
		if f.Code == finding.DuplicateKeys {
			multiplies[e.joins[*f.Join]] = true
		}
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		if f.Code != finding.DuplicateKeys {
			return false
		}
		inputs := e.joins[*f.Join].Inputs()
		return slices.ContainsFunc(joinsFrom(onSide(f.Side, inputs[0], inputs[1])), func(below *physical.Join) bool { return multiplies[below] })
	})
}

// version matches the names by which a slowly changing dimension says which of a key's rows holds.
var version = lazyregexp.New(`(?i)^_*((dbt_)?valid|eff(ective)?)_?(from|to|until|start|end)|^(is_?)?(current|latest)(_?(flag|flg|ind|row|record))?$`)

// unusedVersion returns the name of such a column in a side's only table, unless the query uses one of them.
func unusedVersion(input logical.Node) string {
	if len(tablesUnder(input)) != 1 {
		return ""
	}
	var versions []*logical.Column
	logical.Visit(input, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok {
			versions = append(versions, slices.DeleteFunc(slices.Clone(scan.Columns), func(c *logical.Column) bool { return !version().MatchString(c.Name) })...)
		}
	})
	isUsed := len(logical.Among(input.Output(), versions)) > 0
	logical.Visit(input, func(n logical.Node) {
		isUsed = isUsed || len(logical.Among(versions, logical.ColumnsIn(logical.Exprs(n)...))) > 0
	})
	if isUsed || len(versions) == 0 {
		return ""
	}
	return versions[0].Name
}

func (s *subject) isEmpty(rows logical.Node) bool {
	n, ok := s.count(&logical.Limit{Input: rows, Count: 1}, s.Join)
	return ok && n == 0
}

// matchGroups is a plan with a row for each value of the other side's columns in the join's condition, if that has a match.
type matchGroups struct {
	*logical.Aggregate
	// rows counts the other side's rows with the value, and matches the matches of each.
	rows, matches *logical.Column
}

// matchesOf joins input, which stands for a side, with the distinct values of the other. Matches that differ in apart are grouped apart.
func (s *subject) matchesOf(side joinselect.Side, input logical.Node, apart []*logical.Column) matchGroups {
	other := s.input(side.Other())
	columns := logical.Among(other.Output(), logical.ColumnsIn(s.Condition))
	rows, matches := countRows(), countRows()
	values := &logical.Aggregate{Input: other, Keys: logical.PassThrough(columns), Calls: []logical.AggregateCall{rows}}
	return matchGroups{rows: rows.Column, matches: matches.Column, Aggregate: &logical.Aggregate{
		Input: &logical.Join{Left: values, Right: input, Type: joinselect.Inner, Condition: s.Condition},
		Keys:  logical.PassThrough(slices.Concat(columns, []*logical.Column{rows.Column}, apart)), Calls: []logical.AggregateCall{matches},
	}}
}

func (g matchGroups) several() logical.Node {
	return &logical.Filter{Input: g.Aggregate, Condition: logical.Test(logical.Greater, g.matches, logical.Int(types.Int64, 1))}
}

// differing keeps the groups that have several values of a column.
func (g matchGroups) differing(column *logical.Column) logical.Node {
	for _, op := range []logical.Op{logical.Min, logical.Max} {
		g.Calls = append(g.Calls, logical.AggregateCall{Function: builtin.Registry().Function(op), Column: column.Fresh(), Args: []logical.Expr{column}})
	}
	return &logical.Filter{Input: g.Aggregate, Condition: logical.Test(logical.Less, g.Calls[1].Column, g.Calls[2].Column)}
}

// countUnderResidual counts the repeats again by the whole condition, and reports whether it could.
func (s *subject) countUnderResidual(side joinselect.Side, r *observed.Repeats) bool {
	if !s.measured.affordable(s.Join) {
		return false
	}
	groups := s.matchesOf(side, s.input(side), nil)
	plan := &logical.Project{Input: groups.Aggregate}
	for _, key := range s.Keys {
		e := onSide(side, key.Right, key.Left)
		plan.Items = append(plan.Items, logical.Item{Column: logical.NewColumn("key", e.DataType()), Expr: e})
	}
	plan.Items = append(plan.Items, logical.PassThrough([]*logical.Column{groups.rows, groups.matches})...)
	*r = observed.Repeats{}
	err := s.q.Run(plan, s.recursions[s.Join], func(b *vector.Batch) error {
		for row := range b.Len {
			rows, matches := totalAt(b, len(s.Keys), row), totalAt(b, len(s.Keys)+1, row)
			if r.Rows, r.Pairs = r.Rows+rows, r.Pairs+rows*matches; matches == 1 {
				continue
			}
			if r.Multiplied += rows; matches < r.Matches {
				continue
			}
			if len(s.Keys) == 0 {
				continue
			}
			if key := keyAt(b.Cols[:len(s.Keys)], row); matches > r.Matches || key < r.Key { // threads deliver the rows in any order
				r.Key, r.Matches = key, matches
			}
		}
		return nil
	})
	s.keepUnlessQuerys(err)
	return err == nil
}
