package eventlog

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// addLookup tells of repeated keys where the counts prove them: if either side's keys were unique, an inner join would yield
// no more rows than its larger side has, and an outer join no more than both.
func (r *run) addLookup(j *observed.Join, output observed.Amount) {
	left, right := j.Sides[0].Rows, j.Sides[1].Rows
	most := left.N + right.N
	if j.Type == joinselect.Inner {
		most = max(left.N, right.N)
	}
	if r.consumer == nil || r.limited || !left.Plus(right).IsKnown() || output.N <= most {
		return
	}
	small := 1
	if left.N < right.N {
		small = 0
	}
	groups, functions, _ := strings.Cut(r.consumer.text, "functions=")
	switch {
	case r.consumer.isWrite():
		j.Use = observed.Written
	case strings.Contains(functions, "partial_sum("):
		j.Use = observed.Summed
	case strings.Contains(functions, "partial_count("):
		j.Use = observed.CountedUp
	}
	tables := r.inputs[0].tableNames()
	j.SelfJoin = slices.Equal(tables, r.inputs[1].tableNames()) && slices.ContainsFunc(tables, func(name string) bool { return name != rangeName && name != localName })
	for i := range j.Sides {
		j.Sides[i].Lookup.Matched = j.Sides[i].Rows.Int()
	}
	j.Sides[small].Lookup.Repeats = func() *observed.Repeats {
		return &observed.Repeats{
			Rows: j.Sides[1-small].Rows.Int(), Pairs: output.Int(),
			// A group that is not known to be by the other side alone may keep the matches apart.
			Apart: func() bool {
				return slices.ContainsFunc(attribute().FindAllString(groups, -1), func(column string) bool {
					definition, scan := originOf(column, r.inputs[1-small])
					return definition == "" && scan == nil
				})
			},
		}
	}
}
