package adaptive

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
	"github.com/tenon-sql/tenon/joinselect"
)

// course is one run of a query level as Spark would drive it: start each exchange whose inputs are ready as a stage,
// wait for one to end, plan again, and take the new plan unless it has more shuffles.
type course struct {
	*meter
	assumptions
	root logical.Node
	// stages has each under the node of root that it stands for.
	stages   map[logical.Node]*stage
	running  []*stage
	outcomes map[*logical.Join]*Outcome
}

// stage is an exchange that has been started. Nothing under it changes any more.
type stage struct {
	// input is the node whose rows are moved.
	input logical.Node
	// shuffle is nil for a broadcast.
	shuffle *exchange.Shuffle
	// layout and estimate are those of the node that the stage stands for.
	layout   exchange.Layout
	estimate size
	// joins are those that run in this stage or in an earlier one under it.
	joins []*logical.Join
	// feedsJoin is false if all that matters is whether it has rows.
	feedsJoin bool
	// work stands for the time that it takes on cores of its own.
	work float64

	ended bool
	// output is nil unless the stage has ended and could be measured, and otherwise fault says why not.
	output *Output
	fault  error
}

func (s *stage) isEmpty() bool {
	return s.output != nil && s.output.Rows == 0 && (s.shuffle == nil || s.shuffle.Groups == nil || len(s.shuffle.Groups.Keys) > 0)
}

func follow(root logical.Node, m *meter, assumed assumptions) map[*logical.Join]*Outcome {
	c := &course{meter: m, assumptions: assumed, root: root, stages: map[logical.Node]*stage{}, outcomes: map[*logical.Join]*Outcome{}}
	current := c.replan(nil)
	for j, decision := range current.decisions {
		c.outcomes[j] = &Outcome{First: decision, Final: decision}
	}
	if !c.Settings.IsAdaptive() || len(c.outcomes) > mostJoinsFollowed {
		return c.outcomes
	}
	for c.start(current); len(c.running) > 0; c.start(current) {
		c.endNext()
		current = c.keep(current)
		if candidate := c.replan(current); candidate.costsNoMoreThan(current, c.Settings.ForceSkewJoin) {
			current = candidate
			c.adopt(current)
		} else {
			c.reject(candidate, current)
		}
	}
	c.conclude(c.keep(current))
	return c.outcomes
}

// start begins the stages that are ready, in the order in which they are likeliest to end.
// Of racing stages, that with less work ends first if there are cores for both, and otherwise either may.
func (c *course) start(current *plan) {
	before := len(c.running)
	c.startUnder(current.top, current, false)
	begun := c.running[before:]
	if c.Settings.Features().RacingStages {
		slices.SortStableFunc(begun, func(a, b *stage) int { return cmp.Compare(a.work, b.work) })
	}
	if c.otherOrder {
		slices.Reverse(begun)
	}
}

// startUnder reports whether all the stages under an operator have ended.
func (c *course) startUnder(o *exchange.Operator, current *plan, feedsJoin bool) (ready bool) {
	if s := current.leaves[o.Logical]; s != nil {
		return s.ended
	}
	_, isJoin := o.Logical.(*logical.Join)
	if _, recurs := o.Logical.(*logical.Recursion); recurs {
		return true // each of its levels is a query of its own
	}
	ready = true
	for _, in := range o.Inputs {
		inputReady, moves := c.startUnder(in.From, current, feedsJoin || isJoin), in.Broadcast || len(in.Shuffles) > 0
		if inputReady && moves {
			c.begin(o, in, current, feedsJoin || isJoin)
		}
		ready = ready && inputReady && !moves
	}
	return ready
}

func (c *course) begin(o *exchange.Operator, in *exchange.Input, current *plan, feedsJoin bool) {
	s := &stage{input: current.origins[in.From.Logical], layout: in.From.Output, joins: current.joinsUnder(in.From), feedsJoin: feedsJoin}
	s.work = workOf(in)
	covered := in.From.Logical
	if !in.Broadcast {
		s.shuffle = in.Last()
		s.layout = s.shuffle.Layout()
		if s.shuffle.Asked || s.shuffle.Groups != nil {
			covered, s.layout = o.Logical, o.Output
		}
	}
	s.estimate = current.sizes.Of(covered)
	c.stages[current.origins[covered]] = s
	c.running = append(c.running, s)
}

// workOf counts the bytes of the tables that a stage reads, and twice for a broadcast, whose rows the driver then collects and hashes.
func workOf(in *exchange.Input) (bytes float64) {
	in.From.Visit(func(o *exchange.Operator) {
		if scan, ok := o.Logical.(*logical.Scan); ok {
			bytes += float64(scan.Table.Bytes())
		}
	})
	if in.Broadcast {
		return 2 * bytes
	}
	return bytes
}

func (c *course) endNext() {
	next := 0
	if c.laterFirst {
		next = len(c.running) - 1
	}
	s := c.running[next]
	c.running = slices.Delete(c.running, next, next+1)
	s.ended = true
	s.output, s.fault = c.outputOf(s, c.assumptions)
}

func same(a, b joinselect.Decision) bool { return a.Strategy == b.Strategy && a.Build == b.Build }
