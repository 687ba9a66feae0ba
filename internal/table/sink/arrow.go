package sink

import (
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

type arrowEncoder struct {
	schema *arrow.Schema
	out    interface {
		Write(arrow.RecordBatch) error
		Close() error
	}
}

func newArrowEncoder(w io.Writer, fields []types.Field, format Format, compression string) (encoder, error) {
	e := &arrowEncoder{schema: arrowconv.Schema(fields)}
	options := []ipc.Option{ipc.WithSchema(e.schema)}
	switch compression {
	case "", "none", "uncompressed":
	case "zstd":
		options = append(options, ipc.WithZstd())
	case "lz4":
		options = append(options, ipc.WithLZ4())
	default:
		return nil, fmt.Errorf("compression %q is not supported for Arrow: use zstd, lz4 or none", compression)
	}
	if format == ArrowStream {
		e.out = ipc.NewWriter(w, options...)
		return e, nil
	}
	var err error
	e.out, err = ipc.NewFileWriter(w, options...)
	return e, err
}

func (e *arrowEncoder) write(b *vector.Batch) error {
	record, err := arrowconv.Record(e.schema, b)
	if err != nil {
		return err
	}
	return e.out.Write(record)
}

func (e *arrowEncoder) close() error { return e.out.Close() }
