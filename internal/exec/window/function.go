package window

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
)

// function computes one call for one worker. After start it is given every row of the segment, in order.
type function interface {
	start(s *segment)
	// compute makes out the results of p's rows from p.done on. If it stops short, it is called again for the rest.
	compute(p *place, out *vector.Vector) error
}

var errFilter = errors.New("FILTER in a window function is not supported")

// compile adds what a call reads to columns, and returns a maker of its function.
func (p *plan) compile(call logical.WindowCall, columns *sorting.Columns, settings *conf.Settings) (func() function, error) {
	if call.Filter != nil {
		return nil, errFilter
	}
	switch definition := aggregates.Of(call.Function); {
	case definition.Rank != nil:
		return func() function { return ranking(definition.Rank(call)) }, nil
	case definition.Pick != nil:
		return p.compilePick(definition.Pick(call), columns), nil
	}
	return p.compileAggregate(call, newFramer(call.Frame, p.order, columns), columns, settings), nil
}

// ranking computes a function that depends only on a row's place.
type ranking aggregates.Ranker

func (ranking) start(*segment) {}

func (r ranking) compute(p *place, out *vector.Vector) error {
	out.Reset(p.n)
	r(aggregates.Places{From: p.from, Partitions: p.partitions.of, Peers: p.peers.of}, out)
	return nil
}
