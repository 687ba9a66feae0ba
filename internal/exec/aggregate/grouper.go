package aggregate

import (
	"math"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
)

// mostGroups keeps group numbers, and the slots of their index, within 32 bits.
const mostGroups = math.MaxInt32 / 4

// partial is some groups with what is known of them so far.
type partial struct {
	table    *grouping.Table
	states   []aggregates.State
	reserved int64
}

// add returns the group of each of n rows.
func (p *partial) add(keys []*vector.Vector, n int) []int32 {
	groups := p.table.Add(keys, n)
	for _, state := range p.states {
		state.Grow(p.table.Len())
	}
	return groups
}

// absorb adds what states hold for from[i] to the group of row i of keys.
func (p *partial) absorb(keys []*vector.Vector, states []aggregates.State, from []int32) {
	groups := p.add(keys, len(from))
	for i, state := range p.states {
		state.Combine(groups, states[i], from)
	}
}

// visitor takes finished groups of p. Workers call it at the same time.
type visitor func(worker int, p *partial, groups []int32) error

// grouper gathers groups in a table for each worker, moves tables that outgrow the budget to disk,
// and in the end yields each group once.
type grouper struct {
	*run
	keys      []types.Type
	functions []*aggregates.Reducer
	partials  []*partial // by worker
	disk      *partitions
	// columns are those of a group on disk. The first write works them out.
	columns  []types.Type
	describe sync.Once
}

// run is what the groupers of one execution share.
type run struct {
	q        *exec.Query
	account  *memory.Account
	metrics  *exec.Metrics
	groupers []*grouper
	// oversized lets one worker at a time hold a group that neither fits nor can be split.
	oversized sync.Mutex
}

func (r *run) newGrouper(keys []types.Type, functions []*aggregates.Reducer) *grouper {
	g := &grouper{run: r, keys: keys, functions: functions, partials: make([]*partial, r.q.Workers)}
	g.disk = g.newPartitions(0)
	r.groupers = append(r.groupers, g)
	return g
}

func (g *grouper) newStates() []aggregates.State {
	states := make([]aggregates.State, len(g.functions))
	for i, f := range g.functions {
		states[i] = f.New()
	}
	return states
}

func (g *grouper) newPartial() *partial {
	p := &partial{table: grouping.NewTable(g.keys, g.q.ConstantHash), states: g.newStates()}
	for _, state := range p.states {
		state.Grow(p.table.Len())
	}
	return p
}

// partial returns a worker's table. Whoever adds to it calls settle afterwards.
func (g *grouper) partial(worker int) *partial {
	if g.partials[worker] == nil {
		g.partials[worker] = g.newPartial()
	}
	return g.partials[worker]
}

// settle moves a worker's table to disk if the next batch might take it past the budget.
func (g *grouper) settle(worker int) error {
	if g.reserve(g.partials[worker], len(g.groupers)) {
		return nil
	}
	return g.evict(worker)
}

func (g *grouper) evict(worker int) error {
	p := g.partials[worker]
	if p == nil {
		return nil
	}
	g.partials[worker] = nil
	return g.disk.write(p)
}

// reserve accounts for p and reports whether it may go on. A table that is small beside those of its rivals may,
// since it is they that should spill.
func (g *grouper) reserve(p *partial, rivals int) bool {
	bytes := p.table.Bytes()
	for _, state := range p.states {
		bytes += state.Bytes()
	}
	if bytes != p.reserved {
		g.account.Grow(bytes - p.reserved)
		p.reserved = bytes
	}
	var growth int64
	if !p.table.HasRoom(g.q.BatchRows) {
		growth = bytes
	}
	allowance := g.account.Allowance()
	fits := g.account.Used()+growth <= allowance || bytes+growth < allowance/int64(2*rivals*g.q.Workers)
	return fits && p.table.Len() < mostGroups
}

// drain yields the groups and frees them.
func (g *grouper) drain(visit visitor) error {
	if g.disk.used() {
		if err := g.q.Share(len(g.partials), func(_, worker int) error { return g.evict(worker) }); err != nil {
			return err
		}
		return g.q.Share(partitionCount, func(worker, i int) error { return g.disk.drain(worker, i, visit) })
	}
	partials := slices.DeleteFunc(g.partials, func(p *partial) bool { return p == nil })
	g.partials = nil
	defer func() {
		for _, p := range partials {
			g.account.Shrink(p.reserved)
		}
	}()
	if suitsMatching(partials) {
		return g.mergeByMatching(partials, visit)
	}
	return g.mergeByPartition(partials, visit)
}

// batches returns the number of batches that p's groups fill.
func (g *grouper) batches(p *partial) int { return (p.table.Len() + g.q.BatchRows - 1) / g.q.BatchRows }

// batch returns the groups of the i-th of those batches, in the memory of groups.
func (g *grouper) batch(p *partial, i int, groups []int32) []int32 {
	first := i * g.q.BatchRows
	groups = memory.Resize(groups, min(g.q.BatchRows, p.table.Len()-first))
	for k := range groups {
		groups[k] = int32(first + k)
	}
	return groups
}

// visitAll yields all of p's groups as one worker.
func (g *grouper) visitAll(worker int, p *partial, visit visitor) error {
	var groups []int32
	for i := range g.batches(p) {
		groups = g.batch(p, i, groups)
		if err := g.q.Context.Err(); err != nil {
			return err
		}
		if err := visit(worker, p, groups); err != nil {
			return err
		}
	}
	return nil
}
