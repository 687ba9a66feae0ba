package adaptive

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// meter measures each stage once for all the courses that have it.
type meter struct {
	Query
	readings map[subject]reading
	held     map[logical.Node]logical.Node
}

// subject is a node's rows, and what is done with them in words.
type subject struct {
	input logical.Node
	how   string
}

type reading struct {
	output *Output
	fault  error
}

func newMeter(q Query) *meter {
	return &meter{Query: q, readings: map[subject]reading{}, held: map[logical.Node]logical.Node{}}
}

func (m *meter) read(input logical.Node, how string, stageOf func(rows logical.Node) Stage) (*Output, error) {
	r, seen := m.readings[subject{input, how}]
	if !seen {
		var rows logical.Node
		if rows, r.fault = m.rowsOf(input); r.fault == nil {
			r.output, r.fault = m.Measure(stageOf(rows))
		}
		m.readings[subject{input, how}] = r
	}
	return r.output, r.fault
}

// mostJoinsRerun keeps the work on a long chain of joins from growing with the square of its length.
const mostJoinsRerun = 8

// rowsOf returns a plan of a node's rows. Running a few joins again is faster than keeping their rows, which no run-time filter could skip.
func (m *meter) rowsOf(n logical.Node) (rows logical.Node, err error) {
	joins := 0
	var shorten func(logical.Node) logical.Node
	shorten = func(n logical.Node) logical.Node {
		if held := m.held[n]; held != nil {
			return held
		} else if _, ok := n.(*logical.Join); ok {
			joins++
		}
		return logical.MapInputs(n, shorten)
	}
	if rows = shorten(n); joins >= mostJoinsRerun {
		rows, err = m.Hold(rows)
		m.held[n] = rows
	}
	return rows, err
}

// outputOf returns what Spark learns of a stage. Of one whose size decides nothing, it only tells whether there are rows.
func (m *meter) outputOf(s *stage, assumed assumptions) (*Output, error) {
	if s.shuffle != nil && s.shuffle.Groups != nil && len(s.shuffle.Groups.Keys) == 0 {
		return &Output{Rows: 1, Bytes: bufferRowBytes(s.shuffle.Groups), Partitions: []int64{1}}, nil
	}
	if s.shuffle == nil || !s.feedsJoin {
		return m.read(s.input, "first", func(rows logical.Node) Stage {
			return Stage{Rows: &logical.Limit{Input: &logical.Project{Input: rows}, Count: 1}, Partitions: 1}
		})
	}
	scale := assumed.scale
	output, err := m.read(s.input, fmt.Sprint(s.shuffle.Groups != nil, s.shuffle), func(rows logical.Node) Stage {
		if s.shuffle.Groups != nil {
			rows = withBuffers(s.shuffle.Groups, rows)
		}
		return Stage{Rows: rows, Keys: s.shuffle.Keys(), Partitions: s.shuffle.Count}
	})
	if err == nil && s.shuffle.Groups != nil {
		var repeats float64
		repeats, err = m.repeats(s.shuffle.Groups, s.input, output.Rows, assumed.manyTasks)
		scale *= repeats
	}
	if err != nil {
		return nil, err
	}
	return output.times(scale), nil
}

func (o *Output) times(factor float64) *Output {
	scaled := func(n int64) int64 { return max(int64(float64(n)*factor), min(n, 1)) }
	partitions := make([]int64, len(o.Partitions))
	for i, bytes := range o.Partitions {
		partitions[i] = scaled(bytes)
	}
	return &Output{Rows: scaled(o.Rows), Bytes: scaled(o.Bytes), Partitions: partitions}
}

// measurement returns what join selection may know of a side, or nil unless it is a shuffle that has been measured. s may be nil.
func (s *stage) measurement() *joinselect.Measurement {
	if s == nil || s.shuffle == nil || s.output == nil {
		return nil
	}
	filled := 0
	for _, bytes := range s.output.Partitions {
		filled += int(min(bytes, 1))
	}
	return &joinselect.Measurement{
		Bytes: s.output.Bytes, LargestPartition: slices.Max(s.output.Partitions),
		FilledShare: float64(filled) / float64(len(s.output.Partitions)), Regrouped: s.shuffle.Groups != nil,
	}
}
