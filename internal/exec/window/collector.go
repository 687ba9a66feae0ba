package window

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// collector cuts the rows of a sort on disk into segments. A partition that outgrows the budget goes back to disk.
type collector struct {
	*plan
	*execution
	evaluator *evaluator

	// The segment so far is the rows in file, if there is one, and then those in held.
	file     *spill.File
	held     *vector.Batch
	reserved int64
	payload  int64 // of held

	marked, view, before *vector.Batch
}

func (p *plan) newCollector(x *execution, out exec.Sink) *collector {
	columns := p.markedColumns()
	return &collector{
		plan: p, execution: x, evaluator: p.newEvaluator(x, 0, out),
		held: vector.NewBatch(columns), marked: vector.NewBatch(columns), view: vector.NewBatch(columns),
	}
}

func (c *collector) run(sorter *sorting.Sorter) error {
	err := sorter.Each(c.add)
	if err == nil {
		err = c.finishSegment()
	}
	if c.file != nil {
		err = cmp.Or(err, c.file.Close())
	}
	return err
}

func (c *collector) add(b *vector.Batch) error {
	c.marked.Len = b.Len
	copy(c.marked.Cols, b.Cols)
	c.mark(c.marked, c.before)
	c.view.Slice(c.marked, b.Len-1, b.Len)
	c.before = c.view.Clone()

	cut := slices.Index(marksOf(c.marked), startsPartition)
	if cut < 0 {
		return c.hold(0, b.Len)
	}
	if err := c.hold(0, cut); err != nil {
		return err
	}
	if err := c.finishSegment(); err != nil {
		return err
	}
	return c.hold(cut, b.Len)
}

func (c *collector) hold(from, to int) error {
	c.view.Slice(c.marked, from, to)
	if c.file != nil && c.held.Len == 0 && 2*c.view.Len >= c.q.BatchRows {
		return c.file.Write(c.view)
	}
	c.held.Append(c.view)
	c.payload += c.view.Payload()
	if bytes := 2 * c.view.Bytes(); c.file == nil && c.account.TryGrow(bytes) {
		c.reserved += bytes
		return nil
	}
	if c.held.Len < c.q.BatchRows && c.payload < vector.BatchBytes {
		return nil
	}
	return c.writePages()
}

// writePages moves the rows that are held to the file.
func (c *collector) writePages() (err error) {
	if c.file == nil {
		c.metrics.Note("kept a partition on disk")
		if c.file, err = c.q.Spill.Create(c.markedColumns(), &c.metrics.SpilledBytes); err != nil {
			return err
		}
	}
	err = c.held.Each(c.q.BatchRows, c.file.Write)
	c.held = vector.NewBatch(c.markedColumns())
	c.release()
	return err
}

func (c *collector) release() {
	c.account.Shrink(c.reserved)
	c.reserved, c.payload = 0, 0
}

func (c *collector) finishSegment() error {
	if c.file == nil {
		err := c.evaluator.run(&segment{batch: c.held, rows: c.held.Len})
		c.held.Reset(0)
		c.release()
		return err
	}
	if err := c.writePages(); err != nil {
		return err
	}
	file := c.file
	c.file = nil
	return cmp.Or(c.evaluator.run(&segment{file: file, columns: c.markedColumns(), rows: int(file.Rows())}), file.Close())
}
