package rewrite

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// Mention names the flag in the fix of each finding that it may help with.
func Mention(plan *physical.Plan, advice *finding.Advice) {
	joins := joinsOf(plan)
	for _, findings := range wanting(advice, joins) {
		for _, f := range findings {
			if !f.Fixed && (f.Code != finding.Skew || f.Level != finding.Info) && joins[*f.Join].Condition != nil && isMeasured(advice, f) {
				f.Fix += "; try --rewrite"
			}
		}
	}
}

func isMeasured(advice *finding.Advice, f *finding.Finding) bool {
	join := advice.Joins[*f.Join]
	return join.Left != nil && join.Right != nil
}

// joinsOf lists them in the order that findings count in.
func joinsOf(plan *physical.Plan) (joins []*physical.Join) {
	physical.Visit(plan.Root, func(n physical.Node) {
		if j, ok := n.(*physical.Join); ok {
			joins = append(joins, j)
		}
	})
	return joins
}

// wanting takes a skew that a hint mends too, as that hint holds only while the other side stays small.
// It groups the findings that a rewrite might mend by the place of their join, which a WITH may have used several times.
func wanting(advice *finding.Advice, joins []*physical.Join) (groups [][]*finding.Finding) {
	for i := range advice.Findings {
		f := &advice.Findings[i]
		if f.Join == nil || f.Fixed && f.Code != finding.Skew || !isWanted(f, joins[*f.Join]) {
			continue
		}
		if at := slices.IndexFunc(groups, func(g []*finding.Finding) bool { return g[0].Pos == f.Pos }); at >= 0 {
			groups[at] = append(groups[at], f)
		} else {
			groups = append(groups, []*finding.Finding{f})
		}
	}
	return groups
}

func isWanted(f *finding.Finding, j *physical.Join) bool {
	switch f.Code {
	case finding.NestedLoop, finding.Skew, finding.NotInNull:
		return true
	case finding.BroadcastUnderestimated:
		return isNotIn(j)
	case finding.NullKeys:
		left, right := j.LogicalJoin().DiscardsUnmatched()
		return !observed.OnSide(f.Side, left, right) && (j.Decision.Strategy == joinselect.SortMergeJoin || j.Decision.Strategy == joinselect.ShuffledHashJoin)
	}
	return false
}

func isNotIn(j *physical.Join) bool { return j.LogicalJoin().Origin.Construct == "NOT IN" }
