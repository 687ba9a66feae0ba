package join

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/joinselect"
)

// deepestPartitioning splits a side 32^4 ways, which is past any disk.
const deepestPartitioning = 3

func (r *run) noteSpill() {
	switch {
	case len(r.build.Keys) == 0:
		r.Metrics.Note("the %s side outgrew the memory limit, and was joined a block at a time from disk", r.Build)
	case r.strategy == joinselect.BroadcastHashJoin:
		r.Metrics.Switch("%s carried on as a partitioned hash join: its %s side outgrew the memory limit", r.strategy, r.Build)
	default:
		r.Metrics.Note("the %s side outgrew the memory limit, and was joined a partition at a time from disk", r.Build)
	}
}

func fileCost(file *spill.File) int64 {
	if file == nil {
		return 0
	}
	return heldCost(file.MemoryBytes(), file.Rows())
}

// room returns the memory that a build side may take, within what row numbers allow.
func (r *run) room() int64 { return min(r.account.Allowance(), maxHeldRows*indexBytesPerRow) }

// joinPartitions joins probe with a build side on disk. The partitions that fit are read back and joined
// as probe arrives, and only the probe rows of the others are written out.
func (r *run) joinPartitions(build *partitioner, probe exec.Operator) error {
	probed := newPartitioner(r, r.probe, build.depth)
	defer probed.close()
	var resident []blockRange
	var cost, totalRows int64
	for partition, file := range build.files {
		if file != nil {
			totalRows += file.Rows()
		}
		if cost+fileCost(file) <= r.room() {
			cost += fileCost(file)
			probed.resident[partition] = true
			resident = append(resident, wholeFile(file))
		}
	}
	err := r.withHeld(resident, cost, func(p *pass) error {
		probed.bypass = p
		defer func() { probed.bypass = nil }()
		if err := probe.Run(r.q, probed); err != nil {
			return err
		}
		return probed.flush()
	})
	for partition := 0; err == nil && partition < fanout; partition++ {
		if !probed.resident[partition] {
			// A partition that took most of its parent's rows holds a hot key, which no hash will split.
			divisible := build.depth < deepestPartitioning && 2*build.files[partition].Rows() <= totalRows
			err = r.joinFiles(build.files[partition], probed.files[partition], build.depth, divisible)
		}
		build.drop(partition)
		probed.drop(partition)
	}
	return err
}

// withHeld reads build rows into memory, lets feed probe them, and finishes the pass.
func (r *run) withHeld(parts []blockRange, cost int64, feed func(*pass) error) error {
	r.account.Grow(cost)
	defer r.account.Shrink(cost)
	rows := newStore(r.q, r.build)
	for _, part := range parts {
		if err := part.Run(r.q, rows); err != nil {
			return err
		}
	}
	held, err := rows.finish()
	if err != nil {
		return err
	}
	p, err := r.newPass(held)
	if err != nil {
		return err
	}
	if err := feed(p); err != nil {
		return err
	}
	return p.finish()
}

func (r *run) joinFiles(build, probe *spill.File, depth int, divisible bool) error {
	switch {
	case probe == nil && !r.buildRole.keepsUnmatched():
		return nil
	case fileCost(build) <= r.room() || build.Rows() <= int64(blockBatches*r.q.BatchRows) && build.MemoryBytes() <= blockBatches*vector.BatchBytes:
		return r.withHeld([]blockRange{wholeFile(build)}, fileCost(build), func(p *pass) error { return wholeFile(probe).Run(r.q, p) })
	case !divisible:
		return r.joinByBlocks(build, wholeFile(probe))
	}
	finer := newPartitioner(r, r.build, depth+1)
	defer finer.close()
	if err := wholeFile(build).Run(r.q, finer); err != nil {
		return err
	}
	if err := finer.flush(); err != nil {
		return err
	}
	return r.joinPartitions(finer, wholeFile(probe))
}

// joinByBlocks takes all of probe past as many build blocks as fit, again and again.
// Which probe rows have a match is carried from round to round, and settled at the end.
func (r *run) joinByBlocks(build *spill.File, probe blockRange) error {
	if len(r.build.Keys) > 0 {
		r.Metrics.Note("one key's rows outgrew the memory limit, and were joined a block at a time")
	}
	carried := make([]marks, probe.to)
	blockCost := fileCost(build)/int64(build.Blocks()) + 1
	for from := 0; from < build.Blocks(); {
		to := min(build.Blocks(), from+max(1, int(r.room()/blockCost)))
		err := r.withHeld([]blockRange{{build, from, to}}, int64(to-from)*blockCost, func(p *pass) error {
			return p.matchBlocks(probe, carried)
		})
		if err != nil {
			return err
		}
		from = to
	}
	if r.probeRole == rolePlain {
		return nil
	}
	return r.withHeld(nil, 0, func(p *pass) error {
		return probe.each(r.q, func(worker, block, first int, b *vector.Batch) error {
			w, err := p.prober(worker)
			if err != nil {
				return err
			}
			w.matched = memory.Resize(w.matched, b.Len)
			carried[block].unpack(first, w.matched)
			return w.settleProbe(b)
		})
	})
}

// matchBlocks matches probe's rows without settling them. A few blocks are each shared by all the workers.
func (p *pass) matchBlocks(probe blockRange, carried []marks) error {
	q, together := *p.r.q, p.shareable() && probe.to < 2*p.r.q.Workers
	if together {
		q.Workers = 1
	}
	return probe.each(&q, func(worker, block, first int, b *vector.Batch) error {
		if missing := len(newMarks(first+b.Len)) - len(carried[block]); missing > 0 {
			carried[block] = append(carried[block], make(marks, missing)...)
		}
		if together {
			matched := make([]bool, b.Len)
			carried[block].unpack(first, matched)
			defer carried[block].pack(first, matched)
			return p.matchTogether(b.Clone(), matched)
		}
		w, err := p.prober(worker)
		if err != nil {
			return err
		}
		w.find(b, nil)
		carried[block].unpack(first, w.matched)
		defer carried[block].pack(first, w.matched)
		return w.match(b)
	})
}
