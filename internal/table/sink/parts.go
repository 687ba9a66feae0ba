package sink

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// commitsAtOnce is how many files wait for the disk together, which then syncs them in one go.
const commitsAtOnce = 32

// CreatePart starts a file in a place that readers do not see yet. The name is a path below a table's folder, with
// slashes, that no other write uses. It is called from one goroutine at a time, but its files are written from several.
type CreatePart func(name string) (*storage.Writer, error)

// Parts writes rows as the data files of a folder: one for each bucket of each partition, with Spark's names.
// It is a catalog.Writer whose Commit only ends the files. To show them, or to remove them after an Abort, is the caller's part.
type Parts struct {
	ctx     context.Context
	create  CreatePart
	options Options
	// job makes the names of this write's files new. It starts with the time, so that the files of later writes sort later.
	job       string
	picker    *picker
	numbering *numbering
	spill     *spill.Dir
	// only takes the rows of a folder that has no groups, and grouper those of any other.
	only     *pipe
	grouper  arranger
	numbered *vector.Vector

	creating sync.Mutex
	ended    atomic.Int64
	commits  errgroup.Group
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
	hashed, _, err := findBuckets(o.Buckets, schema)
	if err != nil {
		return nil, err
	}
	for _, at := range hashed {
		if holdsMap(schema[at].Type) {
			return nil, fmt.Errorf("cannot bucket by %q, of type %s: as in Spark, a map has no hash", schema[at].Name, schema[at].Type)
		}
	}
	keys := make([]types.Field, len(positions))
	for i, at := range positions {
		keys[i] = types.Field{Name: l.partitionBy[i], Type: schema[at].Type}
	}
	if o.crew = newCrew(o.Workers); o.Format == Parquet {
		if o.parquet, err = o.parquetSchema(l.columns); err != nil {
			return nil, err
		}
	}
	p := &Parts{
		ctx: ctx, create: create, options: o, job: uuid.Must(uuid.NewV7()).String(), picker: newPicker(l.columns, schema), spill: spill.NewDir(o.Store.TempDir, nil),
		numbering: newNumbering(keys, positions, cmp.Or(speller.times.Zone, time.UTC), o.Buckets.Count, hashed), numbered: vector.New(types.Int64),
	}
	p.numbering.listed = o.listing != nil
	p.commits.SetLimit(commitsAtOnce)
	return p, p.chooseWriter(l.columns)
}

func (p *Parts) chooseWriter(columns []types.Field) error {
	o := p.options
	if len(p.numbering.keys) == 0 && o.Buckets.Count == 0 {
		only := p.newSeries("part-00000-"+p.job+"-", nil, max(o.Memory.Limit()/2, leastStreamBytes))
		only.always, p.only = o.listing == nil, newPipe(only, types.Of(columns), o.crew)
		return nil
	}
	out := &output{ctx: p.ctx, numbered: append(types.Of(columns), types.Int64), crew: o.crew, spill: p.spill}
	out.leaves = countLeaves(out.numbered)
	out.newSeries = func(number int32, bytes int64) *series {
		return p.newSeries(p.prefixOf(number), p.numbering.partitions[p.numbering.group(number).partition].Values, bytes)
	}
	_, sorted, err := findBuckets(o.Buckets, columns)
	if len(sorted) > 0 {
		p.grouper = newSortedGrouper(out, sorted, o)
	} else {
		p.grouper = newGrouper(out, o.Memory)
	}
	return err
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

func (p *Parts) newSeries(prefix string, partition []string, bytes int64) *series {
	o := p.options
	o.heldBytes = bytes
	return &series{
		mostRows: cmp.Or(o.mostRows, math.MaxInt64), commit: p.commitFile,
		listing: o.listing, partition: partition,
		name: func(index int) string { return fmt.Sprintf("%sc%03d%s", prefix, index, o.extension()) },
		start: func(name string) (*file, error) {
			target, err := p.createFile(name)
			if err != nil {
				return nil, err
			}
			return newFile(target, p.picker.columns, o)
		},
	}
}

func (p *Parts) createFile(name string) (*storage.Writer, error) {
	p.creating.Lock()
	defer p.creating.Unlock()
	if err := p.ctx.Err(); err != nil {
		return nil, err
	}
	return p.create(name)
}

// commitFile does not wait for the disk once there are many files, and then leaves a failure for Commit to report.
func (p *Parts) commitFile(w *storage.Writer) error {
	if p.ended.Add(1) <= commitsAtOnce {
		return w.Commit()
	}
	p.commits.Go(func() error { return exec.Guard(w.Commit) })
	return nil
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
	if p.only != nil {
		return cmp.Or(p.only.Commit(), p.commits.Wait())
	}
	return cmp.Or(p.grouper.finish(), p.commits.Wait())
}

// Partitions returns the partitions that got rows, in order of appearance. There are none without partition columns.
func (p *Parts) Partitions() []catalog.Partition {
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
	_, _ = p.commits.Wait(), p.spill.Close()
}
