package eventlog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

const (
	mostRuns, mostKinds = 1000, 1000
	// mostAlike is how often one finding is shown for a join that ran many times.
	mostAlike = 5
)

// ranking keeps the joins and the findings that matter most, of any number.
type ranking struct {
	runs  []*finding.Run
	kinds map[kind]*alike
	// leftOut counts the findings that nothing in the report stands for.
	leftOut      int
	worstLeftOut finding.Level
	// added numbers the kinds, to keep ties in the order of the logs.
	added int
}

type kind struct {
	code    finding.Code
	subject string
	// step tells apart the joins of an application that have the same tables and keys.
	step string
}

// alike has the worst few findings of a kind, in order.
type alike struct {
	worst        []ranked
	count, order int
}

type ranked struct {
	finding.Finding
	run *finding.Run
}

func (r ranked) time() int64 {
	if r.run == nil {
		return 0
	}
	return r.run.Tasks.Milliseconds
}

func byTime(a, b ranked) int { return cmp.Compare(b.time(), a.time()) }

func byLevel(a, b ranked) int {
	switch {
	case a.Level == b.Level:
		return byTime(a, b)
	case a.Level.AtLeast(b.Level):
		return -1
	}
	return 1
}

// sortRuns tells the joins of one stage apart by their rows.
func sortRuns(runs []*finding.Run) {
	rows := func(r *finding.Run) int64 { return *cmp.Or(r.Rows, new(int64)) }
	slices.SortStableFunc(runs, func(a, b *finding.Run) int {
		if a.Tasks.Milliseconds != b.Tasks.Milliseconds {
			return cmp.Compare(b.Tasks.Milliseconds, a.Tasks.Milliseconds)
		}
		return cmp.Compare(rows(b), rows(a))
	})
}

func (r *ranking) addRun(run *finding.Run) {
	if r.runs = append(r.runs, run); len(r.runs) == 2*mostRuns {
		r.pruneRuns()
	}
}

func (r *ranking) pruneRuns() {
	sortRuns(r.runs)
	r.runs = slices.Delete(r.runs, min(len(r.runs), mostRuns), len(r.runs))
}

func (r *ranking) addFinding(f ranked) {
	if r.kinds == nil {
		r.kinds = map[kind]*alike{}
	}
	k := kind{code: f.Code, subject: f.Subject}
	if f.run == nil { // each log that lacks something is named
		k.subject = f.File
	} else if f.run.Execution != nil {
		k.step = varying().ReplaceAllString(f.run.Execution.Description, "N")
	}
	group := r.kinds[k]
	if group == nil {
		r.added++
		group = &alike{order: r.added}
		r.kinds[k] = group
	}
	group.worst, group.count = append(group.worst, f), group.count+1
	slices.SortStableFunc(group.worst, byLevel)
	group.worst = slices.Delete(group.worst, min(len(group.worst), mostAlike), len(group.worst))
	if len(r.kinds) == 2*mostKinds {
		r.pruneKinds()
	}
}

// pruneKinds returns those that it keeps, in order.
func (r *ranking) pruneKinds() (kept []*alike) {
	kinds := slices.SortedFunc(maps.Keys(r.kinds), func(a, b kind) int {
		return cmp.Or(byLevel(r.kinds[a].worst[0], r.kinds[b].worst[0]), r.kinds[a].order-r.kinds[b].order)
	})
	for i, k := range kinds {
		group := r.kinds[k]
		if i < mostKinds {
			kept = append(kept, group)
			continue
		}
		if r.leftOut += group.count; group.worst[0].Level.AtLeast(r.worstLeftOut) {
			r.worstLeftOut = group.worst[0].Level
		}
		delete(r.kinds, k)
	}
	return kept
}

// best returns the findings, and the joins with the most task time and any that a finding is about.
func (r *ranking) best() (findings []ranked, runs []*finding.Run) {
	r.pruneRuns()
	listed := map[*finding.Run]bool{nil: true}
	for _, run := range r.runs {
		listed[run] = true
	}
	runs = r.runs
	for _, group := range r.pruneKinds() {
		if more := group.count - len(group.worst); more > 0 {
			group.worst[0].Evidence = append(group.worst[0].Evidence, fmt.Sprintf("other runs of this join with this finding, left out: %s", observed.Spell(int64(more))))
		}
		for _, f := range group.worst {
			if findings = append(findings, f); !listed[f.run] {
				listed[f.run], runs = true, append(runs, f.run)
			}
		}
	}
	slices.SortStableFunc(findings, byTime)
	sortRuns(runs)
	return findings, runs
}
