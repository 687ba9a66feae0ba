// Package sink writes query results: to a stream, a file or a folder, in each format.
package sink

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Options say how to write.
type Options struct {
	// Format may be empty for Create, to go by the file's extension.
	Format Format
	// Zone is the session's time zone. Nil means UTC.
	Zone *time.Location
	// Binary and TimeParser are the session's settings of those names.
	Binary     conf.BinaryStyle
	TimeParser conf.Policy
	// Terminal says that a person sees the output: control characters are escaped and binary formats refused.
	Terminal bool
	// Width is the most columns of text that a table may take. Zero means no limit.
	Width int
	// Settings are the format's options, under Spark's names.
	Settings format.Options
	// PartitionBy names the columns that become key=value folders.
	PartitionBy []string
	// Buckets spread the rows of each partition over files. The zero value is no buckets.
	Buckets catalog.Buckets
	// Declared are a table's columns, with their defaults.
	Declared []types.Field
	// Mode is empty to replace a file, and to refuse a folder that is not empty.
	Mode catalog.WriteMode
	// Store holds what Create and CreateFolder write.
	Store *storage.Store
	// Workers and Memory are what the writer of a file or a folder may use, as in catalog.Write.
	Workers int
	Memory  *memory.Budget

	// inFile says that the rows are kept, and so must all be there for a reader.
	inFile bool
	// ofTable says that the files are a table's, and so are spelled as Spark spells them.
	ofTable, caseSensitive bool
	// mostRows is the most rows in one file of a folder. Zero means no limit.
	mostRows int64
	// listing, if set, is told of each file of a folder.
	listing *listing
	// heldBytes is about the most that a file may hold in memory. Zero means the usual.
	heldBytes int64
	crew      crew
	// parquet, if set, is the schema that the files of a folder share.
	parquet *encode.Schema
}

// encoder writes batches in one format.
type encoder interface {
	write(b *vector.Batch) error
	close() error
}

// arrowBufferBytes gathers the many small writes of Arrow's library.
const arrowBufferBytes = 64 << 10

// stream is an encoder with the layers between it and its destination.
type stream struct {
	encoder
	// parquet is the innermost encoder, if that is its format.
	parquet *parquetEncoder
	// finish holds what ends each layer, the outermost first.
	finish []func() error
	// The encoder gets pieces of about pieceBytes, of rows with this many leaves.
	leaves     int
	pieceBytes int64
}

// New returns a writer to w, which it does not close.
func New(w io.Writer, schema []types.Field, o Options) (catalog.Writer, error) {
	s, err := newStream(w, schema, o)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func newStream(w io.Writer, schema []types.Field, o Options) (*stream, error) {
	o.Zone = cmp.Or(o.Zone, time.UTC)
	if o.Format == Delta {
		return nil, errors.New("a Delta table is a folder, so it cannot be printed: name one with -o")
	} else if err := o.checkSettings(); err != nil {
		return nil, err
	}
	s := &stream{leaves: countLeaves(types.Of(schema)), pieceBytes: vector.BatchBytes}
	var err error
	if o.Format.isBinary() {
		if o.Terminal {
			return nil, fmt.Errorf("%s is not text, so it is not written to a terminal: name a file with -o", o.Format)
		}
		if s.pieceBytes = largePieceBytes; o.Format != Parquet {
			buffered := bufio.NewWriterSize(w, arrowBufferBytes)
			w, s.finish = buffered, append(s.finish, buffered.Flush)
		}
	} else if w, err = s.compress(w, o.compression()); err != nil {
		return nil, err
	} else if o.Terminal && len(s.finish) > 0 {
		return nil, errors.New("compressed text is not written to a terminal: name a file with -o")
	}
	s.encoder, err = newEncoder(w, schema, o)
	s.parquet, _ = s.encoder.(*parquetEncoder)
	s.encoder = withBinaryStyle(s.encoder, o)
	return s, err
}

func (o Options) checkSettings() error {
	if o.ofTable {
		return o.checkTableSettings()
	}
	return o.Format.CheckSettings(o.Settings)
}

func (o Options) compression() string {
	name, _ := o.Settings.Get("compression", "codec")
	return strings.ToLower(name)
}

func (s *stream) compress(w io.Writer, compression string) (io.Writer, error) {
	var compressor io.WriteCloser
	var err error
	switch compression {
	case "", "none", "uncompressed":
		return w, nil
	case "gzip":
		compressor = gzip.NewWriter(w)
	case "zstd":
		compressor, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	default:
		err = fmt.Errorf("compression %q is not supported for text: use gzip, zstd or none", compression)
	}
	if err != nil {
		return nil, err
	}
	s.finish = append(s.finish, compressor.Close)
	return compressor, nil
}

func newEncoder(w io.Writer, schema []types.Field, o Options) (encoder, error) {
	switch o.Format {
	case SparkSQL:
		return newTextEncoder(w, sparkSQLRows{o.Zone}, nil, o), nil
	case Table:
		return newTableEncoder(w, schema, o), nil
	case CSV, TSV, Excel:
		if o.ofTable {
			return newSparkCSVEncoder(w, schema, o)
		}
		return newDelimitedEncoder(w, schema, o)
	case JSON:
		return newJSONEncoder(w, schema, o)
	case Parquet:
		return newParquetEncoder(w, schema, o)
	case Arrow, ArrowStream:
		return newArrowEncoder(w, schema, o.Format, o.compression())
	}
	return nil, unknownFormat(string(o.Format))
}

func (s *stream) Write(b *vector.Batch) error {
	if b.Len == 0 {
		return nil
	}
	return eachPiece(b, s.leaves, s.pieceBytes, s.write)
}

func (s *stream) Commit() error {
	err := s.close()
	for _, finish := range s.finish {
		if err == nil {
			err = finish()
		}
	}
	return err
}

func (s *stream) Abort() {}

// checkDistinct refuses two columns with one name, for formats whose readers would lose one of them.
func (o Options) checkDistinct(fields []types.Field) error {
	seen := make(map[string]bool, len(fields))
	for _, f := range fields {
		name := f.Name
		if !o.caseSensitive {
			name = strings.ToLower(name)
		}
		if seen[name] {
			return diag.ColumnAlreadyExists.With(f.Name).Errorf("two columns are named `%s`: rename one with AS", f.Name)
		}
		seen[name] = true
	}
	return nil
}
