package catalog

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Snapshot is a table's rows at one moment. Its methods may be called from several goroutines.
type Snapshot interface {
	Schema() []types.Field
	// Bytes returns the size of the table's files.
	Bytes() int64
	// Rows returns the number of rows, estimated if counting would mean reading them.
	Rows(ctx context.Context) (int64, error)
	// Statistics returns what is cheap to learn about a column.
	Statistics(ctx context.Context, column int) (Statistics, error)
	Scan(ctx context.Context, request reading.Request) (reading.Scan, error)
}

// Computed is a table whose rows a query gave.
type Computed interface {
	Snapshot
	// OrderVaries reports whether another run might have given them in another order.
	OrderVaries() bool
}

// Partitioned is a table whose partitions a catalog knows, so that those that are not wanted need not be listed.
type Partitioned interface {
	Snapshot
	// PartitionColumns counts the last of the table's columns, whose values the catalog has.
	PartitionColumns() int
	// Pick returns the snapshot of the partitions that pass filters on those columns.
	Pick(ctx context.Context, filters ...reading.Filter) (Snapshot, error)
}

// Divided is a table that can name the columns which decide a row's folder.
type Divided interface {
	Snapshot
	PartitionNames() []string
}

// PartitionNames returns those of a table, which may have none, or be nil.
func PartitionNames(table Snapshot) []string {
	if divided, ok := table.(Divided); ok {
		return divided.PartitionNames()
	}
	return nil
}

// Weighed is a partitioned table that can list its files.
type Weighed interface {
	Partitioned
	// Parts returns each partition with the size of its files.
	Parts(ctx context.Context) ([]Part, error)
}

// Filed is a table that can tell which file each row is in.
type Filed interface {
	Snapshot
	// WithFileColumns returns the table with the FileColumns too, and the position of the first of those.
	// They come before the partition columns.
	WithFileColumns() (table Snapshot, first int)
	// NumbersRows reports whether the RowIndexColumn tells where a row is in its file. Otherwise it is 0.
	NumbersRows() bool
}

// The positions in FileColumns.
const (
	RowIndexColumn = iota
	InputFileColumn
	FilePathColumn
	FileNameColumn
	FileSizeColumn
	FileTimeColumn
)

// FileColumns describe a row's file. All but what input_file_name gives are fields of Spark's _metadata.
var FileColumns = []types.Field{
	{Name: FileMetadata + ".row_index", Type: types.Int64, NotNull: true},
	{Name: "input_file_name()", Type: types.String, NotNull: true},
	{Name: FileMetadata + ".file_path", Type: types.String, NotNull: true},
	{Name: FileMetadata + ".file_name", Type: types.String, NotNull: true},
	{Name: FileMetadata + ".file_size", Type: types.Int64, NotNull: true},
	{Name: FileMetadata + ".file_modification_time", Type: types.Timestamp, NotNull: true},
}

// FileMetadata is the name of Spark's hidden column that describes a row's file.
const FileMetadata = "_metadata"

// IsFileColumn reports whether a field of a snapshot is one of the FileColumns.
func IsFileColumn(field types.Field) bool {
	return field.NotNull && slices.ContainsFunc(FileColumns, func(f types.Field) bool { return f.Name == field.Name })
}

// Sized is a table in a catalog, whose size Spark may take from elsewhere than its files.
type Sized interface {
	Snapshot
	Size() Size
}

// Size is what Spark takes a table's size for. Bytes is set unless it is that of the files, or unknown.
type Size struct {
	Basis SizeBasis
	Bytes int64
	// Analysis is that of the whole table, even after its partitions are picked, or nil.
	Analysis *Analysis
	// Picked and Partitions count, for SizeOfPartitions, those that pass and all that the table has.
	Picked, Partitions int
	// Growth is how much more than an analysed size the files hold now. It is zero unless they have been listed.
	Growth int64
	// Unlisted says that the partitions are not known, and so not counted.
	Unlisted bool
	// Caveat, unless it is empty, says why Spark will find another size. It is a phrase such as "an estimate, as ...".
	Caveat string
}

// CacheSize is what Spark's cache counts for a table or a view.
type CacheSize struct {
	Bytes, Rows int64
	// Measured counts the rows that were read to tell. The figures are exact if that is all of them, and a guess if it is none.
	Measured int64
}

// Bucketed is a table in a catalog, whose rows may be spread over buckets.
type Bucketed interface {
	Snapshot
	// Buckets returns nil for a table that has none.
	Buckets() *Buckets
}

// BucketFiles is a bucketed table whose files are known.
type BucketFiles interface {
	Bucketed
	// HasOneFileToABucket reports whether no bucket has more, over all partitions, so that sorted files make sorted buckets.
	HasOneFileToABucket() bool
}

// SizeBasis says where a size comes from.
type SizeBasis uint8

// The sources of a size.
const (
	SizeOfFiles SizeBasis = iota
	SizeAnalyzed
	// SizeOfPartitions is that of the files in the partitions that a filter picks.
	SizeOfPartitions
	// SizeUnknown is that of a partitioned table that has been neither analysed nor filtered.
	SizeUnknown
	// SizeInMemory is that of rows which are in no file.
	SizeInMemory
	// SizeOnCluster is a cluster's own estimate.
	SizeOnCluster
)

// Statistics describes one column. It guides plans and must never decide a result.
type Statistics struct {
	Min, Max types.Value // NULL if unknown
	Nulls    int64
	Distinct int64 // 0 if unknown
	Whole    bool  // Distinct is for the whole table, and not from parts of it
	Length   int64 // the average of a string or a binary, or 0 if unknown
	Sorted   bool  // the rows seem to be stored in ascending order
}
