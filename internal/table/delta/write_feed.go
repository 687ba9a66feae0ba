package delta

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const feedFolder = "_change_data/"

// feed writes the files of the change data feed for an edit: each row that comes or goes, with what happened to it.
type feed struct {
	sink.Listed
	changes *vector.Vector
}

func newFeed(w *writer) (*feed, error) {
	write := w.write
	write.Fields = append(slices.Clip(write.Fields), types.Field{Name: policy.ChangeTypeColumn, Type: types.String})
	create := func(name string) (*storage.Writer, error) { return w.addition.Create(feedFolder + name) }
	files, err := sink.NewListed(w.ctx, create, write, sink.Listing{FileBytes: fileBytes}, w.txn.files)
	if err != nil {
		return nil, err
	}
	return &feed{Listed: files, changes: vector.New(types.String)}, nil
}

// writeNew takes rows that come, with the positions that they have among some actions.
func (f *feed) writeNew(rows *vector.Batch, actions *vector.Vector, positions []int32) error {
	f.changes.Reset(rows.Len)
	changes := f.changes.Strings()
	for i, position := range positions {
		if changes[i] = "insert"; actions.Ints[position] == int64(catalog.UpdateRow) {
			changes[i] = "update_postimage"
		}
	}
	return f.Write(&vector.Batch{Cols: append(slices.Clip(rows.Cols), f.changes), Len: rows.Len})
}

// finish adds the rows that go, which it reads from the files that lose them.
func (f *feed) finish(e *edit, touched []int) error {
	if err := f.Commit(); err != nil {
		return err
	}
	base := e.txn.base
	tell := func(made sink.ListedFile, values txlog.PartitionValues) {
		e.txn.changes = append(e.txn.changes, &txlog.CDC{Path: txlog.EncodePath(feedFolder + made.Name), PartitionValues: values, Size: made.Bytes})
	}
	for _, made := range f.Files() {
		values, err := base.spellPartition(made.Partition)
		if err != nil {
			return err
		}
		tell(made, values)
	}
	numbered := base.WithRowIDs().(*source.Logged)
	return e.writeFromEach(f.Listed, touched, func(file int, to catalog.Writer) error { return e.writeGone(numbered, file, to) },
		func(from int, made sink.ListedFile) { tell(made, base.state.Files[from].PartitionValues) })
}

// writeGone writes the rows that a file loses, with what happened to each in the place of its ID.
func (e *edit) writeGone(numbered *source.Logged, file int, to catalog.Writer) error {
	data := e.txn.base.dataColumns()
	picked := vector.NewBatch(types.Of(fieldsAt(e.write.Fields, data)))
	out := &vector.Batch{Cols: append(slices.Clip(picked.Cols), vector.New(types.String))}
	gone, updated := e.goneFrom(file).Iterator(), e.updated.byFile[file]
	var rows []int32
	var changes []string
	return scanFile(e.ctx, numbered, file, append(data, len(e.write.Fields)), func(b *vector.Batch) error {
		ids := b.Cols[len(data)].Ints[:b.Len]
		for rows, changes = rows[:0], changes[:0]; gone.HasNext(); gone.Next() {
			row, found := slices.BinarySearch(ids, format.RowID(file, int64(gone.PeekNext())))
			if row == len(ids) {
				break
			} else if found && updated != nil && updated.Contains(gone.PeekNext()) {
				rows, changes = append(rows, int32(row)), append(changes, "update_preimage")
			} else if found {
				rows, changes = append(rows, int32(row)), append(changes, "delete")
			}
		}
		picked.Gather(&vector.Batch{Cols: b.Cols[:len(data)], Len: b.Len}, rows)
		out.Len = len(rows)
		out.Cols[len(data)].Reset(out.Len)
		copy(out.Cols[len(data)].Strings(), changes)
		return to.Write(out)
	})
}
