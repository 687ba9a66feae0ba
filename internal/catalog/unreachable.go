package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// ErrNoRows says that a table can be planned with but not read. It comes only within a NoRowsError.
var ErrNoRows = errors.New("only its columns and size are known, not its rows")

// NoRowsError is ErrNoRows with the table's name, and the column's if that is all that its sample lacks.
type NoRowsError struct{ Table, Column string }

func (e NoRowsError) Error() string {
	if e.Column != "" {
		return fmt.Sprintf("the sample of %s has no column %s of the catalog file's type", e.Table, e.Column)
	}
	return fmt.Sprintf("cannot read the table %s: %v", e.Table, ErrNoRows)
}

func (NoRowsError) Unwrap() error { return ErrNoRows }

// Unreachable is a table whose rows are out of reach: it is in a catalog file or on a cluster, or a dry run has only guessed at them.
// It has all that Spark's planner asks for. It is a Source, and what that opens is a Snapshot. It never changes.
type Unreachable struct {
	Name Identifier
	// Columns are as they were declared. The last PartitionedBy of them partition the table.
	Columns       []types.Field
	PartitionedBy int
	// FileBytes is the size of all the files, unless OnCluster says that it is the cluster's estimate.
	FileBytes int64
	OnCluster bool
	// Parts hold all the files of a partitioned table.
	Parts []Part
	// Measure, if it is set, is asked for the bytes of picked Parts.
	Measure   func(ctx context.Context, picked []Part) (int64, error)
	Bucketing *Buckets
	// Analysis is what Spark knows of the rows, and Guess what only Tenon does. Either may be nil.
	Analysis *Analysis
	Guess    *Guess
	// Caveat is that of each of the table's sizes.
	Caveat string
	// Log, if it is set, is the version of a Delta table to which a dry run has added rows that were only guessed at.
	Log Editable
	// Sample is nil unless advise has some of the rows.
	Sample *Sample

	// opened is set for a partitioned table that has been opened, and picked for some partitions of one.
	opened *openParts
	picked *pickedParts
}

// Guess is what guides Tenon's own estimates.
type Guess struct {
	Rows int64
	// Columns goes by the columns' names.
	Columns map[string]Statistics
}

// Analyzed returns what ANALYZE might find for a column. One of which nothing is known is taken for unique.
func (g *Guess) Analyzed(field types.Field) ColumnAnalysis {
	s, t := g.Columns[field.Name], field.Type.Plain()
	c := ColumnAnalysis{Distinct: cmp.Or(s.Distinct, g.Rows-s.Nulls), Nulls: s.Nulls, AverageLength: TypicalLength(t)}
	if t.Layout() == types.LayoutBytes {
		c.AverageLength = cmp.Or(s.Length, c.AverageLength)
	} else if !s.Min.Null && !s.Max.Null {
		c.Min, c.Max = new(StoredBound(t, s.Min)), new(StoredBound(t, s.Max))
	}
	c.MaxLength = c.AverageLength
	return c
}

// Surveyor is a Source that can tell more, at a cost that planning alone is spared.
type Surveyor interface {
	Source
	// Survey describes the table, with the bytes of its files and of each partition's.
	Survey(ctx context.Context, settings *conf.Settings) (*Unreachable, error)
}

// Described returns the table as a given one.
func (t *Unreachable) Described() *Table {
	return &Table{
		Name: t.Name, Kind: KindUnreachable, Temporary: true, Given: true, Source: t,
		Columns: t.Columns, PartitionColumns: t.PartitionedBy, Stored: Stored{Buckets: t.Bucketing, Analysis: t.Analysis},
	}
}

// Open implements Source.
func (t *Unreachable) Open(_ context.Context, settings *conf.Settings) (_ Snapshot, err error) {
	opened := *t
	if t.PartitionedBy > 0 {
		opened.opened, err = t.openParts(settings.Zone)
	}
	return &opened, err
}

// Schema implements Snapshot.
func (t *Unreachable) Schema() []types.Field { return types.Plain(t.Columns) }

// Bytes implements Snapshot.
func (t *Unreachable) Bytes() int64 {
	if t.picked != nil {
		return t.picked.bytes
	}
	return t.FileBytes
}

// Size implements Sized.
func (t *Unreachable) Size() Size {
	size := Size{Analysis: t.Analysis, Caveat: t.Caveat}
	switch {
	case t.picked != nil:
		size.Basis, size.Bytes, size.Caveat = SizeOfPartitions, t.picked.bytes, t.picked.caveat
		size.Picked, size.Partitions, size.Unlisted = len(t.picked.whole), len(t.Parts), !t.ListsPartitions()
	case t.Analysis != nil:
		if size.Basis, size.Bytes = SizeAnalyzed, t.Analysis.Bytes; t.PartitionedBy == 0 && !t.OnCluster {
			size.Growth = t.FileBytes - t.Analysis.Bytes
		}
	case t.PartitionedBy > 0:
		size.Basis, size.Caveat = SizeUnknown, ""
	case t.OnCluster:
		size.Basis, size.Bytes = SizeOnCluster, t.FileBytes
	}
	return size
}

// Buckets implements Bucketed.
func (t *Unreachable) Buckets() *Buckets { return t.Bucketing }

// KnownRows returns the rows of the whole table, if there is more than its size to go by.
func (t *Unreachable) KnownRows() (rows int64, known bool) {
	switch {
	case t.Guess != nil:
		return t.Guess.Rows, true
	case t.Analysis != nil && t.Analysis.Rows != nil:
		return *t.Analysis.Rows, true
	}
	return 0, false
}

// Rows implements Snapshot, with a guess from the size if nothing else is known.
func (t *Unreachable) Rows(context.Context) (int64, error) { return t.rowCount(), nil }

func (t *Unreachable) rowCount() int64 {
	const storedValueBytes = 4
	if rows, known := t.KnownRows(); known && !t.isOutgrown(rows) {
		return Scale(rows, t.pickedShare())
	}
	return t.Bytes() / int64(storedValueBytes*max(1, len(t.Columns)-t.PartitionedBy))
}

// Unpicked returns the snapshot of all the table's partitions.
func (t *Unreachable) Unpicked() *Unreachable {
	whole := *t
	whole.picked = nil
	return &whole
}

// PartitionNames implements Divided. Where the description has none, as for a Delta table, they are those of the sample's files.
func (t *Unreachable) PartitionNames() []string {
	if t.PartitionedBy == 0 && t.Sample != nil {
		return PartitionNames(t.Sample.Files)
	}
	return types.Names(t.PartitionFields())
}

// isOutgrown reports whether a count cannot be that of so many bytes, as when only the bytes of a catalog file were edited.
func (t *Unreachable) isOutgrown(rows int64) bool {
	const mostRowBytes, mostOverhead = 64 << 10, 1 << 30
	return t.Sample == nil && t.FileBytes > mostOverhead && t.FileBytes/mostRowBytes > rows
}

// Statistics implements Snapshot.
func (t *Unreachable) Statistics(_ context.Context, column int) (Statistics, error) {
	return t.statistics(column), nil
}

func (t *Unreachable) statistics(column int) Statistics {
	field, s := t.Columns[column], Statistics{Min: types.NullValue, Max: types.NullValue}
	if values, shares := t.PartitionValues(column); values != nil {
		return statisticsOfValues(values, shares, t.rowCount())
	}
	if t.Analysis != nil {
		if c, ok := t.Analysis.Columns[field.Name]; ok {
			s = Statistics{Min: boundOf(c.Min, field.Type), Max: boundOf(c.Max, field.Type), Nulls: c.Nulls, Distinct: c.Distinct, Length: c.AverageLength}
		}
	}
	if t.Guess != nil && s.Distinct == 0 {
		if guessed, ok := t.Guess.Columns[field.Name]; ok {
			s = guessed
		}
	}
	s.Nulls, s.Whole = Scale(s.Nulls, t.pickedShare()), s.Distinct > 0
	return s
}

func boundOf(text *string, t types.Type) types.Value {
	if text != nil {
		if value, ok := ParseValue(*text, t, time.UTC); ok {
			return value
		}
	}
	return types.NullValue
}

// NoRows returns the error of a statement that needs the rows.
func (t *Unreachable) NoRows() error { return NoRowsError{Table: t.Name.String()} }

// PartitionFields returns the columns that partition the table.
func (t *Unreachable) PartitionFields() []types.Field {
	return slices.Clip(t.Columns[len(t.Columns)-t.PartitionedBy:])
}
