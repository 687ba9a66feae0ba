package eventlog

import (
	"bytes"
	"container/list"
	"maps"
	"slices"
	"strings"
)

const (
	// mostHeldBytes bounds the plans and tallies of all the executions that are yet to be examined.
	mostHeldBytes = 48 << 20
	// mostEnded is how many executions are held past their end. Killed tasks report after it, and a cache or an RDD runs the plan later.
	mostEnded = 64
	// mostLooseStages bounds those that no held execution has a part in, which pile up if Spark drops events.
	mostLooseStages = 4096
)

// application follows the events of one log.
type application struct {
	advisor           *Advisor
	log               string
	id, name, version string
	given             given
	cores             int64
	lastSettings      *settings
	// now is the latest time in the log.
	now int64

	executions  map[int64]*execution
	open, ended list.List
	heldBytes   int
	// owners has the first held execution whose plan has each accumulator.
	owners map[accumulator]*execution
	// examined has the joins of executions that are no longer held.
	examined      recentSet
	stages, loose map[int64]*stage

	task task
	// unreadable counts the events that are not as Spark writes them, and tooLarge the plans past the limits.
	unreadable, tooLarge int
}

func newApplication(advisor *Advisor, log string) *application {
	return &application{
		advisor: advisor, log: log, executions: map[int64]*execution{}, owners: map[accumulator]*execution{},
		stages: map[int64]*stage{}, loose: map[int64]*stage{},
	}
}

// handlerOf returns nil for an event of no interest.
func handlerOf(event string) func(*application, *cursor) {
	switch strings.TrimPrefix(event, "org.apache.spark.sql.execution.ui.") {
	case "SparkListenerLogStart", "SparkListenerApplicationStart", "SparkListenerEnvironmentUpdate", "SparkListenerExecutorAdded":
		return (*application).describe
	case "SparkListenerSQLExecutionStart":
		return (*application).startExecution
	case "SparkListenerSQLAdaptiveExecutionUpdate":
		return (*application).replan
	case "SparkListenerDriverAccumUpdates":
		return (*application).updateFromDriver
	case "SparkListenerSQLExecutionEnd":
		return (*application).endExecution
	case "SparkListenerStageSubmitted":
		return (*application).submitStage
	case "SparkListenerStageCompleted":
		return (*application).completeStage
	case "SparkListenerTaskStart":
		return (*application).startTask
	case "SparkListenerTaskEnd":
		return (*application).endTask
	}
	return nil
}

func (a *application) visit(event string, line []byte) error {
	c := &cursor{rest: bytes.TrimPrefix(line, []byte("\ufeff"))}
	if handlerOf(event)(a, c); c.bad {
		a.unreadable++
	}
	for a.ended.Len() > mostEnded || a.heldBytes > mostHeldBytes && a.ended.Len() > 0 {
		a.release(a.ended.Front().Value.(*execution))
	}
	for a.heldBytes > mostHeldBytes && a.open.Len() > 0 {
		e := a.open.Front().Value.(*execution)
		e.abandoned = true
		a.release(e)
	}
	return nil
}

// finish examines what is still held at the end of the log.
func (a *application) finish() {
	for _, held := range []*list.List{&a.ended, &a.open} {
		for held.Len() > 0 {
			a.release(held.Front().Value.(*execution))
		}
	}
}

func (a *application) describe(c *cursor) {
	for key := range c.fields() {
		switch string(key) {
		case "Spark Version":
			a.version = c.text(mostNameBytes)
		case "App Name":
			a.name = label(c.text(mostNameBytes))
		case "App ID":
			a.id = wordOr(c.text(mostNameBytes), "")
		case "Executor Info":
			for key := range c.fields() {
				if string(key) == "Total Cores" {
					a.cores = plus(a.cores, c.count())
				}
			}
		case "Spark Properties":
			a.given = given{}.with(c)
		}
	}
}

func (a *application) settingsOf(g given) *settings {
	if a.lastSettings == nil || !maps.Equal(a.lastSettings.given, g) {
		a.lastSettings = newSettings(a.version, g)
	}
	return a.lastSettings
}

func (a *application) submitStage(c *cursor) {
	var s *stage
	var own *execution
	for key := range c.fields() {
		switch string(key) {
		case "Stage Info":
			s = readStage(c)
		case "Properties":
			for key := range c.fields() {
				if string(key) == "spark.sql.execution.id" {
					own = a.executions[c.count()]
				}
			}
		}
	}
	if s == nil || c.bad {
		return
	}
	if earlier := a.stages[s.id]; earlier != nil {
		s = earlier
	} else {
		if len(a.loose) >= mostLooseStages {
			clear(a.loose)
		}
		a.loose[s.id] = s
	}
	s.complete = false
	a.attach(s, own)
}

func (a *application) completeStage(c *cursor) {
	for key := range c.fields() {
		if string(key) == "Stage Info" {
			info := readStage(c)
			delete(a.loose, info.id)
			if s := a.stages[info.id]; s != nil {
				s.complete = info.complete && !c.bad
			}
		}
	}
}

// attach gives an execution, which may be nil, a part in a stage.
func (a *application) attach(s *stage, e *execution) {
	if e != nil && !slices.Contains(s.holders, e) {
		s.holders, e.stages = append(s.holders, e), append(e.stages, s)
		a.stages[s.id] = s
		delete(a.loose, s.id)
		for id := range s.tallies {
			e.index(id, s)
		}
		a.charge(e, stageBytes+64*len(s.scopes))
	}
}

func (a *application) charge(e *execution, bytes int) {
	e.heldBytes += bytes
	a.heldBytes += bytes
}

func (a *application) startTask(c *cursor) {
	t := &a.task
	t.read(c)
	a.now = max(a.now, t.launched)
	if s := a.stages[t.stage]; s != nil && !c.bad {
		a.charge(s.holders[len(s.holders)-1], s.start(t))
	}
}

func (a *application) endTask(c *cursor) {
	if len(a.executions) == 0 {
		return
	}
	t := &a.task
	if t.read(c); c.bad {
		return
	}
	a.now = max(a.now, t.ended)
	s := a.stages[t.stage]
	if s == nil {
		if s = a.loose[t.stage]; s == nil {
			s = &stage{id: t.stage, complete: true}
		}
	}
	tallied := len(s.tallies)
	for _, u := range t.updates {
		if s.tallies[u.id] == nil {
			a.attach(s, a.owners[u.id])
		}
	}
	if len(s.holders) == 0 {
		return
	}
	if a.charge(s.holders[len(s.holders)-1], s.end(t)); len(s.tallies) > tallied {
		for _, e := range s.holders {
			for _, u := range t.updates {
				e.index(u.id, s)
			}
		}
	}
}
