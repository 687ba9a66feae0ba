package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Writes is the writes of one statement. Their files wait in stages until Commit shows them all in one Change.
// Its methods are for one goroutine at a time.
type Writes struct {
	warehouse *Warehouse
	staged    []*staged
	after     []func()
}

// Insertion says where the rows of one write go.
type Insertion struct {
	// Table has no Name if it stands for a plain folder.
	Table *catalog.Table
	// Options say how the files are written. The table adds its partitions and buckets.
	Options sink.Options
	// Static has the partition values that all the rows share. An overwrite reaches no further.
	Static catalog.PartitionSpec
	// IfNotExists drops the rows if the table has the Static partition by the commit.
	IfNotExists bool
	// FromItself says that the rows were computed from the table's own.
	FromItself bool
	// Create is set if the table is yet to be made. It is called first in the change that adds the rows, and returns
	// the table that it has put, or nil if the rows are no longer wanted.
	Create func(*Change) (*catalog.Table, error)
}

// NewWrites starts the writes of a statement. The caller must Discard them.
func (w *Warehouse) NewWrites() *Writes { return &Writes{warehouse: w} }

// Target returns the way to add a write. Its writer's Commit only ends the files.
func (ws *Writes) Target(in Insertion) Target { return Target{ws, in} }

// IsEmpty reports whether no write has ended yet.
func (ws *Writes) IsEmpty() bool { return len(ws.staged) == 0 }

// Discard drops the files that have not been committed.
func (ws *Writes) Discard() {
	for _, s := range ws.staged {
		s.discard()
	}
}

// Target is the catalog.Target of one of a statement's writes.
type Target struct {
	writes *Writes
	Insertion
}

// AfterCommit has done called once the statement's rows are in place.
func (t Target) AfterCommit(done func()) { t.writes.after = append(t.writes.after, done) }

// staged is one write, and the catalog.Writer of its rows.
type staged struct {
	*sink.Parts
	Target
	ctx   context.Context
	write catalog.Write
	// elsewhere has the locations of the partitions that have their own, by the folder that the sink gives them.
	elsewhere map[string]string
	// stages has one for each location that gets files, as a rename cannot leave its file system.
	stages map[string]*storage.Stage
	// files has the names of the new files by the sink's folder, which is "." without partitions.
	files map[string][]string
	ended bool
}

// Begin implements catalog.Target.
func (t Target) Begin(ctx context.Context, write catalog.Write) (_ catalog.Writer, err error) {
	s := &staged{Target: t, ctx: ctx, write: write, elsewhere: map[string]string{}, stages: map[string]*storage.Stage{}, files: map[string][]string{}}
	o := t.Options
	o.Declared = t.Table.Columns
	o.Store, o.PartitionBy = t.writes.warehouse.Store(), types.Names(t.Table.PartitionFields())
	if b := t.Table.Buckets; b != nil {
		o.Buckets = *b
	}
	for _, p := range t.Table.Partitions {
		if p.Location != "" && t.Static.Matches(p) {
			if folder, err := sink.PartitionFolder(o.PartitionBy, p.Values); err == nil {
				s.elsewhere[folder] = p.Location
			}
		}
	}
	if t.Table.LocationGuessed && write.Mode != catalog.Append {
		return nil, fmt.Errorf("an overwrite would delete the files in %s, which the relative LOCATION of %s does not mean in Spark: give the table an absolute one",
			t.Table.Location, t.Table.Name)
	}
	if t.Table.Kind == catalog.KindExternal {
		if err := checkWritable(ctx, o.Store, t.Table.Location); err != nil {
			return nil, err
		}
	}
	if s.Parts, err = sink.NewParts(ctx, s.create, write, o); err != nil {
		return nil, err
	}
	return s, nil
}

// checkWritable refuses a location that is a file or a glob.
func checkWritable(ctx context.Context, store *storage.Store, location string) error {
	if isFolder, err := store.IsFolder(ctx, location); isFolder || err != nil {
		return err
	}
	if files, _ := store.List(ctx, location); len(files) > 0 {
		return fmt.Errorf("cannot write to %s: the location must be a folder, and not a file or a glob", location)
	}
	return nil
}

func (s *staged) create(name string) (*storage.Writer, error) {
	folder := path.Dir(name)
	stage, err := s.stageOf(folder)
	if err != nil {
		return nil, err
	}
	s.files[folder] = append(s.files[folder], path.Base(name))
	return stage.Create(name)
}

func (s *staged) locationOf(folder string) string {
	return cmp.Or(s.elsewhere[folder], s.Table.Location)
}

// stageOf returns where the files of one of the sink's folders wait.
func (s *staged) stageOf(folder string) (stage *storage.Stage, err error) {
	w, location := s.writes.warehouse, s.locationOf(folder)
	if stage = s.stages[location]; stage != nil {
		return stage, nil
	}
	if location != s.Table.Location {
		if err := checkWritable(s.ctx, w.Store(), location); err != nil {
			return nil, err
		}
	}
	if stage, err = w.NewStage(s.ctx, location); err == nil {
		s.stages[location] = stage
	}
	return stage, err
}

// Commit implements catalog.Writer.
func (s *staged) Commit() error {
	if err := s.Parts.Commit(); err != nil {
		return err
	}
	if _, err := s.stageOf("."); err != nil { // for the successMarker
		return err
	}
	s.ended, s.writes.staged = true, append(s.writes.staged, s)
	return nil
}

// Abort implements catalog.Writer.
func (s *staged) Abort() {
	if !s.ended {
		s.Parts.Abort()
		s.discard()
	}
}

func (s *staged) discard() {
	for _, stage := range s.stages {
		stage.Discard()
	}
}

// partitions returns those that the write leaves the table with: the ones with rows, or the one that it names.
func (s *staged) partitions() ([]catalog.Partition, error) {
	if written := s.Partitions(); len(written) > 0 || !s.Static.IsWhole() {
		return slices.SortedFunc(slices.Values(written), catalog.ComparePartitions), nil
	}
	folder, err := sink.PartitionFolder(types.Names(s.Table.PartitionFields()), s.Static)
	return []catalog.Partition{{Values: s.Static, Folder: folder}}, err
}

// orWholeTable stands the table's own folder in for the partitions of one that has none.
func (s *staged) orWholeTable(written []catalog.Partition) []catalog.Partition {
	if s.Table.PartitionColumns == 0 {
		return []catalog.Partition{{Folder: "."}}
	}
	return written
}
