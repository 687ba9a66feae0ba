package runner

import (
	"time"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/physical"
)

// Profile is what the operators of one run did. Read it once the run has ended.
type Profile struct {
	timed   bool
	byNode  map[physical.Node]*exec.Metrics
	inOrder []*exec.Metrics
	// A worker's time is charged, each time it crosses from one operator to another, to the one that it leaves.
	clocks  []clock
	running *exec.Metrics

	targetDecided bool
}

type clock struct {
	since time.Time
	_     [64]byte // keeps the workers' clocks in different cache lines
}

// NewProfile returns an empty profile. Only a timed one measures rows, bytes and time, which slows the run.
func NewProfile(timed bool) *Profile {
	return &Profile{timed: timed, byNode: map[physical.Node]*exec.Metrics{}, running: &exec.Metrics{}}
}

// Of returns the metrics of a node of the plan that was run, or nil if the run made no operator for it.
func (p *Profile) Of(node physical.Node) *exec.Metrics { return p.byNode[node] }

func (p *Profile) add(node physical.Node) *exec.Metrics {
	metrics := &exec.Metrics{}
	p.byNode[node], p.inOrder = metrics, append(p.inOrder, metrics)
	return metrics
}

// Switches lists the changes of strategy that were made at run time, each with its reason.
func (p *Profile) Switches() []string {
	var switches []string
	for _, metrics := range p.inOrder {
		switches = append(switches, metrics.Switches()...)
	}
	return switches
}

func (p *Profile) start(workers int) {
	p.clocks = make([]clock, workers)
	p.handOver(p.running)
}

func (p *Profile) charge(worker int, metrics *exec.Metrics) {
	now := time.Now()
	metrics.Nanoseconds.Add(int64(now.Sub(p.clocks[worker].since)))
	p.clocks[worker].since = now
}

// handOver passes control to an operator's Run. No worker but the first is at work then.
func (p *Profile) handOver(next *exec.Metrics) {
	p.charge(0, p.running)
	for worker := range p.clocks {
		p.clocks[worker].since = p.clocks[0].since
	}
	p.running = next
}

func (p *Profile) watch(operator exec.Operator, metrics *exec.Metrics) exec.Operator {
	if !p.timed {
		return operator
	}
	return watched{operator, p, metrics}
}

type watched struct {
	operator exec.Operator
	profile  *Profile
	metrics  *exec.Metrics
}

func (w watched) Run(q *exec.Query, out exec.Sink) error {
	parent := w.profile.running
	w.profile.handOver(w.metrics)
	defer w.profile.handOver(parent)
	return w.operator.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		w.profile.charge(worker, w.metrics)
		w.metrics.Rows.Add(int64(b.Len))
		w.metrics.Bytes.Add(b.Bytes())
		w.profile.clocks[worker].since = time.Now()
		defer w.profile.charge(worker, parent)
		return out.Push(worker, b)
	}))
}
