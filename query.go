package tenon

import (
	"context"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
)

// Exec runs a script of statements separated by semicolons, drops their rows, and stops at the first error.
func (e *Engine) Exec(ctx context.Context, script string, args ...any) error {
	return e.do(ctx, func(ctx context.Context) error {
		for st := range e.session.Statements(script, args...) {
			if err := st.Exec(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// Query runs a script and returns the rows of its last statement, which are computed while they are read.
// When Next reports false, Err says whether the rows were complete. Release stops the query and frees what it holds.
func (e *Engine) Query(ctx context.Context, script string, args ...any) (array.RecordReader, error) {
	ctx, cancel := context.WithCancel(ctx)
	r := &reader{cancel: cancel, records: make(chan arrow.RecordBatch)}
	r.references.Store(1)
	planned := make(chan struct{})
	go func() {
		defer close(r.records)
		r.outcome = e.do(ctx, func(ctx context.Context) error {
			defer e.session.Storage().Hold()() // as the rows are read after the script has ended
			result, err := e.lastResult(ctx, script, args)
			if result == nil {
				return err
			}
			r.fields, r.schema = result.Fields, arrowconv.Schema(result.Fields)
			close(planned)
			return result.Read(ctx, func(b *vector.Batch) error { return r.send(ctx, b) })
		})
		if r.schema == nil {
			close(planned)
		}
	}()
	if <-planned; r.schema != nil {
		return r, nil
	}
	r.Release()
	if r.outcome != nil {
		return nil, r.outcome
	}
	return array.NewRecordReader(arrow.NewSchema(nil, nil), nil)
}

// Nullable reports whether a column of the rows that Query returned may be NULL, as Spark infers it from the query.
// Their Arrow schema calls every column nullable. For any other reader it goes by the schema.
func Nullable(records array.RecordReader, column int) bool {
	if r, ok := records.(*reader); ok {
		return !r.fields[column].NotNull
	}
	return records.Schema().Field(column).Nullable
}

func (e *Engine) lastResult(ctx context.Context, script string, args []any) (*session.Result, error) {
	for st := range e.session.Statements(script, args...) {
		if st.Last {
			return st.Run(ctx)
		}
		if err := st.Exec(ctx); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// reader is the array.RecordReader of a running query.
type reader struct {
	fields  []types.Field
	schema  *arrow.Schema
	cancel  context.CancelFunc
	records chan arrow.RecordBatch
	// outcome is the query's error. It may be read once records is closed.
	outcome    error
	references atomic.Int64

	current arrow.RecordBatch
	err     error
}

func (r *reader) send(ctx context.Context, b *vector.Batch) error {
	record, err := arrowconv.Record(r.schema, b)
	if err != nil {
		return err
	}
	select {
	case r.records <- record:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *reader) Next() (ok bool) {
	if r.current, ok = <-r.records; !ok {
		r.err = r.outcome
	}
	return ok
}

func (r *reader) Schema() *arrow.Schema          { return r.schema }
func (r *reader) RecordBatch() arrow.RecordBatch { return r.current }
func (r *reader) Record() arrow.RecordBatch      { return r.current }
func (r *reader) Err() error                     { return r.err }
func (r *reader) Retain()                        { r.references.Add(1) }

func (r *reader) Release() {
	if r.references.Add(-1) == 0 {
		r.cancel()
		for range r.records { // until the query has stopped
		}
	}
}
