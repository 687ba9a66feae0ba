package window

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// The last column of a segment marks the rows at which something starts. Other rows have 0.
const (
	startsPeers = 1 + iota
	startsPartition
)

func (p *plan) markedColumns() []types.Type { return append(slices.Clone(p.columns), types.Int64) }

func marksOf(b *vector.Batch) []int64 { return b.Cols[len(b.Cols)-1].Ints }

// mark fills the last column of b. Before, unless it is nil, holds the row that precedes b's.
func (p *plan) mark(b, before *vector.Batch) {
	b.Cols[len(p.columns)].Reset(b.Len)
	marks := marksOf(b)
	clear(marks)
	for level, keys := range []vector.Order{startsPeers: p.order, startsPartition: p.partition} {
		for _, key := range keys {
			markChanges(b.Cols[key.Column], marks, int64(level))
		}
		if before == nil || keys.Compare(before.Cols, 0, b.Cols, 0) != 0 {
			marks[0] = int64(level)
		}
	}
}

func markChanges(col *vector.Vector, marks []int64, level int64) {
	switch layout := col.Type.Layout(); {
	case layout == types.LayoutInt && col.High == nil:
		markDifferent(col.Ints, col.Nulls, marks, level)
	case col.Dict != nil:
		for i := 1; i < len(marks); i++ {
			isRepeat := col.Codes[i-1] == col.Codes[i] && col.IsNull(i-1) == col.IsNull(i)
			if !isRepeat && vector.Compare(col, i-1, col, i) != 0 {
				marks[i] = level
			}
		}
	case layout == types.LayoutBytes:
		markDifferent(col.Strings(), col.Nulls, marks, level)
	default:
		for i := 1; i < len(marks); i++ {
			if vector.Compare(col, i-1, col, i) != 0 {
				marks[i] = level
			}
		}
	}
}

func markDifferent[T int64 | string](values []T, nulls []bool, marks []int64, level int64) {
	for i := 1; i < len(marks); i++ {
		if nulls != nil && (nulls[i-1] || nulls[i]) {
			if nulls[i-1] != nulls[i] {
				marks[i] = level
			}
		} else if values[i-1] != values[i] {
			marks[i] = level
		}
	}
}

// segment is whole partitions in order: one batch, or a file with a block for each page.
type segment struct {
	batch   *vector.Batch
	file    *spill.File
	columns []types.Type // of the file
	rows    int
	*execution
	// err is the first failure. Pages after it are blank, and no result that rests on them is pushed.
	err   error
	blank *vector.Batch
	pages []*page
}

// page is a block of a segment's file in memory. Cursors mostly move together, and share it.
type page struct {
	block, cursors int
	buffer         spill.Buffer
	batch          *vector.Batch
}

// pin returns a block's page, which stays as it is until its cursors are none.
func (s *segment) pin(block int) *page {
	at := slices.IndexFunc(s.pages, func(p *page) bool { return p.block == block })
	if at < 0 {
		if at = slices.IndexFunc(s.pages, func(p *page) bool { return p.cursors == 0 }); at < 0 {
			at, s.pages = len(s.pages), append(s.pages, &page{})
		}
		p := s.pages[at]
		p.block, p.batch = block, s.read(block, &p.buffer)
	}
	s.pages[at].cursors++
	return s.pages[at]
}

func (s *segment) read(block int, into *spill.Buffer) *vector.Batch {
	if s.err == nil {
		s.err = s.q.Context.Err()
	}
	if s.err == nil {
		var b *vector.Batch
		if b, s.err = s.file.ReadBlock(block, into); s.err == nil {
			return b
		}
	}
	if s.blank == nil {
		s.blank = vector.NewBatch(s.columns)
		for _, col := range s.blank.Cols {
			col.ResetNull(s.q.BatchRows)
		}
	}
	return s.blank
}

// cursor holds one page of a segment: the rows from first to end.
type cursor struct {
	segment    *segment
	page       *vector.Batch
	first, end int
	pinned     *page
}

func (c *cursor) start(s *segment) {
	*c = cursor{segment: s, page: s.batch}
	if s.batch != nil {
		c.end = s.rows
	}
}

func (c *cursor) holds(position int) bool { return c.first <= position && position < c.end }

// seek makes page the one with a position, and returns its row there.
func (c *cursor) seek(position int) int {
	if !c.holds(position) {
		c.load(position)
	}
	return position - c.first
}

func (c *cursor) load(position int) {
	s := c.segment
	block, first, end := s.file.Locate(int64(position))
	if c.pinned != nil {
		c.pinned.cursors--
	}
	c.pinned = s.pin(block)
	c.page, c.first, c.end = c.pinned.batch, int(first), int(end)
}
