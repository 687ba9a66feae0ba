package format

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Logged is what a table's log adds to its files. A file is known by its position in Input.Files, and a column by its own in
// Input.Schema. Any of the fields may be nil. The functions may be called from several goroutines.
type Logged struct {
	// Stored has an entry for each column. Without it, fields are found by their own names.
	Stored []Stored
	// Constant returns the value that a column has in all of a file's rows, as a partition column does. It is then not read.
	Constant func(file, column int) (value types.Value, ok bool)
	// Deleted returns the positions in a file of the rows that no longer count, or nil. The bitmap is only read.
	Deleted func(ctx context.Context, file int) (*roaring64.Bitmap, error)
}

// Stored says how a file knows a field.
type Stored struct {
	// ID, if it is valid, finds the field in a file whose fields have IDs.
	ID types.FieldID
	// Names find it otherwise. A file without IDs is refused if no column has any.
	Names []string
	// Fields has an entry for each of the type's Fields. Those of an array or a map are found by position.
	Fields []Stored
	// IsRowID makes the column the RowID of each row.
	IsRowID bool
	// IsRowIndex makes it the position of each row in its file.
	IsRowIndex bool
	// IsRequired refuses a file that lacks the field, which would otherwise be NULL.
	IsRequired bool
	// IsUUID has 16 stored bytes read as their spelling.
	IsUUID bool
	// Unreadable, if it is set, is the error for reading the field.
	Unreadable error
}

// rowBits of a row's ID are its position in its file.
const rowBits = 36

// RowID tells a row from those of all of a table's files.
func RowID(file int, row int64) int64 { return int64(file)<<rowBits | row }

// SplitRowID undoes RowID.
func SplitRowID(id int64) (file int, row int64) { return int(id >> rowBits), id & (1<<rowBits - 1) }

// StoredByName finds fields by their own names.
func StoredByName(fields []types.Field) []Stored {
	stored := make([]Stored, len(fields))
	for i, f := range fields {
		stored[i] = Stored{Names: []string{f.Name}, Fields: StoredByName(f.Type.Fields)}
	}
	return stored
}
