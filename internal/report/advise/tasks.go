package advise

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// tasksOf spreads a measured side over the tasks of a partitioned join. It returns nil if no key repeats, or one task has them all.
func (s *subject) tasksOf(side joinselect.Side, input *observed.Side) *observed.Tasks {
	partitions, hot := s.partitions(), input.HotKeys
	if len(hot) == 0 || partitions == 1 {
		return nil
	}
	others := input.Rows.N
	// The hot keys can fill under half of the partitions and leave the median one alone.
	for _, key := range hot[:min(int64(len(hot)), (partitions-1)/2)] {
		others -= float64(key.Rows)
	}
	usual := observed.Amount{N: others / float64(partitions), Basis: input.Rows.Basis}
	return &observed.Tasks{Most: usual.Plus(observed.Count(hot[0].Rows)), Usual: usual, Sizes: func() (observed.Partitions, error) {
		output, err := s.partitionsOf(side)
		if err != nil {
			return observed.Partitions{}, err
		}
		return observed.Partitions{Count: len(output.Partitions), Largest: slices.Max(output.Partitions), Median: output.Median()}, nil
	}}
}

// partitions counts the tasks of a partitioned join.
func (s *subject) partitions() int64 {
	for _, side := range bothSides {
		if shuffle := s.move(side).Last(); shuffle != nil {
			return shuffle.Count
		}
	}
	return cmp.Or(s.moves.Inputs[0].From.Output.Partitions(), s.q.Settings.Partitions())
}
