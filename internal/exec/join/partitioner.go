package join

import (
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/logical"
)

const (
	fanoutBits = 5
	fanout     = 1 << fanoutBits
	// A worker buffers one block for each partition, so blocks are kept small.
	blockBytes   = 48 << 10
	blockBatches = 4
)

// partitioner writes one side's rows to files by the hash of their keys. Rows without keys go to one file.
type partitioner struct {
	r       *run
	side    Side
	columns []types.Type
	depth   int
	// Rows of the partitions marked resident go to bypass instead of a file.
	resident [fanout]bool
	bypass   exec.Sink

	workers []*partitionWorker
	mutex   sync.Mutex
	files   [fanout]*spill.File // nil for a partition without rows
}

type partitionWorker struct {
	keys     vector.Batch
	hashes   []uint64
	rows     [fanout + 1][]int32 // the last lists the resident rows
	blocks   [fanout]*vector.Batch
	bytes    [fanout]int64 // about those of each block
	resident *vector.Batch
}

func newPartitioner(r *run, side Side, depth int) *partitioner {
	return &partitioner{r: r, side: side, columns: logical.TypesOf(side.Columns), depth: depth, workers: make([]*partitionWorker, r.q.Workers)}
}

func (p *partitioner) Push(worker int, b *vector.Batch) error {
	return p.r.q.InParts(p.r.account, b, func(part *vector.Batch) error { return p.distribute(worker, part) })
}

func (p *partitioner) distribute(worker int, b *vector.Batch) error {
	if p.workers[worker] == nil {
		p.workers[worker] = &partitionWorker{resident: vector.NewBatch(p.columns)}
	}
	w := p.workers[worker]
	p.split(w, b)
	bytes := b.Bytes()
	for partition, rows := range w.rows[:fanout] {
		if len(rows) == 0 {
			continue
		}
		if w.blocks[partition] == nil {
			w.blocks[partition] = vector.NewBatch(p.columns)
		}
		block := w.blocks[partition]
		block.AppendRows(b, rows)
		if w.bytes[partition] += bytes * int64(len(rows)) / int64(b.Len); w.bytes[partition] < blockBytes && block.Len < blockBatches*p.r.q.BatchRows {
			continue
		}
		if w.bytes[partition] > 2*blockBytes {
			w.blocks[partition] = nil // its buffers are too large to keep for each partition
		}
		w.bytes[partition] = 0
		if err := p.write(partition, block); err != nil {
			return err
		}
	}
	if len(w.rows[fanout]) == 0 {
		return nil
	}
	w.resident.Share(b, w.rows[fanout])
	return p.bypass.Push(worker, w.resident)
}

func (p *partitioner) split(w *partitionWorker, b *vector.Batch) {
	w.keys.Pick(b, p.side.Keys)
	w.hashes = memory.Resize(w.hashes, b.Len)
	p.r.q.Hash(w.keys.Cols, w.hashes)
	var lists [fanout]uint8
	for partition := range w.rows {
		w.rows[partition] = w.rows[partition][:0]
	}
	for partition, resident := range p.resident {
		if lists[partition] = uint8(partition); resident {
			lists[partition] = fanout
		}
	}
	// Mixing again keeps the partitions independent of those above them, and of the codes within them.
	seed := uint64(p.depth + 1)
	for row, hash := range w.hashes {
		list := &w.rows[lists[vector.Mix(seed, hash)>>(64-fanoutBits)]]
		*list = append(*list, int32(row))
	}
}

func (p *partitioner) write(partition int, block *vector.Batch) error {
	file, err := p.file(partition)
	if err != nil {
		return err
	}
	defer block.Reset(0)
	return file.Write(block)
}

func (p *partitioner) file(partition int) (_ *spill.File, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.files[partition] == nil {
		p.files[partition], err = p.r.q.Spill.Create(p.columns, &p.r.Metrics.SpilledBytes)
	}
	return p.files[partition], err
}

// flush writes what the workers still buffer.
func (p *partitioner) flush() error {
	defer clear(p.workers)
	for _, w := range p.workers {
		if w == nil {
			continue
		}
		for partition, block := range w.blocks {
			if block != nil && block.Len > 0 {
				if err := p.write(partition, block); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// drop frees a partition's file. Its rows have been read or are not needed, so a failure loses nothing.
func (p *partitioner) drop(partition int) {
	if file := p.files[partition]; file != nil {
		_ = file.Close()
		p.files[partition] = nil
	}
}

func (p *partitioner) close() {
	for partition := range p.files {
		p.drop(partition)
	}
}

// blockRange is some blocks of a file, as an operator. Without a file it has none.
type blockRange struct {
	file     *spill.File
	from, to int
}

func wholeFile(file *spill.File) blockRange {
	if file == nil {
		return blockRange{}
	}
	return blockRange{file: file, to: file.Blocks()}
}

func (s blockRange) Run(q *exec.Query, out exec.Sink) error {
	return s.each(q, func(worker, _, _ int, b *vector.Batch) error { return out.Push(worker, b) })
}

// each shares the blocks among the workers, and passes on each batch with its block and its first row there.
func (s blockRange) each(q *exec.Query, visit func(worker, block, first int, b *vector.Batch) error) error {
	buffers := make([]spill.Buffer, q.Workers)
	return q.Share(s.to-s.from, func(worker, task int) error {
		block, err := s.file.ReadBlock(s.from+task, &buffers[worker])
		if err != nil {
			return err
		}
		first := 0
		return block.Each(q.BatchRows, func(b *vector.Batch) error {
			first += b.Len
			return visit(worker, s.from+task, first-b.Len, b)
		})
	})
}
