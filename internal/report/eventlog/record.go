package eventlog

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// record fills in what the checks read. It also returns the findings that only a log can give.
func (r *run) record(floors check.Floors) (*observed.Join, []finding.Finding) {
	o := r.operator()
	outcome := &adaptive.Outcome{First: o.decision, Final: o.decision}
	if r.first != nil && r.first.operator().isPartitioned() && o.isBroadcast() {
		outcome.First = r.first.operator().decision
	}
	j := &observed.Join{
		Decision: outcome.First, Settings: &r.in.settings.Settings, Ran: true, AtRunTime: func() *adaptive.Outcome { return outcome },
		Keys: r.castKeys(), Residual: printable(unwrapped(o.condition)), Obstacle: o.obstacle(),
	}
	j.Type, j.HasKeys, j.NullAwareAnti = o.joinType, o.hasKeys(), o.decision.NullAware
	if o.isNotIn() {
		j.NotIn = &observed.NotIn{}
	}
	for i, side := range observed.BothSides {
		j.Sides[i] = observed.Side{
			Name: fmt.Sprintf("the %s side (%s)", side, strings.Join(r.inputs[i].tableNames(), ", ")),
			Rows: r.sideRows(i), Bytes: r.sideBytes(i), Shuffled: j.IsPartitioned() && shuffleOf(r.inputs[i]) != nil,
		}
		// Spark's estimate is not logged. Its files' size stands in for that of a broadcast, and is no less.
		if files := r.fileBytes(i); files.IsKnown() && side == j.Decision.Build && o.isBroadcast() {
			observed.OnSide(side, &j.Left, &j.Right).Bytes = big.NewInt(files.Int())
		}
	}
	if output := r.outputRows(); output.IsKnown() {
		j.Matches = func() observed.Amount { return output }
		r.addLookup(j, output)
	}
	if !o.isPartitioned() {
		r.addCutOff(j)
		return j, nil
	}
	r.addBuckets(j)
	return j, r.addTasks(j, outcome, floors)
}

// addCutOff gives a broadcast nested loop that did not finish the rows that its tasks had taken, if that is more.
func (r *run) addCutOff(j *observed.Join) {
	if o := r.operator(); !o.hasKeys() && o.isBroadcast() && r.state() != finding.Finished {
		streamed := j.Side(o.decision.Build.Other())
		for _, s := range r.stages {
			if rows := float64(s.cutOff.mostRows); rows > streamed.Rows.N {
				streamed.Rows = observed.Amount{N: rows, Basis: observed.Estimated}
			}
		}
	}
}

func (r *run) addTasks(j *observed.Join, outcome *adaptive.Outcome, floors check.Floors) (findings []finding.Finding) {
	// Below this part of the floor, tasks differ by less than it takes to start one.
	const noticeable = 0.1
	spreads := [2]spread{r.spreadOf(0), r.spreadOf(1)}
	for i, side := range observed.BothSides {
		input := &j.Sides[i]
		if partitions, tasks := r.splits(spreads[i]); partitions > 0 && spreads[i].source.isShuffle() {
			findings = append(findings, splitSkew(side, input, partitions, tasks))
			continue
		}
		tasks := r.unevenness(i, spreads)
		if tasks == nil || tasks.Most.N < noticeable*floors.Rows && input.Bytes.N*tasks.Most.N < noticeable*floors.Bytes*input.Rows.N+1 {
			continue
		}
		input.Tasks, outcome.Sides[i].Skew.Obstacle = tasks, r.whyNotSplit(i, spreads[i])
	}
	return findings
}

// addBuckets goes by the other side, as a plan names no bucket columns: it is read by its buckets, on keys of the same names.
func (r *run) addBuckets(j *observed.Join) {
	sameNames := !slices.ContainsFunc(r.operator().keys, func(key [2]string) bool { return printable(key[0]) != printable(key[1]) })
	for i := range j.Sides {
		own, other := scanOf(r.inputs[i]), scanOf(r.inputs[1-i])
		if sameNames && own != nil && other != nil && j.Sides[i].Shuffled && !j.Sides[1-i].Shuffled &&
			strings.Contains(own.text, "Bucketed: false (disabled by query planner)") && strings.Contains(other.text, "Bucketed: true") {
			j.Sides[i].UnusedBuckets = &observed.UnusedBuckets{
				Reason: "both tables are bucketed, and Spark shuffles this one to suit the buckets of the other",
				Remedy: "bucket both tables by the keys, into as many buckets",
			}
		}
	}
}

// row is the join's entry in the report. j is nil for one that is not known, or is gone.
func (r *run) row(j *observed.Join, now int64) *finding.Run {
	o := r.operator()
	row := &finding.Run{
		State: r.state(), First: cmp.Or(r.first, r.final).operator().selection(), Keys: o.keyTexts(), Condition: printable(unwrapped(o.condition)),
		Rows: figure(r.outputRows()), Tasks: r.tasks(now), Settings: r.in.settings.shown,
	}
	if r.final != nil {
		row.Final = o.selection()
	}
	for i, side := range []*finding.RunSide{&row.Left, &row.Right} {
		if side.Tables = []string{}; i < len(r.inputs) {
			side.Tables = r.inputs[i].tableNames()
		}
		if j == nil {
			continue
		}
		side.Rows, side.Bytes, side.FileBytes = figure(j.Sides[i].Rows), figure(j.Sides[i].Bytes), figure(r.fileBytes(i))
		if o.isPartitioned() && r.finishedTasks() > 1 {
			s := r.spreadOf(i)
			side.LargestTaskRows, side.MedianTaskRows = s.most, s.usual()
		}
	}
	if j != nil && j.Sides[0].Tasks == nil && j.Sides[1].Tasks == nil {
		row.Tasks.MergedFrom = r.mergedIntoOne()
	}
	return row
}

func figure(a observed.Amount) *int64 {
	if a.Basis != observed.Counted {
		return nil
	}
	return new(a.Int())
}
