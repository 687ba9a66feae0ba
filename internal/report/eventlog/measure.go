package eventlog

import (
	"slices"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// run is one join of an execution, with the stages that ran it.
type run struct {
	// site is the join as it ended, or as it was first planned if it is gone.
	*site
	history
	in *execution
	// stages are all that ran it, and counted those that ran each partition once.
	stages, counted []*stage
}

func newRun(e *execution, h history) *run {
	r := &run{site: h.final, history: h, in: e}
	if h.final == nil {
		r.site = h.first
		return r
	}
	r.stages = e.stagesOf(r.site)
	r.counted = once(r.stages)
	return r
}

// stagesOf goes by metrics that the join's tasks alone report. If none has reported, it goes by the names in the stages' RDDs.
func (e *execution) stagesOf(s *site) []*stage {
	marks, scope := []accumulator{s.id()}, s.name
	if s.codegen != nil {
		marks, scope = append(marks, s.codegen.metrics[duration]), s.codegen.name
	}
	for _, input := range s.inputs {
		if inner := input.find(func(n *node) bool { return n.is("WholeStageCodegen") }); inner != nil {
			marks = append(marks, inner.metrics[duration])
		}
		if source := input.source(); !source.isShuffle() && !source.isBroadcast() && !source.isScan() && !source.is("Range") {
			marks = append(marks, source.metrics[outputRows])
		}
	}
	var stages []*stage
	for _, id := range marks {
		for _, st := range e.tallied[id] {
			if !slices.Contains(stages, st) {
				stages = append(stages, st)
			}
		}
	}
	if len(stages) > 0 || e.succeeded() || !e.hasInputsOf(s) {
		return stages
	}
	for _, st := range slices.Backward(e.stages) {
		if st.times.tasks == 0 && slices.Contains(st.scopes, scope) {
			return []*stage{st}
		}
	}
	return nil
}

func (e *execution) succeeded() bool { return e.ended && !e.failed }

// hasInputsOf is false if a join still waits for its broadcast.
func (e *execution) hasInputsOf(s *site) bool {
	return !slices.ContainsFunc(s.inputs, func(input *node) bool { return e.awaits(input.source()) })
}

func (e *execution) awaits(n *node) bool {
	return n.isBroadcast() && !e.fromDriverOf(n, dataSize).IsKnown()
}

func (e *execution) fromDriverOf(n *node, m metric) observed.Amount {
	if value, ok := e.fromDriver[n.metrics[m]]; ok {
		return observed.Count(value)
	}
	return observed.Amount{}
}

// total sums a metric over whichever stages report it. Tasks leave out a zero, so it is unknown if none does.
func (e *execution) total(n *node, m metric) observed.Amount {
	if stages := e.tallied[n.metrics[m]]; len(stages) > 0 {
		var sum int64
		for _, s := range once(stages) {
			sum = plus(sum, s.tallies[n.metrics[m]].sum)
		}
		return observed.Count(sum)
	}
	return observed.Amount{}
}

func (r *run) state() finding.RunState {
	switch {
	case len(r.stages) == 0:
		return finding.NotRun
	case r.in.succeeded(), !slices.ContainsFunc(r.counted, func(s *stage) bool { return s.unfinished() > 0 }):
		return finding.Finished
	case r.in.ended:
		return finding.Failed
	}
	return finding.Unfinished
}

func (r *run) finishedTasks() int64 {
	return merged(r.counted, func(s *stage) *tally { return &s.times }).tasks
}

// inTasks sums a metric over the join's own tasks, which may each have run the operator.
func (r *run) inTasks(n *node, m metric, repeats float64) observed.Amount {
	if n.metrics[m] == 0 || r.finishedTasks() == 0 {
		return observed.Amount{}
	}
	return observed.Count(float64(tallyOver(r.counted, n.metrics[m]).sum) / repeats)
}

// repeats returns how many of the stage's tasks compute each partition of what is below the products.
func (r *run) repeats(products []productSide) float64 {
	times := 1.0
	if len(r.counted) == 0 || len(products) == 0 {
		return times
	}
	// The stage lists its products as they were made: from the bottom up, and from left to right.
	order, shapes := productsUnder(products[0].product), r.counted[0].products
	for _, p := range products {
		if i := slices.Index(order, p.product); i >= 0 && i < len(shapes) {
			times *= float64(shapes[i][1-p.side])
		}
	}
	return times
}

func productsUnder(n *node) (products []*node) {
	if n.isShuffle() || n.isBroadcast() || n.isCache() {
		return nil
	}
	for _, input := range n.inputs {
		products = append(products, productsUnder(input)...)
	}
	if n.is("CartesianProduct") {
		products = append(products, n)
	}
	return products
}

func (r *run) outputRows() observed.Amount {
	return r.inTasks(r.node, outputRows, r.repeats(r.products))
}

func (r *run) sideRows(side int) observed.Amount {
	products := r.products
	if r.is("CartesianProduct") {
		products = append(slices.Clip(products), productSide{r.node, side})
	}
	return r.rowsOf(r.inputs[side], r.repeats(products))
}

var limitCount = lazyregexp.New(`^\w+(?: |\(limit=)(\d+)`)

// rowsOf counts the rows that a node under the join yields.
func (r *run) rowsOf(n *node, repeats float64) observed.Amount {
	switch n = n.source(); {
	case n.isBroadcast():
		if rows := r.in.fromDriverOf(n, outputRows); rows.IsKnown() || len(n.inputs) != 1 {
			return rows
		}
		return r.in.total(n.inputs[0].source(), outputRows)
	case n.isShuffle():
		if rows := r.in.total(n, recordsWritten); rows.IsKnown() {
			return rows
		}
		return r.inTasks(n, recordsRead, repeats)
	case n.is("Union"):
		sum := observed.Count(0.0)
		for _, input := range n.inputs {
			sum = sum.Plus(r.rowsOf(input, repeats))
		}
		return sum
	case n.isLimit() && len(n.inputs) == 1:
		rows := r.rowsOf(n.inputs[0], repeats)
		if m := limitCount().FindStringSubmatch(n.text); m != nil && !n.is("LocalLimit") {
			if most, _ := strconv.ParseFloat(m[1], 64); rows.N > most || rows.N == 0 {
				return observed.Count(most)
			}
		}
		return rows
	}
	return r.inTasks(n, outputRows, repeats)
}

// shuffleOf returns the shuffle that a side comes straight out of, even if it was then broadcast, or nil.
func shuffleOf(input *node) *node {
	source := input.source()
	if source.isBroadcast() && len(source.inputs) == 1 {
		source = source.inputs[0].source()
	}
	if source.isShuffle() {
		return source
	}
	return nil
}

func (r *run) sideBytes(side int) observed.Amount {
	if shuffle := shuffleOf(r.inputs[side]); shuffle != nil {
		return r.in.total(shuffle, dataSize)
	}
	if source := r.inputs[side].source(); source.isBroadcast() {
		return r.in.fromDriverOf(source, dataSize)
	}
	return observed.Amount{}
}

// scanOf returns the scan that a side is just some rows and columns of, or nil.
func scanOf(n *node) *node {
	for n = n.source(); len(n.inputs) == 1 && n.is("Filter", "ColumnarToRow", "Exchange", "BroadcastExchange"); {
		n = n.inputs[0].source()
	}
	if n.isScan() {
		return n
	}
	return nil
}

func (r *run) fileBytes(side int) observed.Amount {
	if scan := scanOf(r.inputs[side]); scan != nil {
		return r.in.fromDriverOf(scan, filesSize)
	}
	return observed.Amount{}
}

// tasks charges a task that still runs with its time up to now.
func (r *run) tasks(now int64) finding.RunTasks {
	times := merged(r.counted, func(s *stage) *tally { return &s.times })
	t := finding.RunTasks{Stages: []int64{}, Longest: times.most, Median: times.usual()}
	for _, s := range r.counted {
		t.Count += s.times.tasks + s.unfinished()
	}
	for _, s := range r.stages {
		t.Stages, t.Longest = append(t.Stages, s.id), max(t.Longest, s.cutOff.longest)
		t.Milliseconds, t.SpilledBytes = plus(t.Milliseconds, s.ran), plus(t.SpilledBytes, s.spilled)
		if s.complete {
			continue
		}
		for _, launched := range s.running {
			t.Milliseconds, t.Longest = plus(t.Milliseconds, max(now-launched, 0)), max(t.Longest, now-launched)
		}
	}
	slices.Sort(t.Stages)
	return t
}
