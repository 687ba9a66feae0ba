package eventlog

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// refusal says why a broadcast failed. No more of an error is kept, as its text may hold values of rows.
type refusal struct {
	cause string
	// general says that the error is not about broadcasts alone.
	general bool
}

var (
	tooManyBytes = lazyregexp.New(`Cannot broadcast the table that is larger than ([\d.]{1,9} ?\w{1,3}): ([\d.]{1,9} ?\w{1,3})`)
	tooManyRows  = lazyregexp.New(`Cannot broadcast the table over (\d{1,19}) rows: (\d{1,19}) rows`)
)

func refusalIn(failure string) *refusal {
	if failure == "" {
		return nil
	}
	if m := tooManyBytes().FindStringSubmatch(failure); m != nil {
		return &refusal{cause: fmt.Sprintf("it is %s in memory, and the limit is %s", m[2], m[1])}
	}
	if m := tooManyRows().FindStringSubmatch(failure); m != nil {
		return &refusal{cause: fmt.Sprintf("it has %s rows, and the limit is %s", m[2], m[1])}
	}
	switch {
	case strings.Contains(failure, "Not enough memory to build and broadcast"):
		return &refusal{cause: "the driver ran out of memory for it"}
	case strings.Contains(failure, "is bigger than spark.driver.maxResultSize"):
		return &refusal{cause: "it is over spark.driver.maxResultSize", general: true}
	}
	return nil
}

// refused returns the join with the most rows in a broadcast that was begun and never made, or nil.
func refused(e *execution, runs []*run) (worst *run) {
	if e.refusal == nil {
		return nil
	}
	most := -1.0
	for _, r := range runs {
		if o := r.operator(); r.final != nil && o.known && o.isBroadcast() {
			build := observed.OnSide(o.decision.Build, 0, 1)
			if rows := r.sideRows(build); e.awaits(r.inputs[build].source()) && rows.N > most && (rows.N > 0 || !e.refusal.general) {
				worst, most = r, rows.N
			}
		}
	}
	return worst
}

func (r *run) refusedBroadcast(j *observed.Join) finding.Finding {
	side := r.operator().decision.Build
	f := finding.Finding{
		Code: finding.BroadcastUnderestimated, Level: finding.Error, Side: side,
		Message: "the job failed in the broadcast of " + j.Side(side).Name, Evidence: []string{r.in.refusal.cause},
		Fix: "remove any BROADCAST hint on it; if it has none, ask for a sort merge join with a MERGE hint",
	}
	switch {
	case j.NotIn != nil:
		f.Fix = "write NOT EXISTS if no NULL can occur, as Spark broadcasts the subquery of a NOT IN whatever its size"
	case !j.HasKeys:
		f.Fix = "give the join an equality, so that it can be shuffled"
	}
	if rows := j.Side(side).Rows; rows.IsKnown() {
		f.Evidence, f.Figures = append(f.Evidence, fmt.Sprintf("its tasks yielded %s rows", rows)), map[string]float64{"rows": rows.N}
	}
	return f
}
