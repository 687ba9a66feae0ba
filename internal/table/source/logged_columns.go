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
	return t.widened(catalog.FileColumns, format.Stored{}, func(file, column int) (types.Value, bool) {
		return describe(t.version.Files[file])[column], true
	}), len(t.version.Schema)
}

// widened adds columns that are in no file. constant counts from the first of them.
func (t *Logged) widened(added []types.Field, stored format.Stored, constant func(file, column int) (types.Value, bool)) *Logged {
	old, wider := t.version, t.version
	if wider.Stored == nil {
		wider.Stored = format.StoredByName(old.Schema)
	}
	wider.Schema = slices.Concat(old.Schema, added)
	wider.Stored = slices.Concat(wider.Stored, slices.Repeat([]format.Stored{stored}, len(added)))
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
