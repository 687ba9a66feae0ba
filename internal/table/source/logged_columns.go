package source

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// WithRowIDs returns the snapshot with one more column, the format.RowID of each row.
func (t *Logged) WithRowIDs() catalog.Snapshot {
	return t.widened([]types.Field{catalog.RowIDField}, format.Stored{IsRowID: true}, func(int, int) (types.Value, bool) { return types.Value{}, false })
}

// WithFileColumns implements catalog.Filed.
func (t *Logged) WithFileColumns() (catalog.Snapshot, int) {
	return t.widened(catalog.FileColumns, format.Stored{IsRowIndex: true}, func(file, column int) (types.Value, bool) {
		return describe(t.version.Files[file])[column], column != catalog.RowIndexColumn
	}), len(t.version.Schema)
}

// NumbersRows implements catalog.Filed.
func (t *Logged) NumbersRows() bool { return true }

// widened adds columns that are in no file. stored is for the first of them, from which constant counts.
func (t *Logged) widened(added []types.Field, stored format.Stored, constant func(file, column int) (types.Value, bool)) *Logged {
	old, wider := t.version, t.version
	if wider.Stored == nil {
		wider.Stored = format.StoredByName(old.Schema)
	}
	wider.Schema = slices.Concat(old.Schema, added)
	wider.Stored = slices.Concat(wider.Stored, []format.Stored{stored}, make([]format.Stored, len(added)-1))
	wider.Constant = func(file, column int) (types.Value, bool) {
		if column >= len(old.Schema) {
			return constant(file, column-len(old.Schema))
		} else if old.Constant == nil {
			return types.Value{}, false
		}
		return old.Constant(file, column)
	}
	return t.of(wider)
}

// WithDeleted returns the snapshot with other deleted rows in place of the version's.
func (t *Logged) WithDeleted(deleted func(ctx context.Context, file int) (*roaring64.Bitmap, error)) *Logged {
	changed := t.version
	changed.Deleted = deleted
	return t.of(changed)
}
