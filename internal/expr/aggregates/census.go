package aggregates

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// What ranking takes for each value: its place in the sort and its part of the tree, and copies of its bytes.
const rankingBytes, rankingCopies = 64, 3

// census knows how often each value occurs in a moving frame. It ranks the frame's distinct values together with
// those of the rows that will enter or leave next, so that a step only updates a tree of counts. It looks ahead in
// proportion to the distinct values, which pays for sorting them again.
type census struct {
	*Sequence
	sort  Sort
	frame Frame
	// result appends the frame's result to out, and returns the bytes that it took.
	result func(c *census, out *vector.Vector) int64

	values *vector.Vector // by rank
	counts countTree
	// entering and leaving are the rows from the frame's end and from its start on.
	entering, leaving []rankedRow
	// shrinks says that rows have left since the values were ranked.
	shrinks bool

	// Unless it is nil, gained collects the values that become present. lost is set when one stops being so.
	gained *vector.Vector
	lost   bool
	ranks  []int32
}

type rankedRow struct {
	rank   int32
	weight int64
}

func newCensus(s *Sequence, t types.Type, sort Sort, result func(*census, *vector.Vector) int64) *census {
	return &census{Sequence: s, sort: sort, result: result, values: vector.New(t), counts: countTree{nodes: make([]int64, 2)}}
}

func (c *census) Compute(frames []Frame, out *vector.Vector) error {
	out.Reset(0)
	for bytes := int64(0); out.Len < len(frames) && bytes < vector.BatchBytes; bytes += c.result(c, out) {
		if err := c.moveTo(frames[out.Len]); err != nil {
			return err
		}
	}
	return nil
}

func (c *census) moveTo(frame Frame) error {
	for start := min(frame.Start, c.frame.End); c.frame.Start < start; {
		if c.shrinks = true; len(c.leaving) == 0 {
			if err := c.rank(); err != nil {
				return err
			}
		}
		n := min(len(c.leaving), start-c.frame.Start)
		c.remove(c.leaving[:n])
		c.leaving, c.frame.Start = c.leaving[n:], c.frame.Start+n
	}
	if gap := frame.Start - c.frame.End; gap > 0 {
		c.entering = c.entering[min(gap, len(c.entering)):]
		c.frame, c.leaving = Frame{frame.Start, frame.Start}, c.entering
	}
	for c.frame.End < frame.End {
		if len(c.entering) == 0 {
			if err := c.rank(); err != nil {
				return err
			}
		}
		n := min(len(c.entering), frame.End-c.frame.End)
		if err := c.add(c.entering[:n]); err != nil {
			return err
		}
		c.entering, c.frame.End = c.entering[n:], c.frame.End+n
	}
	c.counts.refresh()
	return nil
}

func (c *census) add(rows []rankedRow) error {
	c.counts.expect(len(rows))
	c.ranks = c.ranks[:0]
	for _, row := range rows {
		if row.weight < 0 {
			return errNegativeFrequency(row.weight)
		}
		if row.weight > 0 && c.counts.add(row.rank, row.weight) == row.weight && c.gained != nil {
			c.ranks = append(c.ranks, row.rank)
		}
	}
	if c.gained != nil {
		c.gained.AppendRows(c.values, c.ranks)
	}
	return nil
}

func (c *census) remove(rows []rankedRow) {
	c.counts.expect(len(rows))
	for _, row := range rows {
		if row.weight > 0 && c.counts.add(row.rank, -row.weight) == 0 {
			c.lost = true
		}
	}
}

// rank looks further ahead at both ends, and forgets the values that are no longer present.
func (c *census) rank() (err error) {
	c.counts.refresh()
	present := c.counts.present(nil)
	pool, rows := vector.New(c.values.Type), make([]rankedRow, len(present))
	for i, rank := range present {
		rows[i].weight = c.counts.of(rank)
	}
	pool.AppendRows(c.values, present)
	c.values, c.counts.nodes, c.entering, c.leaving = nil, nil, nil, nil

	ahead, aheadBytes := max(len(present)/2, c.BatchRows), max(pool.Payload(0, pool.Len)/2, vector.BatchBytes)
	if c.shrinks {
		if rows, err = c.load(pool, rows, Frame{c.frame.Start, min(c.frame.Start+ahead, c.frame.End)}, aheadBytes); err != nil {
			return err
		}
	}
	firstEntering := len(rows)
	if rows, err = c.load(pool, rows, Frame{c.frame.End, min(c.frame.End+ahead, c.Len)}, aheadBytes); err != nil {
		return err
	}
	if err := c.frameTooLarge(rankingBytes*int64(pool.Len) + rankingCopies*pool.Payload(0, pool.Len)); err != nil {
		return err
	}
	c.values = c.rankValues(pool, rows)
	c.counts.reset(c.values.Len)
	for _, row := range rows[:len(present)] {
		c.counts.add(row.rank, row.weight)
	}
	c.leaving, c.entering, c.shrinks = rows[len(present):firstEntering], rows[firstEntering:], false
	if len(c.leaving) == c.frame.Len() {
		c.leaving = rows[len(present):]
	}
	return nil
}

// load appends the values and the weights of a stretch, or of as much of it as has about so many bytes.
func (c *census) load(pool *vector.Vector, rows []rankedRow, stretch Frame, bytes int64) ([]rankedRow, error) {
	for stretch.Len() > 0 && bytes > 0 {
		args, err := c.Read(stretch)
		if err != nil {
			return nil, err
		}
		pool.Append(args.Cols[0])
		for row := range args.Len {
			rows = append(rows, rankedRow{weight: weight(args.Cols, int32(row)) * bit(!args.Cols[0].IsNull(row))})
		}
		stretch.Start, bytes = stretch.Start+args.Len, bytes-args.Payload()
	}
	return rows, nil
}

// rankValues returns the distinct values of pool in order, and gives each row its rank among them.
func (c *census) rankValues(pool *vector.Vector, rows []rankedRow) *vector.Vector {
	if pool.Type.IsFloating() {
		// A rank must not take its sign from a zero outside the frame.
		for i, bits := range pool.Ints {
			if bits == math.MinInt64 {
				pool.Ints[i] = 0
			}
		}
	}
	sorted := c.sort(&vector.Batch{Cols: []*vector.Vector{pool}, Len: pool.Len}, byFirstColumn)
	distinct := sorted[:0]
	for _, row := range sorted {
		if len(distinct) == 0 || vector.Compare(pool, int(distinct[len(distinct)-1]), pool, int(row)) != 0 {
			distinct = append(distinct, row)
		}
		rows[row].rank = int32(len(distinct) - 1)
	}
	values := vector.New(pool.Type)
	values.Gather(pool, distinct)
	return values
}
