package eventlog

import "slices"

// task is what the start or the end of one attempt says.
type task struct {
	id, stage, partition int64
	succeeded            bool
	// launched and ended are clock times, and ran the time on its executor, in milliseconds.
	launched, ended, ran int64
	spilled              int64
	// rowsRead are those from files and from shuffles. Of a task that did not succeed, Spark logs no more than that.
	rowsRead int64
	updates  []update
}

type update struct {
	id    accumulator
	value int64
}

// read fills the task, whose list it reuses.
func (t *task) read(c *cursor) {
	*t = task{updates: t.updates[:0]}
	for key := range c.fields() {
		switch string(key) {
		case "Stage ID":
			t.stage = c.count()
		case "Task End Reason":
			for key := range c.fields() {
				if string(key) == "Reason" {
					t.succeeded = string(c.raw()) == "Success"
				}
			}
		case "Task Info":
			t.readInfo(c)
		case "Task Metrics":
			t.readMetrics(c)
		}
	}
	// A task that was lost with its executor has no metrics.
	if t.ran == 0 && !t.succeeded && t.launched > 0 {
		t.ran = max(t.ended-t.launched, 0)
	}
}

func (t *task) readInfo(c *cursor) {
	for key := range c.fields() {
		switch string(key) {
		case "Task ID":
			t.id = c.count()
		case "Index", "Partition ID": // the second is exact, and newer
			t.partition = c.count()
		case "Launch Time":
			t.launched = c.count()
		case "Finish Time":
			t.ended = c.count()
		case "Accumulables":
			for range c.items() {
				t.readUpdate(c)
			}
		}
	}
}

func (t *task) readUpdate(c *cursor) {
	const mostUpdates = 1 << 14
	var u update
	kind := noMetric
	for key := range c.fields() {
		switch string(key) {
		case "ID":
			u.id = c.accumulator()
		case "Name":
			kind = metricNamed(c.raw())
		case "Update":
			if kind != noMetric {
				u.value = c.count()
			}
		}
	}
	// A task that takes no time still shows by its duration which operators it ran.
	if (u.value > 0 || kind == duration) && len(t.updates) < mostUpdates {
		t.updates = append(t.updates, u)
	}
}

func (t *task) readMetrics(c *cursor) {
	for key := range c.fields() {
		switch string(key) {
		case "Executor Run Time":
			t.ran = c.count()
		case "Disk Bytes Spilled":
			t.spilled = c.count()
		case "Shuffle Read Metrics", "Input Metrics":
			for key := range c.fields() {
				if string(key) == "Total Records Read" || string(key) == "Records Read" {
					t.rowsRead = plus(t.rowsRead, c.count())
				}
			}
		}
	}
}

func (t *task) clone() *task {
	own := *t
	own.updates = slices.Clone(t.updates)
	return &own
}

func (t *task) valueOf(id accumulator) int64 {
	if i := slices.IndexFunc(t.updates, func(u update) bool { return u.id == id }); i >= 0 {
		return t.updates[i].value
	}
	return 0
}
