package eventlog

import (
	"cmp"
	"slices"
	"strings"
)

// stage sums up the tasks of all the attempts of a stage.
type stage struct {
	id, tasks int64
	// scopes names the operators that made its RDDs.
	scopes []string
	// products has, for each CartesianProduct from the bottom up, the partitions of its two inputs.
	products [][2]int64
	// holders are the executions whose plans it runs a part of.
	holders []*execution

	// done, times and tallies count one successful attempt for each partition.
	done    partitionSet
	times   tally
	tallies map[accumulator]*tally
	// ran and spilled count every attempt, as each had its cost.
	ran, spilled int64
	// running has the launch time of each task that has not ended.
	running     map[int64]int64
	mostRunning int
	// cutOff is of the attempts that failed or were killed.
	cutOff struct{ longest, mostRows int64 }
	// complete says that its last attempt succeeded.
	complete bool
}

const (
	stageBytes, tallyBytes = 512, 224
	mostProducts           = 32
	mostRDDs               = 10000
)

// rdd is one of those that a stage computes.
type rdd struct {
	id, partitions int64
	parents        []int64
	isProduct      bool
}

// readStage reads a Stage Info.
func readStage(c *cursor) *stage {
	s := &stage{complete: true}
	var rdds []rdd
	for key := range c.fields() {
		switch string(key) {
		case "Stage ID":
			s.id = c.count()
		case "Number of Tasks":
			s.tasks = c.count()
		case "Failure Reason":
			s.complete = false
		case "RDD Info":
			for range c.items() {
				if r := s.readRDD(c); len(rdds) < mostRDDs {
					rdds = append(rdds, r)
				}
			}
		}
	}
	slices.SortFunc(rdds, func(a, b rdd) int { return cmp.Compare(a.id, b.id) })
	partitionsOf := func(id int64) int64 {
		if i, found := slices.BinarySearchFunc(rdds, id, func(r rdd, id int64) int { return cmp.Compare(r.id, id) }); found {
			return max(rdds[i].partitions, 1)
		}
		return 1
	}
	for _, r := range rdds {
		if r.isProduct && len(r.parents) == 2 && len(s.products) < mostProducts {
			s.products = append(s.products, [2]int64{partitionsOf(r.parents[0]), partitionsOf(r.parents[1])})
		}
	}
	return s
}

func (s *stage) readRDD(c *cursor) (r rdd) {
	const mostScopes, mostScopeBytes = 32, 48
	for key := range c.fields() {
		switch string(key) {
		case "RDD ID":
			r.id = c.count()
		case "Name":
			r.isProduct = string(c.raw()) == "UnsafeCartesianRDD"
		case "Number of Partitions":
			r.partitions = c.count()
		case "Parent IDs":
			for range c.items() {
				if id := c.count(); len(r.parents) <= 2 {
					r.parents = append(r.parents, id)
				}
			}
		case "Scope": // JSON within a string
			raw := c.raw()
			_, name, _ := strings.Cut(string(raw[:min(len(raw), mostNameBytes)]), `\"name\":\"`)
			name, _, _ = strings.Cut(name, `\"`)
			if n := new(node).named(name); (n.isJoin() || n.is("WholeStageCodegen")) &&
				len(name) <= mostScopeBytes && len(s.scopes) < mostScopes && !slices.Contains(s.scopes, name) {
				s.scopes = append(s.scopes, strings.Clone(name))
			}
		}
	}
	return r
}

// start and end return how many bytes more the stage holds.
func (s *stage) start(t *task) (grown int) {
	const mostTracked, entryBytes = 1 << 16, 32
	if s.running == nil {
		s.running = map[int64]int64{}
	}
	if len(s.running) == mostTracked {
		return 0
	}
	s.running[t.id] = t.launched
	if len(s.running) <= s.mostRunning {
		return 0
	}
	s.mostRunning++
	return entryBytes
}

func (s *stage) end(t *task) (grown int) {
	delete(s.running, t.id)
	s.ran, s.spilled = plus(s.ran, t.ran), plus(s.spilled, t.spilled)
	if !t.succeeded {
		s.cutOff.longest, s.cutOff.mostRows = max(s.cutOff.longest, t.ran), max(s.cutOff.mostRows, t.rowsRead)
		return 0
	}
	words := cap(s.done) + cap(s.times.samples)
	if !s.done.add(t.partition) {
		return 0
	}
	s.times.add(t.ran)
	grown = 8 * (cap(s.done) + cap(s.times.samples) - words)
	if s.tallies == nil {
		s.tallies = map[accumulator]*tally{}
	}
	var kept *task
	for _, u := range t.updates {
		sum := s.tallies[u.id]
		if sum == nil {
			sum, grown = &tally{}, grown+tallyBytes
			s.tallies[u.id] = sum
		}
		samples := cap(sum.samples)
		if sum.add(u.value) {
			if kept == nil {
				kept = t.clone()
			}
			grown += kept.share() - sum.fullest.share()
			sum.fullest = kept
		}
		grown += 8 * (cap(sum.samples) - samples)
	}
	return grown
}

// share is the most that a tally can keep alive by pointing at the task.
func (t *task) share() int {
	if t == nil {
		return 0
	}
	return 96 + 16*len(t.updates)
}

// unfinished counts the tasks that have not succeeded.
func (s *stage) unfinished() int64 {
	if s.complete {
		return 0
	}
	return max(s.tasks-s.times.tasks, 0)
}

// once returns stages that ran each partition no more than once. Spark runs a plan again to sample it for a sort, or for a second action.
func once(stages []*stage) []*stage {
	stages = slices.Clone(stages)
	slices.SortStableFunc(stages, func(a, b *stage) int { return cmp.Compare(b.times.tasks, a.times.tasks) })
	var seen partitionSet
	return slices.DeleteFunc(stages, func(s *stage) bool { return !seen.absorb(s.done) })
}

// tallyOver merges the tallies of an accumulator.
func tallyOver(stages []*stage, id accumulator) *tally {
	return merged(stages, func(s *stage) *tally { return s.tallies[id] })
}

func merged(stages []*stage, of func(*stage) *tally) *tally {
	all := &tally{}
	for _, s := range stages {
		if t := of(s); t != nil {
			all.sum, all.tasks, all.samples = plus(all.sum, t.sum), all.tasks+t.tasks, append(all.samples, t.samples...)
			if t.most > all.most {
				all.most, all.fullest = t.most, t.fullest
			}
		}
	}
	return all
}
