package join

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/joinselect"
)

// directory finds the group of build rows that has a code.
type directory interface {
	// lookup writes the position and the group of each code that it knows, and returns their number.
	// It may overwrite scratch, which is as long as codes.
	lookup(codes, scratch []uint64, rows, groups []int32) int
}

// grouping lists the build rows of each group: order[starts[g]:starts[g+1]].
type grouping struct {
	order  []int32 // nil if the rows are in that order already
	starts []int32 // nil if each group is the one row order[g]
}

// equiIndex proposes the build rows whose keys have the code of a probe row's keys.
type equiIndex struct {
	coder     *coder
	directory directory
	grouping
}

func newEquiIndex(q *exec.Query, strategy joinselect.Strategy, keys []*vector.Vector, nullSafe []bool) (*equiIndex, error) {
	x := &equiIndex{coder: newCoder(q, keys, nullSafe)}
	codes, err := x.coder.encodeAll(keys)
	switch {
	case err != nil:
	case strategy == joinselect.SortMergeJoin:
		x.directory, x.grouping, err = newSortedDirectory(x.coder, codes)
	case strategy == joinselect.ShuffledHashJoin:
		x.directory, x.grouping, err = newHashDirectory(x.coder, codes, shuffledPartitionBits)
	case suitsDense(x.coder, len(codes)):
		x.directory, x.grouping = newDenseDirectory(x.coder, codes)
	default:
		x.directory, x.grouping, err = newHashDirectory(x.coder, codes, 0)
	}
	return x, err
}

// propose fills c with the candidates for rows that have the given codes.
func (x *equiIndex) propose(codes []uint64, c *candidates) {
	c.resize(len(codes))
	c.scratch = memory.Resize(c.scratch, len(codes))
	c.resize(x.directory.lookup(codes, c.scratch, c.rows, c.from))
	c.order, c.single = x.order, x.starts == nil
	if c.single {
		return
	}
	starts, to := x.starts, c.to[:len(c.from)]
	for i, group := range c.from {
		c.from[i], to[i] = starts[group], starts[group+1]
	}
}

// groupRows sorts rows by their groups, which are below groupCount. A row in the group groupCount is left out.
func groupRows(groups []int32, groupCount int) grouping {
	// Counting two places up and filling one place up leaves each group's start at its own place.
	starts := memory.Make[int32](groupCount + 3)
	inOrder, previous := true, int32(0)
	for _, group := range groups {
		starts[group+2]++
		inOrder = inOrder && previous <= group
		previous = group
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	if inOrder {
		return grouping{starts: starts[1 : groupCount+2]}
	}
	order := memory.Make[int32](len(groups))
	for row, group := range groups {
		order[starts[group+1]] = int32(row)
		starts[group+1]++
	}
	return grouping{order: order, starts: starts[:groupCount+1]}
}
