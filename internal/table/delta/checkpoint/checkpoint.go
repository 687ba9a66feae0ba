// Package checkpoint writes the state of a Delta table as one Parquet file of its log.
package checkpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
)

const groupBytes = 16 << 20

// Form is what a table's properties ask of its checkpoints.
type Form struct {
	V2, StatsAsJSON bool
	// Stats and Partitions, unless they are empty, are the fields of the structs in which each add has those too.
	Stats, Partitions []types.Field
	// PartitionOf returns the values of a file, by its position in the state.
	PartitionOf func(file int) []types.Value
}

// Write puts the checkpoint of a whole state in the log, and then points to it.
func Write(ctx context.Context, log *txlog.Log, state *txlog.State, form Form) error {
	var written encode.Summary
	err := create(ctx, log, txlog.CheckpointName(state.Version), func(w io.Writer) (err error) {
		written, err = form.encode(ctx, w, state)
		return err
	})
	if err != nil {
		return err
	}
	return create(ctx, log, txlog.LastCheckpointName, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, `{"version":%d,"size":%d,"sizeInBytes":%d,"numOfAddFiles":%d}`+"\n", state.Version, written.Rows, written.Bytes, len(state.Files))
		return err
	})
}

func create(ctx context.Context, log *txlog.Log, name string, fill func(io.Writer) error) error {
	w, err := log.Store.CreateInLog(ctx, log.Path(name))
	if err != nil {
		return err
	}
	defer w.Abort()
	if err := fill(w); err != nil {
		return err
	}
	return w.Commit()
}

func (f Form) encode(ctx context.Context, w io.Writer, state *txlog.State) (encode.Summary, error) {
	columns := f.schema()
	schema, err := encode.NewSchema(columns, encode.Options{Codec: codec.Snappy})
	if err != nil {
		return encode.Summary{}, err
	}
	out := rows{ctx: ctx, columns: columns, file: schema.NewFile(w, groupBytes, inTurn), batch: vector.NewBatch(types.Of(columns))}
	if f.V2 {
		out.addJSON(fmt.Appendf(nil, `{"checkpointMetadata":{"version":%d}}`, state.Version))
	}
	out.addAction(txlog.Action{Protocol: &state.Protocol})
	out.addAction(txlog.Action{Metadata: &state.Metadata})
	for _, txn := range state.Txns {
		out.addAction(txlog.Action{Txn: txn})
	}
	for _, domain := range state.Domains {
		out.addAction(txlog.Action{DomainMetadata: domain})
	}
	for file, add := range state.Files {
		out.add(addColumn, f.addValue(columns[addColumn].Type, file, add))
	}
	for _, remove := range state.Tombstones {
		tombstone := *remove
		tombstone.DataChange, tombstone.Stats, tombstone.Tags = false, "", nil
		out.addAction(txlog.Action{Remove: &tombstone})
	}
	if out.flush(); out.err != nil {
		return encode.Summary{}, out.err
	}
	return out.file.Close()
}

func inTurn(tasks int, work func(task int) error) (err error) {
	for task := 0; task < tasks && err == nil; task++ {
		err = work(task)
	}
	return err
}

// rows gathers actions for a file. After an error it writes no more.
type rows struct {
	ctx     context.Context
	columns []types.Field
	file    *encode.File
	batch   *vector.Batch
	err     error
}

func (r *rows) addAction(action txlog.Action) {
	text, _ := json.Marshal(action) // strings and integers cannot fail
	r.addJSON(text)
}

func (r *rows) addJSON(text []byte) {
	members := gjson.ParseBytes(text).Map()
	for i, column := range r.columns {
		if action, ok := members[column.Name]; ok {
			r.add(i, parse(column.Type, action))
		}
	}
}

func (r *rows) add(column int, action types.Value) {
	for i, col := range r.batch.Cols {
		if i == column {
			col.AppendValue(action)
		} else {
			col.AppendValue(types.NullValue)
		}
	}
	if r.batch.Len++; r.batch.Len == vector.BatchRows {
		r.flush()
	}
}

func (r *rows) flush() {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.err == nil {
		r.err = r.file.Write(r.batch)
	}
	r.batch.Reset(0)
}
