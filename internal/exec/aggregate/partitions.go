package aggregate

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
)

const (
	partitionCount = 32
	// deepestLevel ends the splitting of keys whose hashes collide.
	deepestLevel = 4
)

// partitions is partial groups on disk, by hash. A row is a key and then what each state saved.
type partitions struct {
	*grouper
	level int
	// sorters hold the rows of a group that is too large on its own.
	sorters []*sorting.Sorter
	// holdsOversized says that the worker which overflows into these has the run's lock for such a group.
	holdsOversized bool

	mutex sync.Mutex
	files [partitionCount]*spill.File
	// firstHash is that of each file's first key, and mixed says that the file has other keys too.
	firstHash [partitionCount]uint64
	mixed     [partitionCount]bool
}

func (g *grouper) newPartitions(level int) *partitions { return &partitions{grouper: g, level: level} }

func (d *partitions) used() bool { return d.files != [partitionCount]*spill.File{} }

// add writes a block to partition i.
func (d *partitions) add(i int, block *vector.Batch) (err error) {
	var hash [1]uint64
	if block.Len == 1 {
		d.q.Hash(block.Cols[:len(d.keys)], hash[:])
	}
	locked(&d.mutex, func() {
		if d.files[i] == nil {
			d.firstHash[i] = hash[0]
			d.files[i], err = d.q.Spill.Create(d.columns, &d.metrics.SpilledBytes)
		}
		d.mixed[i] = d.mixed[i] || block.Len > 1 || hash[0] != d.firstHash[i]
	})
	if err = cmp.Or(err, d.q.Context.Err()); err != nil {
		return err
	}
	return d.files[i].Write(block)
}

// eachState passes each state its columns of a row on disk.
func (d *partitions) eachState(states []aggregates.State, b *vector.Batch, visit func(aggregates.State, []*vector.Vector)) {
	cols := b.Cols[len(d.keys):]
	for _, state := range states {
		width := len(state.Columns())
		visit(state, cols[:width])
		cols = cols[width:]
	}
}

// write moves p to disk.
func (d *partitions) write(p *partial) error {
	defer d.account.Shrink(p.reserved)
	d.metrics.Note("moved groups to disk")
	d.describe.Do(func() {
		d.columns = slices.Clone(d.keys)
		for _, state := range p.states {
			d.columns = append(d.columns, state.Columns()...)
		}
	})
	block := vector.NewBatch(d.columns)
	for i, list := range d.split(p, partitionCount, d.level) {
		for groups := range slices.Chunk(list, d.q.BatchRows) {
			block.Len = len(groups)
			p.table.Keys(groups, block.Cols)
			d.eachState(p.states, block, func(s aggregates.State, cols []*vector.Vector) { s.Save(groups, cols) })
			if err := d.add(i, block); err != nil {
				return err
			}
		}
	}
	return nil
}

// drain yields the groups of one partition as one worker. If they do not fit, it splits them further.
func (d *partitions) drain(worker, i int, visit visitor) (err error) {
	file := d.files[i]
	if file == nil {
		return nil
	}
	deeper := d.newPartitions(d.level + 1)
	defer func() { err = cmp.Or(err, deeper.close()) }()
	p, err := d.read(file, d.mixed[i] && d.level < deepestLevel, deeper)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if !deeper.used() {
		defer d.account.Shrink(p.reserved)
		return d.visitAll(worker, p, visit)
	}
	err = deeper.write(p)
	for i := 0; i < partitionCount && err == nil; i++ {
		err = deeper.drain(worker, i, visit)
	}
	return err
}

// read merges a file's rows into a table, which it moves to overflow whenever it grows too large.
// If that would divide nothing, the table stays.
func (d *partitions) read(file *spill.File, divisible bool, overflow *partitions) (*partial, error) {
	p, loaded := d.newPartial(), d.newStates()
	isHolistic := slices.ContainsFunc(d.functions, func(f *aggregates.Reducer) bool { return f.Holistic })
	var buffer spill.Buffer
	for i := range file.Blocks() {
		block, err := file.ReadBlock(i, &buffer)
		if err = cmp.Or(err, d.q.Context.Err()); err != nil {
			return nil, err
		}
		d.eachState(loaded, block, aggregates.State.Load)
		p.absorb(block.Cols[:len(d.keys)], loaded, vector.AllRows(block.Len))
		switch {
		case d.reserve(p, 1):
		case divisible && (isHolistic || p.table.Len() > d.q.BatchRows || p.reserved > partitionBytes):
			err, p = overflow.write(p), d.newPartial()
		case !divisible:
			err = overflow.keepWhole(p)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// keepWhole makes what room it can for a table that cannot be split, and fails if that is too little.
func (d *partitions) keepWhole(p *partial) error {
	if p.table.Len() == 1 {
		if err := d.evictRows(p); err != nil {
			return err
		}
	}
	if !d.holdsOversized && p.reserved > partitionBytes {
		d.oversized.Lock()
		d.holdsOversized = true
	}
	return d.q.Afford("what collect_list, collect_set or listagg gathers for one group", p.reserved/2)
}

// evictRows moves to disk the rows that p's only group holds for percentiles and the like.
func (d *partitions) evictRows(p *partial) (err error) {
	newSorter := func(columns []types.Type, order vector.Order) aggregates.Sorter {
		d.sorters = append(d.sorters, sorting.NewSorter(d.q, columns, order, d.account, d.metrics))
		return d.sorters[len(d.sorters)-1]
	}
	for _, state := range p.states {
		if evictor, ok := state.(aggregates.Evictor); ok && err == nil {
			err = evictor.Evict(newSorter)
		}
	}
	d.reserve(p, 1)
	return err
}

func (d *partitions) close() (err error) {
	if d.holdsOversized {
		d.oversized.Unlock()
	}
	for _, sorter := range d.sorters {
		err = errors.Join(err, sorter.Close())
	}
	for _, file := range d.files {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	return err
}
