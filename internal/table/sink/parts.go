package sink

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"time"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// CreatePart starts a file in a place that readers do not see yet. The name is a path below a table's folder, with
// slashes, that no other write uses. It is called from one goroutine at a time, but its files are written from several.
type CreatePart func(name string) (*storage.Writer, error)

// Parts writes rows as the data files of a folder: one for each bucket of each partition, with Spark's names.
// It is a catalog.Writer whose Commit only ends the files. To show them, or to remove them after an Abort, is the caller's part.
type Parts struct {
	ctx     context.Context
	create  CreatePart
	options Options
	// job makes the names of this write's files new.
	job       string
	picker    *picker
	numbering *numbering
	spill     *spill.Dir
	// only is the series of a folder that has no groups, and grouper takes the rows of any other.
	only     *series
	grouper  arranger
	numbered *vector.Vector
}

// arranger brings the rows of each group together. The last column of its batches is the group's number.
type arranger interface {
	add(b *vector.Batch) error
	finish() error
	abort()
}

// NewParts returns a writer of the rows that write describes, with the partition columns among them. It creates no file yet.
func NewParts(ctx context.Context, create CreatePart, write catalog.Write, o Options) (*Parts, error) {
	o.Workers, o.Memory = write.Workers, write.Memory
	l, err := o.layoutOf(write.Fields)
	if err != nil {
		return nil, err
	}
	return newParts(ctx, create, write.Fields, l, o)
}

func newParts(ctx context.Context, create CreatePart, schema []types.Field, l layout, o Options) (*Parts, error) {
	o.Workers, o.Memory = max(o.Workers, 1), cmp.Or(o.Memory, memory.NewBudget(memory.Unlimited))
	speller, err := newScalarSpeller(o)
	if err != nil {
		return nil, err
	}
	positions, err := findColumns(schema, l.partitionBy, "partition")
	if err != nil {
		return nil, err
	}
	hashed, _, err := o.Buckets.find(schema)
	if err != nil {
		return nil, err
	}
	keys := make([]types.Field, len(positions))
	for i, at := range positions {
		keys[i] = types.Field{Name: l.partitionBy[i], Type: schema[at].Type}
	}
	p := &Parts{
		ctx: ctx, create: create, options: o, job: uuid.NewString(), picker: newPicker(l.columns, schema), spill: spill.NewDir(o.Store.TempDir, nil),
		numbering: newNumbering(keys, positions, cmp.Or(speller.times.Zone, time.UTC), o.Buckets.Count, hashed), numbered: vector.New(types.Int64),
	}
	if len(keys) == 0 && o.Buckets.Count == 0 {
		p.only = p.newSeries("part-00000-" + p.job + "-")
		return p, nil
	}
	newPart := func(number int64) (*series, error) { return p.newSeries(p.prefixOf(int32(number))), nil }
	_, sorted, err := o.Buckets.find(l.columns)
	if len(sorted) > 0 {
		p.grouper = newSortedGrouper(ctx, types.Of(l.columns), sorted, o, p.spill, newPart)
	} else {
		p.grouper = newGrouper(types.Of(l.columns), p.spill, newPart)
	}
	return p, err
}

// prefixOf returns the name of a group's files, up to their count.
func (p *Parts) prefixOf(number int32) string {
	g := p.numbering.group(number)
	prefix := path.Join(p.numbering.partitions[g.partition].Folder, "part-00000-"+p.job)
	if p.options.Buckets.Count > 0 {
		return fmt.Sprintf("%s_%05d.", prefix, g.bucket)
	}
	return prefix + "."
}

func (p *Parts) newSeries(prefix string) *series {
	return &series{mostRows: cmp.Or(p.options.mostRows, math.MaxInt64), start: func(index int) (*file, error) {
		if err := p.ctx.Err(); err != nil {
			return nil, err
		}
		target, err := p.create(fmt.Sprintf("%sc%03d%s", prefix, index, p.options.extension()))
		if err != nil {
			return nil, err
		}
		return newFile(target, p.picker.columns, p.options)
	}}
}

// Write implements catalog.Writer.
func (p *Parts) Write(b *vector.Batch) error {
	data, err := p.picker.pick(b)
	if err != nil || b.Len == 0 {
		return err
	}
	if p.only != nil {
		return p.only.Write(data)
	}
	numbers, err := p.numbering.number(b)
	if err != nil {
		return err
	}
	p.numbered.Reset(b.Len)
	for row, number := range numbers {
		p.numbered.Ints[row] = int64(number)
	}
	data.Cols = append(data.Cols, p.numbered)
	return p.grouper.add(data)
}

// Commit ends the files. As in Spark, a folder without partitions and buckets gets a file even if there are no rows.
func (p *Parts) Commit() error {
	defer p.Abort()
	if p.only == nil {
		return p.grouper.finish()
	}
	if p.only.files == 0 {
		if err := p.only.next(); err != nil {
			return err
		}
	}
	return p.only.Commit()
}

// Partitions returns the partitions that got rows, in order of appearance. There are none without partition columns.
func (p *Parts) Partitions() []Partition {
	if len(p.numbering.keys) == 0 {
		return nil
	}
	return p.numbering.partitions
}

// Abort drops the files that are under way. No file is touched after it returns.
func (p *Parts) Abort() {
	if p.only != nil {
		p.only.Abort()
	} else {
		p.grouper.abort()
	}
	_ = p.spill.Close()
}
