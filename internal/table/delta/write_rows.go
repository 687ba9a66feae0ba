package delta

import (
	"cmp"
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// fileBytes ends a data file. With its last row group it stays under 128 MiB, which is what an edit of one row rewrites.
const fileBytes = 88 << 20

// writer puts rows in data files, and then commits those.
type writer struct {
	ctx   context.Context
	txn   *transaction
	write catalog.Write
	// addition has every file that the writer has made, and rows writes those of the new rows.
	addition *storage.Addition
	rows     sink.Listed
	// edit is nil unless the rows have EditFields.
	edit  *edit
	ended bool
}

func newWriter(ctx context.Context, txn *transaction, write catalog.Write) (_ catalog.Writer, err error) {
	write.Fields, write.Memory = txn.next.storedColumns(), cmp.Or(write.Memory, memory.NewBudget(memory.Unlimited))
	w := &writer{ctx: ctx, txn: txn, write: write, addition: txn.log.Store.AddTo(ctx, txn.log.Table)}
	if w.rows, err = sink.NewListed(ctx, w.addition.Create, write, sink.Listing{FileBytes: fileBytes, Statistics: txn.stats.Format}, txn.files); err != nil {
		return nil, err
	}
	if txn.op.Edits {
		w.edit, err = newEdit(w)
	} else if txn.base == nil {
		// The folder of the log tells what a killed process leaves from the files of some other table.
		err = w.addition.MakeFolder(txlog.Folder)
	}
	if err != nil {
		w.Abort()
		return nil, err
	}
	return w, nil
}

// Write implements catalog.Writer.
func (w *writer) Write(b *vector.Batch) error {
	if w.edit != nil {
		return w.edit.take(b)
	}
	return w.rows.Write(b)
}

// Commit implements catalog.Writer.
func (w *writer) Commit() error {
	if w.ended {
		return errors.New("the write has ended already")
	}
	defer w.Abort()
	if err := w.finishFiles(); err != nil {
		return err
	}
	if err := w.addition.Sync(); err != nil {
		return err
	}
	return w.txn.commit(w.ctx)
}

// finishFiles tells the transaction of all that it adds and removes.
func (w *writer) finishFiles() error {
	if err := w.rows.Commit(); err != nil {
		return err
	}
	for _, file := range w.rows.Files() {
		values, err := w.txn.next.spellPartition(file.Partition)
		if err != nil {
			return refusal(w.txn.log, err)
		}
		w.txn.add(file, values)
	}
	switch {
	case w.edit != nil:
		return w.edit.finish()
	case w.txn.base == nil:
	case w.write.Mode == catalog.OverwritePartitions && len(w.txn.base.partitions) > 0:
		return w.txn.replacePartitions()
	case w.write.Mode == catalog.Overwrite, w.write.Mode == catalog.OverwritePartitions:
		w.txn.replaceAll()
	}
	return nil
}

// Abort implements catalog.Writer.
func (w *writer) Abort() {
	if w.ended {
		return
	}
	w.ended = true
	if w.rows.Abort(); w.edit != nil {
		w.edit.close()
	}
	if w.txn.mayBeCommitted {
		w.addition.Keep()
	} else {
		w.addition.Discard()
	}
}

// repeatedWrite drops the rows of a write that its application has made before.
type repeatedWrite struct{}

func (repeatedWrite) Write(*vector.Batch) error { return nil }
func (repeatedWrite) Commit() error             { return nil }
func (repeatedWrite) Abort()                    {}
