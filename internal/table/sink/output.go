package sink

import (
	"context"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// output is what an arranger writes with.
type output struct {
	ctx context.Context
	// numbered are the files' columns, and then the group's number.
	numbered []types.Type
	leaves   int
	crew     crew
	spill    *spill.Dir
	// newSeries returns the writer of a group, which may hold about so many bytes.
	newSeries func(number int32, bytes int64) *series
}

func (o *output) columns() []types.Type { return o.numbered[:len(o.numbered)-1] }

// orderedSource passes the rows of the groups from from up to to, ordered by group. Goroutines may call it at the same time.
type orderedSource func(from, to int, visit func(*vector.Batch) error) error

// writersIn returns how many groups may be written at once in so much memory.
func (o *output) writersIn(room int64) int {
	return max(1, min(cap(o.crew.busy), int(room/rowGroupBytes)))
}

// writeGroups writes groups that have so many rows each, with half of the room.
func (o *output) writeGroups(rows []int64, room int64, source orderedSource) error {
	writers := o.writersIn(room)
	// A file takes about as long as fileRows rows. With several ranges each, writers end at about the same time.
	const fileRows, rangesEach = 1000, 8
	bounds := splitGroups(rows, writers*rangesEach, fileRows)
	var all job
	limited := newCrew(writers)
	o.crew.start(&all, func() error {
		return limited.share(len(bounds)-1, func(task int) error {
			return o.writeOrdered(room/2/int64(writers), func(visit func(*vector.Batch) error) error {
				return source(bounds[task], bounds[task+1], visit)
			})
		})
	})
	return all.wait()
}

// splitGroups returns the bounds of up to so many ranges of groups that take about as long, if a group costs its rows and some extra.
func splitGroups(rows []int64, ranges int, extra int64) []int {
	// Less is not worth sharing.
	const leastCost = 32_000
	cost := func(rows int64) int64 { return rows + min(rows, 1)*extra }
	var total, sum int64
	for _, n := range rows {
		total += cost(n)
	}
	bounds := []int{0}
	for number, n := range rows {
		if sum += cost(n); sum > max(leastCost, total/int64(ranges)) || number == len(rows)-1 {
			bounds, sum = append(bounds, number+1), 0
		}
	}
	return bounds
}

// writeOrdered writes rows that come ordered by group, with one file open at a time.
func (o *output) writeOrdered(bytes int64, each func(visit func(*vector.Batch) error) error) error {
	open, number, some := new(series), int64(-1), vector.NewBatch(o.columns())
	defer func() { open.Abort() }()
	err := each(func(b *vector.Batch) error {
		numbers := numbersOf(b)
		for from, to := 0, 0; from < b.Len; from = to {
			for to < b.Len && numbers[to] == numbers[from] {
				to++
			}
			if numbers[from] != number {
				if err := open.Commit(); err != nil {
					return err
				}
				number, open = numbers[from], o.newSeries(int32(numbers[from]), bytes)
			}
			some.Slice(b, from, to)
			if err := open.Write(some); err != nil {
				return err
			}
		}
		return o.ctx.Err()
	})
	if err != nil {
		return err
	}
	return open.Commit()
}
