package txlog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/parquet"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	sidecarFolder  = "_sidecars"
	checkpointRows = 1024
)

func (r *replay) readCheckpoint(ctx context.Context, c checkpoint) error {
	var sidecars []*Sidecar
	use := func(actions []Action) error {
		for _, action := range actions {
			if action.Sidecar != nil {
				sidecars = append(sidecars, action.Sidecar)
			}
			// A checkpoint's rows have no order, so its tombstones remove none of its files.
			if action.Remove != nil && r.isLive(action.Remove) {
				action.Remove = nil
			}
			if err := r.apply(action); err != nil {
				return fmt.Errorf("the checkpoint of version %d of %s is damaged: %w", c.version, r.log.Table, err)
			}
		}
		return nil
	}
	if err := readAll(ctx, c.parts, r.readPart, use); err != nil {
		return err
	}
	return readAll(ctx, sidecars, r.readSidecar, use)
}

func (r *replay) isLive(remove *Remove) bool {
	path, _ := r.log.Resolve(remove.Path) // applying the action reports a bad one
	_, found := r.find(fileKey{path, remove.DeletionVector.UniqueID()})
	return found
}

// readSidecar goes by the name alone, since a sidecar is always in the table's own log.
func (r *replay) readSidecar(ctx context.Context, sidecar *Sidecar) ([]Action, error) {
	path, err := resolve(r.log.Path(sidecarFolder), sidecar.Path[strings.LastIndexByte(sidecar.Path, '/')+1:])
	if err != nil {
		return nil, r.log.Refusal(fmt.Errorf("a checkpoint's sidecar: %w", err))
	}
	file, err := r.log.Store.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	return r.readPart(ctx, file)
}

func (r *replay) readPart(ctx context.Context, file storage.File) (actions []Action, err error) {
	if strings.HasSuffix(file.Path, ".json") {
		return readJSON(ctx, file)
	}
	var adds []*Add
	err = r.log.eachRow(ctx, file, checkpointSchema(r.isWhole()), func(row cell) {
		if action := row.action(); action != (Action{}) {
			if actions = append(actions, action); action.Add != nil {
				adds = append(adds, action.Add)
			}
		}
	})
	if err == nil && slices.ContainsFunc(adds, func(add *Add) bool { return add.Stats == "" }) {
		err = r.log.fillStats(ctx, file, adds)
	}
	return actions, err
}

// openParquet infers the schema if it is nil.
func (l *Log) openParquet(ctx context.Context, file storage.File, schema []types.Field) (format.Table, error) {
	return parquet.Open(ctx, format.Input{Files: []storage.File{file}, Schema: schema, Settings: l.Settings, Warn: func(string) {}})
}

// eachRow visits a Parquet file's rows in order, each as a struct of the schema's columns.
func (l *Log) eachRow(ctx context.Context, file storage.File, schema []types.Field, visit func(row cell)) error {
	table, err := l.openParquet(ctx, file, schema)
	if err != nil {
		return err
	}
	request := reading.Request{BatchRows: checkpointRows, Workers: 1}
	for column := range schema {
		request.Columns = append(request.Columns, column)
	}
	scan, err := table.Scan(ctx, []int{0}, request)
	if err != nil {
		return err
	}
	return reading.Drain(scan, func(b *vector.Batch) error {
		rows := &vector.Vector{Type: types.Struct(schema...), Len: b.Len, Children: b.Cols}
		for row := range b.Len {
			visit(cell{rows, row})
		}
		return ctx.Err()
	})
}
