package delta

import (
	"fmt"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// edit is the part of a writer that takes rows with EditFields.
type edit struct {
	*writer
	updated, deleted rowSet
	// feed is nil unless the table has a change data feed.
	feed *feed
	// account holds the memory of the two sets, which are looked over when they have been given nextLook rows.
	account  *memory.Account
	nextLook int64

	kept   []int32
	picked *vector.Batch
}

// rowSet is rows of the base version.
type rowSet struct {
	// byFile has their positions in each file, or nil.
	byFile []*roaring64.Bitmap
	// given counts a row each time that it is added.
	given int64
	// pending are rows of one file that are not yet in its bitmap.
	pending []uint64
	file    int
}

func (s *rowSet) add(file int, row int64) {
	if file != s.file || len(s.pending) == vector.BatchRows {
		s.flush()
	}
	s.file, s.pending, s.given = file, append(s.pending, uint64(row)), s.given+1
}

func (s *rowSet) flush() {
	if len(s.pending) == 0 {
		return
	}
	if s.byFile[s.file] == nil {
		s.byFile[s.file] = roaring64.New()
	}
	s.byFile[s.file].AddMany(s.pending)
	s.pending = s.pending[:0]
}

func (s *rowSet) measure() (rows, bytes int64) {
	s.flush()
	for _, some := range s.byFile {
		if some != nil {
			rows, bytes = rows+int64(some.GetCardinality()), bytes+int64(some.GetSizeInBytes())
		}
	}
	return rows, bytes
}

func newEdit(w *writer) (e *edit, err error) {
	files := len(w.txn.base.state.Files)
	e = &edit{writer: w, account: w.write.Memory.NewAccount(), picked: vector.NewBatch(types.Of(w.write.Fields))}
	e.updated.byFile, e.deleted.byFile = make([]*roaring64.Bitmap, files), make([]*roaring64.Bitmap, files)
	if w.txn.base.config().HasChangeFeed() {
		e.feed, err = newFeed(w)
	}
	return e, err
}

// take notes the rows that go, and writes those that come.
func (e *edit) take(b *vector.Batch) error {
	columns := len(e.write.Fields)
	ids, actions := b.Cols[columns], b.Cols[columns+1]
	e.kept = e.kept[:0]
	for row, action := range actions.Ints[:b.Len] {
		if action != int64(catalog.DeleteRow) {
			e.kept = append(e.kept, int32(row))
		}
		if action == int64(catalog.InsertRow) {
			continue
		}
		file, position := format.SplitRowID(ids.Ints[row])
		switch {
		case ids.IsNull(row) || file < 0 || file >= len(e.updated.byFile):
			return fmt.Errorf("an edit of %s names a row that the table lacks", e.txn.log.Table)
		case action == int64(catalog.UpdateRow):
			e.updated.add(file, position)
		default:
			e.deleted.add(file, position)
		}
	}
	if given := e.updated.given + e.deleted.given; given > e.nextLook {
		e.nextLook = given + given/4
		if err := e.lookOver(); err != nil {
			return err
		}
	}
	return e.writeKept(b)
}

func (e *edit) writeKept(b *vector.Batch) error {
	columns := len(e.write.Fields)
	rows := &vector.Batch{Cols: b.Cols[:columns], Len: b.Len}
	if len(e.kept) == 0 {
		return nil
	} else if len(e.kept) < b.Len {
		e.picked.Share(rows, e.kept)
		rows = e.picked
	}
	if e.feed != nil {
		if err := e.feed.writeNew(rows, b.Cols[columns+1], e.kept); err != nil {
			return err
		}
	}
	return e.rows.Write(rows)
}

// lookOver refuses rows that may not go, or that go twice, and reserves the memory of the sets.
func (e *edit) lookOver() error {
	updated, updatedBytes := e.updated.measure()
	deleted, deletedBytes := e.deleted.measure()
	e.account.Grow(updatedBytes + deletedBytes - e.account.Used())
	e.txn.counts.updated, e.txn.counts.deleted = updated, deleted
	twice := updated < e.updated.given || deleted < e.deleted.given && !e.txn.op.RepeatedDeletes
	for file, some := range e.updated.byFile {
		twice = twice || some != nil && e.deleted.byFile[file] != nil && some.Intersects(e.deleted.byFile[file])
	}
	if twice {
		return diag.DeltaMultipleSourceRows.With().Errorf(
			"several source rows match one row of %s and would each change it: keep one source row for each, as with row_number()", e.txn.log.Table)
	} else if updated+deleted == 0 {
		return nil
	}
	if err := e.txn.base.checkRemovable(); err != nil {
		return refusal(e.txn.log, err)
	}
	return nil
}

func (e *edit) close() {
	if e.account.Release(); e.feed != nil {
		e.feed.Abort()
	}
}
