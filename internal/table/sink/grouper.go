package sink

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// The memory of a grouper is within these, whatever the limit is.
	leastRoom, mostRoom = 24 << 20, 192 << 20
	// A group that streams to its open file takes at least leastStreamBytes, and there are at most mostStreams.
	leastStreamBytes = 6 << 20
	mostStreams      = 24
)

// grouper writes the rows of each group, in their order, to its files, in bounded memory. It holds rows until they
// fill a sixth of its room. Then the largest groups get open files, to which their rows stream from then on.
// The others' rows go to disk as a run that is ordered by group, and the runs are merged at the end.
type grouper struct {
	*output
	account *memory.Account
	// room is settled at the first rows, when the operators that make them have taken theirs. Streams take from spare.
	room, spare int64

	held, spilling *heap
	spiller        job
	runs           []*run
	// spilled has the rows of each group that are in runs.
	spilled []int64

	// streamOf gives a group's position in streams, plus one. Routed has the rows of a piece for each, after those to hold.
	streams  []*pipe
	streamOf []uint8
	routed   [1 + mostStreams][]int32
}

func newGrouper(out *output, budget *memory.Budget) *grouper {
	return &grouper{output: out, account: budget.NewAccount(), held: newHeap(out.numbered), spilling: newHeap(out.numbered)}
}

func numbersOf(b *vector.Batch) []int64 { return b.Cols[len(b.Cols)-1].Ints[:b.Len] }

// grown returns s with zeros added up to a length.
func grown[T any](s []T, length int) []T { return append(s, make([]T, max(0, length-len(s)))...) }

func (g *grouper) add(b *vector.Batch) error {
	if g.room == 0 {
		g.room = min(max(g.account.Allowance()/4*3, leastRoom), mostRoom)
		g.spare = g.room / 3 * 2
	}
	return eachPiece(b, g.leaves, largePieceBytes, func(piece *vector.Batch) error {
		rows, err := g.stream(piece)
		before := g.held.bytes
		g.held.add(piece, rows)
		g.account.Grow(min(g.held.bytes-before, g.room-g.account.Used()))
		if err != nil || g.held.bytes < g.room/6 {
			return err
		}
		return g.release()
	})
}

// stream passes rows to the groups that have open files, and returns the others.
func (g *grouper) stream(piece *vector.Batch) ([]int32, error) {
	if len(g.streams) == 0 {
		return vector.AllRows(piece.Len), nil
	}
	for i := range g.routed {
		g.routed[i] = g.routed[i][:0]
	}
	for row, number := range numbersOf(piece) {
		var to uint8
		if int(number) < len(g.streamOf) {
			to = g.streamOf[number]
		}
		g.routed[to] = append(g.routed[to], int32(row))
	}
	for i, stream := range g.streams {
		if err := stream.add(piece, g.routed[1+i]); err != nil {
			return nil, err
		}
	}
	return g.routed[0], nil
}

// release empties held.
func (g *grouper) release() error {
	counts := countGroups(g.held.Batch)
	g.spilled, g.streamOf = grown(g.spilled, len(counts)), grown(g.streamOf, len(counts))
	if g.openStreams(counts) {
		kept := newHeap(g.numbered)
		err := eachPiece(g.held.Batch, g.leaves, vector.BatchBytes, func(piece *vector.Batch) error {
			rows, err := g.stream(piece)
			kept.add(piece, rows)
			return err
		})
		g.held = kept
		return err
	}
	return g.startRun(counts)
}

// openStreams opens files for the groups with many of the held rows, while there is room, and reports whether it did.
func (g *grouper) openStreams(counts []int64) bool {
	var large []int
	for number, count := range counts {
		if int(count) > g.held.Len/(2*mostStreams) && g.spilled[number] == 0 {
			large = append(large, number)
		}
	}
	// An open file has buffers for each leaf, however few its rows are.
	const openLeafBytes = 16 << 10
	least := max(leastStreamBytes, int64(g.leaves)*openLeafBytes)
	slices.SortStableFunc(large, func(a, b int) int { return int(counts[b] - counts[a]) })
	large = large[:min(len(large), mostStreams-len(g.streams), int(g.spare/least))]
	for i, number := range large {
		bytes := min(g.spare/int64(len(large)-i), max(least, rowGroupBytes))
		g.streams = append(g.streams, newPipe(g.newSeries(int32(number), bytes), g.columns(), g.crew))
		g.streamOf[number], g.spare = uint8(len(g.streams)), g.spare-bytes
		g.account.Grow(min(bytes, g.room-g.account.Used()))
	}
	return len(large) > 0
}

func (g *grouper) startRun(counts []int64) error {
	if err := g.spiller.wait(); err != nil {
		return err
	}
	r := new(run)
	for number, count := range counts {
		g.spilled[number] += count
	}
	g.runs, g.held, g.spilling = append(g.runs, r), g.spilling, g.held
	g.crew.start(&g.spiller, func() error {
		defer g.spilling.reset()
		return g.fill(r, counts, g.writersIn(g.room), orderRows(g.spilling.Batch, counts).each)
	})
	return nil
}

func (g *grouper) finish() error {
	for _, stream := range g.streams {
		if err := stream.startCommit(); err != nil {
			return err
		}
	}
	for _, stream := range g.streams {
		if err := stream.sending.wait(); err != nil {
			return err
		}
	}
	g.streams = nil
	counts := countGroups(g.held.Batch)
	g.spilled = grown(g.spilled, len(counts))
	if len(g.runs) == 0 {
		return g.writeGroups(counts, g.room, orderRows(g.held.Batch, counts).each)
	}
	if err := g.startRun(counts); err != nil {
		return err
	}
	if err := g.spiller.wait(); err != nil {
		return err
	}
	g.held, g.spilling = nil, nil
	return g.writeRuns(g.runs, g.spilled, g.room)
}

func (g *grouper) abort() {
	_ = g.spiller.wait()
	for _, stream := range g.streams {
		stream.Abort()
	}
	g.account.Release()
}
