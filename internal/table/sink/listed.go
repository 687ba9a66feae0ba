package sink

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Listed is Parts for a table whose log lists its Parquet files. No file is empty, and each has its fields' IDs.
type Listed struct{ *Parts }

// ListedFile is a finished file.
type ListedFile struct {
	// Name is the one that it was created under.
	Name string
	// Partition has the values as a catalog.Partition does, with timestamps in UTC.
	Partition   []string
	Rows, Bytes int64
	Statistics  string
}

// Listing says how a table's files are cut and described.
type Listing struct {
	// FileBytes ends a file with the row group that takes it past them.
	FileBytes int64
	// Statistics, if set, spells those of a file as it ends, since a wide one's Summary is too large to keep. Goroutines call it at once.
	Statistics func(encode.Summary) string
}

// listing gathers files from the goroutines that finish them.
type listing struct {
	Listing
	mutex sync.Mutex
	files []ListedFile
}

func (l *listing) add(name string, partition []string, summary encode.Summary) {
	file := ListedFile{Name: name, Partition: partition, Rows: summary.Rows, Bytes: summary.Bytes}
	if l.Statistics != nil {
		file.Statistics = l.Statistics(summary)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.files = append(l.files, file)
}

// NewListed takes the TableOptions of Parquet.
func NewListed(ctx context.Context, create CreatePart, write catalog.Write, how Listing, o Options) (Listed, error) {
	// In a zone with summer time, two instants may be spelled alike.
	o.Zone, o.listing = time.UTC, &listing{Listing: how}
	parts, err := NewParts(ctx, create, write, o)
	return Listed{parts}, err
}

var logEscapes = strings.NewReplacer(" ", "%20", "!", "%21", "(", "%28", ")", "%29")

// escapedForLog leaves out of a folder's name what delta-rs would spell otherwise when it removes a file, which it would then go on reading.
func escapedForLog(folder string) string {
	if escaped := logEscapes.Replace(folder); len(escaped) <= longestName {
		return escaped
	}
	return folder
}

// Files returns those that have been finished, by name.
func (l Listed) Files() []ListedFile {
	return slices.SortedFunc(slices.Values(l.options.listing.files), func(a, b ListedFile) int { return strings.Compare(a.Name, b.Name) })
}

// Series is rows that get files of their own.
type Series struct {
	// Folder is a path below the table's.
	Folder string
	// Fill writes the rows, which lack the partition columns.
	Fill func(to catalog.Writer) error
}

// WriteEach writes several series at once, in about so much memory, of which each Fill takes fillBytes. It may follow Commit.
// It returns the files of each.
func (l Listed) WriteEach(all []Series, room, fillBytes int64) ([][]ListedFile, error) {
	writers := max(1, min(l.options.Workers, len(all), int(room/(leastStreamBytes+fillBytes))))
	held := max(room/int64(writers)-fillBytes, leastStreamBytes)
	files := make([][]ListedFile, len(all))
	// Each writer holds a place in the crew, so that only idle workers help with the columns of another's file.
	err := newCrew(writers).share(len(all), func(i int) error {
		own := listing{Listing: l.options.listing.Listing}
		s := l.newSeries(path.Join(all[i].Folder, fmt.Sprintf("part-%05d-%s.", i+1, l.job)), nil, held)
		s.commit, s.listing = (*storage.Writer).Commit, &own
		defer s.Abort()
		if err := l.options.crew.holding(func() error { return all[i].Fill(s) }); err != nil {
			return err
		}
		err := s.Commit()
		files[i] = own.files
		return err
	})
	return files, err
}
