package window

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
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
	switch call.Name {
	case "row_number", "rank", "dense_rank", "percent_rank", "cume_dist":
		return func() function { return &ranking{name: call.Name} }, nil
	case "ntile":
		return func() function { return &ranking{name: call.Name, tiles: option(call, 0)} }, nil
	case "lag", "lead", "first", "any_value", "last", "nth_value":
		return p.compilePick(call, newFramer(call.Frame, p.order, columns), columns), nil
	}
	return p.compileAggregate(call, newFramer(call.Frame, p.order, columns), columns, settings)
}

// option returns the value of an argument that aggfunc has folded.
func option(call logical.WindowCall, i int) int {
	return int(call.Args[i].(*logical.Literal).Value.Int)
}

// ranking computes the functions that depend only on a row's place.
type ranking struct {
	name      string
	tiles     int
	denseRank int64
}

func (*ranking) start(*segment) {}

func (r *ranking) compute(p *place, out *vector.Vector) error {
	out.Reset(p.n)
	ints, floats, peers := out.Ints, out.Floats(), p.peers.of
	switch r.name {
	case "row_number":
		for i, partition := range p.partitions.of {
			ints[i] = int64(p.from + i - partition.start + 1)
		}
	case "rank":
		for i, partition := range p.partitions.of {
			ints[i] = int64(peers[i].start - partition.start + 1)
		}
	case "dense_rank":
		for i, partition := range p.partitions.of {
			switch p.from + i {
			case partition.start:
				r.denseRank = 1
			case peers[i].start:
				r.denseRank++
			}
			ints[i] = r.denseRank
		}
	case "percent_rank":
		for i, partition := range p.partitions.of {
			floats[i] = float64(peers[i].start-partition.start) / float64(max(partition.len()-1, 1))
		}
	case "cume_dist":
		for i, partition := range p.partitions.of {
			floats[i] = float64(peers[i].end-partition.start) / float64(partition.len())
		}
	default:
		for i, partition := range p.partitions.of {
			ints[i] = int64(tile(p.from+i-partition.start, partition.len(), r.tiles) + 1)
		}
	}
	return nil
}

// tile returns which of some even parts holds a row. The first parts take the rows that are left over.
func tile(row, rows, tiles int) int {
	size, larger := rows/tiles, rows%tiles
	if row < larger*(size+1) {
		return row / (size + 1)
	}
	return (row - larger) / size
}
