package scratch

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// otherPartitions returns the rows of old, in their order, in the partitions that written has no row for.
func (t *Table) otherPartitions(ctx context.Context, old, written *snapshot) (*snapshot, error) {
	oldRows, _ := old.Rows(ctx)
	first := len(old.fields) - t.partitionColumns
	m := &marker{ctx: ctx, space: t.space, keys: types.Of(old.fields[first:]), replaced: make([]uint64, (oldRows+63)/64)}
	if err := m.mark(old.numberedKeys(first), written.numberedKeys(first), 0); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(m.replaced, func(word uint64) bool { return word != 0 }) {
		return old, nil
	}
	kept, number := vector.NewBatch(types.Of(old.fields)), 0
	var rows []int32
	others, err := t.space.fill(old.fields, func(emit func(*vector.Batch) error) error {
		return old.each(func(b *vector.Batch) error {
			rows = rows[:0]
			for row := range b.Len {
				if m.replaced[number/64]>>(number%64)&1 == 0 {
					rows = append(rows, int32(row))
				}
				number++
			}
			if err := ctx.Err(); err != nil || len(rows) == 0 {
				return err
			}
			kept.Gather(b, rows)
			return emit(kept)
		})
	})
	if err == nil {
		others.unordered = old.unordered
	}
	return others, err
}

// keyBatches passes to visit the partition columns of some rows, and after them each row's number in its table.
type keyBatches func(visit func(*vector.Batch) error) error

func (t *snapshot) numberedKeys(first int) keyBatches {
	return func(visit func(*vector.Batch) error) error {
		numbers, next := vector.New(types.Int64), int64(0)
		return t.each(func(b *vector.Batch) error {
			numbers.Reset(b.Len)
			for row := range b.Len {
				numbers.Ints[row] = next
				next++
			}
			return visit(&vector.Batch{Len: b.Len, Cols: append(slices.Clone(b.Cols[first:]), numbers)})
		})
	}
}

// marker finds the old rows whose partitions a write replaces.
type marker struct {
	ctx   context.Context
	space *Space
	keys  []types.Type
	// replaced has a bit for each old row.
	replaced []uint64
}

const (
	// Keys that do not fit in memory are split by partBits of their hash at a time.
	partBits = 4
	// partBlockBytes is how much of a part is gathered before it is written.
	partBlockBytes = 32 << 10
)

var errTooManyKeys = errors.New("the keys do not fit in memory")

// mark sets the bits of the old rows that have a written key. All agree in the lowest usedBits of their hash.
func (m *marker) mark(old, written keyBatches, usedBits int) error {
	keys := grouping.NewTable(m.keys, false)
	err := written(func(b *vector.Batch) error {
		keys.Add(b.Cols[:len(m.keys)], b.Len)
		// A table of keys at least doubles when it grows.
		if keys.Bytes() > m.space.limit/2 && keys.Len() > 1<<partBits && usedBits < 64 {
			return errTooManyKeys
		}
		return m.ctx.Err()
	})
	if errors.Is(err, errTooManyKeys) {
		return m.markInParts(old, written, usedBits)
	}
	if err != nil || keys.Len() == 0 {
		return err
	}
	held := keys.Bytes()
	m.space.account.Grow(held)
	defer m.space.account.Shrink(held)
	var buffer grouping.MatchBuffer
	return old(func(b *vector.Batch) error {
		if err := m.ctx.Err(); err != nil || b.Len == 0 {
			return err
		}
		present := grouping.NewTable(m.keys, false)
		groups := present.Add(b.Cols[:len(m.keys)], b.Len)
		matcher, err := grouping.NewMatcher(present, keys, inTurn)
		if err != nil {
			return err
		}
		matches, numbers := matcher.Match(vector.AllRows(present.Len()), &buffer), b.Cols[len(m.keys)].Ints
		for row, group := range groups {
			if matches[group] != grouping.Absent {
				m.replaced[numbers[row]/64] |= 1 << (numbers[row] % 64)
			}
		}
		return nil
	})
}

func (m *marker) markInParts(old, written keyBatches, usedBits int) (err error) {
	oldParts, oldErr := m.split(old, usedBits)
	writtenParts, writtenErr := m.split(written, usedBits)
	defer func() {
		for _, part := range slices.Concat(oldParts, writtenParts) {
			err = cmp.Or(err, part.Close())
		}
	}()
	err = cmp.Or(oldErr, writtenErr)
	for i := 0; i < len(oldParts) && err == nil; i++ {
		err = m.mark(blocksOf(oldParts[i]), blocksOf(writtenParts[i]), usedBits+partBits)
	}
	return err
}

// split writes rows to a file for each value of the next bits of their hash. It returns the files even with an error.
func (m *marker) split(batches keyBatches, usedBits int) (parts []*spill.File, err error) {
	columns := append(slices.Clone(m.keys), types.Int64)
	var pending [1 << partBits]*vector.Batch
	for i := range pending {
		part, err := m.space.dir.Create(columns, nil)
		if err != nil {
			return parts, err
		}
		parts, pending[i] = append(parts, part), vector.NewBatch(columns)
	}
	flush := func(least int64) error {
		for i, b := range pending {
			if b.Len > 0 && b.Bytes() >= least {
				if err := parts[i].Write(b); err != nil {
					return err
				}
				pending[i] = vector.NewBatch(columns)
			}
		}
		return m.ctx.Err()
	}
	err = batches(func(b *vector.Batch) error {
		hashes := make([]uint64, b.Len)
		vector.Hash(b.Cols[:len(m.keys)], hashes)
		var rows [len(pending)][]int32
		for row, hash := range hashes {
			part := hash >> usedBits % uint64(len(pending))
			rows[part] = append(rows[part], int32(row))
		}
		for i := range pending {
			pending[i].AppendRows(b, rows[i])
		}
		return flush(partBlockBytes)
	})
	if err != nil {
		return parts, err
	}
	return parts, flush(0)
}

func blocksOf(file *spill.File) keyBatches {
	return func(visit func(*vector.Batch) error) error {
		var buffer spill.Buffer
		for i := range file.Blocks() {
			b, err := file.ReadBlock(i, &buffer)
			if err == nil {
				err = visit(b)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// inTurn runs tasks on the caller's goroutine.
func inTurn(tasks int, work func(worker, task int) error) error {
	for task := range tasks {
		if err := work(0, task); err != nil {
			return err
		}
	}
	return nil
}
