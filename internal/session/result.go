package session

import (
	"context"
	"errors"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// Result is the rows of a statement. They are computed while they are read.
type Result struct {
	Fields []types.Field
	// Zone is the session's time zone, in which timestamps are printed.
	Zone *time.Location
	// IsText says that the one value is a report for people, such as a plan.
	IsText bool
	// SaveInPlace, if it is set, may have the backend write the rows itself, and reports whether it did.
	SaveInPlace func(ctx context.Context, path string, options sink.Options) (saved bool, err error)

	statement *Statement
	// query gives the rows, unless it is nil. scope, which may be nil too, has the tables that they come from.
	query *logical.Query
	scope *catalog.Scope
	read  func(ctx context.Context, emit func(*vector.Batch) error) error
}

// NewResult returns a result whose rows read emits.
func (st *Statement) NewResult(fields []types.Field, read func(context.Context, func(*vector.Batch) error) error) *Result {
	return &Result{Fields: fields, Zone: st.settings.Zone, statement: st, read: read}
}

// Read passes the rows to emit in order, from one goroutine at a time. A batch lasts only for the call.
func (r *Result) Read(ctx context.Context, emit func(*vector.Batch) error) error {
	var named vector.Batch
	return r.statement.guard(ctx, func() error {
		return r.read(ctx, func(b *vector.Batch) error {
			named.NameFields(b, r.Fields)
			return emit(&named)
		})
	})
}

var errEnoughRows = errors.New("enough rows were read")

// First returns a result of at most n of the rows, which stops the query when it has them. Once it is read, hasMore tells if it left any out.
func (r *Result) First(n int) (first *Result, hasMore func() bool) {
	first, cut := new(*r), false
	first.query, first.SaveInPlace = nil, nil
	first.read = func(ctx context.Context, emit func(*vector.Batch) error) error {
		room := n
		err := r.read(ctx, func(b *vector.Batch) error {
			if b.Len <= room {
				room -= b.Len
				return emit(b)
			}
			head := vector.NewBatch(b.Types())
			if head.Slice(b, 0, room); room > 0 {
				if err := emit(head); err != nil {
					return err
				}
			}
			room, cut = 0, true
			return errEnoughRows
		})
		if cut {
			return ctx.Err()
		}
		return err
	}
	return first, func() bool { return cut }
}

// WriteTo passes the rows to w and commits it, or aborts it after an error.
func (r *Result) WriteTo(ctx context.Context, w catalog.Writer) error {
	defer w.Abort()
	if err := r.Read(ctx, w.Write); err != nil {
		return err
	}
	return r.statement.guard(ctx, w.Commit)
}

// WithSettings adds to options what the statement's settings say about spelling values.
func (r *Result) WithSettings(options sink.Options) sink.Options {
	return r.statement.withSpelling(options)
}

func (st *Statement) withSpelling(options sink.Options) sink.Options {
	options.Zone, options.Binary, options.TimeParser = st.settings.Zone, st.settings.Binary, st.settings.TimeParser
	return options
}

// Save writes the rows to a file or a folder, as sink.Create does, or to a Delta table.
func (r *Result) Save(ctx context.Context, path string, options sink.Options) error {
	options = r.WithSettings(options)
	session := r.statement.session
	options.Store, options.Workers, options.Memory = session.store, session.options.Threads, session.options.Memory
	if r.savesDelta(ctx, path, options) {
		return r.statement.guard(ctx, func() error { return r.saveDelta(ctx, path, options) })
	}
	options, err := options.WithMode(r.statement.settings.DynamicOverwrite, "")
	if err != nil {
		return err
	}
	if r.SaveInPlace != nil {
		if saved, err := r.SaveInPlace(ctx, path, options); saved || err != nil {
			return err
		}
	}
	if err := session.warehouse.CheckOutput(path, options.Mode); err != nil {
		return err
	}
	w, err := sink.Create(ctx, path, r.Fields, options)
	if err != nil {
		return err
	}
	return r.WriteTo(ctx, w)
}

// values returns a result of known rows.
func (st *Statement) values(fields []types.Field, rows [][]types.Value) *Result {
	batch := vector.NewBatch(types.Of(fields))
	for _, row := range rows {
		for i, value := range row {
			batch.Cols[i].AppendValue(value)
		}
		batch.Len++
	}
	return st.NewResult(fields, func(_ context.Context, emit func(*vector.Batch) error) error {
		return batch.Each(vector.BatchRows, emit)
	})
}

// listing returns a result of known rows of strings.
func (st *Statement) listing(names []string, rows [][]string) *Result {
	values := make([][]types.Value, len(rows))
	for i, row := range rows {
		for _, text := range row {
			values[i] = append(values[i], types.Value{Str: text})
		}
	}
	return st.values(stringFields(names...), values)
}

func stringFields(names ...string) []types.Field {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: types.String, NotNull: true}
	}
	return fields
}
