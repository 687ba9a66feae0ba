package cluster

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tenon-sql/tenon/internal/arrowconv"
	"github.com/tenon-sql/tenon/internal/bytesize"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

// ErrTooLarge says that a table has more rows than one message holds.
var ErrTooLarge = errors.New("it is too large to send")

// Upload returns the rows that read emits, which are sent with the request.
func (c *Client) Upload(fields []types.Field, read func(emit func(*vector.Batch) error) error) (*Relation, error) {
	limit := int64(max(defaultMaxMessage, c.address.maxMessage) / 2)
	schema := arrowconv.Schema(fields)
	var (
		records []arrow.RecordBatch
		size    int64
	)
	err := read(func(b *vector.Batch) error {
		record, err := arrowconv.Record(schema, b)
		if err != nil {
			return err
		}
		records = append(records, record)
		for _, column := range record.Columns() {
			size += int64(column.Data().SizeInBytes())
		}
		if size > limit {
			return fmt.Errorf("%w, at over %s: write it as Parquet to storage that the cluster shares", ErrTooLarge, bytesize.Format(limit))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	rows := object{"schema": syntax.QuoteSchema(fields)}
	if len(records) > 0 {
		if rows["data"], err = asOneBatch(schema, records); err != nil {
			return nil, err
		}
	}
	return &Relation{client: c, plan: object{"localRelation": rows}}, nil
}

// asOneBatch returns an Arrow stream of a single batch, as servers without the fix of SPARK-53342 read no more than the first.
func asOneBatch(schema *arrow.Schema, records []arrow.RecordBatch) ([]byte, error) {
	columns, parts := make([]arrow.Array, schema.NumFields()), make([]arrow.Array, len(records))
	for i := range columns {
		for k, record := range records {
			parts[k] = record.Column(i)
		}
		var err error
		if columns[i], err = array.Concatenate(parts, memory.DefaultAllocator); err != nil {
			return nil, err
		}
		defer columns[i].Release()
	}
	var rows int64
	for _, record := range records {
		rows += record.NumRows()
	}
	whole := array.NewRecordBatch(schema, columns, rows)
	defer whole.Release()
	var data bytes.Buffer
	writer := ipc.NewWriter(&data, ipc.WithSchema(schema))
	err := errors.Join(writer.Write(whole), writer.Close())
	return data.Bytes(), err
}
