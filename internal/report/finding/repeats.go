package finding

import (
	"cmp"

	"github.com/tenon-sql/tenon/joinselect"
)

// sameness is what two findings share if they are one, though their figures differ from use to use of a view.
type sameness struct {
	Place
	code Code
	side joinselect.Side
	// nth tells apart those that one join has.
	nth int
}

// addOnce adds a statement's findings. Of those that recur, it keeps the first that has the highest level.
func (r *Report) addOnce(file string, findings []Finding) {
	type ofJoin struct {
		sameness
		join int
	}
	if r.said == nil {
		r.said = map[sameness]int{}
	}
	counts := map[ofJoin]int{}
	for _, f := range findings {
		f.File = cmp.Or(f.File, file)
		key := ofJoin{sameness{Place: f.Place, code: f.Code, side: f.Side}, *cmp.Or(f.Join, new(-1))}
		counts[key]++
		key.nth = counts[key]
		if i, said := r.said[key.sameness]; !said || !f.Recurs && !r.Findings[i].Recurs {
			r.said[key.sameness], r.Findings = len(r.Findings), append(r.Findings, f)
		} else if !r.Findings[i].Level.AtLeast(f.Level) {
			r.Findings[i] = f
		}
	}
}

// countFailed counts a statement's joins once, though each job of a folder fails at it again if it is in a script of -i.
func (r *Report) countFailed(advice *Advice) {
	if r.failed == nil {
		r.failed = map[Place]bool{}
	}
	if !r.failed[advice.Place] {
		r.Checked.Of += advice.Unplanned
	}
	r.failed[advice.Place] = true
}
