package cluster

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrTooLarge says that a table has more rows than one message holds.
var ErrTooLarge = errors.New("it is too large to send")

// Upload returns the rows that read emits, which are sent with the request.
// They go as one Arrow batch, since servers without the fix of SPARK-53342 read only the first.
func (c *Client) Upload(fields []types.Field, read func(emit func(*vector.Batch) error) error) (*Relation, error) {
	limit := int64(max(defaultMaxMessage, c.address.maxMessage) / 2)
	schema := arrowconv.Schema(fields)
	whole, size := vector.NewBatch(types.Of(fields)), uint64(0)
	err := read(func(b *vector.Batch) error {
		// Narrow values take less room in Arrow than here.
		record, err := arrowconv.Record(schema, b)
		if err != nil {
			return err
		}
		for _, column := range record.Columns() {
			size += column.Data().SizeInBytes()
		}
		if int64(size) > limit {
			return fmt.Errorf("%w, at over %s: write it as Parquet to storage that the cluster shares", ErrTooLarge, bytesize.Format(limit))
		}
		whole.Append(b)
		return nil
	})
	if err != nil {
		return nil, err
	}
	rows := &pb.LocalRelation{Schema: new(syntax.QuoteSchema(fields))}
	if whole.Len > 0 {
		if rows.Data, err = arrowStream(schema, whole); err != nil {
			return nil, err
		}
	}
	return &Relation{client: c, plan: &pb.Relation{RelType: &pb.Relation_LocalRelation{LocalRelation: rows}}}, nil
}

func arrowStream(schema *arrow.Schema, b *vector.Batch) ([]byte, error) {
	record, err := arrowconv.Record(schema, b)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	writer := ipc.NewWriter(&data, ipc.WithSchema(schema))
	err = errors.Join(writer.Write(record), writer.Close())
	return data.Bytes(), err
}
