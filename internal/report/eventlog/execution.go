package eventlog

import (
	"container/list"
	"slices"
)

// execution is one action or statement that has joins.
type execution struct {
	id          int64
	description string
	settings    *settings
	// spreadsTasks says that adaptive execution aims at two tasks or more when it merges partitions.
	spreadsTasks bool
	// first and last are the joins of its first plan and its latest. Retired are those that ran, and were then planned away.
	first, last, retired []*site
	plan                 *node
	replanned            bool
	stages               []*stage
	// tallied has the stages whose tasks report each accumulator.
	tallied map[accumulator][]*stage
	// fromDriver has the metrics that no task reports.
	fromDriver map[accumulator]int64

	ended, failed bool
	refusal       *refusal
	// abandoned says that it was examined before its end, to keep within memory.
	abandoned bool
	heldBytes int
	queued    *list.Element
}

func (e *execution) index(id accumulator, s *stage) {
	if !slices.Contains(e.tallied[id], s) {
		e.tallied[id] = append(e.tallied[id], s)
	}
}

// executionEvent holds the fields of all the events of an execution.
type executionEvent struct {
	id          int64
	description string
	plan        *node
	given       given
	// failure may hold values of rows.
	failure string
}

func (a *application) readExecutionEvent(c *cursor) (event executionEvent) {
	event.given = a.given
	for key := range c.fields() {
		switch string(key) {
		case "executionId":
			event.id = c.count()
		case "description":
			event.description = description(c.text(mostTextBytes))
		case "sparkPlanInfo":
			r := planReader{cursor: c}
			if event.plan = r.node(0); r.tooLarge {
				event.plan = nil
				a.tooLarge++
			}
		case "modifiedConfigs":
			event.given = a.given.with(c)
		case "errorMessage":
			event.failure = c.text(16 * mostTextBytes)
		case "time":
			a.now = max(a.now, c.count())
		}
	}
	return event
}

func (a *application) startExecution(c *cursor) {
	const executionBytes = 2 << 10
	if !mayHoldJoin(c.rest) {
		return
	}
	event := a.readExecutionEvent(c)
	if event.plan == nil || c.bad {
		return
	}
	sites := sitesOf(event.plan)
	if len(sites) == 0 {
		return
	}
	if earlier := a.executions[event.id]; earlier != nil {
		a.release(earlier)
	}
	e := &execution{
		id: event.id, description: event.description, settings: a.settingsOf(event.given), spreadsTasks: a.cores > 1 && !event.given.steersMerging(),
		tallied: map[accumulator][]*stage{}, fromDriver: map[accumulator]int64{},
	}
	a.executions[e.id], e.queued = e, a.open.PushBack(e)
	a.setPlan(e, event.plan, sites)
	e.first = e.last
	a.charge(e, executionBytes+event.plan.weight)
}

func (a *application) replan(c *cursor) {
	if len(a.executions) == 0 {
		return
	}
	event := a.readExecutionEvent(c)
	e := a.executions[event.id]
	if e == nil || event.plan == nil || c.bad {
		return
	}
	sites, kept := sitesOf(event.plan), map[accumulator]bool{}
	for _, s := range sites {
		kept[s.id()] = true
	}
	var retiring bool
	for _, s := range e.last {
		if !kept[s.id()] && len(e.tallied[s.id()]) > 0 {
			e.retired, retiring = append(e.retired, s), true
		}
	}
	if retiring { // they keep their plan alive
		a.charge(e, e.plan.weight)
	}
	a.setPlan(e, event.plan, sites)
	e.replanned = true
}

// setPlan leaves out the joins that an earlier execution answers for, as when a cached plan is read or a DataFrame is collected again.
func (a *application) setPlan(e *execution, plan *node, sites []*site) {
	a.disown(e)
	plan.visit(func(n *node) {
		for _, id := range n.metrics {
			if id != 0 && a.owners[id] == nil {
				a.owners[id] = e
			}
		}
	})
	e.plan, e.last = plan, slices.DeleteFunc(sites, func(s *site) bool { return s.id() != 0 && (a.owners[s.id()] != e || a.examined.has(s.id())) })
	a.charge(e, plan.weight)
}

func (a *application) disown(e *execution) {
	if e.plan == nil {
		return
	}
	a.charge(e, -e.plan.weight)
	e.plan.visit(func(n *node) {
		for _, id := range n.metrics {
			if id != 0 && a.owners[id] == e {
				delete(a.owners, id)
			}
		}
	})
}

func (a *application) updateFromDriver(c *cursor) {
	var own *execution
	for key := range c.fields() {
		switch string(key) {
		case "executionId":
			own = a.executions[c.count()]
		case "accumUpdates":
			for range c.items() {
				var u update
				for range c.items() {
					if u.id == 0 {
						u.id = c.accumulator()
					} else {
						u.value = c.count()
					}
				}
				a.note(own, u)
				a.note(a.owners[u.id], u)
			}
		}
	}
}

func (a *application) note(e *execution, u update) {
	const entryBytes, mostEntries = 40, 1 << 18
	if e != nil && u.id != 0 && len(e.fromDriver) < mostEntries {
		before := len(e.fromDriver)
		e.fromDriver[u.id] = u.value
		a.charge(e, entryBytes*(len(e.fromDriver)-before))
	}
}

func (a *application) endExecution(c *cursor) {
	event := a.readExecutionEvent(c)
	if e := a.executions[event.id]; e != nil && !e.ended && !c.bad {
		a.open.Remove(e.queued)
		e.ended, e.failed, e.refusal, e.queued = true, event.failure != "", refusalIn(event.failure), a.ended.PushBack(e)
	}
}

// release examines an execution, and forgets it.
func (a *application) release(e *execution) {
	a.examine(e)
	for _, s := range e.last {
		a.examined.add(s.id())
	}
	a.disown(e)
	a.heldBytes -= e.heldBytes
	a.open.Remove(e.queued)
	a.ended.Remove(e.queued)
	delete(a.executions, e.id)
	for _, s := range e.stages {
		if s.holders = slices.DeleteFunc(s.holders, func(holder *execution) bool { return holder == e }); len(s.holders) == 0 {
			delete(a.stages, s.id)
		}
	}
}

// recentSet remembers at least the last few thousand that were added.
type recentSet struct{ newer, older map[accumulator]bool }

func (r *recentSet) has(id accumulator) bool { return r.newer[id] || r.older[id] }

func (r *recentSet) add(id accumulator) {
	const generation = 1 << 16
	if r.newer == nil || len(r.newer) == generation {
		r.newer, r.older = map[accumulator]bool{}, r.newer
	}
	r.newer[id] = true
}
